import { resolve } from 'node:path';
import type { PageStyles, StyleRule } from '../../../harness/model/styles.js';
import { digestOf } from '../../../harness/system/digest.js';
import type { SheetSource } from '../in-page/styles.js';
import { type ParsedRule, type ParsedSheet, parseSheet } from './parse.js';
import { isTailwindOutput } from './project-files.js';
import type { LocalFile, RuleSources } from './rules.js';

type Place = Pick<StyleRule, 'selector' | 'file' | 'path' | 'line' | 'end' | 'served' | 'declarations'>;

/** A stylesheet, and where its rules are written. */
export interface PlacedSheet extends ParsedSheet {
  text: string;
  /** For its rules' ids. It does not change with an edit. */
  name?: string;
  placeOf(rule: ParsedRule): Place;
  end?: PageStyles['end'];
}

/** Where a text starts in a local file. */
type Origin = Omit<LocalFile, 'text'> & { offset: number; linesBefore: number };

export async function placeSheet(sheet: SheetSource, sources: RuleSources): Promise<PlacedSheet> {
  const { files, markup } = sources;
  const linked = sheet.href === undefined ? undefined : await sources.localFileAt(sheet.href);
  const { text, origin } = sheet.href
    ? { text: linked?.text ?? (await sources.loadedText(sheet.href)), origin: linked && originIn(linked, 0) }
    : locate(sheet.text ?? '', markup, ['>', '<']);
  if (origin) origin.isBuilt ||= isTailwindOutput(text);
  const parsed = { ...parseSheet(text), text };
  const path = linked ? resolve(files.folder, linked.path) : sources.servedFrom(sheet, text);
  const name = origin?.file ?? (sheet.viteId ? path && files.nameOf(path) : sheet.href && new URL(sheet.href).pathname);
  if (origin && !origin.isBuilt) {
    const end = { sheet: origin.file, path: origin.path, offset: origin.offset + text.length };
    return { ...parsed, name, end, placeOf: (rule) => placed(rule, origin) };
  }
  if (!path || (origin && !text.includes('sourceMappingURL='))) {
    return { ...parsed, name, placeOf: (rule) => placed(rule, origin) };
  }
  const { isGlobalSheet, sourceRulesOf } = await import('./source-rules.js');
  const sourceOf = sourceRulesOf(text, parsed.rules, path, files);
  const served = digestOf(text);
  const last = parsed.rules.at(-1);
  const lastPath = files.source(path) === undefined ? last && sourceOf(last)?.path : path;
  const offset = lastPath && isGlobalSheet(lastPath) ? files.source(lastPath)?.length : undefined;
  return {
    ...parsed,
    name,
    end: name && lastPath && offset ? { sheet: name, path: files.nameOf(lastPath), offset, served } : undefined,
    placeOf(rule) {
      const source = sourceOf(rule);
      if (!source) return placed(rule, origin);
      const declarations = rule.declarations.map(({ property, value, important, span: servedSpan }) => {
        const [own, all] = [source, rule].map((each) => each.declarations.filter((one) => one.property === property));
        // Otherwise a mixin sets it.
        const { line, span } = (own.length === all.length && own.at(-1)) || {};
        return { property, value, important, line, span, servedSpan };
      });
      const place = { path: files.nameOf(source.path), line: source.line, end: source.end };
      return { ...place, selector: rule.selector, served: { sheet: served, end: rule.end }, declarations };
    },
  };
}

/** Only text that stands exactly once in the markup has a place: a script may have made any other. */
export function locate(
  text: string,
  markup: LocalFile | undefined,
  [before, after]: [string, string],
): { text: string; origin?: Origin } {
  if (!markup) return { text };
  // The HTML parser turns CRLF into LF.
  for (const written of new Set([text, text.replaceAll('\n', '\r\n')])) {
    const at = markup.text.indexOf(before + written + after);
    if (at < 0 || markup.text.includes(before + written + after, at + 1)) continue;
    return { text: written, origin: originIn(markup, at + before.length) };
  }
  return { text };
}

/** Built output gets lines but no offsets, so it can be named and never edited. */
export function placed({ selector, line, end, declarations }: ParsedRule, origin: Origin | undefined): Place {
  const { file, path, offset = 0, linesBefore = 0, isBuilt = true } = origin ?? {};
  return {
    selector,
    ...(origin && { file, path, line: line + linesBefore }),
    ...(!isBuilt && { end: end + offset }),
    declarations: declarations.map(({ property, value, important, line, span }) => ({
      ...{ property, value, important },
      ...(origin && { line: line + linesBefore }),
      ...(!isBuilt && { span: [span[0] + offset, span[1] + offset] }),
    })),
  };
}

function originIn({ text, ...file }: LocalFile, offset: number): Origin {
  const linesBefore = text.slice(0, offset).split('\n').length - 1;
  return { ...file, offset, linesBefore };
}
