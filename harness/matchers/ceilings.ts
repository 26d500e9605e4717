import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { GateOptions } from '../commands/gate.js';
import { FidelityError } from '../model/errors.js';
import { type Report, type Result, type Status, worstStatus } from '../model/results.js';
import { formatSummary } from '../report/terminal.js';
import { caseId } from '../report/wording.js';

/** The options of `gate`. To run some of the tests, use the test runner's own filter. */
export type CeilingOptions = Omit<GateOptions, 'filters'>;

/** Without `view` and `critic`, it stands for all that the gate asks besides the ceilings. */
export interface CeilingTest {
  title: string;
  view?: string;
  critic?: string;
}

export const GROUP_TITLE = 'Fidelity ceilings';
const LISTER = fileURLToPath(new URL('./list-ceilings.js', import.meta.url));

/** One test for each ceiling, and one more for new views, other critics and the run as a whole. */
export function listCeilingTests({ config, cwd }: CeilingOptions): CeilingTest[] {
  const args = [LISTER, JSON.stringify({ config, cwd })];
  const { status, stdout, stderr, error } = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 2 ** 29 });
  if (status !== 0) throw new FidelityError('ceilings-unreadable', error?.message ?? stderr.trim());
  return [...JSON.parse(stdout), { title: 'the rest of the gate' }];
}

/** The part of a gate's report that one test answers for. */
export function partFor(test: CeilingTest, all: CeilingTest[], report: Report): Report {
  if (report.results.length === 0) return report;
  const { results, critics = [] } = report;
  const part = (views: Result[], some: typeof critics, otherwise: Status): Report => {
    const statuses = [...views.filter(({ knownFailure }) => !knownFailure), ...some].map(({ status }) => status);
    const status = worstStatus([...statuses.filter((each) => each !== 'skipped'), otherwise]);
    return {
      ...report,
      status,
      results: views,
      critics: some,
      warnings: undefined,
      diagnostics: undefined,
      seconds: undefined,
    };
  };
  if (test.view) return part(resultsOf(test.view, results), [], 'pass');
  if (test.critic)
    return part(
      [],
      critics.filter(({ name }) => name === test.critic),
      'pass',
    );
  const [views, names] = [new Set(all.map(({ view }) => view)), new Set(all.map(({ critic }) => critic))];
  const theirs = part(
    results.filter(({ id }) => views.has(id)),
    critics.filter(({ name }) => names.has(name)),
    'pass',
  );
  // What no other test shows, such as a loosened tolerance, must show here.
  const unexplained = theirs.status === report.status && !report.gate?.loosened.length ? 'pass' : report.status;
  return part(
    results.filter(({ id }) => !views.has(id)),
    critics.filter(({ name }) => !names.has(name)),
    unexplained,
  );
}

/** Why a test is skipped, or undefined. Throws where it fails. */
export function settle(test: CeilingTest, part: Report): string | undefined {
  if (part.status !== 'pass') throw new FidelityError('not-measured', formatSummary(part, { colour: false }));
  if (part.results.some(({ knownFailure }) => knownFailure) && test.view) return 'It is a known failure.';
  const wasNotRun = test.view
    ? part.results.length === 0
    : part.critics?.some(({ status }) => status === 'skipped') && test.critic;
  return wasNotRun ? 'The gate did not run it.' : undefined;
}

/** A fault that hit a case before its views were known stands for each of them. */
function resultsOf(id: string, results: Result[]): Result[] {
  return results.filter((result) => result.id === id || (result.view === '' && id.startsWith(`${caseId(result)}@`)));
}
