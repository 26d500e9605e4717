// The price table. Every piece has a weight, which is what losing it costs, and every fault a price, which is a share
// of that weight. Each price grows with its error and none has a step, so that each real fix lowers the score.
import type { Faults, ScoreParts } from '../model/matches.js';

/** 0 at no error, half of `most` at `half`, and never quite `most`. */
const rising = (error: number, most: number, half: number): number => (error > 0 ? (most * error) / (error + half) : 0);
const ramp = (value: number, from: number, to: number): number =>
  Math.min(1, Math.max(0, (value - from) / (to - from)));

// Weights, in edge pixels of full contrast. A letter of body text has about 60.

/** Above 100 levels, more contrast is no easier to read. */
const visibility = (contrast: number): number => ramp(contrast, 4, 100);
/** Text and icons count by their outlines, so a heading outweighs its length and no large letter outweighs a paragraph. */
export const glyphWeight = (edgePixels: number, contrast: number): number => edgePixels * visibility(contrast);
/** A straight line says less than letters with as much outline. A pale one is still seen, by its length. */
export const ruleWeight = (length: number, contrast: number): number => 0.5 * length * Math.sqrt(visibility(contrast));
/** A photo counts by its side and not its area, so that it does not drown the text beside it. */
export const pictureWeight = (detailedArea: number): number => 12 * Math.sqrt(detailedArea);

/** Something on a picture, which cannot be cut out of it, counts like an icon of its size. */
export const spotWeight = (area: number, contrast: number): number =>
  Math.min(glyphWeight(area / 4, contrast), pictureWeight(area));

export const NO_FAULTS: Faults = {
  garbled: 0,
  shape: 0,
  boldness: 0,
  size: 0,
  leading: 0,
  colour: 0,
  faded: 0,
  blurred: 0,
  recropped: 0,
  mirrored: 0,
  mark: 0,
  own: 0,
  carried: 0,
  shift: 0,
  torn: 0,
  rewrapped: 0,
  overlaid: 0,
};

/** Something else in a piece's place is nearly as bad as nothing, but deleting it must not pay. */
export const GARBLED = 0.9;
/** All other faults together stay below that, since the piece can still be read. */
const PRESENT = 0.85;
/** Something extra misleads less than something missing. It adds to the content too, so the score stays within 100. */
const ADDED = 0.6;
// Prices do not depend on `isSure`. If they did, a change that makes a finding sure could raise the score.
/**
 * Unmatched ink on the other side, or some of its outline in its place, means that a piece may be there, so it costs
 * less. Such a lost piece and its added counterpart together cost less than a real loss.
 */
export const lostPrice = (unmatchedInk: number, outlineShare: number): number =>
  (1 - 0.3 * unmatchedInk) * (1 - 0.7 * outlineShare);
export const addedPrice = (unmatchedInk: number, outlineShare: number): number =>
  ADDED * (1 - 0.75 * unmatchedInk) * (1 - 0.7 * outlineShare);
/** For a piece that only the pixels say was replaced. `distance` is between the two ink profiles. */
export const replacementPrice = (distance: number): number => 0.3 + (GARBLED - 0.3) * ramp(distance, 0.2, 0.6);
/** A wrong-looking letter that may be right in a metric twin of the font garbles this share of its word. */
export const UNSURE_LETTER = 0.25;
/**
 * A replacement's ink over that of the piece. What exceeds `most` counts as added, and below `least` the piece is
 * partly lost.
 */
export const REPLACEMENT = { most: 2, least: 0.5 };
/** A border or a strip in another colour is priced by this share of its cells' weight. */
export const REPAINTED = 0.25;
/** A difference that the cell test sees, and that no measurement explains, for each unit of its cells' weight. */
export const UNEXPLAINED = 0.012;

export const ownPrice = (px: number): number => rising(px, 0.42, 55);

