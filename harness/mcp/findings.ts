// What the tool `check` can list of a report, a line for each fact.

import { groupBy } from '../explain/causes/numbers.js';
import { leadsWithCauses } from '../loop/feedback.js';
import type { Cause, CauseKind, ViewCause } from '../model/causes.js';
import type { CriticalKind } from '../model/defects.js';
import type { Finding, Report, ReportedRegion, Result } from '../model/results.js';
import { causeDetails } from '../report/causes.js';
import { formatScore, scoreText } from '../report/figures.js';
import { type CriticalNote, criticalDefectsOf, defectsOf, messagesOf, type Note, worstFew } from '../report/groups.js';
import { criticOutcome, realTextCell, whereText } from '../report/wording.js';
import { counted } from '../system/text.js';
import { clipped, tokensIn } from './tokens.js';

/** The most tokens for each part of a line. */
const MOST = { hint: 90, detail: 80, name: 50, fix: 250 };
/** The kinds of problem share `all`, so that each can be named. */
const PROBLEM_TOKENS = { all: 600, most: 300, least: 50 };
const SAME_AS_CRITICAL: Partial<Record<CauseKind, CriticalKind>> = {
  missing: 'lost',
  added: 'added',
  wording: 'wording',
  colour: 'changed',
  background: 'changed',
  style: 'changed',
  position: 'displaced',
};

export interface Line {
  text: string;
  /** Where it shows, if that has a crop. */
  picture?: { view: string; region: ReportedRegion };
}

/** What fails the check whatever the scores are. The first of each kind comes before any second. */
export function problemLines({ results, critics = [] }: Report): Line[] {
  // The message of a view that fails by critical defects only lists them.
  const failing = results.filter(({ status, code }) => status !== 'pass' && code !== 'critical-defect');
  const kinds = [...groupBy(messagesOf(failing), ({ results: [{ status, code }] }) => `${status} ${code}`).values()];
  const failed = critics.filter(({ status }) => status === 'error' || status === 'fail');
  const stopped = failed.filter(({ status, findings }) => status === 'error' || findings.length === 0);
  const rules = failed.flatMap(({ name, findings }) =>
    [...groupBy(findings, ({ rule }) => rule).values()].map((some) => ({ name, findings: some })),
  );
  const { all, most, least } = PROBLEM_TOKENS;
  const room = Math.max(least, Math.min(most, all / (kinds.length + stopped.length + rules.length)));
  const noteText = ({ text, results: some }: Note): string =>
    `${clipped(whereText(some), MOST.name)}: ${some[0].status === 'error' ? 'not measured' : 'fails'}. ${clipped(text, room)}`;
  return [
    ...kinds.map(([first]) => noteText(first)),
    ...stopped.map((critic) => `The critic ${clipped(critic.name, MOST.name)} ${clipped(criticOutcome(critic), room)}`),
    ...rules.map(({ name, findings }) => ruleText(name, findings, room)),
    ...kinds.flatMap((notes) => notes.slice(1).map(noteText)),
  ].map((text) => ({ text }));
}

