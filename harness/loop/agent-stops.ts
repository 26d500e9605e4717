import { access, constants, readFile, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { writeAtomically } from '../system/files.js';
import { jsonOrNothing } from '../system/json.js';
import type { AgentName } from './agent-names.js';

/** Five minutes, which leaves a hook the time for a check of its own. A killed hook's lock goes stale in 10 s. */
const RETRIES = { retries: 1500, factor: 1, minTimeout: 200 };

interface Stop {
  /** The same in both hooks of one stop, and in no other. */
  id: string;
  /** Whose settings started this hook. */
  hook: AgentName;
}

/**
 * Cursor runs Claude Code's stop hook beside its own. Whichever comes first does `work`, and the other repeats its
 * answer. A hook that finds no finished answer of the other to this very stop does the work itself.
 */
export async function oncePerStop<T>(
  file: string,
  stop: Stop,
  work: () => Promise<T | undefined>,
): Promise<T | undefined> {
  const { default: lockfile } = await import('proper-lockfile');
  // A folder that cannot be written would be tried until the hook's time is up.
  const release = await access(dirname(file), constants.W_OK)
    .then(() => lockfile.lock(file, { realpath: false, retries: RETRIES, onCompromised: () => {} }))
    .catch(() => undefined);
  try {
    const left = jsonOrNothing(await readFile(file, 'utf8').catch(() => '')) as (Stop & { answer: T }) | undefined;
    await rm(file, { force: true }).catch(() => {});
    if (left?.id === stop.id && left.hook !== stop.hook) return left.answer;
    const answer = await work();
    if (answer) await writeAtomically(file, JSON.stringify({ ...stop, answer })).catch(() => {});
    return answer;
  } finally {
    await release?.().catch(() => {});
  }
}
