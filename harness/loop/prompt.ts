import { copyFile, mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Diagnostic } from '../model/diagnostics.js';
import type { Report } from '../model/results.js';
import { formatScore } from '../report/figures.js';
import { listed } from '../system/text.js';
import type { Brief } from './brief.js';
import { feedbackOf } from './feedback.js';
import { bullets, code, paragraphs, section, shortened } from './markdown.js';
import { type Attempt, hasCurrentScores, type LoopState, standingOf } from './state.js';
import { NOTES_FOLDER, OBJECTION_FILE } from './workspace.js';

/** About 2,500 tokens of text that is full of figures and paths. */
const PROMPT_CHARACTERS = 8500;
/** However long the brief is. */
const LEAST_FEEDBACK_CHARACTERS = 2500;
const MOST = { diffs: 15, attempts: 4, regressions: 3, reason: 240, said: 120 };

/** Puts the latest report with its pictures, and the earlier attempts, into the agent's copy of the project. */
export async function leaveNotes(project: string, report: Report, state: LoopState, loopFolder: string): Promise<void> {
  const notes = join(project, NOTES_FOLDER);
  for (const path of [notes, join(project, OBJECTION_FILE)]) await rm(path, { recursive: true, force: true });
  const copy = async (from: string, name: string): Promise<void> => {
    await mkdir(dirname(join(notes, name)), { recursive: true });
    await copyFile(from, join(notes, name));
  };
  await mkdir(notes);
  const pictures = report.results
    .filter(({ score }) => score !== 0)
    .flatMap(({ images, regions }) => [...Object.values(images), ...regions.map(({ crop }) => crop)]);
  for (const name of [...pictures, report.fixes?.patch]) if (name) await copy(resolve(report.folder, name), name);
  for (const { number, files, broke = [] } of state.attempts.slice(-MOST.diffs)) {
    const folder = join(loopFolder, `attempts/${number}`);
    if (files.length > 0) await copy(join(folder, 'change.diff'), `attempts/${number}.diff`);
    for (const { picture } of broke) await copy(join(folder, picture), `attempts/${number}.${picture}`);
  }
  await writeFile(join(notes, 'report.json'), JSON.stringify({ ...report, folder: NOTES_FOLDER }));
  await writeFile(join(notes, 'attempts.json'), JSON.stringify(state.attempts));
}

/** The task, then what to do about it now, and then the rules. `regressions` are those since the start. */
export function promptOf(
  { task, rules }: Brief,
  report: Report,
  regressions: Diagnostic[],
  { attempts, budget }: Pick<LoopState, 'attempts' | 'budget'>,
): string {
  const head = paragraphs(
    task,
    `# Attempt ${attempts.length + 1} of ${budget.attempts}`,
    `The mean score is ${formatScore(standingOf(report).mean)}. ${code(`${NOTES_FOLDER}/report.json`)} has all of the check as data. Open the pictures.`,
  );
  const tail = paragraphs(
    revertSection(attempts.at(-1)),
    regressionSection(regressions),
    triedSection(attempts),
    rules,
  );
  const room = Math.max(LEAST_FEEDBACK_CHARACTERS, PROMPT_CHARACTERS - head.length - tail.length);
  return `${paragraphs(head, feedbackOf({ ...report, folder: NOTES_FOLDER }, room), tail)}\n`;
}

function revertSection(last: Attempt | undefined): string {
  if (!last?.broke?.length) return '';
  return section(
    `What attempt ${last.number} broke`,
    'It was undone. Each picture shows the original, the page as it is, and the page with that attempt.',
    bullets(
      last.broke.map(({ view, hint, picture }) =>
        [`${view}:`, hint && shortened(hint, MOST.reason), `${NOTES_FOLDER}/attempts/${last.number}.${picture}`]
          .filter(Boolean)
          .join(' '),
      ),
    ),
  );
}

function regressionSection(regressions: Diagnostic[]): string {
  if (regressions.length === 0) return '';
  const more = regressions.length - MOST.regressions;
  return section(
    'Worse than at the start',
    'Fix these too, or the work since they appeared is left off the branch.',
    bullets([
      ...regressions.slice(0, MOST.regressions).map(({ message }) => message),
      more > 0 && `… and ${more} more.`,
    ]),
  );
}

function triedSection(attempts: Attempt[]): string {
  const earlier = attempts.length - MOST.attempts;
  return section(
    'Tried already',
    bullets([
      earlier > 0 && `${earlier} earlier: see ${NOTES_FOLDER}/attempts.json.`,
      ...attempts.slice(-MOST.attempts).map((attempt) => attemptLine(attempt, attempt === attempts.at(-1))),
    ]),
  );
}

function attemptLine(attempt: Attempt, isLast: boolean): string {
  const { number, kept, reason, files, restored, said } = attempt;
  return [
    `Attempt ${number} was ${kept ? 'kept' : 'undone'}.`,
    hasCurrentScores(attempt) && shortened(reason, (isLast ? 2 : 1) * MOST.reason),
    files.length > 0 && `See ${NOTES_FOLDER}/attempts/${number}.diff.`,
    restored.length > 0 && `It tried to change the protected ${listed(restored.map(code), 2)}.`,
    said && `It said: ${code(shortened(said, MOST.said))}`,
  ]
    .filter(Boolean)
    .join(' ');
}
