import { readFile, realpath } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { digestOf } from '../../harness/system/digest.js';
import { isInside, shown, statOrNothing, withSlashes } from '../../harness/system/files.js';
import { MAX_FILE_BYTES } from '../limits.js';
import type { LoadedFiles, RenderOptions } from '../renderer.js';
import { rewritten } from './rewrites.js';

/** Every local page has this origin, on every run. Browsers trust `*.localhost` as they trust https. */
export const SITE_ORIGIN = 'http://fidelity.localhost';

export type Answer = { status: 200; path: string; bytes: Buffer } | { status: 301 | 403 | 404 };

/** The files that one local page may load, and a record of those that it did. */
export class Site {
  readonly root: string;
  readonly url: string;
  readonly loaded: LoadedFiles = {};
  /** No digest stands for one of the answers: a file changed between two reads, or is there but was refused. */
  hasUnrecorded = false;
  private readonly hasRoutes: boolean;
  private readonly hiddenFolders: string[];

  constructor(
    readonly page: string,
    private readonly options: Pick<
      RenderOptions,
      'root' | 'hiddenFolders' | 'replaced' | 'rewrites' | 'route' | 'credentials'
    >,
  ) {
    this.root = options.root && isInside(options.root, page) ? options.root : dirname(page);
    const file = `${SITE_ORIGIN}/${relative(this.root, page).split(sep).map(encodeURIComponent).join('/')}`;
    // As on any host. An app's router knows its folder's address, and not that of the file.
    const isIndex = basename(page) === 'index.html';
    const route = isIndex ? options.route : undefined;
    this.url = isIndex ? new URL(`./${route?.replace(/^\//, '') ?? ''}`, file).href : file;
    this.hasRoutes = route !== undefined;
    const hidden = [...options.hiddenFolders, options.credentials?.storageState ?? []].flat();
    this.hiddenFolders = hidden.filter((folder) => !isInside(folder, page));
  }

  /** For a navigation. A route that has no file of its own gets the app's page, whose router draws it. */
  async open(pathname: string): Promise<Answer> {
    const answer = await this.read(pathname);
    if (answer.status !== 404 || !this.hasRoutes) return answer;
    const exported = await this.read(`${pathname.replace(/\/$/, '')}.html`);
    if (exported.status === 200) return exported;
    return this.read(`/${relative(this.root, this.page).split(sep).map(encodeURIComponent).join('/')}`);
  }

  async read(pathname: string): Promise<Answer> {
    let path = join(this.root, decodePath(pathname));
    if (path.includes('\0') || !this.mayBeNamed(path)) return { status: 403 };
    if (pathname.endsWith('/')) path = join(path, 'index.html');
    const stats = await statOrNothing(path).catch(() => undefined);
    if (stats?.isDirectory() && !pathname.endsWith('/')) return { status: 301 };
    const isServed = stats?.isFile() && stats.size <= MAX_FILE_BYTES && (await this.mayBeRead(path));
    const edited = this.options.replaced?.[path];
    const stored = isServed ? (edited ? Buffer.from(edited) : await readFile(path).catch(() => undefined)) : undefined;
    const bytes = stored && rewritten(stored, pathname, this.options.rewrites);
    const digest = bytes ? digestOf(bytes) : null;
    const isRefused = !bytes && stats?.isFile();
    if (isRefused || (path in this.loaded && this.loaded[path] !== digest)) this.hasUnrecorded = true;
    if (!isRefused) this.loaded[path] = digest;
    return bytes ? { status: 200, path, bytes } : { status: stats ? 403 : 404 };
  }

  /** A URL of this site as a path from its root, and as a path from the working folder. */
  namesOf(url: string): { inRoot: string; onDisk: string } | undefined {
    if (!url.startsWith(`${SITE_ORIGIN}/`)) return undefined;
    const { pathname } = new URL(url);
    const isRouted = this.hasRoutes && pathname === new URL(this.url).pathname && this.loaded[this.page];
    const named = decodePath(pathname).replace(/\/$/, '/index.html').slice(1);
    const inRoot = isRouted ? withSlashes(relative(this.root, this.page)) : named;
    return { inRoot, onDisk: shown(join(this.root, inRoot)) };
  }

  private mayBeNamed(path: string): boolean {
    return path === this.page || (isInside(this.root, path) && !isDotted(dirname(this.page), path));
  }

  private async mayBeRead(path: string): Promise<boolean> {
    const [real, root, folder] = await Promise.all([path, this.root, dirname(this.page)].map((each) => realpath(each)));
    for (const hidden of this.hiddenFolders) {
      if (isInside(await realpath(hidden).catch(() => hidden), real)) return false;
    }
    return path === this.page || ((isInside(root, real) || isInside(folder, real)) && !isDotted(folder, real));
  }
}

/** The way starts at the page's own folder, since that may itself lie below a dotted one. */
function isDotted(folder: string, path: string): boolean {
  return relative(folder, path)
    .split(sep)
    .some((name) => name.startsWith('.') && name !== '..');
}

export function decodePath(pathname: string): string {
  try {
    return decodeURIComponent(pathname);
  } catch {
    return pathname;
  }
}
