import { copyFile, mkdir, rename } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { budgetOf } from '../../loop/brief.js';
import type { Repository } from '../../loop/repository.js';
import { hasCurrentScores, type LoopState, saveState } from '../../loop/state.js';
import { homeOf, Workspace } from '../../loop/workspace.js';
import { FidelityError } from '../../model/errors.js';
import { scoreVersionOf } from '../../model/results.js';
import type { Project } from '../../plan/case.js';
import { statOrNothing } from '../../system/files.js';
import { agentOf, checkerOf, measured, measureStart, newScratch, runningOf, SCRATCH_PREFIX } from './begin.js';
import type { Checker } from './check.js';
import type { LoopOptions } from './options.js';
import { type Running, regressionsIn } from './running.js';

/** Takes up a stored loop. The agent's copy stays as it was left, where it is still there. */
export async function resumeLoop(
  project: Project,
  folder: string,
  state: LoopState,
  options: LoopOptions,
): Promise<Running> {
  const home = await homeOf(project);
  const { repository } = home;
  await restoreBranch(repository, state);
  const hasEnded = state.result !== undefined;
  renewBudget(project, state, options);
  if (hasEnded) await reopen(repository, folder, state);
  state.agent = (await agentOf(project, repository, options)) || state.agent;
  const isOurs = basename(state.scratch).startsWith(SCRATCH_PREFIX);
  const isThere =
    isOurs &&
    (await statOrNothing(join(state.scratch, 'work.index'))) &&
    (await statOrNothing(join(state.scratch, 'work')));
  if (!isThere) Object.assign(state, { scratch: await newScratch(), isOpen: false });
  await saveState(folder, state);
  await restoreBranch(repository, state);

  options.onStep?.('Copying the project');
  const workspace = new Workspace(home, project, state.scratch);
  await workspace.create(workspace.check, state.tip, state.base);
  if (!state.isOpen) await workspace.create(workspace.work, state.tip, state.base);
  const checker = await checkerOf(workspace, state.base, options);
  if (!hasCurrentScores(state)) await measureAgain({ project, folder, state, workspace, checker }, options);
  const [baseline, best] = await Promise.all(
    [state.baseline ?? 'before', state.best].map((name) => checker.stored(join(folder, name))),
  );
  const loop = await runningOf({ state, folder, workspace, checker, baseline, best });
  if (regressionsIn(loop).length === 0) state.safeTip = state.tip;
  await loop.save();
  return loop;
}

/** Scores of another version are never compared with new ones, so the start and the last commit get new scores. */
async function measureAgain(
  loop: { project: Project; folder: string; state: LoopState; workspace: Workspace; checker: Checker },
  options: LoopOptions,
): Promise<void> {
  const { project, folder, state, workspace, checker } = loop;
  options.onStep?.('The score has changed since this loop began, so it is measured again');
  const earlier = join(folder, `before-score-${scoreVersionOf(state)}`);
  if (!(await statOrNothing(earlier))) await rename(join(folder, 'before'), earlier);
  const { start, scoreVersion, warnings, diagnostics } = await measureStart(
    project,
    checker,
    state.base,
    folder,
    options,
  );
  const best = 'attempts/resumed';
  measured(await checker.check(await workspace.visibleTreeOf(state.tip), join(folder, best)));
  // The ceilings that an earlier run of this loop lowered are of the old score too, so only the start binds it.
  Object.assign(state, { start, scoreVersion, warnings, diagnostics, best, baseline: undefined, safeTip: state.base });
  Object.assign(state, { holdout: undefined, stopped: state.stopped === 'success' ? undefined : state.stopped });
}

async function restoreBranch(repository: Repository, { branch, tip, dropped }: LoopState): Promise<void> {
  if (await repository.isCheckedOut(branch)) {
    throw new FidelityError(
      'branch-checked-out',
      `The branch ${branch} is checked out, so the loop cannot move it. Switch to another, and resume.`,
      { branch },
    );
  }
  const now = await repository.commitOf(`refs/heads/${branch}`);
  if (now === tip) return;
  if (now !== undefined && now !== dropped?.commit && now !== (await repository.commitOf(`${tip}^`))) {
    throw new FidelityError(
      'branch-changed',
      `The branch ${branch} has changed since the loop left it. Check it out, and start a new loop there.`,
      { branch },
    );
  }
  await repository.moveBranch(branch, tip, now);
}

/** What is given with --resume counts from now. A loop that ran to its end gets a whole new budget. */
function renewBudget(project: Project, state: LoopState, options: LoopOptions): void {
  const [given, hasEnded] = [budgetOf(project, options), state.result !== undefined];
  const { budget, attempts } = state;
  const minutesSpent = Math.round((state.seconds - state.setupSeconds) / 0.6) / 100;
  if (hasEnded || options.attempts !== undefined) budget.attempts = attempts.length + given.attempts;
  if (hasEnded || options.minutes !== undefined) budget.minutes = given.minutes && minutesSpent + given.minutes;
  budget.stall = options.stall ?? budget.stall;
}

/** The ceilings now hold the branch to where it ended. The work that was left off it is taken up again. */
async function reopen(repository: Repository, folder: string, state: LoopState): Promise<void> {
  await mkdir(join(folder, 'baseline'), { recursive: true });
  await copyFile(join(folder, 'after/report.json'), join(folder, 'baseline/report.json'));
  const { dropped, tip } = state;
  if (dropped) {
    const tree = await repository.withChanges(tip, await repository.changes(dropped.after, dropped.commit));
    state.tip = await repository.commit(tree, tip, `Take up the unfinished work of ${dropped.branch}\n`);
  }
  Object.assign(state, { baseline: 'baseline', safeTip: tip, renewedAt: state.attempts.length });
  for (const field of ['result', 'stopped', 'objection', 'holdout', 'dropped'] as const) state[field] = undefined;
}
