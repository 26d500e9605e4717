import { lazily } from '../support/lazy.js';

export type { BriefOptions } from './brief.js';
export type { LoopOptions } from './loop.js';
export type { Attempt, Flag, LoopResult } from './state.js';
export { formatAttempt, formatLoop } from './wording.js';

/** The one-page task for an agent, as Markdown. It measures nothing. */
export const brief = lazily(async () => (await import('./brief.js')).brief);
/** Has an agent work in a copy of the project until the check passes, and commits what it gains on a new branch. */
export const loop = lazily(async () => (await import('./loop.js')).loop);
