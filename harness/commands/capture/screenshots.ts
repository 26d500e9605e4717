import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { encodePng, sharpOf } from '../../../renderers/picture.js';
import type { OpenSource, Picture, Rendering } from '../../../renderers/renderer.js';
import { FidelityError } from '../../model/errors.js';
import { writeWords } from './words.js';

/** In px. Models' picture viewers shrink whatever is over about 1,600 px long. */
export const TILE_HEIGHT = 1200;
const TALL = 1600;

export interface Shooting {
  scale: number;
  /** Only this many px from the top. */
  height?: number;
  signal?: AbortSignal;
}

/** Writes a screenshot of each width and its words into `folder`, with tiles if asked. */
export async function shoot(
  page: OpenSource,
  widths: number[],
  folder: string,
  { scale, height, signal, withTiles }: Shooting & { withTiles?: boolean },
): Promise<Pick<Rendering, 'warnings' | 'fonts' | 'viewportTag'>[]> {
  const facts = [];
  for (const width of widths) {
    signal?.throwIfAborted();
    const frame = { width, scale, ...(height !== undefined && { height, extent: 'top' as const }) };
    const { picture, unstable, warnings, fonts, viewportTag, texts } = await page.render(String(width), frame);
    if (unstable)
      throw new FidelityError('unstable', 'The page does not come to rest, so no rebuild could match its pictures.');
    await mkdir(folder, { recursive: true });
    const name = `${width}${scale === 1 ? '' : `@${scale}x`}.png`;
    const png = picture.png ?? (await encodePng(await picture.decode()));
    await writeFile(join(folder, name), png);
    if (texts) await writeWords(join(folder, name), png, await texts(), picture.scale);
    if (withTiles && picture.height / scale > TALL) await writeTiles(picture, join(folder, 'tiles', String(width)));
    facts.push({ warnings, fonts, viewportTag });
  }
  return facts;
}

async function writeTiles(picture: Picture, folder: string): Promise<void> {
  const { width, height, channels, data } = await picture.decode();
  const rows = Math.round(TILE_HEIGHT * picture.scale);
  await mkdir(folder, { recursive: true });
  for (let top = 0; top < height; top += rows) {
    const tall = Math.min(rows, height - top);
    const part = data.subarray(top * width * channels, (top + tall) * width * channels);
    const tile = await sharpOf({ width, height: tall, channels, data: part });
    await tile
      .removeAlpha()
      .png()
      .toFile(join(folder, `${String(top / rows + 1).padStart(2, '0')}.png`));
  }
}
