import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { FidelityError } from '../../harness/model/errors.js';
import { shown, statOrNothing, writeAtomically } from '../../harness/system/files.js';
import { withoutSecretValues } from '../../harness/system/secrets.js';
import { readFrames, usableFrames } from '../figma/design.js';
import { NOT_RENDERED } from '../figma/export-files.js';
import { framesOfResponse } from '../figma/response.js';
import { referenceFolder } from '../references.js';
import { readSourceFile } from '../source-file.js';
import type { FigmaAddress } from './address.js';
import { FigmaApi } from './figma-api.js';
import { PictureFetch, progressPath } from './figma-pictures.js';
import { type Fetcher, readStored, recordPath, type SourceRecord, writeStored } from './record.js';

/** The API's answer as the original, and Figma's picture of each frame beside it. */
export function figmaFetcher(file: FigmaAddress, path: string): Fetcher {
  const source = sourceOf(file);
  const storedRecord = async (): Promise<SourceRecord | undefined> => {
    const record = await readStored<SourceRecord>(recordPath(path));
    return record?.source === source && record.views && (await statOrNothing(path)) ? record : undefined;
  };
  return {
    async isComplete() {
      const record = await storedRecord();
      const { pictured, noted } = await storedViews(path);
      return !!record && Object.keys(record.views ?? {}).every((view) => pictured.has(view) || noted.has(view));
    },
    async fetch(signal) {
      const api = new FigmaApi(file, source, signal);
      const { version } = (await storedRecord()) ?? (await fetchDesign(api, file, path));
      const frames = await readFrames(await readSourceFile(path), path);
      const { pictured, noted } = await storedViews(path);
      const missing = frames.filter(({ view }) => !pictured.has(view) && !noted.has(view));
      await new PictureFetch(api, { path, version, hasPictures: pictured.size > 0 }, missing, signal).run();
    },
  };
}

function sourceOf({ key, node, version }: FigmaAddress): string {
  const query = [node && `node-id=${node.replaceAll(':', '-')}`, version && `version-id=${version}`].filter(Boolean);
  return `https://www.figma.com/design/${key}${query.length > 0 ? `?${query.join('&')}` : ''}`;
}

async function fetchDesign(api: FigmaApi, file: FigmaAddress, path: string): Promise<SourceRecord> {
  const source = sourceOf(file);
  // The thumbnail's address is a signed link, and does not belong in a repository.
  const text = withoutSecretValues(JSON.stringify({ ...(await api.design()), thumbnailUrl: undefined }));
  const response = JSON.parse(text);
  const frames = usableFrames(framesOfResponse(response, source), source);
  const views = Object.fromEntries(frames.map(({ view, id }) => [view, id]).sort(([a], [b]) => (a < b ? -1 : 1)));
  const record = { source, version: file.version ?? (response.version && String(response.version)), views };

  await removeEarlierPictures(path, record);
  for (const stale of [recordPath(path), progressPath(path)]) await rm(stale, { force: true });
  await writeAtomically(path, `${text}\n`);
  await writeStored(recordPath(path), record);
  return record;
}

/** Pictures of another version must never be scored against this one. Those that no download made are not ours to remove. */
async function removeEarlierPictures(path: string, { views = {} }: SourceRecord): Promise<void> {
  const earlier = (await readStored<SourceRecord>(recordPath(path)))?.views ?? {};
  const folder = referenceFolder(path);
  const isOf = (frames: object, name: string): boolean => Object.hasOwn(frames, viewOfFile(name) ?? '');
  const names = await readdir(folder).catch(() => []);
  const foreign = names.find((name) => isOf(views, name) && !isOf(earlier, name));
  if (foreign) {
    const file = shown(join(folder, foreign));
    throw new FidelityError('file-exists', `${file} is not of this download, which would replace it. Move it away.`, {
      path: file,
    });
  }
  for (const name of names) if (isOf(earlier, name)) await rm(join(folder, name));
}

function viewOfFile(file: string): string | undefined {
  const name = file.normalize('NFC');
  return name.endsWith(NOT_RENDERED) ? name.slice(0, -NOT_RENDERED.length) : /^(.+?)(@[\d.]+x)?\.png$/.exec(name)?.[1];
}

async function storedViews(path: string): Promise<{ pictured: Set<string>; noted: Set<string> }> {
  const files = await readdir(referenceFolder(path)).catch(() => []);
  const viewsOf = (ending: string): Set<string> =>
    new Set(files.filter((name) => name.endsWith(ending)).flatMap((name) => viewOfFile(name) ?? []));
  return { pictured: viewsOf('.png'), noted: viewsOf(NOT_RENDERED) };
}
