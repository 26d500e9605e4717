import { posix } from 'node:path';
import type { Cause } from '../model/causes.js';
import type { Report, Result } from '../model/results.js';
import { causeDetails, REMAINING_TITLE, SPACING_KEY, spacedViews, spacingTable } from '../report/causes.js';
import { formatScore, scoreText } from '../report/figures.js';
import { criticalDefectsOf, defectsOf, doubtedShapesOf, messagesOf, warningsOf, worstFew } from '../report/groups.js';
import { criticOutcome, findingText, realTextCell, whereText } from '../report/wording.js';
import { withSlashes } from '../system/files.js';
import { shellWord } from '../system/shell.js';
import { counted } from '../system/text.js';
import { bullets, code, paragraphs, section, shortened, table } from './markdown.js';

/** How many of each are listed where there is room. */
const MOST = {
  critical: 8,
  causes: 8,
  fixes: 12,
  remaining: 4,
  spacingRows: 24,
  views: 10,
  defects: 3,
  problems: 8,
  warnings: 3,
};
const LINE_CHARACTERS = 320;
const SHARES = [1, 0.8, 0.6, 0.45, 0.3, 0.2, 0.1];

/** A report for an agent to act on, as Markdown: critical defects and causes, tried fixes, the spacing table, and then the views. */
export function feedbackOf(report: Report, characters: number): string {
  let text = '';
  for (const share of SHARES) {
    text = feedbackAt(report, (name) => Math.ceil(MOST[name] * share));
    if (text.length <= characters) break;
  }
  return text;
}

function feedbackAt(report: Report, most: (name: keyof typeof MOST) => number): string {
  const { results, causes = [] } = report;
  const picture = (path?: string): string => (path ? ` ${posix.join(withSlashes(report.folder), path)}` : '');
  const byId = new Map(results.map((result) => [result.id, result]));
  const list = <T>(items: T[], count: number, line: (item: T) => string): string =>
    bullets([...items.slice(0, count).map(line), items.length > count && `… and ${items.length - count} more.`]);
  const short = (text: string): string => shortened(text, LINE_CHARACTERS);

  const causeLine = (cause: Cause): string => {
    const where = whereText(cause.views.flatMap((id) => byId.get(id) ?? []));
    const details = cause.fix ? [] : causeDetails({ ...cause, declarations: cause.declarations?.slice(0, 2) });
    const sentences = details.map((detail) => ` ${shortened(detail, cause.feature ? LINE_CHARACTERS : 160)}.`).join('');
    return `${short(cause.hint)} (${formatScore(cause.cost)} points; ${where}).${sentences}${picture(cropOf(cause, byId))}`;
  };
  const realText = (result: Result): string =>
    (result.realText ?? 1) < 1 ? `, ${realTextCell(result)} real text` : '';
  const shownViews = worstFew(results, most('views'));
  const findings = [
    section(
      'Critical defects',
      list(criticalDefectsOf(results), most('critical'), ({ text, region, results: some }) => {
        return `${whereText(some)}: ${short(text)}${picture(region.crop)}`;
      }),
    ),
    section('Causes, costliest first', list(causes, most('causes'), causeLine)),
  ];
  return paragraphs(
    section('Fix first', list(problemsOf(report), most('problems'), short)),
    ...(leadsWithCauses(report) ? findings.reverse() : findings),
    fixesSection(report, most('fixes')),
    section(
      REMAINING_TITLE,
      list(
        report.fixes?.remaining ?? [],
        most('remaining'),
        ({ hint, cost }) => `${short(hint)} (${formatScore(cost)} points).`,
      ),
    ),
    spacingSection(results, most('spacingRows')),
    section(
      'Where to look',
      list(
        defectsOf(results, ({ regions }) => regions.filter(({ critical }) => !critical)),
        most('defects'),
        ({ region, results: some }) => {
          return `${whereText(some)}: ${short(region.hint)}${picture(region.crop)}`;
        },
      ),
    ),
    section(
      'Views, worst first',
      bullets([
        ...shownViews.map(
          (each) => `${each.id}: ${scoreText(each)}, ${each.status}${realText(each)}${picture(each.images.diff)}`,
        ),
        results.length > shownViews.length && `… and ${results.length - shownViews.length} more.`,
      ]),
    ),
    section('Warnings', list(warningLines(report), most('warnings'), short)),
  );
}

/** A converter's critical defects are the symptoms of the features that it gets wrong. */
export function leadsWithCauses({ causes = [] }: Report): boolean {
  return causes.some(({ feature }) => feature !== undefined);
}

/** What fails the check whatever the scores are. */
function problemsOf({ results, critics = [], message }: Report): string[] {
  return [
    ...(message ? [message] : []),
    ...messagesOf(results.filter(({ status }) => status !== 'pass')).map(
      (note) => `${whereText(note.results)}: ${note.text}`,
    ),
    ...critics.flatMap((critic) => {
      if (critic.status === 'error') return `The critic ${critic.name} ${criticOutcome(critic)}`;
      return critic.findings.map((finding) => `The critic ${critic.name} objects: ${findingText(finding)}`);
    }),
  ];
}

export function warningLines({ results, warnings = [] }: Report): string[] {
  return [
    ...warnings,
    ...[...warningsOf(results), ...doubtedShapesOf(results)].map((note) => `${whereText(note.results)}: ${note.text}`),
  ];
}

/** The picture of a cause's costliest example that has one. */
function cropOf({ examples }: Cause, results: Map<string, Result>): string | undefined {
  return examples.map(({ view, region = -1 }) => results.get(view)?.regions[region]?.crop).find(Boolean);
}

function fixesSection({ causes = [], fixes: summary, folder }: Report, most: number): string {
  const fixes = causes.flatMap((cause) => (cause.fix ? causeDetails({ ...cause, examples: [] }) : []));
  if (summary?.noFix) return section('Fixes that were tried', `No fix is offered. ${summary.noFix.message}.`);
  if (!summary || fixes.length === 0) return '';
  const { before, after, patch, applyIn = '.' } = summary;
  const command = patch && code(`git apply ${shellWord(posix.join(withSlashes(folder), patch))}`);
  const apply = command ? ` ${command}${applyIn === '.' ? '' : `, run in ${code(applyIn)},`} makes these edits.` : '';
  return section(
    'Fixes that were tried',
    `Applied together, they took the mean from ${formatScore(before)} to ${formatScore(after)}.${apply}`,
    bullets([
      ...fixes.slice(0, most).map((fix) => shortened(fix, LINE_CHARACTERS)),
      fixes.length > most && `… and ${fixes.length - most} more.`,
    ]),
  );
}

function spacingSection(results: Result[], most: number): string {
  const [view] = spacedViews(results, 1);
  if (!view?.spacing) return '';
  const { head, rows } = spacingTable(view.spacing.slice(0, most));
  const cell = (text: string): string => shortened(text, 64).replaceAll('|', '\\|');
  const more = view.spacing.length - most;
  return section(
    `Spacing of ${view.id}`,
    `From the top down, each block's own error: ${SPACING_KEY}.`,
    table(
      head,
      rows.map((row) => row.map(cell)),
    ),
    more > 0 && `${counted(more, 'more row')}, and the other views' tables, are in report.json.`,
  );
}
