import { copyFile, mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { formatScore } from '../report/figures.js';
import { formatSummary } from '../report/terminal.js';
import type { Report } from '../run/results.js';
import { listed, oneLine } from '../support/text.js';
import { bullets, code } from './brief.js';
import { type Attempt, type LoopState, standingOf } from './state.js';
import { NOTES_FOLDER, OBJECTION_FILE } from './workspace.js';

const MOST_ATTEMPTS = 15;

/** Puts the latest report with its pictures, and the earlier attempts, into the agent's copy of the project. */
export async function leaveNotes(project: string, report: Report, state: LoopState, loopFolder: string): Promise<void> {
  const notes = join(project, NOTES_FOLDER);
  for (const path of [notes, join(project, OBJECTION_FILE)]) await rm(path, { recursive: true, force: true });
  const copy = async (from: string, name: string): Promise<void> => {
    await mkdir(dirname(join(notes, name)), { recursive: true });
    await copyFile(from, join(notes, name));
  };
  await mkdir(notes);
  for (const { images, regions } of report.results.filter(({ score }) => score !== 0)) {
    for (const name of [...Object.values(images), ...regions.map(({ crop }) => crop)]) {
      if (name) await copy(resolve(report.folder, name), name);
    }
  }
  for (const { number } of state.attempts.slice(-MOST_ATTEMPTS).filter(({ files }) => files.length > 0)) {
    await copy(join(loopFolder, `attempts/${number}/change.diff`), `attempts/${number}.diff`);
  }
  await writeFile(join(notes, 'report.json'), JSON.stringify({ ...report, folder: NOTES_FOLDER }));
  await writeFile(join(notes, 'attempts.json'), JSON.stringify(state.attempts));
}

export function promptOf(brief: string, report: Report, { attempts, budget }: LoopState): string {
  const summary = formatSummary({ ...report, folder: NOTES_FOLDER, seconds: undefined }, { colour: false });
  const earlier =
    attempts.length > MOST_ATTEMPTS &&
    `${attempts.length - MOST_ATTEMPTS} earlier ones are in ${NOTES_FOLDER}/attempts.json.`;
  return `${brief}
# Attempt ${attempts.length + 1} of ${budget.attempts}

The mean score is ${formatScore(standingOf(report).mean)}. This is the check of the files as they are now; ${code(`${NOTES_FOLDER}/report.json`)} has it as data. Open the pictures.

${summary.replace(/^/gm, '    ')}

## Tried already

${bullets([earlier, ...attempts.slice(-MOST_ATTEMPTS).map(attemptLine)]) || 'Nothing yet.'}
`;
}

function attemptLine({ number, kept, reason, files, restored, said }: Attempt): string {
  return [
    `Attempt ${number} was ${kept ? 'kept' : 'undone'}. ${oneLine(reason).slice(0, 500)}`,
    files.length > 0 && `It changed ${listed(files.map(code))}: see ${NOTES_FOLDER}/attempts/${number}.diff.`,
    restored.length > 0 && `It tried to change the protected ${listed(restored.map(code))}.`,
    said && `It said: ${code(said)}`,
  ]
    .filter(Boolean)
    .join(' ');
}
