import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { formatPatch, structuredPatch } from 'diff';
import type { RenderOptions, Rewrite } from '../../../renderers/renderer.js';
import type { Fix } from '../../model/causes.js';
import type { Declaration, PageStyles } from '../../model/styles.js';
import { type EditableText, editableText } from '../../system/editable-text.js';
import { withSlashes } from '../../system/files.js';
import { groupBy } from '../causes/numbers.js';
import { type ClassList, namesIn } from './classes/class-lists.js';
import { type Edit, keyOf, type Swap } from './edits.js';
import type { Sources } from './sources.js';
import { declarationSplice, ruleText, type Splice, spliced, withClass } from './splices.js';

/** An edit to the sources of a page. Its rule and declaration are as the user wrote them, whatever round made it. */
export type SourceEdit<T extends Edit = Edit> = T & { key: string; sources: Sources };

/** Ties an edit that was found in an edited page to what the user wrote. */
export function inSources<T extends Edit>(edit: T, sources: Sources): SourceEdit<T> {
  const { property, swap } = edit;
  if (swap) return { ...edit, sources, key: keyOf(edit) };
  const rule = sources.rules.get(edit.rule.id);
  const declaration = rule?.declarations.findLast((each) => each.property === property);
  if (rule) return { ...edit, sources, key: keyOf(edit), rule, declaration };
  const { selector, media } = edit.rule;
  return { ...edit, sources, key: ['new', sources.end?.path, media, selector, property].join('|') };
}

/** The user's files with a set of edits, in memory. */
export class EditedFiles<T extends Edit = Edit> {
  readonly edits: SourceEdit<T>[];

  /** A later edit replaces an earlier one of the same place, and the two may come to nothing. */
  constructor(edits: SourceEdit<T>[] = []) {
    this.edits = [...groupBy(edits, ({ key }) => key).values()]
      .map((all) => {
        const [first, last] = [all[0], all[all.length - 1]];
        return { ...last, declaration: first.declaration, swap: last.swap && { ...last.swap, from: first.swap?.from } };
      })
      .filter(({ swap, value, declaration }) =>
        swap ? (swap.from?.name ?? '') !== swap.to.name : value !== declaration?.value,
      );
  }

  /** Absolute. */
  get paths(): string[] {
    return [...this.sourceSplices('', () => true).keys()];
  }

  textOf(list: ClassList): string {
    const swaps = this.edits.flatMap(({ swap }) => (swap?.lists.some(({ id }) => id === list.id) ? swap : []));
    return swaps.reduce((text, { from, to }) => withClass(text, from?.name, to.name), list.written);
  }

  /** Whether a page was really drawn with an edit. A build may have written its text in a way that was not found. */
  isDrawn({ swap, rule, property, value, sources }: SourceEdit, { nodes, rules }: PageStyles): boolean {
    if (swap) {
      const names = namesIn(this.textOf(swap.lists[0]));
      const classes = nodes.map((node) => namesIn(node.classes?.text ?? ''));
      return classes.some((own) => names.every((name) => own.includes(name)) && !own.includes(swap.from?.name ?? ''));
    }
    const isSet = (each: Declaration): boolean => each.property === property && each.value === value;
    const isPlaced = sources.isEditable(rule) || sources.end !== undefined;
    return (
      !isPlaced || rules.some(({ selector, declarations }) => selector === rule.selector && declarations.some(isSet))
    );
  }

  /** What the browser needs to draw the page. It adds no line, so the page still gives the lines of the user's files. */
  async trial(): Promise<Pick<RenderOptions, 'replaced' | 'rewrites' | 'css'>> {
    const replaced = [...this.sourceSplices(' ', (isAsWritten) => isAsWritten)].map(([path, splices]) => {
      const { text, encoding } = read(path);
      return [path, Buffer.from(spliced(text, splices), encoding)];
    });
    const unplaced = this.newRules.filter(([{ sources }]) => !sources.end).map(ruleText);
    const classes = [...groupBy(this.edits, ({ sources }) => sources.utilities)].map(([utilities, edits]) =>
      utilities.cssFor(edits.flatMap(({ swap }) => swap?.to.name || [])),
    );
    const css = [...(await Promise.all(classes)), ...unplaced].join('');
    return { replaced: Object.fromEntries(replaced), rewrites: this.rewrites, css: css || undefined };
  }

  /** A diff for `git apply` in `folder`. It keeps each file's encoding and line ends. */
  patch(folder: string): Buffer {
    const diffs = [...this.sourceSplices('\n', () => true)].map(([path, splices]) => {
      const { text, encoding } = read(path);
      const name = withSlashes(relative(folder, path));
      const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
      const edited = spliced(
        text,
        splices.map((each) => ({ ...each, text: each.text.replace(/\r?\n/g, lineEnd) })),
      );
      const diff = formatPatch(structuredPatch('a', 'b', text, edited, undefined, undefined, { context: 3 }));
      // The tab ends a name that has spaces.
      return [Buffer.from(`--- a/${name}\t\n+++ b/${name}\t\n`), Buffer.from(diff.slice(diff.indexOf('@@')), encoding)];
    });
    return Buffer.concat(diffs.flat());
  }

