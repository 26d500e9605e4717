import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MAX_FILE_BYTES } from '../../../renderers/limits.js';
import { bytesOfBlob, type Inventory, takeInventory } from '../../../renderers/page/in-page/inventory.js';
import { SITE_ORIGIN, type Visit, visitPage } from '../../../renderers/page/visit.js';
import type { Frame } from '../../../renderers/renderer.js';
import type { Measurement } from '../../model/results.js';
import { optionsFor, type Pair } from '../../pair/pair.js';
import type { Case } from '../../plan/case.js';
import { matchesGlob } from '../../plan/settings.js';
import type { InspectedContext } from '../../run/case-run.js';
import { portable } from '../../run/digests.js';
import { isInside, isUrl } from '../../system/files.js';
import { decodeText } from '../../system/text.js';

const MAX_RESOURCES = 2000;
const CODE = /\.(x?html?|svg|css|m?js)$/i;

export interface InspectedView {
  pair: Pair;
  measurement: Measurement;
  frame: Frame;
}

/** Something that the page loaded. `name` is how a finding calls it. */
export interface LoadedResource {
  name: string;
  bytes: Buffer;
}

export interface CodeFile {
  name: string;
  kind: 'markup' | 'css' | 'script';
  text: string;
}

/** One view of the candidate, as the browser had it. */
export interface SeenPage extends Inventory {
  /** The page's own file or URL. */
  name: string;
  /** By URL. */
  resources: Map<string, LoadedResource>;
  /** The page itself comes first. */
  code: CodeFile[];
}

/** The candidate pages of one case. The critics share each visit. */
export class PageCase {
  private readonly visits = new Map<InspectedView, Promise<SeenPage>>();

  constructor(
    readonly subject: Case,
    readonly views: InspectedView[],
    readonly context: InspectedContext,
  ) {}

  /** The views of each page. */
  get byPage(): InspectedView[][] {
    const groups = new Map<string, InspectedView[]>();
    for (const view of this.views) {
      const { location } = view.pair.candidate.source;
      groups.set(location, [...(groups.get(location) ?? []), view]);
    }
    return [...groups.values()].map((views) => views.sort((a, b) => a.frame.width - b.frame.width));
  }

  see(view: InspectedView): Promise<SeenPage> {
    const { candidate } = view.pair;
    const options = optionsFor(candidate, this.subject.settings);
    const seen =
      this.visits.get(view) ??
      visitPage(candidate.source, options, this.context.host, view.frame, (visit) => this.read(visit, view));
    // A deck can have hundreds of pages, each with its pictures.
    if (this.visits.size < 4) this.visits.set(view, seen);
    return seen;
  }

  /** A path from the project, or from `{out}` for what a converter wrote. A URL loses the port, which changes. */
  nameOf(location: string): string {
    const { convert, server, cwd, id } = this.subject;
    if (isUrl(location)) return server ? location.replace(/^(\w+:\/\/[^/]+):\d+/, '$1:{port}') : location;
    if (!convert || !isInside(this.context.scratch, location)) return portable(location, cwd);
    return portable(location, this.context.scratch).replace(/^[^/]+\/out/, () => `{out of ${id}}`);
  }

  private async read(visit: Visit, { pair }: InspectedView): Promise<SeenPage> {
    const { element } = this.subject.settings.render;
    const { viewSelector, view, source } = pair.candidate;
    const scope = { selector: viewSelector ?? element, index: viewSelector ? Number(view) - 1 : 0 };
    const inventory = await visit.tab.run('isolated', takeInventory, scope);
    const resources = new Map<string, LoadedResource>();
    const kinds = new Map<string, CodeFile['kind']>([[inventory.url, 'markup']]);
    for (const url of inventory.sheets) kinds.set(url, 'css');
    for (const url of inventory.scripts) kinds.set(url, 'script');
    const served = Object.entries(visit.loaded()).flatMap(([path, digest]) =>
      digest
        ? `${SITE_ORIGIN}/${portable(path, visit.root as string)
            .split('/')
            .map(encodeURIComponent)
            .join('/')}`
        : [],
    );
    const [, ...framed] = await visit.tab.runInFrames('isolated', takeInventory, { index: 0 });
    const shown = [inventory, ...framed].flatMap(({ pictures }) => pictures.map(({ url }) => url));
    for (const url of [...new Set([...kinds.keys(), ...shown, ...served])].slice(0, MAX_RESOURCES)) {
      const path = pathOf(url, visit);
      const bytes = await bytesOf(url, path, visit).catch(() => undefined);
      const name = /^(data|blob):/.test(url) ? `a ${url.slice(0, 4)} URL` : this.nameOf(path ?? url);
      if (bytes && bytes.length <= MAX_FILE_BYTES) resources.set(url, { name, bytes });
    }
    const code = new Map<string, CodeFile>();
    for (const [url, { name, bytes }] of resources) {
      const kind = kinds.get(url) ?? (CODE.test(url) && !shown.includes(url) ? kindByName(url) : undefined);
      if (kind && !code.has(name)) code.set(name, { name, kind, text: decodeText(bytes) });
    }
    return { ...inventory, name: this.nameOf(source.location), resources, code: [...code.values()] };
  }
}

export function isAllowed(name: string, globs: string[] = []): boolean {
  return globs.some((glob) => matchesGlob(name, glob) || matchesGlob(name, `**/${glob}`));
}

/** The line, from 1, of a place in a text. */
export function lineAt(text: string, index: number): number {
  return text.slice(0, index).split('\n').length;
}

function kindByName(url: string): CodeFile['kind'] {
  if (/\.css$/i.test(url)) return 'css';
  return /js$/i.test(url) ? 'script' : 'markup';
}

/** Only of a file that the page was served. */
function pathOf(url: string, visit: Visit): string | undefined {
  if (!visit.root || !url.startsWith(`${SITE_ORIGIN}/`)) return undefined;
  const { pathname } = new URL(url);
  const decoded = pathname.replace(/(%[0-9a-f]{2})+/gi, (bytes) =>
    Buffer.from(bytes.replaceAll('%', ''), 'hex').toString(),
  );
  const path = join(visit.root, decoded, pathname.endsWith('/') ? 'index.html' : '');
  return visit.loaded()[path] ? path : undefined;
}

async function bytesOf(url: string, path: string | undefined, visit: Visit): Promise<Buffer | undefined> {
  if (path) return readFile(path);
  if (url.startsWith('data:')) return Buffer.from(await (await fetch(url)).arrayBuffer());
  const read = isUrl(url) || url.startsWith('blob:') ? await visit.read(url) : undefined;
  if (read || !url.startsWith('blob:')) return read;
  return Buffer.from(await visit.tab.run('isolated', bytesOfBlob, url), 'base64');
}
