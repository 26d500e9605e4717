import { join, resolve } from 'node:path';
import { leadsWithCauses, warningLines } from '../loop/feedback.js';
import { code, paragraphs } from '../loop/markdown.js';
import { meanOf } from '../loop/state.js';
import type { Report, Result } from '../model/results.js';
import { changeOf, formatChange, formatScore, scoreText } from '../report/figures.js';
import { closingText, scopeNotes, VERDICTS } from '../report/wording.js';
import { shellWord } from '../system/shell.js';
import { counted, listed } from '../system/text.js';
import { defectLines, type Line, problemLines, regionLines, viewLines } from './findings.js';
import { clipped, tokensIn } from './tokens.js';

/** For the text and the captions. It stays under 2,000 with a tokenizer that counts 20% more than `tokensIn`. */
export const MAX_TOKENS = 1660;
/** For an error that is all there is to say, such as a failed build's output. */
const ERROR_TOKENS = 1000;
const MOST = { crops: 3, views: 5, changes: 3 };
/** The most tokens for each part that is always there. Together they leave room for a problem. */
const ROOM = { verdict: 160, message: 200, scope: 50, path: 100, noFix: 60, warning: 90, view: 30 };

export interface CheckText {
  text: string;
  crops: { caption: string; path: string }[];
}

interface Section {
  title: string;
  lines: Line[];
  /** What a caption calls one of its lines. Only such lines are numbered. */
  noun?: string;
  /** How many lines, from the first, there is room for. */
  shown: number;
}

/** The result of the tool `check`. `earlier` has each view's score at the last call. */
export function checkText(report: Report, earlier: Map<string, Result['score']>): CheckText {
  const sectionOf = (title: string, lines: Line[], noun?: string): Section => ({ title, lines, noun, shown: 0 });
  const found = defectLines(report);
  const problems = sectionOf('Fix first', problemLines(report));
  const critical = sectionOf('Critical defects', found.critical, 'Critical defect');
  const causes = sectionOf('Causes, costliest first', found.causes, 'Cause');
  const regions = sectionOf('Differences, costliest first', regionLines(report), 'Difference');
  const views = sectionOf('Failing views, worst first', viewLines(report, MOST.views));
  const warnings = sectionOf(
    'Warnings',
    warningLines(report).map((line) => ({ text: clipped(line, ROOM.warning) })),
  );
  const [first, second] = leadsWithCauses(report) ? [causes, critical] : [critical, causes];
  const sections = [problems, first, second, regions, views, warnings];
  const head = paragraphs(verdictText(report), changeText(report.results, earlier), messageText(report));
  const foot = paragraphs(fixesText(report), nextStep(report, sections), reportPlace(report));
  const compose = (): CheckText => ({
    text: paragraphs(head, ...sections.map(sectionText), foot),
    crops: report.status === 'pass' ? [] : cropsOf(sections, report.folder),
  });
  const fits = ({ text, crops }: CheckText): boolean =>
    tokensIn([text, ...crops.map(({ caption }) => caption)].join('\n')) <= MAX_TOKENS;

  // In this order each section grows to so many lines, while the whole still fits.
  const turns: [Section, number][] = [
    [problems, Infinity],
    [first, 2],
    [second, 2],
    [warnings, 1],
    [views, 1],
    [first, 5],
    [second, 4],
    [regions, 5],
    [views, 3],
    [first, 8],
    [second, 8],
    [warnings, 3],
    [views, MOST.views],
    [critical, Infinity],
    [causes, report.status === 'pass' ? 0 : Infinity],
  ];
  for (const [section, most] of turns) {
    while (section.shown < Math.min(most, section.lines.length)) {
      section.shown++;
      if (fits(compose())) continue;
      section.shown--;
      break;
    }
  }
  return compose();
}

function sectionText({ title, lines, noun, shown }: Section): string {
  if (lines.length === 0) return '';
  const listing = lines.slice(0, shown).map(({ text }, index) => `${noun ? `${index + 1}.` : '-'} ${text}`);
  const more = lines.length > shown ? [`${lines.length - shown} ${shown > 0 ? 'more ' : ''}in the report.`] : [];
  return [`## ${title}`, ...listing, ...more].join('\n');
}

