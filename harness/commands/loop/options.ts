import type { Attempt, Budget } from '../../loop/state.js';
import type { ProjectOptions } from '../../plan/config.js';
import type { CheckSettings } from './check.js';

export interface LoopOptions extends ProjectOptions, CheckSettings, Partial<Budget> {
  /** A shell command. It starts in a copy of the project, with its prompt on standard input. */
  agent?: string;
  /** Default: `fidelity-loop-N`. */
  branch?: string;
  /** Goes on with the last loop. `attempts` and `minutes` then count from now. */
  resume?: boolean;
  onStep?: (text: string) => void;
  onAttempt?: (attempt: Attempt) => void;
}
