import type { Report, Result } from '../model/results.js';
import { counted, oneLine } from '../system/text.js';
import {
  breakdownText,
  causeDetails,
  causesOf,
  fixesText,
  REMAINING_TITLE,
  remainingLines,
  SPACING_FIGURES,
  SPACING_KEY,
  spacedViews,
  spacingTable,
} from './causes.js';
import { type PreviousRun, setAgainst } from './changes.js';
import { formatChange, formatLimit, formatScore, scoreText, statusText } from './figures.js';
import {
  criticalDefectsOf,
  type Defect,
  defectsOf,
  doubtNotesOf,
  fontNotesOf,
  ignoredOf,
  messagesOf,
  type Note,
  newDefectsOf,
  standInsOf,
  warningsOf,
  worstFew,
  worthALook,
} from './groups.js';
import type { History } from './history.js';
import { meanLines } from './mean.js';
import {
  commitsText,
  otherVersionsText,
  regressions,
  riseText,
  shortCommit,
  sparkline,
  suiteTrends,
  timeText,
} from './trends.js';
import {
  changeCell,
  closingText,
  criticalCell,
  criticOutcome,
  findingText,
  realTextCell,
  regionCount,
  scopeNotes,
  VERDICTS,
  whereText,
} from './wording.js';

/** What a report can be set against. */
export interface Background {
  previous?: PreviousRun;
  history?: History;
}

const MOST = { rows: 25, items: 10, spacings: 3, characters: 400 };
/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_LENGTH = 60_000;
const MARKS = { pass: '✅', fail: '❌', error: '⚠️' };

/** For a pull request's comment or a job summary, in GitHub's dialect. */
export function formatMarkdown(run: Report, { previous, history }: Background = {}): string {
  const report = setAgainst(run, previous);
  const { results, critics = [] } = report;
  const note = ({ text, results: some }: Note): string => `${code(whereText(some))}: ${code(text)}`;
  const defect = ({ region, results: some }: Defect): string => note({ text: region.hint, results: some });
  const commit = report.commit ? ` Commit ${code(shortCommit(report.commit))}.` : '';
  const doubts = doubtNotesOf(results);
  const blocks = [
    `## ${MARKS[report.status]} Fidelity: ${VERDICTS[report.status].toLowerCase()}`,
    `${closingText({ ...report, critics: [] })}${commit}`,
    ...[...scopeNotes(report), ...(report.message?.split('\n', MOST.rows) ?? [])].map(
      (line) => line.trim() && code(line),
    ),
    ...meanLines(report),
    list('New defects', newDefectsOf(results), defect),
    list('Critical defects', criticalDefectsOf(worthALook(report)), note),
    ...causeBlocks(report),
    ...critics.map((critic) =>
      list(
        `Critic ${code(critic.name)}: ${code(criticOutcome(critic))}`,
        critic.findings,
        (finding) => code(findingText(finding)),
        true,
      ),
    ),
    viewTable(report),
    list('Why', messagesOf(results), note),
    list('Where to look', defectsOf(results), defect),
    ...spacedViews(results, MOST.spacings).map(spacingBlock),
    ...(history && history.runs.length > 1 ? trendBlocks(history) : []),
    list('Warnings', [...(report.warnings ?? []).map(code), ...warningsOf(results).map(note)], (line) => line),
    list('Missing fonts', fontNotesOf(results), note),
    list(doubts.title, doubts.notes, note),
    list('Ignored', ignoredOf(results), note),
    list('Originals drawn by', standInsOf(results), note),
  ].filter(Boolean);
  const count = blocks.length;
  while (blocks.join('\n\n').length > MAX_LENGTH) blocks.pop();
  if (blocks.length < count) blocks.push('The rest is in the HTML report.');
  return `${blocks.join('\n\n')}\n`;
}

