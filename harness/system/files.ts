import { randomBytes } from 'node:crypto';
import type { Stats } from 'node:fs';
import { mkdir, open, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { errorCode, FidelityError } from '../model/errors.js';
import { digestOf } from './digest.js';
import { inNaturalOrder } from './text.js';

const MAX_NAME_BYTES = 120;

export async function statOrNothing(path: string): Promise<Stats | undefined> {
  try {
    return await stat(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

/** Node's own error for a folder does not say which. */
export function readText(path: string): Promise<string> {
  return readFile(path, 'utf8').catch((error: Error) => Promise.reject(Object.assign(error, { path })));
}

/** A reader sees the old content or the new, even after a kill or a power cut in mid-write. */
export async function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const draft = join(dirname(path), `.${basename(path)}.${randomBytes(6).toString('hex')}.tmp`);
  try {
    const file = await open(draft, 'wx');
    try {
      await file.writeFile(content);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    // The draft's name would mean nothing to the user.
    throw Object.assign(error as Error, { path });
  }
}

/** Files that systems and editors leave beside real ones: dotfiles, `._*`, `Thumbs.db`, Office's `~$` locks. */
export function isClutter(name: string): boolean {
  return /^(\.|~\$|(thumbs\.db|ehthumbs\.db|desktop\.ini|__macosx|icon\r)$)/i.test(name);
}

/** The files below a folder, as relative paths with `/`, in natural order. Skips clutter and linked folders. */
export async function listFiles(folder: string, skip: (name: string) => boolean = isClutter): Promise<string[]> {
  const files: string[] = [];
  const walk = async (prefix: string): Promise<void> => {
    for (const entry of await readdir(join(folder, prefix), { withFileTypes: true })) {
      if (skip(entry.name)) continue;
      const path = prefix + entry.name;
      if (entry.isDirectory()) await walk(`${path}/`);
      else if (entry.isFile()) files.push(path);
      else if (entry.isSymbolicLink() && (await statOrNothing(join(folder, path)))?.isFile()) files.push(path);
    }
  };
  await walk('');
  return files.sort(inNaturalOrder);
}

/** Whether `path` is `folder` or lies below it. It compares names: resolve symlinks first where they matter. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

export function withSlashes(path: string): string {
  return path.split(sep).join('/');
}

/** A path as a message gives it: from the working folder where it lies below that. URLs stay as they are. */
export function shown(path: string): string {
  if (!isAbsolute(path) || !isInside(process.cwd(), path)) return path;
  return withSlashes(relative(process.cwd(), path)) || '.';
}

/** One path segment that is safe on every system. Names that differ stay different, even where case is folded. */
export function safeFileName(name: string): string {
  const isPlain = /^[a-z0-9][a-z0-9_@.-]*$/.test(name) && !/\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/.test(name);
  if (isPlain && name.length <= MAX_NAME_BYTES) return name;
  const readable = name.replace(/[^A-Za-z0-9_@-]+/g, '-').replace(/^-|-$/g, '');
  return `${readable.slice(0, 60)}+${digestOf(name).slice(0, 8)}`;
}

/** The absolute path for a path or a `file://` URL. */
export function pathOf(location: string, cwd: string): string {
  if (!location.startsWith('file://')) return resolve(cwd, location);
  try {
    return fileURLToPath(location);
  } catch {
    const message = `"${location}" is not the URL of a local file. Give its path, or write file:///FULL/PATH.`;
    throw new FidelityError('url-invalid', message, { location });
  }
}

export function isUrl(location: string): boolean {
  return /^https?:\/\//i.test(location);
}
