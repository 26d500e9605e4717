import { mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { configuredCritics } from '../../critics/configured.js';
import type { Ceilings } from '../../judge/ceilings.js';
import { briefOf, budgetOf } from '../../loop/brief.js';
import { protectionOf } from '../../loop/protection.js';
import type { Repository } from '../../loop/repository.js';
import { withScriptFound } from '../../loop/scripts.js';
import { type LoopState, loopNumbers, loopsFolder, saveState, standingOf } from '../../loop/state.js';
import { homeOf, Workspace } from '../../loop/workspace.js';
import { type Diagnostic, diagnostic, warned } from '../../model/diagnostics.js';
import { FidelityError } from '../../model/errors.js';
import { SCORE_VERSION } from '../../model/matches.js';
import type { Report } from '../../model/results.js';
import type { Project } from '../../plan/case.js';
import { planCases } from '../../plan/cases.js';
import { loadProject } from '../../plan/config.js';
import { readComparisons } from '../../store/case-facts.js';
import { readCeilings } from '../../store/ceilings.js';
import { checkSeal } from '../../store/seal.js';
import { statOrNothing } from '../../system/files.js';
import { askGit } from '../../system/git.js';
import { reapOnExit } from '../../system/reaper.js';
import { calibrateCheck } from './calibration.js';
import { Checker } from './check.js';
import type { LoopOptions } from './options.js';
import type { Running } from './running.js';

export const SCRATCH_PREFIX = 'fidelity-loop-';

/** Copies the project, calibrates the check, measures the start and makes the branch. Where it refuses, it leaves nothing. */
export async function beginLoop(project: Project, options: LoopOptions): Promise<Running> {
  const [clock, budget] = [performance.now(), budgetOf(project, options)];
  if (!options.agent?.trim())
    throw new FidelityError('usage', 'Give the agent\'s command, as in --agent "claude -p", or go on with --resume.');
  configuredCritics(project.config);
  await checkSeal(project);
  const ignoreFile = join(loopsFolder(project), '.gitignore');
  if (!(await statOrNothing(ignoreFile))) await writeFile(ignoreFile, '*\n');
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
    const { report: best, ...start } = await measureStart(project, checker, base, folder, options);
    await workspace.create(workspace.work, base, base);
    const seconds = (performance.now() - clock) / 1000;
    const state: LoopState = {
      ...{ format: 1, agent, branch, base, tip: base, safeTip: base, scratch, budget, ...start },
      ...{ best: 'before', attempts: [], renewedAt: 0, seconds, setupSeconds: seconds },
      hasUncommittedWork: !isClean && head !== undefined,
    };
    const loop = await runningOf({ state, folder, workspace, checker, baseline: best, best });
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

/** Calibrates the check on the commit that the loop begins at, and measures that into `before`. */
export async function measureStart(
  project: Project,
  checker: Checker,
  base: string,
  folder: string,
  { onStep }: LoopOptions,
): Promise<Pick<LoopState, 'start' | 'scoreVersion' | 'warnings' | 'diagnostics'> & { report: Report }> {
  const tree = await checker.workspace.visibleTreeOf(base);
  onStep?.('Calibrating the check');
  const warnings = await calibrateCheck(checker, tree, join(loopsFolder(project), 'calibration'));
  onStep?.('Measuring the start');
  const report = measured(await checker.check(tree, join(folder, 'before')));
  warnings.push(...(await unboundedCritics(project)));
  return { report, start: standingOf(report), scoreVersion: SCORE_VERSION, ...warned(warnings) };
}

export function agentOf(
  { folder }: Project,
  { top }: Repository,
  { agent = '', cwd = '.' }: LoopOptions,
): Promise<string> {
  return withScriptFound(agent.trim(), { cwd, project: folder, top });
}

async function unboundedCritics(project: Project): Promise<Diagnostic[]> {
  const ceilings = await readCeilings(project);
  return configuredCritics(project.config)
    .commands.filter(
      ({ name, max, number }) => number !== undefined && max === undefined && !ceilings.critics.has(name),
    )
    .map(({ name }) =>
      diagnostic(
        'critic-unbounded',
        `Nothing held the number of the critic ${name}. Give it a "max", or run "fidelity ratchet" first.`,
        { critic: name },
      ),
    );
}

export async function runningOf(
  parts: Pick<Running, 'state' | 'folder' | 'workspace' | 'checker' | 'baseline' | 'best'>,
): Promise<Running> {
  const { state, folder, checker } = parts;
  const project = await checker.project();
  const [clock, spent] = [performance.now(), state.seconds];
  const seconds = (): number => spent + (performance.now() - clock) / 1000;
  return {
    ...parts,
    brief: await briefOf(project, { budget: state.budget, program: 'fidelity', isAttempt: true }),
    ceilings: await bindingCeilings(project, parts.baseline),
    secondsLeft: () => (state.budget.minutes ?? Infinity) * 60 - (seconds() - state.setupSeconds),
    save: () => saveState(folder, Object.assign(state, { seconds: seconds() })),
  };
}

/** The gate does not go by ceilings of another environment or version of the score. The start stands in for those. */
async function bindingCeilings(project: Project, start: Report): Promise<Ceilings> {
  const ceilings = await readCeilings(project);
  for (const { results, changes } of await readComparisons(project, start, await planCases(project), ceilings)) {
    if (changes.certain.length > 0) for (const { id } of results) ceilings.views.delete(id);
  }
  return ceilings;
}

/** The rules are those of the copy, so that a resumed loop goes on as it began. */
export async function checkerOf(
  workspace: Workspace,
  base: string,
  { workers, cache, signal, onProgress, warm }: LoopOptions,
): Promise<Checker> {
  const project = await loadProject({ config: workspace.configIn(workspace.check) });
  const settings = { workers, cache, signal, onProgress, warm };
  return new Checker(workspace, await protectionOf(project), await workspace.visibleTreeOf(base), settings);
}

export function measured(report: Report): Report {
  if (report.status !== 'error') return report;
  const view = report.results.find(({ status }) => status === 'error');
  const critic = report.critics?.find(({ status }) => status === 'error');
  const cause = view
    ? `${view.id}: ${view.message}`
    : critic
      ? `The critic ${critic.name}: ${critic.message}`
      : report.message;
  throw new FidelityError(
    'loop-unmeasured',
    `The loop did not start, since the project cannot be measured as it is. ${cause}`,
    { view: view?.id, critic: critic?.name, cause: (view ?? critic ?? report).code },
  );
}

export async function newScratch(): Promise<string> {
  return realpath(await mkdtemp(join(tmpdir(), SCRATCH_PREFIX)));
}

async function checkNewBranch(repository: Repository, branch: string): Promise<void> {
  if (
    branch.startsWith('-') ||
    (await askGit(repository.top, ['check-ref-format', `refs/heads/${branch}`])) === undefined
  ) {
    throw new FidelityError('usage', `"${branch}" cannot be the name of a branch. Choose another --branch.`, {
      branch,
    });
  }
  if ((await repository.commitOf(`refs/heads/${branch}`)) || (await repository.isCheckedOut(branch))) {
    throw new FidelityError(
      'branch-exists',
      `The branch ${branch} exists already. Choose another --branch, or go on with --resume.`,
      { branch },
    );
  }
}
