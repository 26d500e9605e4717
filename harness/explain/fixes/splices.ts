import { partsOf } from '../css/longhands.js';
import type { Edit } from './edits.js';

export interface Splice {
  from: number;
  to: number;
  text: string;
}

/** Splices at one place keep their order. */
export function spliced(text: string, splices: Splice[]): string {
  const backwards = splices.toReversed().sort((a, b) => b.from - a.from);
  return backwards.reduce((whole, each) => whole.slice(0, each.from) + each.text + whole.slice(each.to), text);
}

/** Sets the value at `span`. Without one, a new declaration follows the rule's last, which ends at `end`, in that one's manner. */
export function declarationSplice(
  edit: Edit,
  text: string,
  { span, end }: { span?: [number, number]; end: number },
  lineBreak: string,
): Splice {
  if (span) return { from: span[0], to: span[1], text: changedParts(text.slice(...span), edit) };
  const line = text.slice(text.lastIndexOf('\n', end - 1) + 1, end);
  const lead = /\{|style="/.test(line) ? ' ' : lineBreak + /^[ \t]*/.exec(line)?.[0];
  const added = lead + declarationText(edit);
  return { from: end, to: end, text: text[end - 1] === ';' ? `${added};` : `;${added}` };
}

export function ruleText(edits: Edit[]): string {
  const { selector, media } = edits[0].rule;
  const rule = `${selector} { ${edits.map((edit) => `${declarationText(edit)};`).join(' ')} }`;
  return media ? `@media ${media} { ${rule} }` : rule;
}

/** A list of classes with `from` replaced, or with `to` added. An empty `to` takes a space along. */
export function withClass(list: string, from: string | undefined, to: string): string {
  if (from === undefined) return list.replace(/\s*$/, (space) => ` ${to}${space}`);
  const pieces = list.split(/(\s+)/);
  const at = pieces.indexOf(from);
  if (at < 0) return list;
  return (to ? pieces.with(at, to) : pieces.toSpliced(pieces[at + 2] ? at : Math.max(0, at - 1), 2)).join('');
}

/** It has to be as important as what it overrides. */
function declarationText({ property, value, declaration }: Edit): string {
  return `${property}: ${value}${declaration?.important ? ' !important' : ''}`;
}

/** Of `$gap 8px`, a Sass variable stays where its part of the value does. */
function changedParts(written: string, { declaration, value }: Edit): string {
  const [source, before, after] = [written, declaration?.value ?? '', value].map(partsOf);
  if (source.length !== before.length || source.length !== after.length) return value;
  const changed = source.flatMap(({ at, value: old }, index) =>
    before[index].value === after[index].value ? [] : { from: at, to: at + old.length, text: after[index].value },
  );
  return spliced(written, changed);
}
