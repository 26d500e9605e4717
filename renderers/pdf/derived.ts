import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { statOrNothing } from '../../harness/system/files.js';
import type { Host } from '../renderer.js';

/** `Host.derive` for plain data. */
export async function deriveData<T>(host: Host, key: unknown, compute: () => Promise<T>): Promise<T> {
  const folder = await host.derive(key, async (draft) => {
    await writeFile(join(draft, 'data.json'), JSON.stringify(await compute()));
  });
  return JSON.parse(await readFile(join(folder, 'data.json'), 'utf8'));
}

/** The same for a list with an item for each view, of which only one is read. Undefined past the list's end. */
export async function deriveEach<T>(
  host: Host,
  key: unknown,
  index: number,
  compute: () => Promise<Iterable<T> | AsyncIterable<T>>,
): Promise<T | undefined> {
  const folder = await host.derive(key, async (draft) => {
    let count = 0;
    for await (const item of await compute()) await writeFile(join(draft, `${count++}.json`), JSON.stringify(item));
  });
  const path = join(folder, `${index}.json`);
  return (await statOrNothing(path)) && JSON.parse(await readFile(path, 'utf8'));
}
