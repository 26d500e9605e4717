import { cp, rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { flagsOf } from '../../loop/flags.js';
import { writeRecap } from '../../loop/recap.js';
import { isBelow } from '../../loop/repository.js';
import { type Attempt, costOf, hasCurrentScores, type LoopResult, type LoopState } from '../../loop/state.js';
import { endingOf } from '../../loop/wording.js';
import { type Diagnostic, diagnostic, warned, warningsIn } from '../../model/diagnostics.js';
import { FidelityError } from '../../model/errors.js';
import { SCORE_VERSION } from '../../model/matches.js';
import { type Report, worstStatus } from '../../model/results.js';
import type { Project } from '../../plan/case.js';
import { hasHoldout } from '../../plan/holdout.js';
import { LEDGER_NAME } from '../../store/ledger.js';
import { shown, statOrNothing } from '../../system/files.js';
import { listed } from '../../system/text.js';
import { errorReport } from '../check.js';
import { runHoldout } from '../holdout/index.js';
import { ratchet } from '../ratchet.js';
import type { LoopOptions } from './options.js';
import { type Running, regressionsIn } from './running.js';

/** Ends the branch on a commit that the gate would pass, checks that afresh, and looks at the holdout once. */
export async function finishLoop(loop: Running, project: Project, { onStep }: LoopOptions): Promise<LoopResult> {
  const { state, workspace, checker, folder } = loop;
  await dropUnfinishedWork(loop);
  onStep?.('Checking the result afresh');
  const tree = await workspace.visibleTreeOf(state.tip);
  const after = await checker.check(tree, join(folder, 'after'), { cache: false, warm: undefined });
  if (after.results.length === 0) {
    const message = `The last commit could not be checked. ${after.message}`;
    throw new FidelityError('loop-unmeasured', message, { cause: after.code });
  }
  const hasWork = state.attempts.some(({ kept, number }) => kept && !state.dropped?.attempts.includes(number));
  const notLowered = hasWork && after.status !== 'error' && (await lowerCeilings(loop, after));
  if (!state.holdout) await lookAtHoldout(loop, project, onStep);

  const { holdout } = state;
  const inFolder = (path: string): string => `after/${path}`;
  const status = worstStatus([after.status, holdout?.status ?? 'pass']);
  const result: LoopResult = {
    format: 1,
    status,
    folder: shown(folder),
    scoreVersion: SCORE_VERSION,
    ...endingOf(state, after),
    stopped: state.stopped,
    branch: state.branch,
    dropped: state.dropped,
    start: state.start,
    attempts: state.attempts,
    results: after.results.map((each) => ({
      ...each,
      images: Object.fromEntries(Object.entries(each.images).map(([side, path]) => [side, inFolder(path)])),
      regions: each.regions.map((region) => ({ ...region, crop: region.crop && inFolder(region.crop) })),
    })),
    critics: after.critics,
    holdout: holdout?.holdout && { ...holdout.holdout, status: holdout.status },
    objection: state.objection,
    flags: flagsOf(state, (await checker.project()).config, after, state.dropped ? undefined : loop.best),
    ...warned([...(await warningsThatHold(loop, after)), notLowered]),
    cost: costOf(state),
  };
  await writeRecap(folder, result, await checker.stored(join(folder, 'before')), after);
  state.result = result;
  await loop.save();
  await rm(state.scratch, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  return result;
}

/** Moves the attempts that left a view worse than at the start to a branch of their own. */
async function dropUnfinishedWork(loop: Running): Promise<void> {
  const { state } = loop;
  const { repository } = loop.workspace.home;
  const { tip: commit, safeTip: after = commit, attempts } = state;
  if (commit === after) return;
  let branch = `${state.branch}-unfinished`;
  for (let count = 2; await repository.commitOf(`refs/heads/${branch}`); count++) {
    branch = `${state.branch}-unfinished-${count}`;
  }
  await repository.moveBranch(branch, commit);
  const isSafe = (attempt: Attempt): boolean => attempt.kept && !attempt.regressions && hasCurrentScores(attempt);
  const numbers = attempts
    .slice(attempts.findLastIndex(isSafe) + 1)
    .flatMap(({ kept, number }) => (kept ? number : []));
  state.dropped = { branch, commit, after, attempts: numbers, regressions: regressionsIn(loop).slice(0, 100) };
  state.tip = after;
  await loop.save();
  await repository.moveBranch(state.branch, after, commit);
}

/** Those of the start that the work has not outdated, and those of the last look at the holdout. */
async function warningsThatHold({ state, workspace }: Running, after: Report): Promise<(Diagnostic | false)[]> {
  const { repository, hidden } = workspace.home;
  const lacksCandidate = after.results.some(({ fault }) => fault === 'candidate');
  const isStillUncommitted = async (): Promise<boolean> =>
    (await repository.snapshot(hidden)) !== (await repository.treeOf('HEAD').catch(() => undefined));
  return [
    ...warningsIn(state).filter(({ code }) => code !== 'no-candidate' || lacksCandidate),
    Boolean(state.hasUncommittedWork && (await isStillUncommitted())) &&
      diagnostic(
        'uncommitted-work',
        'The branch begins with your uncommitted work, so stash yours before you merge it.',
      ),
    // The flag `holdout-gap` says that.
    ...warningsIn(state.holdout ?? {}).filter(({ code }) => code !== 'overfitting'),
  ];
}

/** Gives a warning where it could not. */
async function lowerCeilings(loop: Running, after: Report): Promise<Diagnostic | undefined> {
  const { workspace, checker } = loop;
  const config = workspace.configIn(workspace.check);
  const { ratcheted, gate, code, message } = checker.asInProject(
    await ratchet({ config, report: after.folder, signal: checker.settings.signal }),
  );
  if (!ratcheted)
    return diagnostic('ceilings-not-lowered', `The ceilings were not lowered. ${message}`, { cause: code });
  await commitFrom(loop, posix.join(workspace.home.prefix, 'baselines'), 'Lower the ceilings to what the loop reached');
  const changes = gate?.environment ?? [];
  if (changes.length === 0) return undefined;
  return diagnostic(
    'ceilings-not-lowered',
    `Some ceilings were not lowered, since this changed after they were recorded: ${listed(changes)}. Run "fidelity ratchet --rerecord" on the branch.`,
    { cause: code, changes },
  );
}

/** The holdout is laid into the check's copy only now, when no agent runs any more. */
async function lookAtHoldout(loop: Running, users: Project, onStep: LoopOptions['onStep']): Promise<void> {
  const { workspace, state, checker } = loop;
  const { repository, holdout: path } = workspace.home;
  if (!(await statOrNothing(users.holdout))) return;
  const isTracked =
    path !== undefined &&
    (await workspace.visibleTreeOf(state.tip)) !==
      (await repository.withoutFolders(state.tip, [workspace.home.reports]));
  const holdout = isTracked ? join(workspace.check.folder, path) : users.holdout;
  const look = async (): Promise<LoopState['holdout']> => {
    const project = { ...(await checker.prepare(state.tip)), holdout };
    // What git ignores in it, such as downloads.
    if (isTracked) await cp(users.holdout, holdout, { recursive: true, force: false });
    if (!(await hasHoldout(project))) return undefined;
    onStep?.('Measuring the holdout');
    const {
      status,
      holdout: totals,
      message,
      warnings,
      diagnostics,
    } = await runHoldout(project, { ...checker.settings, guarded: true });
    return { status, holdout: totals, message, warnings, diagnostics };
  };
  state.holdout = await look().catch((error: unknown) => {
    checker.settings.signal?.throwIfAborted();
    return { status: 'error', message: errorReport(error).message };
  });
  await loop.save();
  if (isTracked) await commitFrom(loop, `${path}/${LEDGER_NAME}`, "Record the loop's look at the holdout");
}

/** Commits one file or folder as the check's copy has it. */
async function commitFrom(loop: Running, path: string, message: string): Promise<void> {
  const { state, workspace } = loop;
  const { repository } = workspace.home;
  const parent = state.tip;
  const changes = (await repository.changes(parent, await repository.read(workspace.check))).filter((each) =>
    isBelow([path], each.path),
  );
  if (changes.length === 0) return;
  state.tip = await repository.commit(await repository.withChanges(parent, changes), parent, `${message}\n`);
  state.safeTip = state.tip;
  await loop.save();
  await repository.moveBranch(state.branch, state.tip, parent);
}
