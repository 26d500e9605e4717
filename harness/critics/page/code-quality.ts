import { CssSyntaxError } from 'postcss';
import { isSvg } from '../../../renderers/kinds.js';
import type { Finding } from '../../model/results.js';
import { DEFAULT_MAX_BREAKPOINTS, DEFAULT_MIN_RANGE } from '../../plan/critic-limits.js';
import type { CodeQualityConfig } from '../../plan/loop-schema.js';
import {
  findManyBreakpoints,
  findNarrowRanges,
  findNudges,
  parseSheet,
  placeOfAbsolute,
  type Stylesheet,
  widthQueriesOf,
} from './css-rules.js';
import { type InspectedView, isAllowed, type PageCase, type SeenPage } from './page-case.js';
import { type Snippet, snippetsOf } from './snippets.js';
import { findWidthScripts } from './width-scripts.js';

/** A badge, a caption on a photo or a fixed header is placed too, but is a small part of a page. */
const MAX_PLACED = { share: 0.5, boxes: 3 };

export async function findPoorCode(pages: PageCase, config: CodeQualityConfig): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const views of pages.byPage) {
    const seen: SeenPage[] = [];
    for (const view of new Set([views[0], views[views.length - 1]])) seen.push(await pages.see(view));
    findings.push(...findInPage(seen, isSlide(views[0]), config));
  }
  return findings.filter(({ rule }) => !config.off?.some((name) => name === rule));
}

/** Whether the view has one size only. */
function isSlide({ pair: { original, candidate } }: InspectedView): boolean {
  if (['slides', 'pdf', 'figma'].includes(original.source.kind)) return true;
  const isNumbered = original.source.kind === 'image' && /^(slide|page)?\W*\d{1,2}$/i.test(original.view ?? '');
  return isNumbered || isSvg(candidate.source.location) || candidate.viewSelector !== undefined;
}

function findInPage(seen: SeenPage[], isSlide: boolean, config: CodeQualityConfig): Finding[] {
  const { maxBreakpoints = DEFAULT_MAX_BREAKPOINTS, minRange = DEFAULT_MIN_RANGE, allow } = config;
  const files = new Map(seen.flatMap(({ code }) => code).map((file) => [file.name, file]));
  const snippets = [...files.values()].filter(({ name }) => !isAllowed(name, allow)).flatMap(snippetsOf);
  const broken: Finding[] = [];
  const sheetsOf = (all: Snippet[]): Stylesheet[] =>
    all.flatMap((each) => (each.kind === 'css' ? sheetOr(each, broken) : []));
  const sheets = sheetsOf(snippets);
  const inSheets = (some: Stylesheet[]): Finding[] => {
    const queries = some.flatMap(widthQueriesOf);
    const nudges = some.flatMap((sheet) => findNudges(sheet, isSlide));
    return [...findManyBreakpoints(queries, maxBreakpoints), ...findNarrowRanges(queries, minRange), ...nudges];
  };
  const written = inSheets(sheets);
  // What scripts add has no line of its own, so it is reported only for a rule that the files do not break.
  const [{ name: file }] = seen;
  const live = seen
    .flatMap(({ liveStyles }) => liveStyles)
    .map((text): Snippet => ({ kind: 'css', file, line: 1, text }));
  const liveSheets = sheetsOf(isAllowed(file, allow) ? [] : live).map((sheet) => ({
    ...sheet,
    placeOf: () => ({ file, line: 1 }),
  }));
  const added = inSheets([...sheets, ...liveSheets]).filter(({ rule }) => !written.some((each) => each.rule === rule));
  return [
    ...written,
    ...added.map((finding) => ({ ...finding, message: `${finding.message} A script adds these styles.` })),
    ...broken,
    ...snippets.filter(({ kind }) => kind === 'script').flatMap(findWidthScripts),
    ...(isSlide ? [] : findAbsoluteLayout(seen, sheets)),
  ];
}

function sheetOr(snippet: Snippet, broken: Finding[]): Stylesheet | [] {
  try {
    return parseSheet(snippet);
  } catch (error) {
    if (!(error instanceof CssSyntaxError)) throw error;
    const [line, message] = [snippet.line + (error.line ?? 1) - 1, `The CSS cannot be read: ${error.reason}.`];
    broken.push({ rule: 'broken-css', file: snippet.file, line, message, fix: 'Correct its syntax.' });
    return [];
  }
}

function findAbsoluteLayout(seen: SeenPage[], sheets: Stylesheet[]): Finding[] {
  const page = seen.find(({ text }) => text.boxes > MAX_PLACED.boxes && text.placed > MAX_PLACED.share * text.all);
  if (!page) return [];
  const { all, placed, boxes, firstBox = '' } = page.text;
  return [
    {
      rule: 'absolute-layout',
      ...(placeOfAbsolute(sheets, firstBox) ?? { file: page.name, line: 1 }),
      message: `${Math.round((100 * placed) / all)}% of the text stands in ${boxes} absolutely placed boxes, such as ${firstBox}.`,
      fix: 'Let the content flow, with flex or grid.',
    },
  ];
}
