// Each command is loaded on its first call, so that a run pays for no other.
import { lazily } from '../system/lazy.js';
import { throwing } from './arguments.js';

export type { CaptureOptions, CaptureResult } from './capture/index.js';
export type { Checkup, DoctorOptions, Requirement } from './doctor.js';
export type { FontsOptions, FontsResult, ListedFont } from './fonts/index.js';
export type { GateOptions } from './gate.js';
export type { HoldoutStatus } from './holdout/index.js';
export type { RotateOptions, Rotation } from './holdout/rotate.js';
export type { InitOptions, InitResult } from './init/index.js';
export type { Inspection, InspectOptions } from './inspect.js';
export type { LoopOptions } from './loop/options.js';
export type { MergeOptions } from './merge.js';
export type { RatchetOptions } from './ratchet.js';
export type { SealOptions, SealResult } from './seal.js';
export type { ShownReport, ShowOptions, TextFormat } from './show.js';
export type { StopHookAnswer, StopHookOptions } from './stop-hook.js';
export type { TrendOptions } from './trend.js';
export type { WatchOptions } from './watch.js';
export type { WorkerOptions } from './worker.js';

/** Holds every view to its ceiling in baselines/. Whatever prevents that is in the report, with the status `error`. */
export const gate = lazily(async () => (await import('./gate.js')).gate);
/** Records and lowers ceilings. Its report is the gate's verdict on what it leaves behind. */
export const ratchet = lazily(async () => (await import('./ratchet.js')).ratchet);
/** Fixes examples, config and tolerances, or with `verify` checks that they are as they were sealed. */
export const seal = lazily(async () => (await import('./seal.js')).seal);
/** How much is still hidden, and how often it has been looked at. It names only what is spent. */
export const holdoutStatus = throwing('holdoutStatus', async () => (await import('./holdout/index.js')).holdoutStatus);
/** Moves what is spent into the corpus, and draws new widths. */
export const rotateHoldout = throwing('rotateHoldout', async () => (await import('./holdout/rotate.js')).rotateHoldout);
/** Turns a live page into a screenshot task. */
export const capture = throwing('capture', async () => (await import('./capture/index.js')).capture, 1);
/** Says what is installed, what is missing for which kind of source, and how to install it. Only `install` changes anything. */
export const doctor = throwing('doctor', async () => (await import('./doctor.js')).doctor);
/** Lists the fonts that the corpus needs, and with `install` puts the open ones into the project's `fonts` folder. */
export const fonts = throwing('fonts', async () => (await import('./fonts/index.js')).fonts);
/** Looks at a project's files and makes it a Fidelity project. It never overwrites, moves or removes a file. */
export const init = throwing('init', async () => (await import('./init/index.js')).init);
/** Finds a stored report, and gives it in any format. It measures nothing. */
export const show = throwing('show', async () => (await import('./show.js')).show);
/** Whether a browser took the file. `BROWSER` names one, and `BROWSER=none` says that there is none. */
export const openInBrowser = lazily(async () => (await import('./show.js')).openInBrowser);
/** How the scores have moved over the recorded runs, and what got worse since when. It measures nothing. */
export const trend = throwing('trend', async () => (await import('./trend.js')).trend);
/** Joins the reports of all shards of one run. A missing, doubled or foreign shard gives the status `error`. */
export const merge = lazily(async () => (await import('./merge.js')).merge);
/** Runs the corpus now and after every change to the project, until `signal` aborts. */
export const watch = throwing('watch', async () => (await import('./watch.js')).watch);
/** Measures for the runs on a queue, until `signal` aborts. It runs only commands from its own config. */
export const worker = throwing('worker', async () => (await import('./worker.js')).worker);
/** Proves the check on the project's own originals. Whatever prevents that is in the result, with the status `error`. */
export const calibrate = lazily(async () => (await import('./calibrate.js')).calibrate);
/** A calibration as a table with a plot, for a terminal. */
export const formatCalibration = lazily(async () => {
  const terminal = await import('../calibrate/terminal.js');
  return async (...args: Parameters<typeof terminal.formatCalibration>) => terminal.formatCalibration(...args);
});
/** Shows both sides of one element or area of a view, enlarged, with its measurements. */
export const inspect = throwing('inspect', async () => (await import('./inspect.js')).inspect);
/** Answers a coding agent's stop hook: it refuses "done" while the check fails, a bounded number of times. */
export const stopHook = throwing('stopHook', async () => (await import('./stop-hook.js')).stopHook);
/** The one-page task for an agent, as Markdown. It measures nothing. */
export const brief = throwing('brief', async () => (await import('../loop/brief.js')).brief);
/** Has an agent work in a copy of the project until the check passes, and commits what it gains on a new branch. */
export const loop = lazily(async () => (await import('./loop/index.js')).loop);
