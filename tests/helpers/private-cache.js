import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Keeps the tests out of the user's cache, and the user's cache out of the tests. */
export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), 'test-cache-'));
  process.env.FIDELITY_CACHE = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
