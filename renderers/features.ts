// What the readers of decks, designs and PDFs share in listing features.
import { basename } from 'node:path';
import type { FaultKind, Feature, ShapeFeatures, SourceFeatures } from '../harness/model/features.js';
import { oneLine } from '../harness/system/text.js';

/** In characters: of one feature, and of a whole shape. */
export const MAX_EXCERPT = 240;
export const MAX_SHAPE_EXCERPT = 3000;
const MAX_NAME = 60;

/** What goes wrong where a converter mistakes a feature of this sort, the likeliest first. */
export const EXPLAINS = {
  presence: ['missing', 'lost-text'],
  fill: ['fill', 'missing'],
  picture: ['picture', 'missing', 'fill'],
  outline: ['outline', 'stroke', 'missing', 'form'],
  effect: ['effect', 'outline', 'stroke'],
  form: ['form', 'outline', 'missing', 'overflow'],
  place: ['place', 'down', 'across', 'form', 'missing', 'lost-text'],
  turn: ['form', 'place', 'picture', 'missing', 'outline', 'overflow', 'lost-text', 'letters', 'down', 'across'],
  ink: ['ink', 'lost-text'],
  font: ['letters', 'baseline', 'spacing', 'leading', 'weight', 'wording', 'lost-text'],
  lines: ['leading', 'baseline', 'paragraph-gap'],
  bullet: ['bullet'],
  anchor: ['down', 'baseline'],
} as const satisfies Record<string, readonly FaultKind[]>;

export type StoredFeatures = Omit<SourceFeatures, 'file'>;

/** Lists each feature once. The names and values are strangers' text, of any length. */
export function packedFeatures(shapes: ShapeFeatures<Feature>[]): StoredFeatures {
  const list: Feature[] = [];
  const byText = new Map<string, number>();
  const byObject = new Map<Feature, number>();
  const indexOf = (feature: Feature): number => {
    if (!byObject.has(feature)) {
      const tidy = tidied(feature);
      const text = JSON.stringify(tidy);
      if (!byText.has(text)) byText.set(text, list.push(tidy) - 1);
      byObject.set(feature, byText.get(text) as number);
    }
    return byObject.get(feature) as number;
  };
  const indexesOf = (features: Feature[]): number[] => {
    const keyed = features.map((each) => [`${each.name} ${each.variant} ${each.explains[0]}`, each] as const);
    return [...new Map(keyed.reverse()).values()].map(indexOf).sort((a, b) => a - b);
  };
  const packed = shapes.map(({ excerpt, features, reach, showsPicture, spans }) => ({
    excerpt: excerpt && cut(excerpt, MAX_SHAPE_EXCERPT),
    showsPicture: showsPicture || undefined,
    features: indexesOf(ableToExplain(features)),
    reach: reach || undefined,
    spans: spans?.map((span) => ({ ...span, features: indexesOf(span.features) })),
  }));
  return { list, shapes: packed };
}

/** A filled shape is not missing for want of its outline. */
function ableToExplain(features: Feature[]): Feature[] {
  if (!features.some(({ explains }) => explains[0] === 'fill' || explains[0] === 'picture')) return features;
  return features.map((each) =>
    each.explains[0] === 'outline' || each.explains[0] === 'stroke' ? without(each, 'missing') : each,
  );
}

export function without(feature: Feature, ...kinds: FaultKind[]): Feature {
  return { ...feature, explains: feature.explains.filter((kind) => !kinds.includes(kind)) };
}

function tidied({ name, variant, partOf, excerpt, value, inherited, ...feature }: Feature): Feature {
  return {
    ...feature,
    name: cut(name, MAX_NAME),
    variant: variant && cut(variant, MAX_NAME),
    partOf: partOf && cut(partOf, MAX_NAME),
    excerpt: cut(excerpt, MAX_EXCERPT),
    value: value && cut(value, MAX_EXCERPT),
    inherited: inherited && { ...inherited, place: cut(inherited.place, MAX_EXCERPT) },
  };
}

function cut(text: string, most: number): string {
  const letters = [...oneLine(text.slice(0, 2 * most + 2))];
  return letters.length > most ? `${letters.slice(0, most).join('')}…` : letters.join('');
}

/** For the file at `path`, on a picture that has `zoom` px for each unit of their lengths. */
export function featuresInPx({ shapes, ...features }: StoredFeatures, path: string, zoom = 1): SourceFeatures {
  const zoomed = shapes.map(({ reach = 0, spans, ...shape }) => ({
    ...shape,
    reach: reach * zoom,
    spans: spans?.map((span) => ({ ...span, size: span.size * zoom })),
  }));
  return { ...features, file: basename(path), shapes: zoomed };
}

export const inFigures = (value: number): string => String(Number(value.toFixed(2)));
