import { criticalDefectText, regionOfCritical } from '../judge/critical-defects.js';
import { CRITICAL_KINDS, type CriticalKind } from '../model/defects.js';
import { warningsIn } from '../model/diagnostics.js';
import { isDoubt } from '../model/doubts.js';
import type { Report, ReportedRegion, Result } from '../model/results.js';
import { describeDoubtedCase, doubtsIn, doubtsTitle } from './doubts.js';
import { describeMissingFont, isMissingFont, missingFontsIn } from './missing-fonts.js';
import { caseId, formatShare } from './wording.js';

/** One thing that is said about several results. */
export interface Note {
  text: string;
  /** In the report's order. */
  results: Result[];
}

/** One defect, at every view of a case where it shows. */
export interface Defect {
  /** Where it costs most. */
  region: ReportedRegion;
  worst: Result;
  results: Result[];
}

export interface CriticalNote extends Defect {
  kind: CriticalKind;
  /** Its kind and its hint. */
  text: string;
}

const FIGURES = /(?<![\w#.-])-?\d+(?:[.,]\d+)*/g;

/** Errors, failures without a score, other failures, known ones, passes; and among equals the highest score. */
export function worstFirst(results: readonly Result[]): Result[] {
  const rank = ({ status, score, knownFailure }: Result): number =>
    status === 'error' ? 0 : knownFailure ? 3 : score === null ? 1 : status === 'fail' ? 2 : 4;
  return results.toSorted((a, b) => rank(a) - rank(b) || (b.score ?? 0) - (a.score ?? 0));
}

/** The worst few, worst first. Cases take turns, so that one page at 28 widths does not hide every other. */
export function worstFew(results: readonly Result[], most: number): Result[] {
  const sorted = worstFirst(results);
  if (sorted.length <= most) return sorted;
  const seen = new Map<string, number>();
  const turns = sorted.map((result, place) => {
    const turn = seen.get(caseId(result)) ?? 0;
    seen.set(caseId(result), turn + 1);
    return { result, place, turn, passes: Number(result.status === 'pass') };
  });
  const chosen = turns.sort((a, b) => a.passes - b.passes || a.turn - b.turn).slice(0, most);
  return chosen.sort((a, b) => a.place - b.place).map(({ result }) => result);
}

/** Those of failing views first, then by cost. */
export function defectsOf(results: readonly Result[], regionsOf = (result: Result) => result.regions): Defect[] {
  const defects = new Map<string, Defect>();
  const weight = (result: Result, region: ReportedRegion): number =>
    (result.status === 'pass' ? 0 : 1000) + (region.cost ?? 0);
  for (const result of results) {
    const repeats = new Map<string, number>();
    for (const region of regionsOf(result)) {
      // Slides and frames differ in content, so there only the very same hint is the same defect.
      const kind = `${caseId(result)}\0${result.width === undefined ? region.hint : identity(region)}`;
      // Two alike in one view are two defects.
      const repeat = repeats.get(kind) ?? 0;
      repeats.set(kind, repeat + 1);
      const key = `${kind}\0${repeat}`;
      const defect = defects.get(key) ?? { region, worst: result, results: [] };
      if (weight(result, region) > weight(defect.worst, defect.region))
        Object.assign(defect, { region, worst: result });
      defect.results.push(result);
      defects.set(key, defect);
    }
  }
  return [...defects.values()].sort((a, b) => weight(b.worst, b.region) - weight(a.worst, a.region));
}

/** What the gate found wrong now that was right before. */
export function newDefectsOf(results: readonly Result[]): Defect[] {
  const defects = defectsOf(results, ({ newDefects = [] }) => newDefects);
  // The gate lists the gravest first, which need not be the costliest.
  const rank = ({ worst, region }: Defect): number => worst.newDefects?.indexOf(region) ?? 0;
  return defects.sort((a, b) => rank(a) - rank(b));
}

/** Gravest first, and each once for all the views of a case. */
export function criticalDefectsOf(results: readonly Result[]): CriticalNote[] {
  return CRITICAL_KINDS.flatMap((kind) => {
    const regionsOf = ({ criticalDefects = [], regions }: Result): ReportedRegion[] =>
      criticalDefects.filter((each) => each.kind === kind).map((each) => regionOfCritical(each, regions));
    return defectsOf(results, regionsOf).map((defect) => ({
      ...defect,
      kind,
      text: criticalDefectText({ kind, hint: defect.region.hint }),
    }));
  });
}

/** The gate is about what got worse, and the defects that its ceilings allow would bury that. */
export function worthALook({ gate, results }: Report): Result[] {
  return gate ? results.filter(({ status, newDefects }) => status !== 'pass' && !newDefects) : results;
}

/** What stays the same from width to width, while places and sizes change. */
function identity({ kind, selector, hint, offset }: ReportedRegion): string {
  const direction = offset ? [offset.x, offset.y].map((px) => Math.sign(Math.round(px))).join() : '';
  return `${kind} ${direction} ${selector ?? hint.replace(FIGURES, '#')}`;
}

/** Texts that differ only in their figures are one note within a case, and equal texts are one across cases. */
function notesOf(results: readonly Result[], textsOf: (result: Result) => string[]): Note[] {
  const inCases = new Map<string, Note & { example?: Result }>();
  for (const result of results) {
    const repeats = new Map<string, number>();
    for (const text of new Set(textsOf(result))) {
      const kind = `${caseId(result)}\0${text.replace(FIGURES, '#')}`;
      const repeat = repeats.get(kind) ?? 0;
      repeats.set(kind, repeat + 1);
      const note = inCases.get(`${kind}\0${repeat}`) ?? { text, results: [] };
      if (note.text !== text) note.example = note.results[0];
      note.results.push(result);
      inCases.set(`${kind}\0${repeat}`, note);
    }
  }
  const notes = new Map<string, Note>();
  for (const { text, results: some, example } of inCases.values()) {
    const worded = example ? `${text} (These figures are of @${example.view}.)` : text;
    const note = notes.get(worded) ?? { text: worded, results: [] };
    for (const result of some) note.results.push(result);
    notes.set(worded, note);
  }
  return [...notes.values()];
}

/** Those that stand for a missing score come first. */
export function messagesOf(results: readonly Result[]): Note[] {
  const messageOf = (result: Result): string[] => (result.message ? [result.message] : []);
  const having = (test: (result: Result) => boolean): Note[] => notesOf(results.filter(test), messageOf);
  return [
    ...having(({ status }) => status === 'error'),
    ...having(({ status, score }) => status !== 'error' && score === null),
    ...having(({ status, score }) => status === 'fail' && score !== null),
    ...having(({ status, score }) => status === 'pass' && score !== null),
  ];
}

/** Missing fonts and doubts have lists of their own. */
export function warningsOf(results: readonly Result[]): Note[] {
  return notesOf(results, (result) =>
    warningsIn(result).flatMap((each) => (isMissingFont(each) || isDoubt(each) ? [] : each.message)),
  );
}

/** The cases that have doubtful shapes, from the one with most, and then each shape. */
export function doubtNotesOf(results: readonly Result[]): { title: string; notes: Note[] } {
  const summary = doubtsIn(results);
  if (!summary) return { title: '', notes: [] };
  const byId = new Map(results.map((result) => [result.id, result]));
  const cases = summary.cases.map((each) => ({
    text: describeDoubtedCase(each),
    results: each.views.flatMap((id) => byId.get(id) ?? []),
  }));
  return { title: doubtsTitle(summary, results.length), notes: [...cases, ...doubtedShapesOf(results)] };
}

export function doubtedShapesOf(results: readonly Result[]): Note[] {
  return notesOf(results, (result) => warningsIn(result).flatMap((each) => (isDoubt(each) ? each.message : [])));
}

export function fontNotesOf(results: readonly Result[]): Note[] {
  const byId = new Map(results.map((result) => [result.id, result]));
  return missingFontsIn(results).map((font) => ({
    text: describeMissingFont(font),
    results: font.views.flatMap((id) => byId.get(id) ?? []),
  }));
}

/** Each ignore rule with its reason and the share of content under it, the largest first. */
export function ignoredOf(results: readonly Result[]): Note[] {
  const rules = new Map<string, { least: number; most: number; results: Result[] }>();
  for (const result of results) {
    for (const { rule, reason, share } of result.ignored?.rules ?? []) {
      const text = `${rule} (${reason})`;
      const known = rules.get(text) ?? { least: share, most: share, results: [] };
      known.results.push(result);
      rules.set(text, { ...known, least: Math.min(known.least, share), most: Math.max(known.most, share) });
    }
  }
  return [...rules]
    .sort(([, a], [, b]) => b.most - a.most)
    .map(([text, { least, most, results: some }]) => {
      const shares = [...new Set([least, most].map(formatShare))].join(' to ');
      return { text: `${text}: ${shares} of the content`, results: some };
    });
}

/** What stood for each original that could have been drawn in more than one way: a reference, or a program. */
export function standInsOf(results: readonly Result[]): Note[] {
  const notes = new Map<string, Note>();
  for (const result of results) {
    const renderer = result.renderers?.original ?? '';
    if (!/reference|libreoffice|figma|google/i.test(renderer)) continue;
    // The pictures of one reference folder are named by the folder.
    const source = renderer.replace(/(?<=\.reference\/).*/s, '');
    const note = notes.get(source) ?? { text: renderer, results: [] };
    if (note.text !== renderer) note.text = source;
    note.results.push(result);
    notes.set(source, note);
  }
  return [...notes.values()];
}
