// What the original's file says of one shape.
import type { SourcePlace } from '../../model/causes.js';
import { FidelityError } from '../../model/errors.js';
import type { Feature, FeatureSource } from '../../model/features.js';
import type { ElementBox, Layout } from '../../model/layout.js';
import { likelyMeant, listed } from '../../system/text.js';
import { type Symptom, sourceOf } from '../causes/content.js';
import { groupBy } from '../causes/numbers.js';

const MOST = { names: 20, runs: 12, letters: 80 };

type ShownFeature = Pick<Feature, 'name' | 'variant'> & FeatureSource;

export interface ShapeSource extends SourcePlace {
  /** Those in force, inherited ones included. */
  features: ShownFeature[];
  /** Its first runs of text that differ in their features, each with those that the shape does not have itself. */
  runs: { text: string; features: ShownFeature[] }[];
}

/** Bottom first. `name` may also be a Figma node's id. It throws where there is none. */
export function shapesNamed(name: string, layout: Layout | undefined, id: string): ElementBox[] {
  const all = shapesOf(layout).filter(({ source }) => source);
  const named = all.filter(
    ({ source, selector }) => [source?.name, selector].includes(name) || (name.includes(':') && source?.id === name),
  );
  if (named.length > 0) return named;
  const names = [...new Set(all.flatMap(({ source }) => source?.name || []))];
  const meant = likelyMeant(name, names);
  const advice = meant
    ? `Did you mean "${meant}"?`
    : `It has ${listed(
        names.map((each) => `"${each}"`),
        MOST.names,
      )}.`;
  const cause =
    names.length > 0 ? `has no shape "${name}". ${advice}` : 'has no named shapes. Give a selector or an area instead.';
  throw new FidelityError('shape-unmatched', `The original of ${id} ${cause}`, { id, shape: name });
}

export function shapeSourceOf(shape: ElementBox, layout: Layout): ShapeSource {
  const { file, list = [], shapes = [] } = layout.features ?? {};
  const { excerpt, features = [], spans = [] } = shapes[shapesOf(layout).indexOf(shape)] ?? {};
  const shown = (indexes: number[]): ShownFeature[] =>
    indexes
      .map((index) => list[index])
      .map(({ name, variant, excerpt, value, inherited }) => ({ name, variant, excerpt, value, inherited }));
  const runs = [...groupBy(spans, (span) => span.features.join()).values()].slice(0, MOST.runs).map(([span]) => ({
    text: [...span.text].slice(0, MOST.letters).join(''),
    features: shown(span.features.filter((index) => !features.includes(index))),
  }));
  return { ...(sourceOf(shape) as SourcePlace), file, excerpt, features: shown(features), runs };
}

/** Of a shape in the wrong font: where that is a converter's fault, with the feature that asks for the right one. */
export function fontSourceOf(
  { font }: Symptom,
  shape?: ElementBox,
  layout?: Layout,
): Pick<Symptom, 'source' | 'feature'> {
  const { file, list = [], shapes = [] } = layout?.features ?? {};
  const source = shape && sourceOf(shape);
  const spans = source && font?.blame === 'converter' ? shapes[shapesOf(layout).indexOf(shape)]?.spans : undefined;
  const asking = spans?.flatMap(({ features }) => features).find((index) => list[index].variant === font?.wanted);
  if (!source || asking === undefined) return { source };
  const { name, excerpt, value, inherited } = list[asking];
  return { feature: name, source: { ...source, file, excerpt, value, inherited } };
}

const shapesOf = (layout: Layout | undefined): ElementBox[] => layout?.features?.objects ?? layout?.elements ?? [];
