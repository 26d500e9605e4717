import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';

/** Has runs that finish at the same time take turns at `path`. */
export async function whileLocked<T>(path: string, work: () => Promise<T>): Promise<T> {
  await mkdir(dirname(path), { recursive: true });
  const { default: lockfile } = await import('proper-lockfile');
  const release = await lockfile.lock(path, {
    realpath: false,
    retries: { retries: 600, minTimeout: 10, maxTimeout: 100, randomize: true },
    // Writes are atomic, so the worst that a lost lock can do is to lose one run.
    onCompromised: () => {},
  });
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}