/** The findings of one rule: how many, the first few, and the fix for those. */
function ruleText(critic: string, findings: Finding[], room: number): string {
  const said = ({ file, line, message }: Finding): string =>
    clipped(`${file ? `${file}${line ? `:${line}` : ''}: ` : ''}${message}`, room);
  const shown = findings.slice(0, 1);
  for (const next of findings.slice(1)) {
    if (tokensIn([...shown, next].map(said).join(' ')) > room) break;
    shown.push(next);
  }
  const fixes = [...new Set(shown.map(({ fix }) => fix))].join(' ').trim();
  return [
    `The critic ${clipped(`${critic} objects, [${findings[0].rule}]`, MOST.name)}:`,
    ...shown.map(said),
    findings.length > shown.length && `And ${findings.length - shown.length} more.`,
    fixes && `Fix: ${clipped(fixes, Math.min(room / 2, MOST.detail))}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/**
 * A page's cause that restates a critical defect only adds its details to that defect's line. A converter's causes
 * lead, so they all stay, and the defects that they restate go last.
 */
export function defectLines(report: Report): { critical: Line[]; causes: Line[] } {
  const { results, causes = [] } = report;
  const byId = new Map(results.map((result) => [result.id, result]));
  const causesLead = leadsWithCauses(report);
  const isSymptom = ({ worst, region }: CriticalNote): number =>
    Number(causesLead && (worst.causes ?? []).some((cause) => restatedBy(cause, worst).includes(region.hint)));
  const restating = new Map<string, Cause>();
  for (const cause of causesLead ? [] : causes.toReversed()) {
    for (const { view, region } of cause.examples) {
      for (const hint of restatedBy({ ...cause, region }, byId.get(view))) restating.set(hint, cause);
    }
  }
  // The costliest causes must not be cut with the defects that stand for them.
  const costOf = ({ region }: CriticalNote): number => restating.get(region.hint)?.cost ?? 0;
  const notes = criticalDefectsOf(results).sort((a, b) => isSymptom(a) - isSymptom(b) || costOf(b) - costOf(a));
  const merged = new Set<Cause | undefined>();
  const critical = [...groupBy(notes, ({ text }) => text)].map(([text, alike]): Line => {
    const { worst, region } = alike.find((note) => note.region.crop) ?? alike[0];
    const views = new Set(alike.flatMap((note) => note.results)).size;
    const cause = restating.get(region.hint);
    const details = cause && !merged.has(cause) ? (fixText(cause) ?? detailsText(cause, report)) : '';
    merged.add(cause);
    const times = alike.length > 1 ? `${alike.length} times, ` : '';
    return {
      text: `${clipped(text, MOST.hint)} (${times}${viewsText(worst.id, views)}). ${details}`.trim(),
      picture: pictureOf(worst.id, region),
    };
  });
  return { critical, causes: causes.filter((each) => !merged.has(each)).map((each) => causeLine(each, report, byId)) };
}

function causeLine(cause: Cause, report: Report, results: Map<string, Result>): Line {
  const { examples, hint, cost, views } = cause;
  // The view of the shape that the details name, so that both can be given to "inspect".
  const view = (examples.find(({ source }) => source) ?? examples[0])?.view ?? views[0];
  const extent = `${formatScore(cost)} points, ${viewsText(view, views.length)}`;
  // A fix says all that the hint does.
  const fix = fixText(cause);
  return {
    text: fix ? `${fix} ${extent}.` : `${clipped(hint, MOST.hint)} (${extent}). ${detailsText(cause, report)}`.trim(),
    picture: examples.map(({ view, region = -1 }) => pictureOf(view, results.get(view)?.regions[region])).find(Boolean),
  };
}

/** The hints of the critical defects that say what this cause says. */
function restatedBy({ kind, hint, region }: Pick<ViewCause, 'kind' | 'hint' | 'region'>, view?: Result): string[] {
  return (view?.criticalDefects ?? [])
    .filter((defect) => defect.hint === hint || (defect.region === region && defect.kind === SAME_AS_CRITICAL[kind]))
    .map((defect) => defect.hint);
}

/** Only where there are no causes, which say the same better. */
export function regionLines({ results, causes = [] }: Report): Line[] {
  if (causes.length > 0) return [];
  return defectsOf(results, ({ regions }) => regions.filter(({ critical }) => !critical)).map(
    ({ region, worst, results: some }) => ({
      text: `${clipped(region.hint, MOST.hint)} (${viewsText(worst.id, some.length)}).`,
      picture: pictureOf(worst.id, region),
    }),
  );
}

/** The failing views that have a score, worst first. */
export function viewLines({ results }: Report, most: number): Line[] {
  const failing = results.filter(({ status, score }) => status === 'fail' && score !== null);
  const worst = worstFew(failing, most);
  return [...worst, ...failing.filter((each) => !worst.includes(each))].map((each) => {
    const realText = (each.realText ?? 1) < 1 ? `, ${realTextCell(each)} real text` : '';
    return { text: `${clipped(each.id, MOST.name)}: ${scoreText(each)}${realText}` };
  });
}

/** Whole or not at all, since a fix that is cut short would be applied wrongly. */
function fixText(cause: Cause): string | undefined {
  const text = cause.fix && sentences(causeDetails({ ...cause, font: undefined, examples: [] }), Infinity);
  return text && tokensIn(text) <= MOST.fix ? text : undefined;
}

function detailsText(cause: Cause, { fixes }: Report): string {
  if (cause.fix) return 'Its fix is too long to list.';
  const noFix = fixes?.noFix ? undefined : cause.noFix;
  return sentences(causeDetails({ ...cause, noFix, declarations: cause.declarations?.slice(0, 2) }), MOST.detail);
}

function sentences(details: string[], mostTokens: number): string {
  return details.map((detail) => `${clipped(detail, mostTokens)}.`).join(' ');
}

function viewsText(id: string, count: number): string {
  return `${clipped(id, MOST.name)}${count > 1 ? ` and ${counted(count - 1, 'more view')}` : ''}`;
}

function pictureOf(view: string, region?: ReportedRegion): Line['picture'] {
  return region?.crop ? { view, region } : undefined;
}
