import { bottomOf, centreOf, rightOf, union } from '../../harness/model/boxes.js';
import type { Box } from '../../harness/model/geometry.js';
import type { Decoration } from '../../harness/model/layout.js';
import type { LineWord, TextLine } from './lines.js';
import { OBJECT, type PageObject } from './objects.js';

/** On a page with more flat paths, a line near text is more likely part of a drawing. */
const MAX_FLAT_PATHS = 3000;

export interface Decorations {
  /** A word is absent where a path near it may or may not be its line. */
  ofWords: Map<LineWord, Decoration[]>;
  /** The paths that are such lines. */
  paths: Set<PageObject>;
}

/** A PDF draws a text's line as any other path. It is told by where it lies, and by ending where words end. */
export function decorationsOf(lines: TextLine[], objects: PageObject[]): Decorations {
  const found: Decorations = { ofWords: new Map(), paths: new Set() };
  const upright = lines.filter(({ along }) => along.x > 0.9999);
  const largest = upright.reduce((most, { size }) => Math.max(most, size), 0);
  const flat = objects.filter(({ type, box }) => type === OBJECT.path && box.width > 0 && box.height < largest / 2);
  if (flat.length > MAX_FLAT_PATHS) return found;
  for (const { words, size, baseline } of upright) {
    const whole = words.reduce<Box>(union, words[0]);
    const near = flat.filter(
      ({ box }) =>
        box.height < size / 2 &&
        bottomOf(box) > baseline - size &&
        box.y < baseline + size / 2 &&
        overlap(box, whole) > 0,
    );
    const row =
      near.length === 0
        ? []
        : upright.filter((line) => Math.abs(line.baseline - baseline) < size / 2).flatMap((line) => line.words);
    const kinds = new Map(near.map((path) => [path, kindOf(path.box, row, baseline, size)]));
    for (const word of words) {
      const touching = near.filter(({ box }) => overlap(box, word) > 0.1 * size);
      const own = touching.filter((path) => kinds.get(path) && overlap(path.box, word) > 0.6 * word.width);
      if (own.length < touching.length) continue;
      for (const path of own) found.paths.add(path);
      const drawn = own.map((path) => kinds.get(path));
      found.ofWords.set(
        word,
        (['underline', 'line-through'] as const).filter((kind) => drawn.includes(kind)),
      );
    }
  }
  return found;
}

const overlap = (a: Box, b: Box): number => Math.min(rightOf(a), rightOf(b)) - Math.max(a.x, b.x);

function kindOf(path: Box, row: Box[], baseline: number, size: number): Decoration | undefined {
  // It may run on under a space.
  const isNear = (a: number, b: number): boolean => Math.abs(a - b) < 0.35 * size;
  const fits = row.some(({ x }) => isNear(x, path.x)) && row.some((word) => isNear(rightOf(word), rightOf(path)));
  if (!fits || path.height > Math.max(1.5, 0.15 * size) || path.width < 3 * path.height) return undefined;
  const below = (centreOf(path).y - baseline) / size;
  if (below > 0 && below < 0.28) return 'underline';
  return below < -0.15 && below > -0.45 ? 'line-through' : undefined;
}
