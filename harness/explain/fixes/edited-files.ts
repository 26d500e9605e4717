import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { formatPatch, structuredPatch } from 'diff';
import type { Fix } from '../../model/causes.js';
import type { PageStyles } from '../../model/styles.js';
import { type EditableText, editableText } from '../../system/editable-text.js';
import { withSlashes } from '../../system/files.js';
import { groupBy } from '../causes/numbers.js';
import { type Edit, keyOf } from './edits.js';

/**
 * Stands for a line break that an edit adds, until the patch is written. CSS takes it for a space and counts no line,
 * so the page with its edits still gives the line numbers of the user's files.
 */
const SOFT_BREAK = '\f\t\f';

type EditedFile = EditableText & { original: string };

interface Splice {
  path: string;
  from: number;
  to: number;
  text: string;
}

/** The user's stylesheets with edits applied, in memory. Each step gives a new one. */
export class EditedFiles {
  constructor(
    private readonly files = new Map<string, EditedFile>(),
    /** By rule and property. */
    readonly fixes = new Map<string, Fix>(),
    /** New rules, for a page that has no stylesheet in a file. */
    readonly css = '',
    private readonly newRules = new Set<string>(),
  ) {}

  get paths(): string[] {
    return [...this.files].flatMap(([path, { text, original }]) => (text === original ? [] : path));
  }

  /** By absolute path, for the browser. */
  get replaced(): Record<string, Uint8Array> {
    return Object.fromEntries([...this.files].map(([path, { text, encoding }]) => [path, Buffer.from(text, encoding)]));
  }

  /** The edits' offsets are those of the page as it was loaded with these files. */
  with(edits: Edit[], page: Pick<PageStyles, 'root' | 'end'>): EditedFiles {
    const [files, fixes, newRules] = [new Map(this.files), new Map(this.fixes), new Set(this.newRules)];
    const textOf = (file: string): { path: string; text: string } => {
      const path = join(page.root as string, file);
      const read = files.get(path) ?? (editableText(readFileSync(path)) as EditableText);
      files.set(path, { original: read.text, ...read });
      return { path, text: read.text };
    };
    const splices: Splice[] = [];
    let { css } = this;
    for (const [id, together] of groupBy(edits, ({ rule }) => rule.id)) {
      const { file, end = 0 } = together[0].rule;
      if (file) {
        const { path, text } = textOf(file);
        splices.push(...together.map((edit) => ({ path, ...spliceOf(edit, text, end) })));
      } else if (page.end) {
        const { path, text } = textOf(page.end.file);
        const at = text.slice(0, page.end.offset).trimEnd().length;
        splices.push({ path, from: at, to: at, text: ruleText(together) });
      } else css += ruleText(together);
      if (!file) newRules.add(id);
      for (const edit of together) {
        const fix = fixOf(edit, newRules.has(id), fixes.get(keyOf(edit)));
        if (fix.value === fix.was) fixes.delete(keyOf(edit));
        else fixes.set(keyOf(edit), fix);
      }
    }
    for (const { path, from, to, text } of splices.reverse().sort((a, b) => b.from - a.from)) {
      const file = files.get(path) as EditedFile;
      files.set(path, { ...file, text: file.text.slice(0, from) + text + file.text.slice(to) });
    }
    return new EditedFiles(files, fixes, css, newRules);
  }

  /** A diff for `git apply` in `folder`. It keeps each file's encoding and line ends. */
  patch(folder: string): Buffer {
    const diffs = this.paths.map((path) => {
      const { original, text, encoding } = this.files.get(path) as EditedFile;
      const name = withSlashes(relative(folder, path));
      const edited = text.replaceAll(SOFT_BREAK, original.includes('\r\n') ? '\r\n' : '\n');
      const diff = formatPatch(structuredPatch('a', 'b', original, edited, undefined, undefined, { context: 3 }));
      // The tab ends a name that has spaces.
      return [Buffer.from(`--- a/${name}\t\n+++ b/${name}\t\n`), Buffer.from(diff.slice(diff.indexOf('@@')), encoding)];
    });
    return Buffer.concat(diffs.flat());
  }
}

function fixOf(edit: Edit, isNewRule: boolean, earlier: Fix | undefined): Fix {
  const { rule, declaration, property } = edit;
  const value = isNewRule ? overridingValue(edit) : edit.value;
  if (earlier) return { ...earlier, value };
  const place = isNewRule ? {} : { file: rule.file, line: declaration?.line ?? rule.line };
  return { ...place, selector: rule.selector, media: rule.media, property, value, was: declaration?.value };
}

/** It has to be as important as what it overrides. */
function overridingValue({ value, declaration }: Edit): string {
  return declaration?.important ? `${value} !important` : value;
}

/** A new declaration follows the rule's last, in that one's manner. */
function spliceOf({ declaration, property, value }: Edit, text: string, end: number): Omit<Splice, 'path'> {
  if (declaration?.span) return { from: declaration.span[0], to: declaration.span[1], text: value };
  const line = text.slice(Math.max(text.lastIndexOf('\n', end - 1), text.lastIndexOf('\f', end - 1)) + 1, end);
  const lead = /\{|style="/.test(line) ? ' ' : SOFT_BREAK + /^[ \t]*/.exec(line)?.[0];
  const added = `${lead}${property}: ${value}`;
  return { from: end, to: end, text: text[end - 1] === ';' ? `${added};` : `;${added}` };
}

function ruleText(edits: Edit[]): string {
  const { selector, media } = edits[0].rule;
  const rule = `${selector} { ${edits.map((edit) => `${edit.property}: ${overridingValue(edit)};`).join(' ')} }`;
  return SOFT_BREAK + (media ? `@media ${media} { ${rule} }` : rule);
}
