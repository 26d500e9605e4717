import { relative, resolve } from 'node:path';
import { criticalDefectText } from '../judge/critical-defects.js';
import { type CriticResult, type Report, type Result, type Status, worstStatus } from '../model/results.js';
import { withSlashes } from '../system/files.js';
import { oneLine, printable } from '../system/text.js';
import { escapeXml } from '../system/xml.js';
import { criticOutcome, findingText, realTextCell, reasonText, scoreText } from './wording.js';

interface TestCase {
  suite: string;
  name: string;
  status: Status | 'skipped';
  message: string;
  details: string[];
  attachment?: string;
  seconds?: number;
}

const MOST_HINTS = 10;
const OUTCOME_TAGS = { fail: 'failure', error: 'error', skipped: 'skipped' };

/** One test for each view and critic. What could not be measured is an `<error>`, not a `<failure>`. */
export function formatJunit(report: Report): string {
  const tests = [
    ...report.results.map((result) => viewTest(result, report)),
    ...(report.critics ?? []).map(criticTest),
  ];
  const told = worstStatus(tests.flatMap(({ status }) => (status === 'skipped' ? [] : [status])));
  // A broken seal or a lost shard belongs to no view, and must not show as a row of green tests.
  if (report.status !== 'pass' && (told !== report.status || tests.length === 0)) {
    const message = report.message ?? 'The run as a whole did not pass.';
    tests.push({ suite: 'fidelity', name: 'the run', status: report.status, message, details: [] });
  }
  const suites = new Map<string, TestCase[]>();
  for (const test of tests) suites.get(test.suite)?.push(test) ?? suites.set(test.suite, [test]);
  const timestamp = report.startedAt?.slice(0, 19);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: 'fidelity', ...counts(tests), time: report.seconds?.toFixed(3) })}>`,
    ...[...suites].flatMap(([name, some]) => [
      `  <testsuite${attributes({ name, ...counts(some), skipped: count(some, 'skipped'), timestamp })}>`,
      ...some.map(testElement),
      '  </testsuite>',
    ]),
    '</testsuites>\n',
  ].join('\n');
}

function viewTest(result: Result, report: Report): TestCase {
  const critical = (result.criticalDefects ?? [])
    .slice(0, MOST_HINTS)
    .map((defect) => `Critical: ${criticalDefectText(defect)} (x ${defect.box.x}, y ${defect.box.y})`);
  const realText = result.realText === undefined ? [] : [`Real text: ${realTextCell(result)}`];
  const hints = result.regions.slice(0, MOST_HINTS).map(({ hint, x, y }) => `${hint} (x ${x}, y ${y})`);
  const ignored = (result.ignored?.rules ?? []).map(({ rule, reason }) => `Ignored: ${rule} (${reason})`);
  const { diff } = result.images;
  return {
    suite: result.suite,
    name: result.id,
    status: result.knownFailure ? 'skipped' : result.status,
    message: result.status === 'pass' ? `Score ${scoreText(result)}` : reasonText(result),
    details: [
      ...critical,
      ...hints,
      ...realText,
      ...result.warnings.map((warning) => `Warning: ${warning}`),
      ...ignored,
    ],
    attachment: diff && result.status !== 'pass' ? attachmentPath(resolve(report.folder, diff)) : undefined,
  };
}

/** GitLab wants a path from the project's folder, and Jenkins an absolute one. */
function attachmentPath(file: string): string {
  const { GITLAB_CI, CI_PROJECT_DIR } = process.env;
  return withSlashes(GITLAB_CI && CI_PROJECT_DIR ? relative(CI_PROJECT_DIR, file) : file);
}

function criticTest(critic: CriticResult): TestCase {
  const { name, status, seconds } = critic;
  const details = [...critic.findings.map(findingText), ...critic.warnings];
  return { suite: 'critics', name, status, seconds, message: criticOutcome(critic), details };
}

function testElement({ suite, name, status, message, details, attachment, seconds = 0 }: TestCase): string {
  // Jenkins and GitLab attach any file that a test's output names in this way.
  const text = xmlText([message, ...details].join('\n')).replaceAll('[[ATTACHMENT|', '[ [ATTACHMENT|');
  const tag = status === 'pass' ? 'system-out' : OUTCOME_TAGS[status];
  const summary = status === 'pass' ? '' : attributes({ message: message.split('\n')[0] });
  return [
    `    <testcase${attributes({ classname: suite, name, time: seconds.toFixed(3) })}>`,
    `      <${tag}${summary}>${text}</${tag}>`,
    ...(attachment ? [`      <system-out>[[ATTACHMENT|${xmlText(attachment)}]]</system-out>`] : []),
    '    </testcase>',
  ].join('\n');
}

function count(tests: TestCase[], status: TestCase['status']): number {
  return tests.filter((test) => test.status === status).length;
}

function counts(tests: TestCase[]): Record<string, number> {
  return { tests: tests.length, failures: count(tests, 'fail'), errors: count(tests, 'error') };
}

function attributes(values: Record<string, string | number | undefined>): string {
  return Object.entries(values)
    .map(([name, value]) => (value === undefined ? '' : ` ${name}="${xmlText(oneLine(String(value)))}"`))
    .join('');
}

function xmlText(text: string): string {
  return escapeXml(printable(text));
}