/** Users' text as code, in which GitHub makes no link, mention or markup. */
export function code(words: string): string {
  const line = oneLine(words).trim();
  const half = MOST.characters / 2;
  const text = line.length > MOST.characters ? `${line.slice(0, half)} … ${line.slice(-half)}` : line;
  if (!/[`|<\\]/.test(text)) return text && `\`${text}\``;
  // Parsers disagree on how these are escaped in a table's code span, but all agree on entities.
  return `<code>${text.replace(/[&<>|`\\*_[\]~$!#@:]|(?<=www)\./gi, (char) => `&#${char.charCodeAt(0)};`)}</code>`;
}

function list<T>(title: string, items: T[], describe: (item: T) => string, evenIfEmpty = false): string {
  if (items.length === 0) return evenIfEmpty ? `### ${title}` : '';
  const lines = items.slice(0, MOST.items).map(describe);
  if (items.length > lines.length) lines.push(`and ${items.length - lines.length} more`);
  return `### ${title}\n\n${lines.map((line) => `- ${line}`).join('\n')}`;
}

/** A title that ends in a colon is that of a column of figures. Empty columns are left out. */
function table<T>(rows: T[], total: number, columns: Record<string, (row: T) => string>): string {
  if (rows.length === 0) return '';
  const used = Object.entries(columns).filter(([, cell]) => rows.some((row) => cell(row) !== ''));
  const lines = [
    used.map(([title]) => title.replace(/:$/, '')),
    used.map(([title]) => (title.endsWith(':') ? '---:' : '---')),
    ...rows.map((row) => used.map(([, cell]) => cell(row))),
  ].map((cells) => `| ${cells.join(' | ')} |`);
  return [...lines, ...(total > rows.length ? ['', `And ${total - rows.length} more.`] : [])].join('\n');
}

function viewTable({ results, changes }: Report): string {
  return table(worstFew(results, MOST.rows), results.length, {
    View: ({ id }) => code(id),
    Status: (result) => (result.knownFailure ? statusText(result) : `${MARKS[result.status]} ${result.status}`),
    'Score:': scoreText,
    'Ceiling:': ({ ceiling }) => (ceiling === undefined ? '' : formatLimit(ceiling)),
    'Change:': ({ id }) => changeCell(changes?.views[id]),
    'Regions:': (result) => (result.score === null ? '' : String(regionCount(result))),
    'Critical:': criticalCell,
    'Real text:': realTextCell,
  });
}

function causeBlocks(report: Report): string[] {
  const causes = list('Causes, by their part of the mean', causesOf(report), ({ cause, results }) =>
    [
      `**${formatScore(cause.cost)}** ${code(cause.hint)} in ${code(whereText(results))}`,
      ...causeDetails(cause).map(code),
    ].join('\n  - '),
  );
  return [
    causes,
    causes && code(breakdownText(report)),
    code(fixesText(report)),
    list(REMAINING_TITLE, remainingLines(report), code),
  ];
}

function spacingBlock({ id, spacing = [] }: Result): string {
  const { head, rows, rest } = spacingTable(spacing, MOST.rows);
  const columns = head.map((title, index) =>
    SPACING_FIGURES.includes(title)
      ? [`${title}:`, (row: string[]) => row[index]]
      : [title, (row: string[]) => code(row[index])],
  );
  return `### Spacing of ${code(id)} (${SPACING_KEY})\n\n${table(rows, rows.length + rest, Object.fromEntries(columns))}`;
}

function trendBlocks(history: History): string[] {
  const worse = regressions(history);
  const trends = suiteTrends(history);
  const count = new Set(trends.flatMap(({ runs }) => runs.map(({ number }) => number))).size;
  const suites = trends.map(({ suite, runs }) => ({ suite, runs, now: runs[runs.length - 1] }));
  const worseTable = table(worse.slice(0, MOST.rows), worse.length, {
    View: ({ id }) => code(id),
    'Score:': riseText,
    Since: ({ since }) => code(timeText(since.startedAt)),
    Commits: (each) => code(commitsText(each)),
  });
  const suiteTable = table(suites.slice(0, MOST.rows), suites.length, {
    Suite: ({ suite }) => code(suite),
    'Views:': ({ now }) => String(now.views),
    'No score:': ({ now }) => String(now.unscored || ''),
    'Mean:': ({ now }) => scoreText({ score: now.mean }),
    'Worst:': ({ now }) => scoreText({ score: now.worst }),
    'Change:': ({ now }) => (now.change === null ? '' : formatChange(now.change)),
    'Trend (higher is worse)': ({ runs }) => sparkline(runs.map(({ level }) => level)),
  });
  return [
    worseTable && `### Regressions\n\n${worseTable}`,
    `### Trend over ${counted(count, 'run')}\n\n${suiteTable}`,
    otherVersionsText(trends),
  ];
}
