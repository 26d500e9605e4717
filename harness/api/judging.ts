import { lazily } from '../support/lazy.js';

export { formatHoldout, formatHoldoutStatus, formatRatchet } from '../report/judging-terminal.js';
export type { CaptureOptions, CaptureResult } from './capture.js';
export type { GateOptions } from './gate.js';
export type { HoldoutStatus } from './holdout.js';
export type { RatchetOptions } from './ratchet.js';
export type { RotateOptions, Rotation } from './rotate.js';
export type { SealOptions, SealResult } from './seal.js';

/** Holds every view to its ceiling in baselines/. Whatever prevents that is in the report, with the status `error`. */
export const gate = lazily(async () => (await import('./gate.js')).gate);
/** Records and lowers ceilings. Its report is the gate's verdict on what it leaves behind. */
export const ratchet = lazily(async () => (await import('./ratchet.js')).ratchet);
/** Fixes examples, config and tolerances, or with `verify` checks that they are as they were sealed. */
export const seal = lazily(async () => (await import('./seal.js')).seal);
/** How much is still hidden, and how often it has been looked at. It names only what is spent. */
export const holdoutStatus = lazily(async () => (await import('./holdout.js')).holdoutStatus);
/** Moves what is spent into the corpus, and draws new widths. */
export const rotateHoldout = lazily(async () => (await import('./rotate.js')).rotateHoldout);
/** Turns a live page into a screenshot task. */
export const capture = lazily(async () => (await import('./capture.js')).capture);
