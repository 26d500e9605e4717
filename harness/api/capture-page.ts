import { mkdir, writeFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import mime from 'mime';
import { withHost } from '../../renderers/host.js';
import { MANIFEST_NAME } from '../../renderers/image/manifest.js';
import { openSource } from '../../renderers/kinds.js';
import { type Visit, visitPage } from '../../renderers/page/visit.js';
import { encodePng } from '../../renderers/picture.js';
import type { RenderOptions, Source } from '../../renderers/renderer.js';
import { digestOf } from '../support/digest.js';
import { FidelityError } from '../support/errors.js';

const MAX_ASSETS = 2000;
const MAX_ASSET_BYTES = 500 * 2 ** 20;

interface Asset {
  folder: 'fonts' | 'images';
  name: string;
  bytes: Uint8Array;
}

/** Writes a page's screenshots, and beside the visible ones what a rebuild needs: its text, fonts and images. */
export function capturePage(
  location: string,
  options: RenderOptions,
  widths: { visible: number[]; heldOut: number[] },
  folders: { visible: string; hidden: string },
  signal?: AbortSignal,
): Promise<{ fonts: number; images: number; warnings: string[] }> {
  const source: Source = { kind: 'page', location, side: 'original' };
  const { scale, viewportHeight } = options;
  const all = [...widths.visible, ...widths.heldOut];
  return withHost(async (host) => {
    const warnings = new Set<string>();
    const families = new Set<string>();
    const page = await openSource(source, options, host);
    for (const width of all) {
      signal?.throwIfAborted();
      const { picture, unstable, fonts, warnings: found } = await page.render(String(width), { width, scale });
      if (unstable)
        throw new FidelityError(`${location} does not come to rest, so no rebuild could match its pictures.`);
      const folder = widths.visible.includes(width) ? folders.visible : folders.hidden;
      await mkdir(folder, { recursive: true });
      await writeFile(
        join(folder, `${width}${scale === 1 ? '' : `@${scale}x`}.png`),
        picture.png ?? (await encodePng(await picture.decode())),
      );
      await writeFile(
        join(folder, MANIFEST_NAME),
        `${JSON.stringify({ format: 1, viewportHeight, extent: 'page' }, null, 2)}\n`,
      );
      if (folder === folders.visible) for (const warning of found) warnings.add(warning);
      for (const family of fonts) families.add(family);
    }
    await page.close();
    if (widths.visible.length === 0) return { fonts: 0, images: 0, warnings: [] };

    const lines = new Set<string>();
    const assets = new Map<string, Asset>();
    const texts: string[][] = [];
    for (const width of samplesOf(widths.visible)) {
      signal?.throwIfAborted();
      await visitPage(source, options, host, { width, scale }, async (visit) => {
        const text = await visit.page.evaluate(readText);
        texts.push(text.filter((line) => !lines.has(line)));
        for (const line of text) lines.add(line);
        for (const asset of await assetsOf(visit, warnings)) assets.set(digestOf(asset.bytes), asset);
      });
    }
    const paths = await writeAssets([...assets.values()], folders.visible);
    await writeFile(join(folders.visible, 'text.md'), textFile(texts, [...families].sort()));
    const count = (folder: string): number => paths.filter((path) => path.startsWith(`assets/${folder}/`)).length;
    return { fonts: count('fonts'), images: count('images'), warnings: [...warnings] };
  }, signal);
}

/** The widest first, since it shows the most. Others add what only a narrow page shows. */
function samplesOf(widths: number[]): number[] {
  const step = Math.max(1, (widths.length - 1) / 5);
  const picked = widths.filter((_, index) => Math.round(Math.round(index / step) * step) === index);
  return picked.reverse();
}

/** Runs in the page. */
function readText(): string[] {
  const fields = [
    ...document.querySelectorAll<HTMLInputElement>('input:not([type=hidden], [type=password]), textarea'),
  ];
  const inFields = fields.filter((field) => field.checkVisibility() && !/checkbox|radio/.test(field.type));
  // biome-ignore lint/performance/useDomNodeTextContent: textContent holds scripts and styles, and no line breaks.
  const text = [document.body?.innerText ?? '', ...inFields.map((field) => field.value || field.placeholder)];
  return text
    .flatMap((part) => part.split('\n'))
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Runs in the page. An inline drawing gets the colours that the page's styles gave it, and loses their names. */
function readDrawings(): string[] {
  const drawings = [...document.querySelectorAll('svg')].filter((svg) => !svg.ownerSVGElement && svg.checkVisibility());
  return drawings.map((svg) => {
    const copy = svg.cloneNode(true) as SVGSVGElement;
    const originals = [svg, ...svg.querySelectorAll('*')];
    for (const [index, node] of [copy, ...copy.querySelectorAll('*')].entries()) {
      const style = getComputedStyle(originals[index]);
      for (const { name } of [...node.attributes])
        if (/^(class|style|on\w+|data-.*)$/.test(name)) node.removeAttribute(name);
      for (const name of ['fill', 'stroke', 'stroke-width', 'opacity'])
        node.setAttribute(name, style.getPropertyValue(name));
    }
    for (const node of copy.querySelectorAll('script, style, foreignObject')) node.remove();
    for (const use of copy.querySelectorAll('use')) {
      const target = document.getElementById(use.href.baseVal.slice(1));
      if (target && !svg.contains(target))
        copy.appendChild(document.createElementNS(svg.namespaceURI, 'defs')).append(target.cloneNode(true));
    }
    const { width, height } = svg.getBoundingClientRect();
    copy.setAttribute('width', String(width));
    copy.setAttribute('height', String(height));
    return new XMLSerializer().serializeToString(copy);
  });
}

async function assetsOf({ page, read }: Visit, warnings: Set<string>): Promise<Asset[]> {
  const session = await page.context().newCDPSession(page);
  await session.send('Page.enable');
  const { frameTree } = await session.send('Page.getResourceTree');
  await session.detach();
  const assets: Asset[] = [];
  for (const { url, type, mimeType, failed } of frameTree.resources) {
    if (failed || (type !== 'Font' && type !== 'Image')) continue;
    // A missing image often answers with a page, and that is code.
    if (type === 'Image' && /html|javascript|css/.test(mimeType)) continue;
    const folder = type === 'Font' ? 'fonts' : 'images';
    const [name, bytes] = [fileNameOf(url, mimeType, folder), await read(url)];
    if (bytes?.length) assets.push({ folder, name, bytes });
    else warnings.add(`The browser kept no copy of ${name}. Save it into assets/${folder}/ yourself.`);
  }
  const drawings = await page.evaluate(readDrawings);
  return [
    ...assets,
    ...drawings.map((svg): Asset => ({ folder: 'images', name: 'drawing.svg', bytes: Buffer.from(svg) })),
  ];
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

async function writeAssets(assets: Asset[], root: string): Promise<string[]> {
  if (assets.length > MAX_ASSETS || assets.reduce((sum, { bytes }) => sum + bytes.length, 0) > MAX_ASSET_BYTES) {
    throw new FidelityError(
      `The page loads more than the limit of ${MAX_ASSETS} fonts and images, or 500 MiB of them.`,
    );
  }
  const paths = new Set<string>();
  for (const { folder, name, bytes } of assets) {
    let path = `assets/${folder}/${name}`;
    for (let count = 2; paths.has(path); count++) path = `assets/${folder}/${name.replace(/(?=\.\w+$)/, `-${count}`)}`;
    paths.add(path);
    await mkdir(join(root, 'assets', folder), { recursive: true });
    await writeFile(join(root, path), bytes);
  }
  return [...paths];
}

/** Indented, so that the page's words stay text in Markdown. */
function textFile([widest, ...narrower]: string[][], families: string[]): string {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`# ${title}`, lines.map((line) => `    ${line}`).join('\n')] : [];
  const sections = [
    ...section('Text', widest),
    ...section('Only on narrower screens', narrower.flat()),
    ...section('Fonts', families),
  ];
  return `${sections.join('\n\n')}\n`;
}
