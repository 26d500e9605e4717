import { calibrate } from '../calibrate/calibrate.js';
import { FidelityError } from '../support/errors.js';
import { shown } from '../support/files.js';
import type { Checker } from './check.js';

/** Refuses a check that does not hold: an agent would work towards whatever it gets wrong. Gives its warnings. */
export async function proveCheck(checker: Checker, tree: string, out: string): Promise<string[]> {
  const { configFile: config } = await checker.prepare(tree);
  const { workers, signal } = checker.settings;
  const { status, message, warnings } = checker.asInProject(
    await calibrate({ config, out, workers, signal, search: false }),
  );
  signal?.throwIfAborted();
  if (status === 'pass') return warnings;
  const next = status === 'fail' ? `\nSee ${shown(out)}. "fidelity calibrate" proposes settings that hold.` : '';
  throw new FidelityError(`The loop did not start, since its calibration did not pass. ${message}${next}`);
}
