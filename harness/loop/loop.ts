import { errorReport } from '../api/check.js';
import { withReportFolder } from '../api/report-folder.js';
import type { Project } from '../plan/case.js';
import { loadProject, type ProjectOptions } from '../plan/config.js';
import { shown } from '../support/files.js';
import { judgeAttempt, letAgentWork, type Running } from './attempt.js';
import { beginLoop, resumeLoop } from './begin.js';
import type { CheckSettings } from './check.js';
import { finishLoop } from './finish.js';
import { ownModel } from './flags.js';
import { type Attempt, type Budget, type LoopResult, lastLoop, loopsFolder, type StopReason } from './state.js';
import { standingText } from './wording.js';

export interface LoopOptions extends ProjectOptions, CheckSettings, Partial<Budget> {
  /** A shell command. It starts in a copy of the project, with its prompt on standard input. */
  agent?: string;
  /** Default: `fidelity-loop-N`. */
  branch?: string;
  /** Goes on with the last loop. `attempts` and `minutes` then count from now. */
  resume?: boolean;
  onStep?: (text: string) => void;
  onAttempt?: (attempt: Attempt) => void;
}

/** Has an agent work until the check passes or the budget is spent. Whatever prevents that has the status `error`. */
export async function loop(options: LoopOptions): Promise<LoopResult> {
  let running: Running | undefined;
  try {
    const project = await loadProject(options);
    return await withReportFolder({ folder: loopsFolder(project), isChosen: true }, async () => {
      const last = options.resume ? await lastLoop(project) : undefined;
      if (last?.state.result && last.state.stopped === 'success') return last.state.result;
      running = last ? await resumeLoop(project, last.folder, last.state, options) : await beginLoop(project, options);
      try {
        return await drive(running, project, options);
      } finally {
        await running.save();
      }
    });
  } catch (error) {
    const cause = options.signal?.aborted ? 'The loop was interrupted.' : errorReport(error).message;
    return {
      format: 1,
      status: 'error',
      folder: running ? shown(running.folder) : '',
      message: running ? `${cause}\nNothing is lost: "fidelity loop --resume" goes on.` : `${cause}`,
      branch: running?.state.branch,
      attempts: running?.state.attempts ?? [],
      results: [],
      flags: [],
      warnings: [],
    };
  }
}

async function drive(running: Running, project: Project, options: LoopOptions): Promise<LoopResult> {
  const { state } = running;
  const { onStep, onAttempt, signal } = options;
  const warning = ownModel(state.agent, project.config);
  if (warning) onStep?.(`Warning: ${warning}`);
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

function stopReasonOf({ state, best, secondsLeft }: Running): StopReason | undefined {
  const { attempts, budget, objection, renewedAt } = state;
  if (best.status === 'pass') return 'success';
  if (objection) return 'objection';
  const fruitless = attempts.length - Math.max(renewedAt, attempts.findLast(({ kept }) => kept)?.number ?? 0);
  if (fruitless >= budget.stall) return 'stall';
  if (attempts.length >= budget.attempts) return 'attempts';
  return secondsLeft() <= 0 ? 'minutes' : undefined;
}
