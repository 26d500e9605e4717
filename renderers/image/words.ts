import { basename, dirname, extname, join } from 'node:path';
import { shareInside } from '../../harness/model/boxes.js';
import { diagnostic } from '../../harness/model/diagnostics.js';
import { digestOf } from '../../harness/system/digest.js';
import { shown, statOrNothing } from '../../harness/system/files.js';
import { decodeText } from '../../harness/system/text.js';
import { movedBox, movedLayout, movedReach } from '../moved-layout.js';
import type { Crop, Picture, Rendering } from '../renderer.js';
import { readSourceFile } from '../source-file.js';
import { runOf } from '../text-runs.js';

export function wordsPathOf(screenshot: string): string {
  return join(dirname(screenshot), 'words', `${basename(screenshot, extname(screenshot))}.json`);
}

/** What `capture` stored of a screenshot whose file has this digest. `picture` is what `crop` has left of it. */
export async function storedWords(
  screenshot: string,
  digest: string,
  picture: Picture,
  { left = 0, top = 0 }: Crop = {},
): Promise<Pick<Rendering, 'layout' | 'loaded' | 'warnings' | 'outline' | 'reached'>> {
  const path = wordsPathOf(screenshot);
  if (!(await statOrNothing(path))) return { loaded: { [path]: null }, warnings: [] };
  const bytes = await readSourceFile(path);
  const loaded = { [path]: digestOf(bytes) };
  const { parseWords } = await import('./words-file.js');
  const stored = parseWords(decodeText(bytes), shown(path));
  if (stored.picture !== digest) {
    const message = `${shown(path)} holds the words of another picture than ${shown(screenshot)}, so it was not used. Capture the page again, or delete it.`;
    return { loaded, warnings: [diagnostic('words-outdated', message, { path: shown(path) })] };
  }
  const { width, height, scale } = picture;
  const area = { x: left, y: top, width, height };
  const lines = stored.lines.map((line) => line.filter((word) => shareInside(word, area) >= 0.5));
  const texts = lines.filter((line) => line.length > 0).map(runOf);
  const [zoom, by] = [1 / scale, { x: -left / scale, y: -top / scale }];
  const layout = movedLayout({ elements: [], texts }, zoom, by);
  return {
    loaded,
    warnings: [],
    layout: async () => layout,
    outline: stored.outline?.map((item) => movedBox(item, zoom, by)),
    reached: stored.reached && movedReach(stored.reached, zoom, by),
  };
}
