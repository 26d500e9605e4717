import type { Progress } from './measure.js';
import type { SessionOptions } from './session.js';
import type { WarmWorkers } from './warm.js';

/** What every function that measures takes. */
export interface CheckOptions extends SessionOptions {
  /** The folder for the report and its pictures. */
  out?: string;
  onProgress?: (progress: Progress) => void;
  /** Threads and browsers that outlive this check. */
  warm?: WarmWorkers;
}
