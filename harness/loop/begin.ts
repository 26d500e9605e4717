import { mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { type CommandCritic, configuredCritics } from '../critics/configured.js';
import { readCeilings } from '../judge/ceilings.js';
import { checkSeal } from '../judge/seal.js';
import type { Project } from '../plan/case.js';
import { loadProject } from '../plan/config.js';
import type { Report } from '../run/results.js';
import { FidelityError } from '../support/errors.js';
import { statOrNothing } from '../support/files.js';
import { askGit } from '../support/git.js';
import { reapOnExit } from '../support/reaper.js';
import type { Running } from './attempt.js';
import { briefOf, budgetOf, shellWord } from './brief.js';
import { Checker } from './check.js';
import type { LoopOptions } from './loop.js';
import { protectionOf } from './protection.js';
import { proveCheck } from './prove.js';
import type { Repository } from './repository.js';
import { withScriptFound } from './scripts.js';
import { type LoopState, loopNumbers, loopsFolder, saveState, standingOf } from './state.js';
import { homeOf, Workspace } from './workspace.js';

const SCRATCH_PREFIX = 'fidelity-loop-';

/** Copies the project, proves the check, measures the start and makes the branch. Where it refuses, it leaves nothing. */
export async function beginLoop(project: Project, options: LoopOptions): Promise<Running> {
  const [clock, budget] = [performance.now(), budgetOf(project, options)];
  if (!options.agent?.trim())
    throw new FidelityError('Give the agent\'s command, as in --agent "claude -p", or go on with --resume.');
  configuredCritics(project.config);
  await checkSeal(project);
  await writeFile(join(loopsFolder(project), '.gitignore'), '*\n');
  const home = await homeOf(project);
  const { repository } = home;
  const agent = await agentOf(project, repository, options);
  let number = ((await loopNumbers(project)).at(-1) ?? 0) + 1;
  while (await repository.commitOf(`refs/heads/fidelity-loop-${number}`)) number++;
  const branch = options.branch ?? `fidelity-loop-${number}`;
  await checkNewBranch(repository, branch);
  const [head, tree] = [await repository.commitOf('HEAD'), await repository.snapshot(home.hidden)];
  const isClean = head !== undefined && (await repository.treeOf(head)) === tree;
  const base = isClean
    ? head
    : await repository.commit(tree, head, 'Add the uncommitted work that the loop starts from\n');

  const [folder, scratch] = [join(loopsFolder(project), String(number)), await newScratch()];
  const release = reapOnExit({ folder: scratch });
  try {
    options.onStep?.('Copying the project');
    const workspace = new Workspace(home, project, scratch);
    await workspace.create(workspace.check, base, base);
    const checker = await checkerOf(workspace, base, options);
    const visible = await workspace.visibleTreeOf(base);
    options.onStep?.('Calibrating the check');
    const warnings = await proveCheck(checker, visible, join(loopsFolder(project), 'calibration'));
    options.onStep?.('Measuring the start');
    const best = measured(await checker.check(visible, join(folder, 'before')));
    await workspace.create(workspace.work, base, base);
    warnings.push(...(await warningsAtStart(project, isClean || head === undefined)));
    const seconds = (performance.now() - clock) / 1000;
    const state: LoopState = {
      ...{ format: 1, agent, branch, base, tip: base, scratch, budget, warnings },
      ...{ start: standingOf(best), best: 'before', attempts: [], renewedAt: 0, seconds, setupSeconds: seconds },
    };
    const loop = await runningOf({ state, folder, workspace, checker, best });
    await loop.save();
    await repository.moveBranch(branch, base);
    return loop;
  } catch (error) {
    for (const path of [scratch, folder]) await rm(path, { recursive: true, force: true });
    throw error;
  } finally {
    release();
  }
}

/** Takes up a stored loop. The agent's copy stays as it was left, where it is still there. */
export async function resumeLoop(
  project: Project,
  folder: string,
  state: LoopState,
  options: LoopOptions,
): Promise<Running> {
  const home = await homeOf(project);
  await restoreBranch(home.repository, state);
  renewBudget(project, state, options);
  state.agent = (await agentOf(project, home.repository, options)) || state.agent;
  const isOurs = basename(state.scratch).startsWith(SCRATCH_PREFIX);
  const isThere =
    isOurs &&
    (await statOrNothing(join(state.scratch, 'work.index'))) &&
    (await statOrNothing(join(state.scratch, 'work')));
  if (!isThere) Object.assign(state, { scratch: await newScratch(), isOpen: false });
  await saveState(folder, state);
  options.onStep?.('Copying the project');
  const workspace = new Workspace(home, project, state.scratch);
  await workspace.create(workspace.check, state.tip, state.base);
  if (!state.isOpen) await workspace.create(workspace.work, state.tip, state.base);
  const checker = await checkerOf(workspace, state.base, options);
  return runningOf({ state, folder, workspace, checker, best: await checker.stored(join(folder, state.best)) });
}

function agentOf({ folder }: Project, { top }: Repository, { agent = '', cwd = '.' }: LoopOptions): Promise<string> {
  return withScriptFound(agent.trim(), { cwd, project: folder, top }, shellWord);
}

async function warningsAtStart(project: Project, isClean: boolean): Promise<string[]> {
  const ceilings = await readCeilings(project);
  const isUnbounded = ({ name, max, number }: CommandCritic): boolean =>
    number !== undefined && max === undefined && !ceilings.critics.has(name);
  return [
    ...configuredCritics(project.config)
      .commands.filter(isUnbounded)
      .map(
        ({ name }) =>
          `Nothing held the number of the critic ${name}. Give it a "max", or run "fidelity ratchet" first.`,
      ),
    ...(isClean ? [] : ['The branch begins with your uncommitted work, so stash yours before you merge it.']),
  ];
}

async function runningOf(
  parts: Pick<Running, 'state' | 'folder' | 'workspace' | 'checker' | 'best'>,
): Promise<Running> {
  const { state, folder, checker } = parts;
  const project = await checker.project();
  const [clock, spent] = [performance.now(), state.seconds];
  const seconds = (): number => spent + (performance.now() - clock) / 1000;
  return {
    ...parts,
    brief: await briefOf(project, state.budget, 'fidelity'),
    ceilings: await readCeilings(project),
    secondsLeft: () => (state.budget.minutes ?? Infinity) * 60 - (seconds() - state.setupSeconds),
    save: () => saveState(folder, Object.assign(state, { seconds: seconds() })),
  };
}

/** The rules are those of the copy, so that a resumed loop goes on as it began. */
async function checkerOf(
  workspace: Workspace,
  base: string,
  { workers, cache, signal, onProgress }: LoopOptions,
): Promise<Checker> {
  const project = await loadProject({ config: workspace.configIn(workspace.check) });
  const settings = { workers, cache, signal, onProgress };
  return new Checker(workspace, await protectionOf(project), await workspace.visibleTreeOf(base), settings);
}

function measured(report: Report): Report {
  if (report.status !== 'error') return report;
  const view = report.results.find(({ status }) => status === 'error');
  const critic = report.critics?.find(({ status }) => status === 'error');
  const cause = view
    ? `${view.id}: ${view.message}`
    : critic
      ? `The critic ${critic.name}: ${critic.message}`
      : report.message;
  throw new FidelityError(`The loop did not start, since the project cannot be measured as it is. ${cause}`);
}

async function newScratch(): Promise<string> {
  return realpath(await mkdtemp(join(tmpdir(), SCRATCH_PREFIX)));
}

async function checkNewBranch(repository: Repository, branch: string): Promise<void> {
  if (
    branch.startsWith('-') ||
    (await askGit(repository.top, ['check-ref-format', `refs/heads/${branch}`])) === undefined
  ) {
    throw new FidelityError(`"${branch}" cannot be the name of a branch. Choose another --branch.`);
  }
  if ((await repository.commitOf(`refs/heads/${branch}`)) || (await repository.isCheckedOut(branch))) {
    throw new FidelityError(`The branch ${branch} exists already. Choose another --branch, or go on with --resume.`);
  }
}

async function restoreBranch(repository: Repository, { branch, tip }: LoopState): Promise<void> {
  if (await repository.isCheckedOut(branch)) {
    throw new FidelityError(
      `The branch ${branch} is checked out, so the loop cannot move it. Switch to another, and resume.`,
    );
  }
  const now = await repository.commitOf(`refs/heads/${branch}`);
  if (now === tip) return;
  if (now !== undefined && now !== (await repository.commitOf(`${tip}^`))) {
    throw new FidelityError(
      `The branch ${branch} has changed since the loop left it. Check it out, and start a new loop there.`,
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
  if (!hasEnded) return;
  Object.assign(state, {
    renewedAt: attempts.length,
    result: undefined,
    stopped: undefined,
    objection: undefined,
    holdout: undefined,
  });
}
