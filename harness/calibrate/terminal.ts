import { formatScore } from '../report/figures.js';
import { painter, type SummaryOptions, tableColumns, tableOf } from '../report/terminal.js';
import { VERDICTS } from '../report/wording.js';
import { withoutLogCommands } from '../report/wrap.js';
import { counted, oneLine, printable } from '../system/text.js';
import { passLinesOf, placeOf, TICKS } from './plot.js';
import type { Calibration, Fixture, Proposal, Separation } from './types.js';
import { groupsOf } from './wording.js';

const PLOT_COLUMNS = 29;
const MOST_LINES = 12;
const MUST = {
  match: 'pass',
  fail: 'fail',
  critical: 'fail, though small',
  region: 'give a region',
  rank: 'beat gutted',
};

/** It has no final line break. */
export function formatCalibration(calibration: Calibration, options: SummaryOptions): string {
  const { colour, all } = options;
  const paint = painter(colour);
  const { fixtures, problems, warnings, views, folder, plot, secondsPerCheck, proposal, status } = calibration;
  const column = (score: number): number => Math.round(placeOf(score) * (PLOT_COLUMNS - 1));
  const rows = groupsOf(fixtures).map((group) => {
    const scores = group.map(({ score }) => score).sort((a, b) => a - b);
    const marks = new Array<string>(PLOT_COLUMNS).fill(' ');
    for (const pass of passLinesOf(group)) marks[column(pass)] = '¦';
    for (const { score } of group) marks[column(score)] = 'o';
    for (const { score } of group.filter(({ holds }) => !holds)) marks[column(score)] = paint('fail', 'X');
    const held = group.filter(({ holds }) => holds).length;
    const tally = paint(held === group.length ? 'pass' : 'fail', `${held}/${group.length}`);
    return [
      group[0].name,
      MUST[group[0].expects],
      tally,
      ...[scores[0], scores.at(-1) as number].map(formatScore),
      marks.join(''),
    ];
  });
  const axis = TICKS.reduce(
    (text, tick) => text.padEnd(Math.min(column(tick), PLOT_COLUMNS - String(tick).length)) + tick,
    '',
  );
  const list = (title: string, lines: string[]): string[] => {
    const kept = all ? lines : lines.slice(0, MOST_LINES);
    const more = kept.length < lines.length ? [`… and ${lines.length - kept.length} more. --all lists them.`] : [];
    return lines.length > 0 ? [paint('bold', title), ...[...kept, ...more].map((line) => `  ${oneLine(line)}`)] : [];
  };
  const diffs = fixtures.flatMap(({ images }: Fixture) => (images ? `${folder}/${images.diff}` : []));
  const stable = views.rendered - calibration.unstable.length;
  const lines = [
    rows.length > 0 &&
      tableOf(
        ['fixture', 'must', 'does', 'lowest', 'highest', axis],
        rows,
        ['does', 'lowest', 'highest'],
        paint,
        tableColumns(options),
      ),
    ...separationLines(calibration),
    `Rendered twice: ${stable} of ${counted(views.rendered, 'view')} came out the same.`,
    ...(calibration.critics ?? []).filter((critic) => critic.status === 'pass').map(({ message }) => oneLine(message)),
    ...list('Problems', problems),
    ...list('Pictures', diffs),
    ...list('Warnings', warnings),
    proposal && proposalText(proposal),
    `One check costs ${secondsPerCheck?.toFixed(1)} s without the cache. The plot is in ${oneLine(`${folder}/${plot}`)}.`,
    `${paint(status, VERDICTS[status])}  ${printable(calibration.message.split('\n')[0])}`,
  ];
  return withoutLogCommands(lines.filter(Boolean).join('\n'));
}

function separationLines({ worstAcceptable, bestBad, margin }: Separation): string[] {
  if (!worstAcceptable || !bestBad || margin === null) return [];
  const line = (title: string, { name, id, score }: typeof bestBad): string =>
    `${title.padEnd(17)}${formatScore(score).padStart(7)}  ${oneLine(`${name}, ${id}`)}`;
  return [
    line('Worst acceptable', worstAcceptable),
    line('Best bad', bestBad),
    `${'Margin'.padEnd(17)}${margin.toFixed(2).padStart(7)}`,
  ];
}

function proposalText({ state, pass, metric, tolerance, margin }: Proposal): string {
  if (state === 'current') return 'No other tolerances or pass line give a clearly wider margin.';
  const values = `"pass": ${pass}, "metric": "${metric}", "tolerance": ${JSON.stringify(tolerance)}`;
  return `${state === 'written' ? 'Stored' : 'Proposed'}, with a margin of ${margin.toFixed(2)}: ${values}${state === 'written' ? '' : '. --write stores it.'}`;
}
