import { readdir, rm, rmdir } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { FidelityError } from '../../harness/model/errors.js';
import { digestOf, digestOfFile } from '../../harness/system/digest.js';
import { withSlashes, writeAtomically } from '../../harness/system/files.js';
import { counted } from '../../harness/system/text.js';
import { readFrames } from '../figma/design.js';
import { PICTURE_FILE } from '../image/decode.js';
import { referenceFolder, referencePdf } from '../references.js';
import { fileTypeOf, readSourceFile } from '../source-file.js';
import { extensionOf, withoutSecrets } from './address.js';
import { get, whenToRetry } from './http.js';
import { type Fetcher, readStored, recordPath, type SourceRecord, writeStored } from './record.js';

export interface Pinned {
  url: string;
  sha256: string;
}

interface Wanted extends Pinned {
  path: string;
}

/** A file by URL and SHA-256, with its references. What is on disk is checked against the digests every time. */
export function downloadFetcher(file: Pinned, references: Pinned[], path: string): Fetcher {
  const original = { ...file, path };
  const nameOf = (reference: Wanted): string => withSlashes(relative(dirname(path), reference.path));
  const recorded = async (): Promise<string[]> => (await readStored<SourceRecord>(recordPath(path)))?.references ?? [];
  return {
    async isComplete() {
      if (!(await isIntact(original))) return false;
      const wanted = await placeReferences(references, path);
      for (const reference of wanted) if (!(await isIntact(reference))) return false;
      return (await recorded()).join('\n') === wanted.map(nameOf).join('\n');
    },
    async fetch(signal) {
      await download(original, signal);
      const wanted = await placeReferences(references, path);
      const names = wanted.map(nameOf);
      await removeReferences(
        path,
        (await recorded()).filter((name) => !names.includes(name)),
      );
      await writeStored(recordPath(path), { source: withoutSecrets(file.url), references: names });
      for (const reference of wanted) await download(reference, signal);
    },
  };
}

async function isIntact({ path, sha256 }: Wanted): Promise<boolean> {
  return (await digestOfFile(path)) === sha256.toLowerCase();
}

async function download(file: Wanted, signal?: AbortSignal): Promise<void> {
  if (await isIntact(file)) return;
  const name = withoutSecrets(file.url);
  const answer = await get(file.url, { signal });
  if (answer.status !== 200) {
    const nextStep =
      answer.status === 429 || answer.status >= 500 ? `Run again ${whenToRetry(answer)}` : 'Check the URL';
    throw new FidelityError(
      'download-failed',
      `${name} could not be downloaded: the server answered ${answer.status}. ${nextStep}.`,
      { path: name, status: answer.status },
    );
  }
  const digest = digestOf(answer.body);
  if (digest !== file.sha256.toLowerCase()) {
    const nextStep =
      fileTypeOf(answer.body) === 'html'
        ? 'It is an HTML page: give the address of the raw file'
        : 'If you trust the new file, put its digest into the config';
    throw new FidelityError(
      'digest-mismatch',
      `${name} has the SHA-256 ${digest}, not ${file.sha256}, and was not kept. ${nextStep}.`,
      { path: name, digest, sha256: file.sha256 },
    );
  }
  await writeAtomically(file.path, answer.body);
}

/** One PDF stands beside the file. Pictures take the names of its views, in order. */
async function placeReferences(references: Pinned[], path: string): Promise<Wanted[]> {
  if (references.length === 0) return [];
  const folder = referenceFolder(path);
  const isDesign = /\.(fig|json)$/i.test(path);
  if (!isDesign && references.length === 1 && extensionOf(references[0].url) === '.pdf') {
    return [{ ...references[0], path: referencePdf(path) }];
  }
  const stray = references.find(({ url }) => !PICTURE_FILE.test(extensionOf(url)));
  if (stray) {
    throw new FidelityError(
      'config-invalid',
      `${withoutSecrets(stray.url)} cannot be a reference here. "reference" lists a picture for each view, or one PDF of a deck.`,
      { url: withoutSecrets(stray.url) },
    );
  }
  const frames = isDesign ? await readFrames(await readSourceFile(path), path) : undefined;
  if (frames && frames.length !== references.length) {
    throw new FidelityError(
      'config-invalid',
      `"reference" lists ${counted(references.length, 'picture')} for a design with ${counted(frames.length, 'frame')}. List one for each frame, in order.`,
    );
  }
  return references.map((reference, index) => ({
    ...reference,
    path: join(folder, `${frames?.[index].view ?? index + 1}${extensionOf(reference.url)}`),
  }));
}

/** Only those that an earlier download put there: a reference that the user added stays. */
async function removeReferences(path: string, names: string[]): Promise<void> {
  const folder = referenceFolder(path);
  const pictures = (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
  const stale = new Set(names.map((name) => join(dirname(path), name)));
  for (const file of [referencePdf(path), ...pictures]) if (stale.has(file)) await rm(file, { force: true });
  if (pictures.length > 0 && pictures.every((file) => stale.has(file))) await rmdir(folder);
}
