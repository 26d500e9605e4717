import { isAbsolute, relative } from 'node:path';
import { isUrl } from '../../renderers/kinds.js';
import type { LoadedFiles, Source } from '../../renderers/renderer.js';
import type { Case } from '../plan/case.js';
import { rulesForView } from '../plan/settings.js';
import { digestOfData } from '../support/digest.js';
import { withSlashes } from '../support/files.js';
import type { FileDigests } from './cache/file-digests.js';

/** A path as every checkout of the project has it. */
export function portable(path: string, cwd: string): string {
  return isAbsolute(path) ? withSlashes(relative(cwd, path)) : path;
}

/** All that decides a view's score besides its two sources and the machine. Reasons, time limits and the pass line do not. */
export async function digestOfSettings({ settings, cwd }: Case, view: string, files: FileDigests): Promise<string> {
  const { metric, threshold, tolerance } = settings;
  const { timeout: _timeout, hiddenFolders: _hidden, waitFor: _waitFor, fonts, root, ...render } = settings.render;
  const ignore: string[] = [];
  for (const { rect, selector, text, mask } of rulesForView(settings.ignore, view)) {
    ignore.push(digestOfData({ rect, selector, text, mask: mask && (await files.of(mask)) }));
  }
  const paths = { fonts: fonts.map((path) => portable(path, cwd)), root: root && portable(root, cwd) };
  return digestOfData({ metric, threshold, tolerance, ignore: ignore.sort(), render, paths });
}

/** The content of the files behind a view of the original. Moving them changes nothing. */
export async function digestOfOriginal(
  location: string,
  loaded: LoadedFiles | undefined,
  files: FileDigests,
): Promise<string> {
  if (isUrl(location)) return digestOfData(location);
  const digests = loaded ? Object.values(loaded).filter((digest) => digest !== null) : [await files.of(location)];
  return digestOfData(digests.sort());
}

/** What a local page was drawn from. One that was resized has also loaded what the widths before needed. */
export function pageFiles({ kind, location }: Source, loaded: LoadedFiles = {}, cwd: string): string[] | undefined {
  if (kind !== 'page' || isUrl(location)) return undefined;
  const paths = new Set([location, ...Object.keys(loaded).filter((path) => loaded[path] !== null)]);
  return [...paths].map((path) => portable(path, cwd)).sort();
}

export function digestOfCase(subject: Case): string {
  const { cwd, settings, convert, server, inputs, remote } = subject;
  const { hiddenFolders: _hidden, ...render } = settings.render;
  const text = JSON.stringify({ convert, server, inputs, remote, settings: { ...settings, render } });
  const paths = [subject.original, subject.candidate].map((path) => portable(path, cwd));
  return digestOfData([paths, JSON.parse(text.replaceAll(JSON.stringify(cwd).slice(1, -1), '.'))]);
}
