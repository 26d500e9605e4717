import { ownModel } from '../../loop/flags.js';
import { type LoopResult, lastLoop, loopsFolder, type StopReason } from '../../loop/state.js';
import { nothingToResume, standingText } from '../../loop/wording.js';
import { diagnostic } from '../../model/diagnostics.js';
import type { Project } from '../../plan/case.js';
import { loadProject } from '../../plan/config.js';
import { withReportFolder } from '../../report/folder.js';
import { WarmWorkers } from '../../run/warm.js';
import { shown } from '../../system/files.js';
import { checkOptions } from '../arguments.js';
import { errorReport } from '../check.js';
import { judgeAttempt, letAgentWork } from './attempt.js';
import { beginLoop } from './begin.js';
import { finishLoop } from './finish.js';
import type { LoopOptions } from './options.js';
import { resumeLoop } from './resume.js';
import { type Running, regressionsIn } from './running.js';

/** Has an agent work until the check passes or the budget is spent. Whatever prevents that has the status `error`. */
export async function loop(options: LoopOptions = {}): Promise<LoopResult> {
  let running: Running | undefined;
  const warm = new WarmWorkers();
  try {
    checkOptions('loop', options);
    const project = await loadProject(options);
    return await withReportFolder({ folder: loopsFolder(project), isChosen: true }, async () => {
      const last = options.resume ? await lastLoop(project) : undefined;
      if (last?.state.result && last.state.stopped === 'success') return nothingToResume(last.state.result);
      const settings = { ...options, warm };
      running = last
        ? await resumeLoop(project, last.folder, last.state, settings)
        : await beginLoop(project, settings);
      try {
        return await drive(running, project, options);
      } finally {
        await running.save();
      }
    });
  } catch (error) {
    const { code, message, fields } = options?.signal?.aborted
      ? diagnostic('interrupted', 'The loop was interrupted.')
      : errorReport(error);
    return {
      format: 1,
      status: 'error',
      folder: running ? shown(running.folder) : '',
      code,
      message: running ? `${message}\nNothing is lost: "fidelity loop --resume" goes on.` : `${message}`,
      fields,
      branch: running?.state.branch,
      attempts: running?.state.attempts ?? [],
      results: [],
      flags: [],
      warnings: [],
    };
  } finally {
    await warm.close();
  }
}

async function drive(running: Running, project: Project, options: LoopOptions): Promise<LoopResult> {
  const { state } = running;
  const { onStep, onAttempt, signal } = options;
  const warning = ownModel(state.agent, project.config);
  if (warning) onStep?.(`Warning: ${warning.message}`);
  onStep?.(`Working on the branch ${state.branch}. Start: ${standingText(state.start)}`);
  while (!state.stopped) {
    signal?.throwIfAborted();
    state.stopped = state.isOpen ? undefined : stopReasonOf(running);
    if (state.stopped) break;
    const attempt = await judgeAttempt(running, state.isOpen ? undefined : await letAgentWork(running));
    if (attempt) onAttempt?.(attempt);
  }
  await running.save();
  return finishLoop(running, project, options);
}

function stopReasonOf(running: Running): StopReason | undefined {
  const { state, best, secondsLeft } = running;
  const { attempts, budget, objection, renewedAt } = state;
  if (best.status === 'pass' && regressionsIn(running).length === 0) return 'success';
  if (objection) return 'objection';
  const fruitless = attempts.length - Math.max(renewedAt, attempts.findLast(({ kept }) => kept)?.number ?? 0);
  if (fruitless >= budget.stall) return 'stall';
  if (attempts.length >= budget.attempts) return 'attempts';
  return secondsLeft() <= 0 ? 'minutes' : undefined;
}
