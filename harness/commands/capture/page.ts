import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withHost } from '../../../renderers/host.js';
import { MANIFEST_NAME } from '../../../renderers/image/manifest.js';
import { openSource } from '../../../renderers/kinds.js';
import { visitPage } from '../../../renderers/page/visit.js';
import type { RenderOptions, Source } from '../../../renderers/renderer.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import { ascending } from '../../plan/held-out-widths.js';
import { DEFAULT_WIDTHS, MAX_WIDTH } from '../../plan/widths.js';
import { withoutSecretValues } from '../../system/secrets.js';
import { Assets } from './assets.js';
import type { Folders } from './files.js';
import { readText } from './in-page.js';
import { type Shooting, shoot } from './screenshots.js';
import { usedBreakpoints } from './widths.js';

export interface CaptureWidths {
  visible: number[];
  heldOut: number[];
}

export interface CapturedPage extends CaptureWidths {
  fonts: number;
  images: number;
  warnings: Diagnostic[];
}

/** Writes a page's screenshots, and beside the visible ones what a rebuild needs: its text, fonts and images. */
export function capturePage(
  location: string,
  options: RenderOptions,
  widthsFor: (breakpoints: number[]) => CaptureWidths,
  folders: Folders,
  { height, signal }: Omit<Shooting, 'scale'>,
): Promise<CapturedPage> {
  const source: Source = { kind: 'page', location, side: 'original' };
  const { scale, viewportHeight } = options;
  return withHost(async (host) => {
    const page = await openSource(source, options, host);
    const { breakpoints, warning } = await usedBreakpoints(page, signal);
    const widths = widthsFor(breakpoints);
    const visible = await shoot(page, widths.visible, folders.visible, { scale, height, signal, withTiles: true });
    const hidden = await shoot(page, widths.heldOut, folders.hidden, { scale, height, signal });
    await page.close();
    const viewportTag = [...visible, ...hidden][0]?.viewportTag || undefined;
    const manifest = { format: 1, viewportHeight, extent: height === undefined ? 'page' : 'top', viewportTag };
    for (const folder of [visible.length > 0 && folders.visible, hidden.length > 0 && folders.hidden]) {
      if (folder) await writeFile(join(folder, MANIFEST_NAME), `${JSON.stringify(manifest, null, 2)}\n`);
    }
    if (visible.length === 0) return { ...widths, fonts: 0, images: 0, warnings: [] };

    const assets = new Assets();
    const lines = new Set<string>();
    const texts: string[][] = [];
    const usual = ascending(DEFAULT_WIDTHS.map((width) => nearest(widths.visible, width)));
    // The widest first, since it shows the most. Each layout may add what only it shows.
    const samples = [MAX_WIDTH, 0, ...breakpoints, ...usual].map((width) => nearest(widths.visible, width));
    for (const width of ascending(samples).reverse()) {
      signal?.throwIfAborted();
      await visitPage(source, options, host, { width, scale }, async (visit) => {
        const text = await visit.tab.run('isolated', readText);
        texts.push(text.filter((line) => !lines.has(line)));
        for (const line of text) lines.add(line);
        await assets.gather(visit, width);
      });
    }
    await assets.write(folders.visible, usual);
    const families = [...new Set(visible.flatMap(({ fonts }) => fonts))].sort();
    await writeFile(join(folders.visible, 'text.md'), withoutSecretValues(textFile(texts, families)));
    const warnings = [warning ?? [], ...visible.map((each) => each.warnings), assets.warnings].flat();
    return { ...widths, fonts: assets.count('fonts'), images: assets.count('images'), warnings };
  }, signal);
}

function nearest(widths: number[], wanted: number): number {
  return widths.reduce((best, width) => (Math.abs(width - wanted) < Math.abs(best - wanted) ? width : best));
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
