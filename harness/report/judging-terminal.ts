import type { CeilingChange, HoldoutFigures, HoldoutTotals, Loosening, Report } from '../model/results.js';
import { counted, listed, oneLine, printable } from '../system/text.js';
import { formatChange, formatLimit, scoreText } from './figures.js';
import { formatScreen } from './short-terminal.js';
import { painter, type SummaryOptions, tableColumns, tableOf } from './terminal.js';
import { criticOutcome, scopeNotes, VERDICTS } from './wording.js';
import { withoutLogCommands } from './wrap.js';

const MOST_CHANGES = 20;

/** A reviewer approves this list, so it is never cut short. */
export function looseningText(loosened: Loosening[], base: string, isAllowed = false): string {
  const lines = loosened.map(({ what, reason, kind }) => {
    const hasPlaceForOne = kind === 'ceiling' || kind === 'ignore';
    return `  ${oneLine(what)}.${reason ? ` Reason: ${oneLine(reason)}` : hasPlaceForOne ? ' No reason is given.' : ''}`;
  });
  const ending = isAllowed
    ? '--allow-loosening lets that through.'
    : 'Undo that, or ask a reviewer to approve it, which sets --allow-loosening.';
  return [`The check was loosened against ${oneLine(base)}:`, ...lines, ending].join('\n');
}

/** What was written, and then whatever would still fail the gate. */
export function formatRatchet(report: Report, options: SummaryOptions): string {
  const paint = painter(options.colour);
  const { ratcheted: changes = [] } = report;
  const limit = (value?: number): string => (value === undefined ? '' : formatLimit(value));
  const rows = (options.all ? changes : changes.slice(0, MOST_CHANGES)).map(({ id, change, from, to }) => [
    oneLine(id),
    change,
    limit(from),
    limit(to),
  ]);
  const kinds = [...new Set(changes.map(({ change }) => change))];
  const count = (kind: CeilingChange['change']): number => changes.filter(({ change }) => change === kind).length;
  const tally = listed(
    kinds.map((kind) => `${count(kind)} ${kind === 'known failure' ? 'noted as a known failure' : kind}`),
    6,
  );
  const blocks = [
    rows.length > 0 && tableOf(['view', 'ceiling', 'was', 'is'], rows, ['was', 'is'], paint, tableColumns(options)),
    rows.length < changes.length && paint('dim', `… and ${changes.length - rows.length} more. --all lists them.`),
    changes.length > 0 ? `Ceilings: ${tally}. Commit baselines/.` : 'No ceiling changed.',
    ...(report.status === 'pass'
      ? [...scopeNotes(report).map(oneLine), printable(report.message ?? '')]
      : ['The gate does not pass with these ceilings:', formatScreen(report, options)]),
  ];
  return withoutLogCommands(blocks.filter(Boolean).join('\n'));
}

/** Totals alone, unless the results were revealed. */
export function formatHoldout(report: Report, options: SummaryOptions): string {
  const paint = painter(options.colour);
  const totals = report.holdout as HoldoutTotals;
  const row = (name: string, { views, passed, unmeasured, mean, visibleMean, gap }: HoldoutFigures): string[] => [
    oneLine(name),
    ...[views, passed, unmeasured].map(String),
    ...[mean, visibleMean].map((score) => scoreText({ score })),
    gap === null ? '' : formatChange(gap),
  ];
  const rows = Object.entries(totals.suites).map(([name, figures]) => row(name, figures));
  const head = ['holdout', 'views', 'passed', 'no score', 'mean', 'visible mean', 'gap'];
  const table = tableOf(head, rows.length > 1 ? [...rows, row('all', totals)] : rows, head.slice(1), paint);
  if (report.results.length > 0)
    return withoutLogCommands(`${table}\n${formatScreen(report, { ...options, rowsAbove: table.split('\n').length })}`);
  const closing = `${totals.passed} of ${counted(totals.views, 'held-out view')} passed. This was look ${totals.looks}.`;
  const lines = [
    table,
    ...(report.critics ?? []).map((critic) => `Critic ${oneLine(critic.name)}: ${criticOutcome(critic)}`),
    ...(report.warnings ?? []).map((warning) => `Warning: ${oneLine(warning)}`),
    ...scopeNotes(report).map(oneLine),
    `${paint(report.status, VERDICTS[report.status])}  ${closing}`,
  ];
  return withoutLogCommands(lines.join('\n'));
}

export function formatHoldoutStatus(status: {
  hidden: { cases: number; widths: number };
  spent: { cases: string[]; widths: Record<string, number[]> };
  looks: number;
  lastLook?: string;
  warnings: string[];
}): string {
  const { hidden, spent, looks, lastLook, warnings } = status;
  const names = [...spent.cases, ...Object.entries(spent.widths).map(([key, list]) => `${key}@${list.join(', ')}`)];
  const lines = [
    `Hidden: ${counted(hidden.cases, 'case')} and ${counted(hidden.widths, 'width')}.`,
    names.length > 0 ? `Spent: ${names.join('; ')}. "fidelity holdout rotate" replaces them.` : 'Spent: nothing.',
    `Looks since the last rotation: ${looks}${looks > 0 ? `, the last on ${lastLook?.slice(0, 10)}` : ''}.`,
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
  return withoutLogCommands(lines.map(oneLine).join('\n'));
}
