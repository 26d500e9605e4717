import { extname, join } from 'node:path';
import picomatch from 'picomatch';
import { isReference } from '../../renderers/references.js';
import { readGslides, remoteFile } from '../../renderers/remote/address.js';
import { FidelityError, messageOf } from '../model/errors.js';
import { isClutter, isUrl, safeFileName, statOrNothing } from '../system/files.js';
import { findFiles } from '../system/glob.js';
import type { Case } from './case.js';
import type { RemoteOriginal } from './schema.js';

export type PlannedOriginal = Pick<Case, 'name' | 'original' | 'remote' | 'problem'>;

/** Below the corpus: what was fetched from a service, and what was downloaded by its digest. */
export const FETCHED = 'fetched';
export const DOWNLOADS = 'downloads';

/** The originals that a glob matches below `root`. One that ends in `/` matches folders. */
export async function matchOriginals(
  glob: string,
  without: string[],
  root: string,
  suite: string,
): Promise<PlannedOriginal[]> {
  const wantsFolders = /[\\/]$/.test(glob);
  const pattern = glob.replace(/\\(?![()[\]{}!])/g, '/').replace(/^\.\/|\/+$/g, '');
  if (/^\/|(^|\/)\.\.(\/|$)/.test(pattern)) {
    throw new FidelityError(
      'config-invalid',
      `"${glob}" in suite "${suite}" leaves the corpus. Originals are matched below corpus/.`,
      { glob, suite },
    );
  }
  const literal = await statOrNothing(join(root, pattern));
  // Only its depth is needed, so each escaped character can stand as a plain one.
  const base = literal ? literalBase(pattern) : picomatch.scan(pattern.replace(/\\./g, '_')).base;
  const paths = literal ? [pattern] : await search(pattern, without, root, wantsFolders);
  const originals: PlannedOriginal[] = [];
  for (const path of paths) {
    const steps = path.split('/');
    const below = steps.slice(Math.min(base === '' ? 0 : base.split('/').length, steps.length - 1)).join('/');
    if (below.split('/').some((step) => isClutter(step) || isReference(step))) continue;
    const isFolder = literal ? literal.isDirectory() : wantsFolders;
    const name = isFolder ? below : below.slice(0, below.length - extname(below).length).replace(/\/index$/, '');
    originals.push(await localOriginal(name.normalize('NFC'), join(root, path), root, suite));
  }
  return originals;
}

/** `pages/blog/index.html` is the case "blog", as it would be under a glob. */
function literalBase(path: string): string {
  const steps = path.split('/');
  const isIndex = /^index\.\w+$/.test(steps.at(-1) as string) && steps.length > 1;
  return steps.slice(0, isIndex ? -2 : -1).join('/');
}

async function search(pattern: string, without: string[], cwd: string, onlyDirectories: boolean): Promise<string[]> {
  const ignore = [...without, ...[FETCHED, DOWNLOADS].filter((own) => !pattern.startsWith(`${own}/`))];
  // Extensions come in any case from cameras and Windows.
  return findFiles(pattern, { cwd, ignore, onlyDirectories, onlyFiles: !onlyDirectories, caseSensitiveMatch: false });
}

async function localOriginal(name: string, path: string, root: string, suite: string): Promise<PlannedOriginal> {
  if (extname(path).toLowerCase() !== '.gslides') return { name, original: path };
  try {
    return remoteOriginal({ url: await readGslides(path), name }, root, suite);
  } catch (error) {
    return { name, original: path, problem: messageOf(error) };
  }
}

export function remoteOriginal(remote: RemoteOriginal, root: string, suite: string): PlannedOriginal {
  const file = remoteFile(remote);
  if (!URL.canParse(remote.url))
    throw new FidelityError('url-invalid', `"${remote.url}" in suite "${suite}" is not a URL. Correct it.`, { suite });
  if (!file) return { name: remote.name ?? nameOfPage(remote.url), original: remote.url };
  const name = remote.name ?? file.name;
  const folder = join(root, file.pinned ? DOWNLOADS : FETCHED, safeFileName(suite));
  return { name, original: join(folder, safeFileName(name) + file.extension), remote };
}

export function isRemote(entry: string | RemoteOriginal): boolean {
  return typeof entry !== 'string' || isUrl(entry);
}

export function nameOfPage(url: string): string {
  const { hostname, pathname } = new URL(url);
  return (
    pathname
      .replace(/\.x?html?$/i, '')
      .replace(/\/(index)?$/, '')
      .slice(1) || hostname
  );
}
