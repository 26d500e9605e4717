import type { Checker } from './check.js';

export async function proveCheck(checker: Checker, tree: string): Promise<string[]> {
  await checker.prepare(tree);
  return [];
}
