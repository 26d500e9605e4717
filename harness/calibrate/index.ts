import { lazily } from '../support/lazy.js';

export type * from './types.js';

/** Proves the check on the project's own originals. Whatever prevents that is in the result, with the status `error`. */
export const calibrate = lazily(async () => (await import('./calibrate.js')).calibrate);
/** A calibration as a table with a plot, for a terminal. */
export const formatCalibration = lazily(async () => {
  const terminal = await import('./terminal.js');
  return async (...args: Parameters<typeof terminal.formatCalibration>) => terminal.formatCalibration(...args);
});
