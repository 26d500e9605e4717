// V8's optimising compiler takes a third of a run's CPU time, most of it for code that hardly runs again. Making it
// wait longer and work less saves about a quarter in the benchmark's row of PNG pairs.
import { setFlagsFromString } from 'node:v8';
import { getEnvironmentData } from 'node:worker_threads';

/** These belong to Node 20's V8. Later ones print an error for the first. */
const FLAGS = ['--interrupt-budget=1000000', '--max-inlined-bytecode-size-cumulative=300', '--no-turbo-loop-peeling'];
const HAS_FLAGS = process.versions.v8.startsWith('11.3.');

/** Call it once the threads run: with other flags, Node compiles its own modules anew for each. */
export function tuneCompiler(): void {
  if (HAS_FLAGS && getEnvironmentData('fidelity-cli')) for (const flag of FLAGS) setFlagsFromString(flag);
}