const PRICES: Record<Exclude<keyof Faults, 'garbled'>, [part: keyof ScoreParts, price: (error: number) => number]> = {
  // A sister font costs about 0.08, and a serif for a sans 0.2.
  shape: ['style', (distance) => rising(distance, 0.6, 0.4)],
  // Bold for regular costs about 0.1.
  boldness: ['style', (ratio) => rising(ratio, 0.3, 0.5)],
  // 3% costs 0.03 and 12% costs 0.1. At a third of its size, text is hard to read.
  size: ['style', (ratio) => rising(ratio, 0.8, 0.8)],
  // Lines that are 5% further apart cost 0.02.
  leading: ['style', (ratio) => rising(ratio, 0.25, 0.55)],
  // A neighbouring grey costs 0.05, and red for black 0.3.
  colour: ['style', (levels) => rising(levels, 0.55, 135)],
  // What has nearly vanished is nearly lost.
  faded: ['style', (share) => share ** 3],
  // A blur of 4 px costs about 0.3.
  blurred: ['style', (share) => rising(share, 0.8, 0.8)],
  // A crop that shows half of the picture costs 0.25.
  recropped: ['style', (share) => rising(share, 0.75, 1)],
  mirrored: ['style', (is) => 0.45 * is],
  // A price that is no longer struck through says something else, but can still be read.
  mark: ['style', (is) => 0.3 * is],
  // This is what there is to fix, so it soon costs more than the shift that it causes.
  own: ['position', ownPrice],
  // A piece that moves with something much heavier has no position cost. With something lighter it has, or fixing a dot
  // could move the cost to a heading and raise the score.
  carried: ['position', (price) => price],
  // Words out of order are no longer the text.
  torn: ['position', (heights) => rising(heights, 1.1, 2)],
  // Both texts pay this, and together less than if one of them were lost.
  overlaid: ['position', (is) => 0.25 * is],
  // A page that is 3 px off must fail the pass line of 2, and one that is 100 px off is still all there.
  shift: ['shift', (px) => rising(px, 0.045, 1.6) + rising(px, 0.18, 450)],
  // Like a shift, it is the effect of a fault elsewhere.
  rewrapped: ['shift', (is) => 0.02 * is],
};

export const noCost = (): ScoreParts => ({ lost: 0, added: 0, wording: 0, style: 0, position: 0, shift: 0 });
export const PARTS = Object.keys(noCost()) as (keyof ScoreParts)[];
export const totalOf = (cost: ScoreParts): number =>
  cost.lost + cost.added + cost.wording + cost.style + cost.position + cost.shift;

const ENTRIES = Object.entries(PRICES) as [keyof typeof PRICES, (typeof PRICES)['own']][];

/** Each fault takes its share of what the others leave, so that many faults never add up to a loss. */
export function costOf(
  faults: Faults,
  weight: number,
  garbled: { part: 'wording' | 'style'; price: number } = { part: 'style', price: GARBLED },
): ScoreParts {
  const cost = noCost();
  let [left, sum] = [1, 0];
  for (const [fault, [part, priceOf]] of ENTRIES) {
    if (!faults[fault]) continue;
    const price = Math.min(1, priceOf(faults[fault]) / PRESENT);
    cost[part] += price;
    sum += price;
    left *= 1 - price;
  }
  const factor = sum && (weight * (1 - faults.garbled) * PRESENT * (1 - left)) / sum;
  cost.style *= factor;
  cost.position *= factor;
  cost.shift *= factor;
  cost[garbled.part] += weight * faults.garbled * garbled.price;
  return cost;
}

/** What one of a piece's faults would cost in style if it had no other, as a share of its weight. */
export const stylePriceOf = (faults: Faults, name: keyof Faults): number =>
  costOf({ ...NO_FAULTS, [name]: faults[name] }, 1).style;

/** From where on a sure fault is a critical defect. */
export const CRITICAL = {
  /** A lost or added piece: about a bullet's weight, in a contrast that is seen at a glance. A line is seen in less. */
  weight: 12,
  contrast: 32,
  lineContrast: 12,
  /** A plainly other colour: in any channel, as light grey for black, or in hue, as red for black. Of a picture, on average. */
  levels: 125,
  tint: 80,
  tone: 48,
  /** The right text in letters that look nothing like it, as the boxes for missing glyphs do. */
  garbled: 0.25,
  /** As shares: what a picture's frame no longer shows of it, and a bar's length. */
  crop: 0.2,
  barLength: 0.06,
  /** In px from where its neighbours put it. */
  distance: 64,
};

// The ground is priced apart, by area, and takes its share of what the pieces leave.

/** A slightly different gradient costs next to nothing, and the opposite colour about half the score. */
export const groundPrice = (levels: number): number => rising(levels ** 1.5, 0.55, 24 ** 1.5);
/** How much of that price a wrong area comes to. Beside much content, a small panel is little. */
export const groundShare = (area: number, content: number): number => rising(area, 1, 8 * content);

// A state's prices are shares of all that it changes.

/** Only one side reacts. A pale hover of 12 levels costs 0.3, and black for white 0.9. */
export const oneSidedPrice = (levels: number, isAdded = false): number => (isAdded ? ADDED : 1) * rising(levels, 1, 30);
/** Both react, but this share of the change is on one side only. A shift of a px comes to less than 0.3. */
export const mismatchPrice = (share: number, levels: number): number => ramp(share, 0.3, 1) * rising(levels, 0.25, 30);
