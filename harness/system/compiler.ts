// V8's optimising compiler takes a third of a run's CPU time, most of it for code that hardly runs again. Making it
// wait longer saves about 20% in the benchmark's row of PNG pairs.
import { setFlagsFromString } from 'node:v8';
import { getEnvironmentData } from 'node:worker_threads';

/** The flag belongs to Node 20's V8. Later ones print an error for it. */
const HAS_FLAG = process.versions.v8.startsWith('11.3.');

/** Call it once the threads run: with another flag, Node compiles its own modules anew for each. */
export function tuneCompiler(): void {
  if (HAS_FLAG && getEnvironmentData('fidelity-cli')) setFlagsFromString('--interrupt-budget=1000000');
}
