import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Host } from '../renderer.js';

/** `Host.derive` for plain data. */
export async function deriveData<T>(host: Host, key: unknown, compute: () => Promise<T>): Promise<T> {
  const folder = await host.derive(key, async (draft) => {
    await writeFile(join(draft, 'data.json'), JSON.stringify(await compute()));
  });
  return JSON.parse(await readFile(join(folder, 'data.json'), 'utf8'));
}
