// In which way a shape itself is wrong, apart from its text.

import { hexOf } from '../../model/colours.js';
import type { FaultKind, ShapeFeatures } from '../../model/features.js';
import type { ContentKind, SourceTerms } from '../../model/layout.js';
import { isSameThing, type Match } from '../../model/matches.js';
import { totalOf } from '../../score/cost.js';
import { highest, sum } from '../causes/numbers.js';
import { type FaultDiagnosis, offsetText } from './faults.js';
import type { PaintFacts } from './paint-map.js';

/** They draw many things, which the file does not place one by one. */
const COMPOSITES = new Set<ContentKind>(['chart', 'object', 'media']);
const LEAST_CELLS = 6;

/** A fault hides those after it. */
export function shapeFaultsOf({ kind, isClear }: SourceTerms, hasText: boolean): FaultKind[] {
  if (kind === 'background') return ['fill', 'picture'];
  if (COMPOSITES.has(kind)) return ['missing', 'form'];
  if (isClear) return hasText ? ['missing', 'overflow'] : [];
  return ['missing', 'place', 'fill', 'picture', 'form', 'effect', 'outline', 'stroke', 'overflow'];
}

/** `matches` are its pieces that are no text. Undefined where what differs there is not known to be the shape's. */
export function paintDiagnosis(
  shape: SourceTerms,
  matches: Match[],
  facts: PaintFacts,
  { showsPicture, reach }: ShapeFeatures,
): FaultDiagnosis | undefined {
  const { inside, middle, thick, counts, lostEdges, newEdges, colours } = facts;
  const cost = (part: (match: Match) => number): number =>
    sum(matches, part) / (sum(matches, ({ cost }) => totalOf(cost)) || 1);
  const filled: FaultDiagnosis = showsPicture
    ? { kind: 'picture', detail: pictureDetail(matches) }
    : { kind: 'fill', detail: colours && `is ${hexOf(colours[1])}, and should be ${hexOf(colours[0])}` };
  if (shape.kind === 'background') return inside > 0.25 ? filled : undefined;
  if (COMPOSITES.has(shape.kind)) return { kind: 'form' };
  if (shape.isClear) return cost(({ cost }) => cost.added) > 0.5 || inside > 0.5 ? { kind: 'overflow' } : undefined;
  const isBare = cost(({ cost, type }) => (type === 'lost' ? totalOf(cost) : 0)) > 0.9;
  if (lostEdges > 0.7 && newEdges < 0.25 && (inside > 0.2 || isBare)) return { kind: 'missing' };
  const moved = matches.filter(isSameThing).filter(({ faults }) => faults.shift > 0);
  const main = highest(moved, ({ weight }) => weight);
  const weightOf = (some: Match[]): number =>
    sum(some, ({ weight, original }) => (original?.kind === 'ground' ? 0 : weight));
  if (
    main &&
    (lostEdges > 0.25 || inside > 0.25) &&
    weightOf(moved) > 0.5 * weightOf(matches) &&
    !main.faults.recropped &&
    cost(({ cost }) => cost.position + cost.shift) > 0.25
  )
    return { kind: 'place', detail: `is ${offsetText(main.offset)}` };
  const recoloured = matches.filter(({ faults, original }) => faults.colour > 0 && original?.kind !== 'picture');
  const isRecoloured = cost((match) => (recoloured.includes(match) ? match.cost.style : 0)) > 0.6;
  const stroked: FaultDiagnosis = { kind: isRecoloured ? 'stroke' : 'outline' };
  if (shape.kind === 'line') return stroked;
  const keepsForm = lostEdges < 0.25 && newEdges < 0.25;
  if (showsPicture && pictureDetail(matches)) return filled;
  if (
    inside > 0.8 ||
    (middle > 0.5 && (keepsForm || showsPicture)) ||
    (thick > 0.1 && (keepsForm || shape.kind === 'table'))
  )
    return filled;
  if (counts.outside >= LEAST_CELLS && counts.outside > counts.thick && counts.outside > counts.inside / 3)
    return { kind: cost(({ cost }) => cost.added) > 0.5 && !reach ? 'overflow' : 'effect' };
  return counts.thick >= LEAST_CELLS && !(isRecoloured && keepsForm) ? { kind: 'form' } : stroked;
}

function pictureDetail(matches: Match[]): string | undefined {
  const has = (fault: 'mirrored' | 'recropped' | 'blurred'): boolean => matches.some(({ faults }) => faults[fault] > 0);
  if (matches.some((match) => match.type === 'paired' && match.original.kind === 'picture' && !isSameThing(match)))
    return 'shows something else';
  if (has('mirrored')) return 'is mirrored';
  return has('recropped') ? 'is cropped differently' : has('blurred') ? 'is blurred' : undefined;
}
