import { type Diagnostic, warningsIn } from '../../model/diagnostics.js';
import { FidelityError } from '../../model/errors.js';
import { shown } from '../../system/files.js';
import { calibrate } from '../calibrate.js';
import type { Checker } from './check.js';

/** Refuses a check that does not hold: an agent would work towards whatever it gets wrong. Gives its warnings. */
export async function calibrateCheck(checker: Checker, tree: string, out: string): Promise<Diagnostic[]> {
  const { configFile: config } = await checker.prepare(tree);
  const { workers, signal } = checker.settings;
  const calibration = checker.asInProject(await calibrate({ config, out, workers, signal, search: false }));
  signal?.throwIfAborted();
  const { status, message } = calibration;
  if (status === 'pass') return warningsIn(calibration);
  const next = status === 'fail' ? `\nSee ${shown(out)}. "fidelity calibrate" proposes settings that hold.` : '';
  throw new FidelityError(
    'calibration-failed',
    `The loop did not start, since its calibration did not pass. ${message}${next}`,
    { status, path: shown(out) },
  );
}
