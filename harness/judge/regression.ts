import { areaOf } from '../model/boxes.js';
import { type Defect, type DefectKind, type Defects, type Place, parsePlaces } from '../model/defects.js';
import { isInk, joinBoxes, joinLines, sharedArea } from '../model/places.js';

/** One machine gives the same score every time, so the margin is flat. */
export const SCORE_MARGIN = 0.05;

/** A view at one time. Without `defects`, as under the pixelmatch metric, only its score counts. */
export interface Scored {
  score: number;
  defects?: Defects;
}

export interface Regression {
  /** The first rule that it breaks, in this order. */
  rule: 'content-lost' | 'wording-wrong' | 'score-rose' | 'new-defect';
  /** All that is wrong now and was right before, gravest first. */
  defects: Defect[];
}

/** A defect is not new where its content had one of these before. */
const KNOWN_AS: Record<Exclude<DefectKind, 'unsure'>, DefectKind[]> = {
  lost: ['lost', 'unsure'],
  wording: ['lost', 'unsure', 'wording'],
  added: ['added'],
  style: ['lost', 'wording', 'style'],
  position: ['lost', 'position'],
  shift: ['lost', 'position', 'shift'],
};

/** The gate's rules: how `after` is worse than `before`, or undefined where it is not. */
export function regressionOf(before: Scored, after: Scored): Regression | undefined {
  const defects = before.defects && after.defects ? newDefects(before.defects, after.defects) : [];
  const has = (kind: DefectKind): boolean => defects.some((defect) => defect.kind === kind);
  if (has('lost')) return { rule: 'content-lost', defects };
  if (has('wording')) return { rule: 'wording-wrong', defects };
  if (!(after.score <= ceilingAbove(before.score))) return { rule: 'score-rose', defects };
  const hasFallen = roundedUp(after.score) < roundedUp(before.score);
  return defects.length > 0 && !hasFallen ? { rule: 'new-defect', defects } : undefined;
}

/** Gravest first: lost content, then wrong wording, then the rest. Neighbouring words are one defect, and so is a box. */
export function newDefects(before: Defects, after: Defects): Defect[] {
  return (Object.keys(KNOWN_AS) as (keyof typeof KNOWN_AS)[]).flatMap((kind) => {
    if (after[kind] === before[kind]) return [];
    const known = KNOWN_AS[kind].flatMap((each) => parsePlaces(before[each]));
    const isKnown = kind === 'lost' || kind === 'wording' ? isSamePiece : isInSameArea;
    const places = parsePlaces(after[kind]).filter((place) => !isKnown(place, known));
    return joinBoxes(joinLines(places)).map((place) => ({ kind, ...place }));
  });
}

/** A lost card or photo does not stand for the words and buttons on it, so only like covers like. */
function isSamePiece(place: Place, known: Place[]): boolean {
  const isAlike = (other: Place): boolean =>
    isInk(place) ? isInk(other) : place.piece === other.piece && place.piece !== 'panel';
  const hasSameBox = (other: Place): boolean =>
    sharedArea(place, other) >= 0.5 * Math.max(areaOf(place), areaOf(other));
  return known.some(hasSameBox) || coveredShare(place, known.filter(isAlike)) >= 0.5;
}

function isInSameArea(place: Place, known: Place[]): boolean {
  const alike = known.filter((other) => isInk(other) === isInk(place));
  return coveredShare(place, alike) >= 0.9;
}

function coveredShare(place: Place, others: Place[]): number {
  return others.reduce((sum, other) => sum + sharedArea(place, other), 0) / areaOf(place);
}

export function ceilingAbove(score: number): number {
  return roundedUp(score + SCORE_MARGIN);
}

/** To two decimals, so that a score never prints as the limit that it broke. */
export function roundedUp(score: number): number {
  return Math.ceil(Number((score * 100).toFixed(6))) / 100;
}
