import { cp, rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { errorReport } from '../api/check.js';
import { runHoldout } from '../api/holdout.js';
import { ratchet } from '../api/ratchet.js';
import { hasHoldout } from '../judge/holdout.js';
import { LEDGER_NAME } from '../judge/ledger.js';
import type { Project } from '../plan/case.js';
import { type Report, worstStatus } from '../run/results.js';
import { FidelityError } from '../support/errors.js';
import { shown, statOrNothing } from '../support/files.js';
import type { Running } from './attempt.js';
import { flagsOf } from './flags.js';
import type { LoopOptions } from './loop.js';
import { writeRecap } from './recap.js';
import { isBelow } from './repository.js';
import { costOf, type LoopResult, type LoopState } from './state.js';
import { endingText } from './wording.js';

/** Checks the last commit afresh, looks at the holdout once, ratchets the ceilings and writes the recap. */
export async function finishLoop(loop: Running, project: Project, { onStep }: LoopOptions): Promise<LoopResult> {
  const { state, workspace, checker, folder } = loop;
  onStep?.('Checking the result afresh');
  const after = await checker.check(await workspace.visibleTreeOf(state.tip), join(folder, 'after'), { cache: false });
  if (after.results.length === 0) throw new FidelityError(`The last commit could not be checked. ${after.message}`);
  const hasKept = state.attempts.some(({ kept }) => kept);
  if (hasKept && after.status !== 'error') await lowerCeilings(loop, after);
  if (!state.holdout) await lookAtHoldout(loop, project, onStep);

  const { holdout } = state;
  const inFolder = (path: string): string => `after/${path}`;
  const status = worstStatus([after.status, holdout?.status ?? 'pass']);
  const result: LoopResult = {
    format: 1,
    status,
    folder: shown(folder),
    message: endingText(state, after),
    stopped: state.stopped,
    branch: state.branch,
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
    flags: flagsOf(state, (await checker.project()).config, after, loop.best),
    warnings: [...new Set(state.warnings)],
    cost: costOf(state),
  };
  await writeRecap(folder, result, await checker.stored(join(folder, 'before')), after);
  state.result = result;
  await loop.save();
  await rm(state.scratch, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  return result;
}

async function lowerCeilings(loop: Running, after: Report): Promise<void> {
  const { workspace, state, checker } = loop;
  const config = workspace.configIn(workspace.check);
  const ratcheted = await ratchet({ config, report: after.folder, signal: checker.settings.signal });
  if (!ratcheted.ratcheted) state.warnings.push(`The ceilings were not lowered. ${ratcheted.message}`);
  else
    await commitFrom(
      loop,
      posix.join(workspace.home.prefix, 'baselines'),
      'Lower the ceilings to what the loop reached',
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
    } = await runHoldout(project, { ...checker.settings, guarded: true });
    return { status, holdout: totals, message, warnings };
  };
  state.holdout = await look().catch((error: unknown) => {
    checker.settings.signal?.throwIfAborted();
    return { status: 'error', message: errorReport(error).message };
  });
  state.warnings.push(...(state.holdout?.warnings ?? []).filter((text) => !text.includes('overfitting')));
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
  await loop.save();
  await repository.moveBranch(state.branch, state.tip, parent);
}
