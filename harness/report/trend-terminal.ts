import { counted, oneLine } from '../system/text.js';
import { formatChange, scoreText } from './figures.js';
import { painter, type SummaryOptions, tableColumns, tableOf } from './terminal.js';
import { commitsText, otherVersionsText, riseText, sparkline, type Trend, timeText } from './trends.js';
import { withoutLogCommands } from './wrap.js';

const MOST_ROWS = 30;
const FIGURES = ['runs', 'views', 'no score', 'mean', 'worst', 'change', 'score', 'best'];
const TREND = 'trend (higher is worse)';

/** It has no final line break. */
export function formatTrend({ suites, worse, views }: Trend, options: SummaryOptions): string {
  const { colour, all } = options;
  const paint = painter(colour);
  const table = <T>(head: string[], items: T[], cells: (item: T) => string[]): string => {
    const rows = (all ? items : items.slice(0, MOST_ROWS)).map((item) => cells(item).map(oneLine));
    const rest = items.length - rows.length;
    const more = rest > 0 ? paint('dim', `\n… and ${rest} more. --all lists them.`) : '';
    return rows.length === 0 ? '' : tableOf(head, rows, FIGURES, paint, tableColumns(options)) + more;
  };
  const blocks = [
    table(['suite', 'runs', 'views', 'no score', 'mean', 'worst', 'change', TREND], suites, ({ suite, runs }) => {
      const now = runs[runs.length - 1];
      const scores = [now.mean, now.worst].map((score) => scoreText({ score }));
      const change = now.change === null ? '' : formatChange(now.change);
      return [
        suite,
        ...[runs.length, now.views, now.unscored].map(String),
        ...scores,
        change,
        sparkline(runs.map(({ level }) => level)),
      ];
    }),
    table(['view', 'score', 'best', TREND], views, ({ id, scores }) => {
      const measured = scores.filter((score) => score !== null);
      const figures = [scores.at(-1) ?? null, measured.length > 0 ? Math.min(...measured) : null];
      return [id, ...figures.map((score) => scoreText({ score })), sparkline(scores)];
    }),
    worse.length > 0 ? paint('fail', `${counted(worse.length, 'view')} got worse`) : 'No view got worse.',
    table(['view', 'score', 'since', 'commits'], worse, (each) => [
      each.id,
      riseText(each),
      timeText(each.since.startedAt),
      commitsText(each),
    ]),
    otherVersionsText(suites),
  ];
  return withoutLogCommands(blocks.filter(Boolean).join('\n'));
}
