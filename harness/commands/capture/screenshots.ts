import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { encodePng, sharpOf } from '../../../renderers/picture.js';
import type { Frame, OpenSource, Picture, Rendering } from '../../../renderers/renderer.js';
import { FidelityError, SourceFault } from '../../model/errors.js';
import { nameOfView } from '../../model/view-names.js';
import { shownIn } from '../../score/semantics.js';
import { withoutSecretValues } from '../../system/secrets.js';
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

/** One screenshot to take. `isGuarded` is set where capture has found the state itself. */
export type Wanted = Pick<Frame, 'width' | 'state' | 'isGuarded'> & { isOptional?: boolean };

export function frameAt(width: number, { scale, height }: Shooting): Frame {
  return { width, scale, ...(height !== undefined && { height, extent: 'top' as const }) };
}

/** Writes each screenshot with its words and outline into `folder`, and with tiles if asked. */
export async function shoot(
  page: OpenSource,
  wanted: Wanted[],
  folder: string,
  shooting: Shooting & { withTiles?: boolean },
): Promise<Pick<Rendering, 'warnings' | 'fonts' | 'viewportTag' | 'outline'>[]> {
  const { scale, signal, withTiles } = shooting;
  const facts = [];
  for (const { width, state, isGuarded, isOptional } of wanted.toSorted((a, b) => a.width - b.width)) {
    signal?.throwIfAborted();
    const frame = { ...frameAt(width, shooting), state, isGuarded, withOutline: true };
    const rendering = await page.render('', frame).catch((error: unknown) => {
      if (!isOptional || !(error instanceof SourceFault)) throw error;
    });
    if (!rendering) continue;
    const { picture, unstable, warnings, fonts, viewportTag, texts, reached } = rendering;
    if (unstable)
      throw new FidelityError('unstable', 'The page does not come to rest, so no rebuild could match its pictures.');
    await mkdir(folder, { recursive: true });
    const path = join(folder, `${nameOfView(width, state?.name, scale)}.png`);
    const png = picture.png ?? (await encodePng(await picture.decode()));
    await writeFile(path, png);
    const size = { width: picture.width / picture.scale, height: picture.height / picture.scale };
    const outline = shownIn(rendering.outline ?? [], size).filter(({ name }) => withoutSecretValues(name) === name);
    if (texts) await writeWords(path, png, { texts: await texts(), outline, reached }, picture.scale);
    if (withTiles && !state && size.height > TALL) await writeTiles(picture, join(folder, 'tiles', String(width)));
    facts.push({ warnings, fonts, viewportTag, outline });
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
