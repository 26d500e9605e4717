import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Report } from '../model/results.js';
import { formatScore, scoreText } from '../report/figures.js';
import { writeReportFiles } from '../report/files.js';
import { worstFew } from '../report/groups.js';
import { criticOutcome, findingText, VERDICTS } from '../report/wording.js';
import { listed, oneLine } from '../system/text.js';
import { bullets, code, paragraphs, section, table } from './markdown.js';
import { type Attempt, hasCurrentScores, type LoopResult, type Standing } from './state.js';
import { durationText } from './wording.js';

const PICTURED_VIEWS = 6;
const CHART = { width: 640, height: 220, left: 52, right: 16, top: 28, bottom: 36 };

/** Writes recap.md with its chart, and sets the last report against the first. */
export async function writeRecap(folder: string, result: LoopResult, before: Report, after: Report): Promise<void> {
  await writeReportFiles(after, { into: after.folder, previous: { report: before, path: '../before' } });
  await writeFile(join(folder, 'scores.svg'), chartOf(result.start as Standing, result.attempts));
  await writeFile(join(folder, 'recap.md'), recapOf(result, before, after));
}

function recapOf(result: LoopResult, before: Report, after: Report): string {
  const { status, message, branch = '', objection, flags, warnings, critics = [], cost } = result;
  const criticLines = critics.flatMap((critic) => [
    `${code(critic.name)}: ${plain(criticOutcome(critic))}`,
    ...critic.findings.slice(0, 10).map((finding) => plain(findingText(finding))),
  ]);
  const blocks = [
    `# Loop: ${VERDICTS[status]}`,
    ...message.split('\n').map(plain),
    `The kept attempts are on the branch ${code(branch)}.`,
    section('Look into this', bullets([...flags.map((flag) => flag.message), ...warnings].map(plain))),
    section("The agent's objection", objection?.replace(/^/gm, '    ')),
    section('Score over attempts', `![The mean score after each attempt](scores.svg)\n\n${attemptTable(result)}`),
    section('Before and after', `${pictureTable(before, after)}\n\n[All views, before and after](after/index.html)`),
    section('Critics', bullets(criticLines)),
    section(
      'Cost',
      cost &&
        `The agent worked for ${durationText(cost.agentSeconds)}. Calibrating and checking took ${durationText(cost.checkSeconds)}.`,
    ),
  ];
  return `${paragraphs(...blocks)}\n`;
}

function attemptTable({ start, attempts, dropped }: LoopResult): string {
  const figures = (standing?: Standing): string[] =>
    standing ? [formatScore(standing.mean), `${standing.passed} of ${standing.views}`] : ['', ''];
  return table(
    ['attempt', 'mean', 'passing', 'outcome', 'files'],
    [
      ['start', ...figures(start), '', ''],
      ...attempts.map((attempt) => {
        const { number, standing, kept, reason, files, restored, broke = [] } = attempt;
        const outcome = !kept ? 'Reverted.' : dropped?.attempts.includes(number) ? 'Kept, but left out.' : '**Kept.**';
        const why = hasCurrentScores(attempt)
          ? plain(reason.slice(0, 300))
          : 'An earlier version of the score judged it.';
        const pictures = broke.map(({ picture }) => `[What it broke](attempts/${number}/${picture})`);
        return [
          `[${number}](attempts/${number}/change.diff)`,
          ...figures(hasCurrentScores(attempt) ? standing : undefined),
          [outcome, why, ...pictures].join(' '),
          plain(listed([...files, ...restored.map((path) => `${path} (restored)`)])),
        ];
      }),
    ],
  );
}

function pictureTable(before: Report, after: Report): string {
  const now = new Map(after.results.map((result) => [result.id, result]));
  const picture = (name: string, folder: string, path?: string): string =>
    path ? `![${name}](${folder}/${encodeURI(path)})` : '';
  const rows = worstFew(before.results, PICTURED_VIEWS).map((was) => {
    const is = now.get(was.id);
    return [
      `${plain(was.id)}: ${scoreText(was)} → ${is ? scoreText(is) : 'gone'}`,
      picture('original', 'after', is?.images.original),
      picture('before', 'before', was.images.candidate),
      picture('after', 'after', is?.images.candidate),
    ];
  });
  return table(['view', 'original', 'before', 'after'], rows);
}

/** Text that Markdown leaves as it is. */
function plain(text: string): string {
  return oneLine(text).replace(/[\\`*_[\]<>|&~]|^[#=+-]/g, '\\$&');
}

/** The mean of the kept attempts as steps, with the reverted ones as crosses. */
function chartOf(start: Standing, attempts: Attempt[]): string {
  const { width, height, left, right, top, bottom } = CHART;
  const measured = attempts
    .filter(hasCurrentScores)
    .flatMap(({ number, kept, standing }) => (standing ? { number, kept, mean: standing.mean } : []));
  const most = Math.max(1, start.mean, ...measured.map(({ mean }) => mean));
  const last = Math.max(1, attempts.length);
  const x = (number: number): number => Math.round(left + (number / last) * (width - left - right));
  const y = (mean: number): number => Math.round(height - bottom - (mean / most) * (height - top - bottom));
  const kept = [{ number: 0, mean: start.mean }, ...measured.filter((each) => each.kept)];
  const steps = kept.map(({ number, mean }) => `H${x(number)}V${y(mean)}`).join('');
  const label = (text: string | number, atX: number, atY: number, anchor: string): string =>
    `<text x="${atX}" y="${atY}" text-anchor="${anchor}">${text}</text>`;
  const ticks = Array.from({ length: last + 1 }, (_, number) => number).filter(
    (number) => number % Math.ceil(last / 10) === 0,
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="12" fill="#444">
<rect width="100%" height="100%" fill="#fff"/>
${label('Mean score after each attempt (● kept, × reverted)', left, 16, 'start')}
${[0, most / 2, most].map((mean) => `<path d="M${left} ${y(mean)}H${width - right}" stroke="#ddd"/>${label(mean.toFixed(1), left - 10, y(mean) + 4, 'end')}`).join('\n')}
${ticks.map((number) => label(number || 'start', x(number), height - 14, 'middle')).join('\n')}
<path d="M${x(0)} ${y(start.mean)}${steps}H${x(last)}" fill="none" stroke="#1a66b3" stroke-width="2"/>
${kept.map(({ number, mean }) => `<circle cx="${x(number)}" cy="${y(mean)}" r="4" fill="#1a66b3"/>`).join('\n')}
${measured
  .filter((each) => !each.kept)
  .map(
    ({ number, mean }) => `<path d="M${x(number) - 4} ${y(mean) - 4}l8 8m0-8l-8 8" stroke="#c0392b" stroke-width="2"/>`,
  )
  .join('\n')}
</svg>
`;
}
