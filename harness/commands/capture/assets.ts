import { mkdir, writeFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import mime from 'mime';
import { readFontRules } from '../../../renderers/page/font-rules.js';
import type { Visit } from '../../../renderers/page/visit.js';
import { type Diagnostic, diagnostic } from '../../model/diagnostics.js';
import { FidelityError } from '../../model/errors.js';
import type { Box } from '../../model/geometry.js';
import { digestOf } from '../../system/digest.js';
import { oneLine } from '../../system/text.js';
import { readDrawings, readPictures } from './in-page.js';
import { TILE_HEIGHT } from './screenshots.js';

const MAX_ASSETS = 2000;
const MAX_ASSET_BYTES = 500 * 2 ** 20;
const LISTED_PLACES = 3;

interface Asset {
  folder: 'fonts' | 'images';
  name: string;
  bytes: Uint8Array;
  /** How it is used: a font's family and weight, or how a picture fills its box. */
  uses: Set<string>;
  /** By the page's width. */
  places: Map<number, Box[]>;
}

/** The fonts and images of a page, gathered over its widths, each once. */
export class Assets {
  readonly warnings: Diagnostic[] = [];
  private readonly all = new Map<string, Asset>();

  count(folder: Asset['folder']): number {
    return [...this.all.values()].filter((each) => each.folder === folder).length;
  }

  async gather({ tab, read }: Visit, width: number): Promise<void> {
    const { frameTree } = await tab.session.send('Page.getResourceTree');
    const [pictures, rules] = [await tab.run('isolated', readPictures), await readFontRules(tab)];
    for (const { url, type, mimeType, failed } of frameTree.resources) {
      if (failed || (type !== 'Font' && type !== 'Image')) continue;
      // A missing image often answers with a page, and that is code.
      if (type === 'Image' && /html|javascript|css/.test(mimeType)) continue;
      const folder = type === 'Font' ? 'fonts' : 'images';
      const [name, bytes] = [fileNameOf(url, mimeType, folder), await read(url)];
      if (!bytes?.length) {
        const message = `The browser kept no copy of ${name}. Save it into assets/${folder}/ yourself.`;
        this.warnings.push(diagnostic('asset-not-saved', message, { name }));
        continue;
      }
      const asset = this.add(folder, name, bytes);
      for (const { family, face } of rules.filter(({ urls }) => urls.includes(url))) {
        asset.uses.add([`"${family}"`, ...face].join(', '));
      }
      for (const { how, place } of pictures.filter((each) => each.url.split('#')[0] === url))
        note(asset, how, width, place);
    }
    for (const { svg, place } of await tab.run('isolated', readDrawings)) {
      // The same drawing has another size at another width.
      const identity = svg.replace(/^<svg[^>]*>/, (tag) => tag.replace(/ (width|height)="[^"]*"/g, ''));
      note(this.add('images', 'drawing.svg', Buffer.from(svg), identity), 'inline', width, place);
    }
  }

  /** Writes the files, and `assets.md` with their places at `widths`. */
  async write(root: string, widths: number[]): Promise<void> {
    const assets = [...this.all.values()];
    if (assets.length > MAX_ASSETS || assets.reduce((sum, { bytes }) => sum + bytes.length, 0) > MAX_ASSET_BYTES) {
      const message = `The page loads more than the limit of ${MAX_ASSETS} fonts and images, or 500 MiB of them.`;
      throw new FidelityError('limit-exceeded', message, { limit: MAX_ASSETS });
    }
    const topOf = ({ places }: Asset): number => places.get(widths[widths.length - 1])?.[0].y ?? Number.MAX_VALUE;
    const paths = new Map<string, Asset>();
    for (const asset of assets.sort((a, b) => topOf(a) - topOf(b))) {
      const { folder, name, bytes } = asset;
      let path = `assets/${folder}/${name}`;
      for (let count = 2; paths.has(path); count++)
        path = `assets/${folder}/${name.replace(/(?=\.\w+$)/, `-${count}`)}`;
      paths.set(path, asset);
      await mkdir(join(root, 'assets', folder), { recursive: true });
      await writeFile(join(root, path), bytes);
    }
    await writeFile(join(root, 'assets.md'), describe(paths, widths));
  }

  private add(folder: Asset['folder'], name: string, bytes: Uint8Array, identity: string | Uint8Array = bytes): Asset {
    const key = digestOf(identity);
    if (!this.all.has(key)) this.all.set(key, { folder, name, bytes, uses: new Set(), places: new Map() });
    return this.all.get(key) as Asset;
  }
}

function note({ uses, places }: Asset, how: string, width: number, place: Box): void {
  uses.add(how);
  places.set(width, [...(places.get(width) ?? []), place]);
}

/** Indented, so that the page's words stay text in Markdown. */
function describe(paths: Map<string, Asset>, widths: number[]): string {
  const placeOf = ({ x, y, width, height }: Box): string =>
    `${Math.round(width)} × ${Math.round(height)} at ${Math.round(x)}, ${Math.round(y)}`;
  const placesOf = (boxes: Box[] = []): string => {
    const more = boxes.length > LISTED_PLACES ? [`and ${boxes.length - LISTED_PLACES} more`] : [];
    return [...boxes.slice(0, LISTED_PLACES).map(placeOf), ...more].join('; ') || 'not shown';
  };
  const lines = (wanted: Asset['folder']): string[] =>
    [...paths].flatMap(([path, { folder, uses, places }]) => {
      if (folder !== wanted) return [];
      const at = folder === 'images' ? widths.map((width) => `      ${width} px: ${placesOf(places.get(width))}`) : [];
      return [`    ${path}${uses.size > 0 ? `: ${oneLine([...uses].join('; '))}` : ''}`, ...at];
    });
  return [
    '# Images',
    'From the top of the page down: the size of each box and its top left corner (x, y), in px, at some of the widths.',
    lines('images').join('\n') || 'None.',
    '# Fonts',
    lines('fonts').join('\n') || 'None.',
    '# Tiles',
    `\`tiles/WIDTH/\` has each tall screenshot in parts of ${TILE_HEIGHT} px: \`01.png\` starts at y = 0, \`02.png\` at ${TILE_HEIGHT}, and so on.\n`,
  ].join('\n\n');
}

/** The page chooses its addresses, so nothing of them but letters and digits reaches a path. */
function fileNameOf(url: string, mimeType: string, folder: Asset['folder']): string {
  const last = /^https?:/.test(url) ? (new URL(url).pathname.split('/').at(-1) as string) : '';
  const isOfKind = /^(image|font)\//.test(mime.getType(last) ?? '');
  const extension = isOfKind ? extname(last) : `.${mime.getExtension(mimeType) ?? 'bin'}`;
  const stem = last
    .slice(0, last.length - extname(last).length)
    .replace(/[^\w-]+/g, '-')
    .slice(0, 60);
  return `${stem || folder.slice(0, -1)}${extension}`.toLowerCase();
}
