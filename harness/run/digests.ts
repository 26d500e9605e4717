import { isAbsolute, relative } from 'node:path';
import type { LoadedFiles, Source } from '../../renderers/renderer.js';
import type { Pair, Unpaired } from '../pair/pair.js';
import type { Case, Settings } from '../plan/case.js';
import { rulesForView } from '../plan/settings.js';
import { digestOfData } from '../system/digest.js';
import { isUrl, withSlashes } from '../system/files.js';
import type { FileDigests } from './cache/file-digests.js';

/** A path as every checkout of the project has it. */
export function portable(path: string, cwd: string): string {
  return isAbsolute(path) ? withSlashes(relative(cwd, path)) : path;
}

/** All that decides a view's score besides its two sources and the machine. Reasons, time limits and the pass line do not. */
export async function digestOfSettings(
  { settings, cwd }: Case,
  planned: Pair | Unpaired,
  files: FileDigests,
): Promise<string> {
  const { view } = planned;
  const { state, candidate } = planned as Partial<Pair>;
  const ignore: string[] = [];
  for (const { rect, selector, text, mask } of rulesForView(settings.ignore, view)) {
    ignore.push(
      digestOfData({ rect, selector, text, mask: mask && ((await files.ofText(mask)) ?? (await files.of(mask))) }),
    );
  }
  return digestOfData({ ...scoredSettings(settings, cwd), ignore: ignore.sort(), state, drawnAs: candidate?.drawnAs });
}

/** Ceilings hold a digest of this, so a new setting must be undefined by default. */
export function scoredSettings({ metric, threshold, tolerance, render: all }: Settings, cwd: string) {
  const { timeout: _timeout, hiddenFolders: _hidden, waitFor: _waitFor, fonts, root, ...rest } = all;
  const { credentials: _credentials, replaced: _replaced, rewrites: _rewrites, project: _project, ...render } = rest;
  const paths = { fonts: fonts.map((path) => portable(path, cwd)), root: root && portable(root, cwd) };
  return { metric, threshold, tolerance, render, paths };
}

/** The content of the files behind a view of the original. Moving them changes nothing, and nor do their line ends. */
export async function digestsOfOriginal(
  location: string,
  loaded: LoadedFiles | undefined,
  files: FileDigests,
): Promise<{ original: string; originalBytes?: string }> {
  if (isUrl(location)) return { original: digestOfData(location) };
  const read = loaded
    ? Object.entries(loaded).filter(([, digest]) => digest !== null)
    : [[location, await files.of(location)]];
  const texts = await Promise.all(read.map(async ([path, digest]) => (await files.ofText(path as string)) ?? digest));
  const [original, bytes] = [texts, read.map(([, digest]) => digest)].map((digests) => digestOfData(digests.sort()));
  return { original, originalBytes: bytes === original ? undefined : bytes };
}

/** What a local page was drawn from. One that was resized has also loaded what the widths before needed. */
export function pageFiles({ kind, location }: Source, loaded: LoadedFiles = {}, cwd: string): string[] | undefined {
  if (kind !== 'page' || isUrl(location)) return undefined;
  const paths = new Set([location, ...Object.keys(loaded).filter((path) => loaded[path] !== null)]);
  return [...paths].map((path) => portable(path, cwd)).sort();
}

export function digestOfCase(subject: Case): string {
  const { cwd, settings, convert, server, inputs, remote } = subject;
  const { hiddenFolders: _hidden, credentials: _credentials, project: _project, ...render } = settings.render;
  const text = JSON.stringify({ convert, server, inputs, remote, settings: { ...settings, render } });
  const paths = [subject.original, subject.candidate].map((path) => portable(path, cwd));
  return digestOfData([paths, JSON.parse(text.replaceAll(JSON.stringify(cwd).slice(1, -1), '.'))]);
}
