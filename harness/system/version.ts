import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const require = createRequire(import.meta.url);

export const VERSION: string = require('fidelity-harness/package.json').version;

/** A digest of the built code. */
export function buildDigest(): string {
  return require('../../build.json').digest;
}

/** Of a dependency, without loading it. Not every package exports its package.json. */
export function installedVersion(name: string): string | undefined {
  const manifest = require.resolve
    .paths(name)
    ?.map((folder) => join(folder, name, 'package.json'))
    .find(existsSync);
  return manifest && require(manifest).version;
}
