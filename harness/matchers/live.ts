import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { viewNameOf } from '../../renderers/image/index.js';
import { readManifest } from '../../renderers/image/manifest.js';
import { isSvg, kindOf } from '../../renderers/kinds.js';
import type { CompareOptions } from '../commands/compare.js';
import { FidelityError } from '../model/errors.js';
import { stateInName, widthInName } from '../model/view-names.js';
import { listFiles, shown, statOrNothing } from '../system/files.js';
import { listed } from '../system/text.js';

// These describe the user's Playwright by shape, as it need not be the version that we depend on.
interface LivePage {
  screenshot(options: object): Promise<Uint8Array>;
  evaluate<T>(inPage: () => T | Promise<T>): Promise<T>;
}

interface LiveLocator {
  screenshot(options: object): Promise<Uint8Array>;
  page(): LivePage;
}

/** A Playwright `Page` or `Locator`, in whatever state the test has brought it to. */
export type Live = LivePage | LiveLocator;

export interface Comparison {
  original: string;
  candidate: string;
  options: CompareOptions;
}

const MAX_CAPTURES = 6;

export function isLive(value: unknown): value is Live {
  return typeof (value as Live | undefined)?.screenshot === 'function';
}

/** Captures into `folder`, and says what to set the picture against. */
export async function captureLive(
  live: Live,
  original: string,
  options: CompareOptions & { fullPage?: boolean },
  folder: string,
): Promise<Comparison> {
  const { fullPage, ...given } = options;
  const isElement = 'page' in live;
  const { width, height, scale, colorScheme, failedFonts } = await (isElement ? live.page() : live).evaluate(
    describePage,
  );
  if (failedFonts.length > 0 && !given.allowMissingAssets) {
    throw new FidelityError(
      'font-not-loaded',
      `The font ${listed(failedFonts)} did not load in the page. A score would blame the layout for it. Fix that, or set "allowMissingAssets".`,
    );
  }
  const isFolder = (await statOrNothing(original))?.isDirectory() ?? false;
  const shot = isFolder ? await screenshotAt(width, original) : undefined;
  const isTopOnly = shot !== undefined && (await readManifest(original))?.extent === 'top';
  const file = join(folder, `${width}@${scale}x.png`);
  await writeFile(file, await stableCapture(live, isElement ? {} : { fullPage: fullPage ?? !isTopOnly }));

  const isPage = isFolder ? !shot : kindOf(original) === 'page' && !isSvg(original);
  if (!isPage) return { original: shot ?? original, candidate: file, options: given };
  if (isElement && !given.element) {
    throw new FidelityError(
      'usage',
      'A locator is set against a whole page. Set "element" to the selector of its counterpart there.',
    );
  }
  // The original gets the viewport's width, not the picture's: that of an element, or of a page that overflows, differs.
  return { original, candidate: folder, options: { viewportHeight: height, colorScheme, ...given, widths: [width] } };
}

/** Runs in the page. */
async function describePage(): Promise<{
  width: number;
  height: number;
  scale: number;
  colorScheme: 'light' | 'dark';
  failedFonts: string[];
}> {
  await document.fonts.ready;
  return {
    width: innerWidth,
    height: innerHeight,
    scale: Math.round(devicePixelRatio * 1000) / 1000,
    colorScheme: matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light',
    failedFonts: [...document.fonts].filter(({ status }) => status === 'error').map(({ family }) => `"${family}"`),
  };
}

/** Of a folder of screenshots, the one at this width. Undefined for any other folder. */
async function screenshotAt(width: number, folder: string): Promise<string | undefined> {
  const widthOf = (name: string): number | undefined =>
    stateInName(viewNameOf(name)) ? undefined : widthInName(viewNameOf(name));
  const shots = (await listFiles(folder)).filter(
    (name) => name === basename(name) && kindOf(name) === 'image' && widthOf(name),
  );
  if (shots.length === 0) return undefined;
  const shot = shots.find((name) => widthOf(name) === width);
  if (shot) return join(folder, shot);
  throw new FidelityError(
    'view-missing',
    `${shown(folder)} has no screenshot at ${width} px, only ${listed(shots)}. Set the viewport to one of those widths.`,
    { path: shown(folder), width },
  );
}

async function stableCapture(live: Live, options: object): Promise<Uint8Array> {
  let last: Uint8Array | undefined;
  for (let count = 0; count < MAX_CAPTURES; count++) {
    const png = await live.screenshot({
      type: 'png',
      animations: 'disabled',
      caret: 'hide',
      scale: 'device',
      ...options,
    });
    if (last && Buffer.compare(last, png) === 0) return png;
    last = png;
  }
  throw new FidelityError(
    'unstable',
    `The page changed between each of ${MAX_CAPTURES} screenshots. Wait until it is at rest, or stop what moves.`,
    { limit: MAX_CAPTURES },
  );
}
