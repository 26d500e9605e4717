import { mkdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { diagnosticOf, errorCode, FidelityError } from '../../harness/model/errors.js';
import { redacted } from '../../harness/system/secrets.js';
import { serviceAddress, withoutSecrets } from './address.js';
import { downloadFetcher, type Pinned } from './download.js';
import { figmaFetcher } from './figma.js';
import { slidesFetcher } from './google.js';
import type { Fetcher } from './record.js';

export interface Remote {
  url: string;
  sha256?: string;
  reference?: Pinned[];
}

/**
 * Makes sure that `path` and the reference beside it hold the remote original.
 * Where they are complete and came from the same address, it uses no network and writes nothing.
 */
export async function fetchOriginal(remote: Remote, path: string, signal?: AbortSignal): Promise<void> {
  try {
    const fetcher = fetcherOf(remote, path);
    if (await fetcher.isComplete()) return;
    const release = await lock(path, signal);
    try {
      if (!(await fetcher.isComplete())) await fetcher.fetch(signal);
    } finally {
      await release();
    }
  } catch (error) {
    // The last guard, for a token in words that no one expected to hold it.
    if (error instanceof Error && redacted(error.message) !== error.message) {
      throw new FidelityError(diagnosticOf(error).code, redacted(error.message));
    }
    throw error;
  }
}

function fetcherOf({ url, sha256, reference = [] }: Remote, path: string): Fetcher {
  if (sha256) return downloadFetcher({ url, sha256 }, reference, path);
  const address = serviceAddress(url);
  if (!address) {
    throw new FidelityError(
      'config-invalid',
      `${withoutSecrets(url)} is neither Google Slides nor Figma. To download it, give its "sha256".`,
      { url: withoutSecrets(url) },
    );
  }
  if (reference.length > 0) {
    throw new FidelityError(
      'config-invalid',
      `${withoutSecrets(url)} brings its own reference. Take "reference" out of its entry.`,
      { url: withoutSecrets(url) },
    );
  }
  return address.service === 'google' ? slidesFetcher(address, path) : figmaFetcher(address, path);
}

/** Shards that start together would otherwise each spend the same requests. A dead holder's lock expires. */
async function lock(path: string, signal?: AbortSignal): Promise<() => Promise<void>> {
  const { default: lockfile } = await import('proper-lockfile');
  await mkdir(dirname(path), { recursive: true });
  const lockfilePath = join(dirname(path), `.${basename(path)}.lock`);
  for (;;) {
    try {
      const release = await lockfile.lock(path, { lockfilePath, realpath: false, onCompromised: () => {} });
      // A lock that expired under a stalled process is gone already, and every write is atomic anyway.
      return () => release().catch(() => {});
    } catch (error) {
      if (errorCode(error) !== 'ELOCKED') throw error;
      await sleep(200, undefined, { signal });
    }
  }
}
