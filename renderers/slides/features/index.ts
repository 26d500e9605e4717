// The features of each shape of a PowerPoint slide, in the order of `shapesOfSlide`.
import type { Feature, ShapeFeatures } from '../../../harness/model/features.js';
import { MAX_SHAPE_EXCERPT, packedFeatures, type StoredFeatures } from '../../features.js';
import { child, descendants } from '../archive.js';
import { tableIn } from '../pptx-geometry.js';
import type { SlideParts } from '../pptx-parts.js';
import { backgroundOf, type ShownShape, shownShapes } from '../pptx-shapes.js';
import { chartFeatures, tableFeatures } from './graphics.js';
import { FeatureReader } from './reader.js';
import { backgroundFeatures, kindFeatures, paintFeatures, placeFeatures, reachOfEffects } from './shape.js';
import { spansOf } from './text.js';
import { excerptOf } from './values.js';

/** Lengths are in points. */
export function featuresOfSlide(parts: SlideParts): StoredFeatures {
  const { element } = backgroundOf(parts);
  const ofBackground = element ? backgroundFeatures(new FeatureReader(element, parts)) : [];
  const background = {
    excerpt: element && excerptOf(element, MAX_SHAPE_EXCERPT),
    features: ofBackground,
    showsPicture: ofBackground.some(({ name }) => name === 'p:bg/a:blipFill'),
  };
  return packedFeatures([background, ...shownShapes(parts).map((shape) => featuresOfShape(shape, parts))]);
}

function featuresOfShape({ lineage, graphic, content }: ShownShape, parts: SlideParts): ShapeFeatures<Feature> {
  const [shape] = lineage;
  // A group shows only in its shapes, which have its features.
  const excerpt = excerptOf(shape, MAX_SHAPE_EXCERPT);
  if (content.kind === 'group') return { excerpt, features: [] };
  const reader = new FeatureReader(shape, parts);
  const [kind, place] = [kindFeatures(reader), placeFeatures(reader, lineage)];
  const paint = paintFeatures(reader, lineage);
  const table = tableIn(shape);
  const drawing = graphic.root?.localName === 'drawing' ? graphic.root : undefined;
  const inDrawing = drawing && new FeatureReader(drawing, parts);
  return {
    excerpt,
    features: [
      ...kind,
      ...place,
      ...paint,
      ...(table ? tableFeatures(reader, table) : []),
      ...chartFeatures(content.kind === 'chart' ? child(graphic.root, 'chart') : undefined),
      ...descendants(drawing, 'sp').flatMap((each) => paintFeatures(new FeatureReader(each, parts), [each])),
    ],
    showsPicture: paint.some(({ name }) => name === 'a:blipFill'),
    reach: reachOfEffects(lineage, reader),
    spans: spansOf(inDrawing ?? reader, drawing ?? shape, lineage, [...kind, ...place]),
  };
}
