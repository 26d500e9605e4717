import { basename, resolve } from 'node:path';
import which from 'which';

/** Every program that these names stand for, in order. A bare name is looked up on the PATH, and a path from `cwd`. */
export async function findPrograms(names: string[], cwd = process.cwd()): Promise<string[]> {
  const found = await Promise.all(
    names.map((name) => which(basename(name) === name ? name : resolve(cwd, name), { all: true, nothrow: true })),
  );
  return found.flatMap((paths) => paths ?? []).map((path) => resolve(path));
}