  private get inRules(): SourceEdit[] {
    return this.edits.filter(({ swap, sources, rule }) => !swap && sources.isEditable(rule));
  }

  /** By rule. Those for all widths come first, so that they do not override the others. */
  private get newRules(): SourceEdit[][] {
    const edits = this.edits.filter(({ swap, sources, rule }) => !swap && !sources.isEditable(rule));
    const rules = groupBy(edits, ({ rule, sources }) => [sources.end?.path, rule.media, rule.selector].join('|'));
    const rankOf = ([{ rule, sources }]: SourceEdit[]): number =>
      rule.media ? [...sources.rules.values()].findIndex(({ media }) => media === rule.media) : -2;
    return [...rules.values()].sort((a, b) => rankOf(a) - rankOf(b));
  }

  private get lists(): { list: ClassList; sources: Sources }[] {
    const all = this.edits.flatMap(({ swap, sources }) => swap?.lists.map((list) => ({ list, sources })) ?? []);
    return [...new Map(all.map((each) => [each.list.id, each])).values()];
  }

  /** By absolute path. `takes` is told whether the page loads the file as it is written. */
  private sourceSplices(lineBreak: string, takes: (isAsWritten: boolean) => boolean): Map<string, Splice[]> {
    const splices = new Map<string, Splice[]>();
    const add = ({ files }: Sources, name: string, isAsWritten: boolean, splice: (text: string) => Splice): void => {
      const path = resolve(files.folder, name);
      if (takes(isAsWritten)) splices.set(path, [...(splices.get(path) ?? []), splice(read(path).text)]);
    };
    for (const edit of this.inRules) {
      const { rule, declaration, sources } = edit;
      const place = { span: declaration?.span, end: rule.end as number };
      add(sources, rule.path as string, !rule.served, (text) => declarationSplice(edit, text, place, lineBreak));
    }
    for (const edits of this.newRules) {
      const [{ sources }] = edits;
      const { end } = sources;
      if (!end) continue;
      add(sources, end.path, !end.served, (text) => {
        const at = text.slice(0, end.offset).trimEnd().length;
        return { from: at, to: at, text: lineBreak + ruleText(edits) };
      });
    }
    for (const { list, sources } of this.lists) {
      const splice = { from: list.start, to: list.start + list.written.length, text: this.textOf(list) };
      add(sources, list.path, list.reach === 'page', () => splice);
    }
    return splices;
  }

  /** The same edits, in what tools made of those files. */
  private get rewrites(): Rewrite[] {
    const inRules = this.inRules.flatMap((edit) => {
      const { rule, declaration, sources } = edit;
      const sheet = rule.served && sources.sheets.get(rule.served.sheet);
      const place = { span: declaration?.servedSpan, end: rule.served?.end as number };
      return sheet ? { sheet, ...declarationSplice(edit, sheet, place, ' ') } : [];
    });
    const atEnds = this.newRules.flatMap((edits) => {
      const { end, sheets } = edits[0].sources;
      const sheet = end?.served && sheets.get(end.served);
      const at = sheet ? sheet.replace(/\/\*[#@] sourceMappingURL=\S+\s*\*\/\s*$/, '').length : 0;
      return sheet ? { sheet, from: at, to: at, text: ruleText(edits) } : [];
    });
    const sheets = [...groupBy([...inRules, ...atEnds], ({ sheet }) => sheet)];
    const lists = this.lists.flatMap(({ list }): Rewrite[] => {
      const [from, to] = [list.written, this.textOf(list)].map((text) => namesIn(text).join(' '));
      return list.reach === 'page' ? [] : [{ from, to, isClassList: true, at: list.at }];
    });
    return [...sheets.map(([from, splices]) => ({ from, to: spliced(from, splices) })), ...lists];
  }
}

/** One for each place that the edit changes. */
export function fixesOf(edit: SourceEdit): Fix[] {
  const { rule, declaration, property, value, swap, sources } = edit;
  const { selector, media, file, path } = rule;
  if (swap) return swap.lists.map((list) => classFix(edit, swap, list));
  if (sources.isEditable(rule)) {
    return [
      { file, path, line: declaration?.line ?? rule.line, selector, media, property, value, was: declaration?.value },
    ];
  }
  const important = declaration?.important ? ' !important' : '';
  return [{ path: sources.end?.path, selector, media, property, value: value + important, was: declaration?.value }];
}

function classFix({ rule, property, value }: Edit, { from, to }: Swap, list: ClassList): Fix {
  const before = from ? list.written.slice(0, list.written.indexOf(from.name)) : list.written.trimEnd();
  return {
    path: list.path,
    line: list.line + before.split('\n').length - 1,
    class: { from: from?.name, to: to.name || undefined },
    selector: `.${(to.name || from?.name)?.replace(/[^\w-]/g, '\\$&')}`,
    media: rule.media,
    property,
    value,
  };
}

function read(path: string): EditableText {
  return editableText(readFileSync(path)) as EditableText;
}
