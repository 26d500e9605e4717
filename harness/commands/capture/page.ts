import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withHost } from '../../../renderers/host.js';
import { formatManifest, MANIFEST_NAME, type Manifest } from '../../../renderers/image/manifest.js';
import { openSource } from '../../../renderers/kinds.js';
import { visitPage } from '../../../renderers/page/visit.js';
import type { OpenSource, RenderOptions, Source } from '../../../renderers/renderer.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import { ascending } from '../../plan/held-out-widths.js';
import { atHeldOutWidths, type PlannedState } from '../../plan/states.js';
import { DEFAULT_WIDTHS, MAX_WIDTH } from '../../plan/widths.js';
import { withoutSecretValues } from '../../system/secrets.js';
import { Assets } from './assets.js';
import { readControls } from './controls.js';
import type { Folders } from './files.js';
import { readText } from './in-page.js';
import { outlineFile } from './outline.js';
import { type Shooting, shoot, type Wanted } from './screenshots.js';
import { type FoundState, StateFinder } from './states.js';
import { usedBreakpoints } from './widths.js';

export interface CaptureWidths {
  visible: number[];
  heldOut: number[];
}

export interface CapturePlan extends Omit<Shooting, 'scale'> {
  widthsFor(page: OpenSource, breakpoints: number[]): Promise<CaptureWidths>;
  /** The config's states. */
  planned: PlannedState[];
  /** Those that capture found earlier, or `search` to find them now. */
  found: FoundState[] | 'search';
  drawnAs: Manifest['drawnAs'];
}

export interface CapturedPage extends CaptureWidths {
  states: string[];
  fonts: number;
  images: number;
  warnings: Diagnostic[];
}

/** Writes a page's screenshots, and beside the visible ones what a rebuild needs: its text, outline, fonts and images. */
export function capturePage(
  location: string,
  options: RenderOptions,
  plan: CapturePlan,
  folders: Folders,
): Promise<CapturedPage> {
  const source: Source = { kind: 'page', location, side: 'original' };
  const { scale, viewportHeight } = options;
  const { height, signal, planned, drawnAs } = plan;
  const shooting = { scale, height, signal };
  return withHost(async (host) => {
    const page = await openSource(source, options, host);
    const { breakpoints, warning } = await usedBreakpoints(page, signal);
    const widths = await plan.widthsFor(page, breakpoints);
    const found =
      plan.found === 'search'
        ? await new StateFinder(page, {
            ...shooting,
            narrow: nearest(widths.visible, DEFAULT_WIDTHS[0]),
            wide: nearest(widths.visible, DEFAULT_WIDTHS[2]),
            viewportHeight,
            hasMouse: options.device !== 'phone',
            isDark: options.colorScheme === 'dark',
            taken: planned.map(({ name }) => name),
            controlsAt: (width) =>
              visitPage(source, options, host, { width, scale }, (visit) => readControls(visit, height)),
          }).find()
        : plan.found;
    const shots = shotsOf(widths, planned, found, breakpoints);
    const visible = await shoot(page, shots.visible, folders.visible, { ...shooting, withTiles: true });
    const hidden = await shoot(page, shots.heldOut, folders.hidden, shooting);
    await page.close();
    const viewportTag = [...visible, ...hidden][0]?.viewportTag || undefined;
    const extent = height === undefined ? 'page' : 'top';
    const manifest = formatManifest({ viewportHeight, extent, viewportTag, drawnAs, states: found });
    for (const folder of [visible.length > 0 && folders.visible, hidden.length > 0 && folders.hidden]) {
      if (folder) await writeFile(join(folder, MANIFEST_NAME), manifest);
    }
    const states = [...planned, ...found].map(({ name }) => name);
    if (visible.length === 0) return { ...widths, states, fonts: 0, images: 0, warnings: [] };
    const outline = visible.toReversed().flatMap((each) => each.outline ?? []);
    if (outline.length > 0) await writeFile(join(folders.visible, 'outline.md'), outlineFile(outline));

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
    return { ...widths, states, fonts: assets.count('fonts'), images: assets.count('images'), warnings };
  }, signal);
}

/** A state that was found is held out too, at the nearest width of the same layout. */
function shotsOf(
  { visible, heldOut }: CaptureWidths,
  planned: PlannedState[],
  found: FoundState[],
  breakpoints: number[],
): Record<keyof CaptureWidths, Wanted[]> {
  const layoutOf = (width: number): number => breakpoints.filter((at) => at <= width).length;
  const twinOf = (width: number): number[] => {
    const alike = heldOut.filter((other) => layoutOf(other) === layoutOf(width));
    return alike.length > 0 ? [nearest(alike, width)] : [];
  };
  const at = (
    all: number[],
    states: PlannedState[],
    foundAt: (widths: number[]) => number[],
    isOptional: boolean,
  ): Wanted[] => [
    ...all.map((width) => ({ width })),
    ...found.flatMap(({ widths, ...state }) =>
      foundAt(widths).map((width) => ({ width, state, isGuarded: true, isOptional })),
    ),
    ...states.flatMap(({ widths = all, ...state }) => widths.map((width) => ({ width, state }))),
  ];
  return {
    visible: visible.length > 0 ? at(visible, planned, (widths) => widths, false) : [],
    heldOut: at(
      heldOut,
      atHeldOutWidths(planned, heldOut, false) ?? [],
      (widths) => ascending(widths.flatMap(twinOf)),
      true,
    ),
  };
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
