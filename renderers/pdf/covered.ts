import { areaOf, bottomOf, centreOf, intersection, rightOf, shareInside, whole } from '../../harness/model/boxes.js';
import type { Box, Size } from '../../harness/model/geometry.js';
import type { Pixels } from '../../harness/model/pixels.js';
import type { LineWord } from './lines.js';
import { OBJECT, type PageObject } from './objects.js';
import type { Wasm } from './wasm.js';

/** The least change to a channel, of 255, by which text counts as seen. */
const SEEN = 12;
/** Only the largest are looked at, which bounds the work. */
const MAX_COVERS = 1000;

/**
 * The words that a later picture or fill hides. Masks, clips and blending decide that, so where a word lies under one,
 * the page is drawn with and without it.
 */
export function coveredWords(
  wasm: Wasm,
  words: LineWord[],
  objects: PageObject[],
  size: Size,
  draw: () => Pixels,
): Set<LineWord> {
  const order = new Map(objects.map((object, index) => [object, index]));
  const covers = objects
    .filter(({ type, isFilled, alpha }) => type !== OBJECT.text && isFilled && alpha > 0.9)
    .sort((a, b) => areaOf(b.box) - areaOf(a.box))
    .slice(0, MAX_COVERS)
    .map((cover) => ({ ...cover, order: order.get(cover) as number }));
  const suspects = words.filter((word) => {
    const [own, centre] = [order.get(word.objects[0]) as number, { ...centreOf(word), width: 0.01, height: 0.01 }];
    // A picture may be pasted in tiles.
    const isOver = ({ type, box }: PageObject): boolean =>
      type === OBJECT.image ? shareInside(centre, box) > 0 : shareInside(word, box) > 0.6;
    return covers.some((cover) => cover.order > own && isOver(cover));
  });
  if (suspects.length === 0) return new Set();
  const before = draw();
  const handles = suspects.flatMap((word) => word.objects.map(({ handle }) => handle));
  for (const handle of handles) wasm._FPDFPageObj_SetIsActive(handle, 0);
  const after = draw();
  for (const handle of handles) wasm._FPDFPageObj_SetIsActive(handle, 1);
  const scale = before.width / size.width;
  // The edges of its box may hold a neighbour's ink.
  const middleOf = ({ x, y, width, height }: Box): Box =>
    whole({
      x: (x + width * 0.15) * scale,
      y: (y + height * 0.15) * scale,
      width: width * 0.7 * scale,
      height: height * 0.7 * scale,
    });
  return new Set(suspects.filter((word) => !differIn(before, after, middleOf(word))));
}

function differIn(a: Pixels, b: Pixels, area: Box): boolean {
  const box = intersection(area, { x: 0, y: 0, width: a.width, height: a.height });
  for (let y = box.y; y < bottomOf(box); y++) {
    const end = (y * a.width + rightOf(box)) * a.channels;
    for (let at = (y * a.width + box.x) * a.channels; at < end; at++)
      if (Math.abs(a.data[at] - b.data[at]) >= SEEN) return true;
  }
  return false;
}
