import { readFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { askLoop } from '../../loop/check-requests.js';
import { runPrepare } from '../../loop/prepare.js';
import { diagnostic, withWarnings } from '../../model/diagnostics.js';
import type { Report } from '../../model/results.js';
import type { Project } from '../../plan/case.js';
import { loadProject } from '../../plan/config.js';
import { writeReportFiles } from '../../report/files.js';
import { withReportFolder } from '../../report/folder.js';
import { writeOwnFiles } from '../../report/own-files.js';
import { PICTURES } from '../../run/pictures.js';
import { shown, statOrNothing } from '../../system/files.js';
import { isAgentsCall } from '../agents-call.js';
import { errorReport } from '../check.js';
import { type RunOptions, runProject, targetOf } from './project.js';

/** The check that an agent is held to. It builds the project first. During an attempt, the loop runs and judges it. */
export async function runGuarded(project: Project, options: RunOptions): Promise<Report> {
  const { filters = [], overrides = {}, fixes, shard, queue, signal } = options;
  const isPlain = [shard, queue, ...Object.values(overrides)].every((value) => value === undefined);
  const answer = isPlain ? await askLoop(project, { filters, fixes }, signal) : undefined;
  if (answer) return answer.results.length === 0 ? answer : withOwnFolder(answer, project, options);
  await runPrepare(project, signal);
  const warning = diagnostic(
    'no-loop-verdict',
    'This does not say whether the loop keeps the attempt. "fidelity run --guarded" does, without other settings.',
  );
  return runProject(project, { ...options, guarded: true }, (report) =>
    isAgentsCall() ? withWarnings(report, [warning]) : report,
  );
}

/** For the MCP server and the stop hook. Whatever prevents the check is in the report, with the status `error`. */
export async function checkAsAgent(options: RunOptions): Promise<Report> {
  try {
    return await runGuarded(await loadProject(options), { ...options, history: false });
  } catch (error) {
    return errorReport(error);
  }
}

/** An agent may not be allowed to open pictures outside its project. */
function withOwnFolder(answer: Report, project: Project, options: RunOptions): Promise<Report> {
  return withReportFolder(targetOf(project, options), async (folder) => {
    const pictures = join(answer.folder, PICTURES);
    if (await statOrNothing(pictures)) await cp(pictures, join(folder, PICTURES), { recursive: true, force: false });
    const patch = answer.fixes?.patch;
    if (patch) await writeOwnFiles(folder, { [patch]: () => readFileSync(join(answer.folder, patch)) });
    const report = { ...answer, folder: shown(folder) };
    await writeReportFiles(report, { into: folder });
    return report;
  });
}
