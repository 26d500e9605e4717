import { setFlagsFromString } from 'node:v8';
import { getEnvironmentData } from 'node:worker_threads';

/** Other flags void Node's cache of its own compiled modules, which a short run would notice. */
const VIEWS_BEFORE = 4;

let views = 0;

/**
 * Node 20 spends a quarter of a long run on optimising the score's JavaScript, again in each worker. Flags hold for the
 * whole process, so they are set only in the CLI's own, and only for the V8 that is known to have them.
 */
export function calmCompiler(): void {
  if (++views !== VIEWS_BEFORE || !getEnvironmentData('fidelity-cli') || !process.versions.v8.startsWith('11.3.'))
    return;
  setFlagsFromString('--max-inlined-bytecode-size=60');
  setFlagsFromString('--interrupt-budget=600000');
}
