// Puts what a page paints on its picture, and gives each run of text the features of the operator that wrote it.
import { areaOf, distanceBetween, grown, intersection } from '../../../harness/model/boxes.js';
import type { Feature, ShapeFeatures, SourceFeatures } from '../../../harness/model/features.js';
import type { Box, Size } from '../../../harness/model/geometry.js';
import { Grid } from '../../../harness/model/grid.js';
import type { ContentKind, ElementBox, TextRun } from '../../../harness/model/layout.js';
import { type Matrix, multiply, placedBox, translation } from '../../affine.js';
import { elementOf } from '../../source-elements.js';

/** A font's box is about this much higher than its size. */
const BOX_HEIGHT = 1.2;
const KINDS: Record<PaintedObject['type'], ContentKind> = {
  path: 'shape',
  shading: 'shape',
  image: 'picture',
  annotation: 'annotation',
  text: 'text',
};

export interface PaintedObject<F = number> {
  type: 'path' | 'text' | 'image' | 'shading' | 'annotation';
  /** In the page's own space. Of text, only the point where it starts. */
  box: Box;
  name: string;
  features: F[];
}

export interface PageFeatures {
  list: Feature[];
  objects: PaintedObject[];
}

export function placeFeatures(
  { list, objects }: PageFeatures,
  texts: TextRun[],
  toPicture: Matrix,
  size: Size,
): Omit<SourceFeatures, 'file'> {
  const page = { x: 0, y: 0, ...size };
  const placed = objects.map((object) => ({
    ...placedBox(object.box, multiply(toPicture, translation(object.box.x, object.box.y))),
    object,
  }));
  const all: [ElementBox, ShapeFeatures][] = [
    [elementOf(page, -1, { kind: 'background', name: '' }), { features: [] }],
  ];
  for (const { object, ...box } of placed) {
    const shown = intersection(grown(box, 0.5), page);
    if (object.type !== 'text' && areaOf(shown) > 0)
      all.push([
        elementOf(shown, -1, { kind: KINDS[object.type], name: object.name }),
        { features: object.features, showsPicture: object.type === 'image' },
      ]);
  }
  const starts = Grid.of(
    placed.filter(({ object, ...box }) => object.type === 'text' && distanceBetween(box, page) === 0),
  );
  for (const run of texts) {
    const { text, font } = run;
    const height = Math.min(run.height, Math.max(run.words[0].width, run.words[0].height));
    const middle = { x: run.x, y: run.y + 0.8 * run.height, width: Math.max(0, run.width - height), height: 0 };
    // A run that follows another on its line has that one's start.
    const [nearest] = starts
      .near({ ...run, x: 0, width: size.width }, 0)
      .sort((a, b) => distanceBetween(a, middle) - distanceBetween(b, middle));
    const family = (font?.drawn ?? font?.asked?.[0] ?? '').replace(/\W/g, '');
    const isOwn =
      nearest && (distanceBetween(nearest, run) < height || nearest.object.name.replace(/\W/g, '').startsWith(family));
    const span = {
      text,
      paragraph: 0,
      body: 0,
      size: height / BOX_HEIGHT,
      features: isOwn ? nearest.object.features : [],
    };
    all.push([elementOf(run, -1, { kind: 'text', name: text, text, isClear: true }), { features: [], spans: [span] }]);
  }
  return { list, objects: all.map(([element]) => element), shapes: all.map(([, shape]) => shape) };
}
