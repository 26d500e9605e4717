import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { LoadedFiles } from '../../../renderers/renderer.js';
import type { Case } from '../../plan/case.js';
import { digestOfData, digestOfFile } from '../../system/digest.js';
import { isUrl, listFiles, statOrNothing } from '../../system/files.js';
import type { CacheStore } from '../cache/store.js';
import { type Conversion, copyOriginal, readOutput, runConverter } from './converter.js';

const MAX_CACHED_BYTES = 256 * 2 ** 20;

export interface ConversionContext {
  /** An empty folder of this conversion's own. */
  folder: string;
  signal: AbortSignal;
  /** Set where the converter declares its inputs, so that its output may be reused. */
  cache?: { store: CacheStore; inputs: LoadedFiles; environment: string };
}

/** Fills a fresh output folder, by the converter or from the cache. */
export async function convert(
  subject: Case,
  { folder, signal, cache }: ConversionContext,
): Promise<Conversion & { out: string }> {
  const [input, out] = [join(folder, 'in'), join(folder, 'out')];
  const original = await copyOriginal(subject.original, input);
  if (!cache || isUrl(original)) return { ...(await runConverter(subject, original, out, signal)), out };

  const { store, inputs, environment } = cache;
  const key = [
    'conversion',
    environment,
    subject.convert,
    subject.cwd,
    subject.name,
    inputs,
    await digestOfTree(input),
  ];
  const hit = await store.read<Conversion>(key);
  if (hit) {
    for (const [file, bytes] of Object.entries(hit.files)) {
      await mkdir(dirname(join(out, file)), { recursive: true });
      await writeFile(join(out, file), bytes);
    }
    return { ...hit.value, out };
  }
  const conversion = await runConverter(subject, original, out, signal);
  if (!conversion.failure && (await sizeOfTree(out)) <= MAX_CACHED_BYTES && (await areSame(inputs))) {
    await store.write(key, { value: conversion, files: await readOutput(out) });
  }
  return { ...conversion, out };
}

/** An edit during the conversion would file the new converter's output under the old one's key. */
async function areSame(inputs: LoadedFiles): Promise<boolean> {
  for (const [path, digest] of Object.entries(inputs)) if ((await digestOfFile(path)) !== digest) return false;
  return true;
}

export async function digestOfTree(folder: string): Promise<string> {
  const digests: [string, string | null][] = [];
  for (const file of await listFiles(folder, () => false)) digests.push([file, await digestOfFile(join(folder, file))]);
  return digestOfData(digests);
}

async function sizeOfTree(folder: string): Promise<number> {
  let bytes = 0;
  for (const file of await listFiles(folder)) bytes += (await statOrNothing(join(folder, file)))?.size ?? 0;
  return bytes;
}