function cropsOf(sections: Section[], folder: string): CheckText['crops'] {
  const captions = new Map<string, string>();
  for (const { lines, noun, shown } of sections) {
    for (const [index, { picture }] of lines.slice(0, shown).entries()) {
      if (!picture) continue;
      const { x, y, crop = '' } = picture.region;
      const place = `${clipped(picture.view, ROOM.view)} at x ${Math.round(x)}, y ${Math.round(y)}`;
      if (!captions.has(crop)) captions.set(crop, `${noun} ${index + 1}, ${place}. Original, candidate and diff:`);
    }
  }
  return [...captions].slice(0, MOST.crops).map(([crop, caption]) => ({ caption, path: resolve(folder, crop) }));
}

function verdictText(report: Report): string {
  const { status, results, critics } = report;
  const scores = results.map(({ score }) => score);
  const mean = `Mean ${formatScore(changeOf(0, meanOf(scores)))}${scores.includes(null) ? ', where no score counts as 100' : ''}.`;
  const named = { ...report, critics: critics?.map((each) => ({ ...each, name: clipped(each.name, 10) })) };
  return [
    `${VERDICTS[status]}.`,
    scores.some((score) => score !== null) && mean,
    results.length > 0 && clipped(closingText(named), ROOM.verdict),
    clipped(scopeNotes(report).join(' '), ROOM.scope),
  ]
    .filter(Boolean)
    .join(' ');
}

/** Why nothing could be measured, or during an attempt whether the loop would keep it. */
function messageText({ code, message, results }: Report): string {
  return message ? diagnosticText({ code, message }, results.length > 0 ? ROOM.message : ERROR_TOKENS) : '';
}

export function diagnosticText({ code, message }: { code?: string; message: string }, most = ERROR_TOKENS): string {
  return clipped(`${code ? `[${code}] ` : ''}${message}`, most);
}

function changeText(results: Result[], earlier: Map<string, Result['score']>): string {
  const both = results.flatMap(({ id, score }) => {
    const was = earlier.get(id);
    if (was === undefined) return [];
    return { id, by: changeOf(was ?? 100, score ?? 100), scores: [was, score] };
  });
  if (both.length === 0) return '';
  if (both.every(({ by }) => by === 0)) return 'No score has changed since the last check.';
  const mean = formatChange(changeOf(0, meanOf(both.map(({ by }) => by))));
  const scope = both.length < results.length ? ` of the ${counted(both.length, 'view')} in both` : '';
  const worse = both.filter(({ by }) => by > 0).sort((a, b) => b.by - a.by);
  const better = both.filter(({ by }) => by < 0).length;
  const named = worse
    .slice(0, MOST.changes)
    .map(({ id, scores }) => `${clipped(id, ROOM.view)} (${scores.map((score) => scoreText({ score })).join(' to ')})`);
  return (
    `Since the last check, the mean${scope} changed by ${mean}. ${counted(better, 'view')} got better, and ${worse.length} worse` +
    (worse.length > 0 ? `${worse.length > named.length ? ', most of all' : ':'} ${listed(named)}.` : '.')
  );
}

function fixesText({ fixes }: Report): string {
  if (!fixes) return '';
  const { count, noFix, before, after } = fixes;
  if (count === 0) return `No fix is offered.${noFix ? ` ${clipped(noFix.message, ROOM.noFix)}.` : ''}`;
  return `${counted(count, 'tried fix takes', 'tried fixes together take')} the mean from ${formatScore(before)} to ${formatScore(after)}.`;
}

function nextStep({ status, partial, fixes, folder }: Report, sections: Section[]): string {
  if (status === 'error') return 'Next: this is no pass. Fix what prevents the measurement, and check again.';
  if (status === 'pass') return partial?.length ? 'Next: check without filters.' : 'Next: nothing needs fixing.';
  if (fixes?.patch) {
    const command = code(`git apply ${shellWord(pathOf(folder, fixes.patch))}`);
    const place = (fixes.applyIn ?? '.') === '.' ? "the project's folder" : code(fixes.applyIn as string);
    return `Next: apply the fixes with ${clipped(`${command} in ${place}`, 1.5 * ROOM.path)}, and check again.`;
  }
  const canInspect = sections.some(({ noun, lines }) => noun && lines.length > 0);
  return `Next: fix these in the order given, and check again.${canInspect ? ' "inspect" enlarges any part of a view.' : ''}`;
}

function reportPlace({ results, folder }: Report): string {
  return results.length > 0 ? `The whole report: ${clipped(pathOf(folder, 'report.json'), ROOM.path)}` : '';
}

/** The full path, since the agent may be in another folder. One that would be cut starts at the server's folder. */
function pathOf(folder: string, name: string): string {
  const full = resolve(folder, name);
  return tokensIn(full) <= ROOM.path ? full : join(folder, name);
}
