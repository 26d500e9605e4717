// What the words of a view cost because they are in another font.
import { centreOf, grown, shareInside } from '../../model/boxes.js';
import { Grid } from '../../model/grid.js';
import type { Layout, Layouts, TextFont } from '../../model/layout.js';
import {
  type Faults,
  isSameThing,
  type Match,
  type PairedMatch,
  type Piece,
  type ScoreParts,
} from '../../model/matches.js';
import { stylePriceOf } from '../../score/cost.js';
import { type KnownWord, wordsOf } from '../../score/text/words.js';
import type { Symptom } from './content.js';
import { fontSymptomOf } from './font-blame.js';
import { groupBy } from './numbers.js';

/** At one size, fonts differ by up to this in width and height, as logarithms. */
export const SAME_SIZE = { width: 0.35, height: 0.16 };
/** In heights of its words: how far another font moves a block of text that keeps its lines, and one that does not. */
const DRIFT = { sameLines: 0.4, rewrapped: 1.5 };

/** The share of each part of a word's cost that its font explains. */
export interface FontCharge {
  symptom: Symptom;
  shares: Partial<ScoreParts>;
  /** The faults that its share of the style stands for. */
  faults: (keyof Faults)[];
}

interface WordInOtherFont {
  match: PairedMatch;
  symptom: Symptom;
  /** The same for the words of one shape, layer or element. */
  block: string;
  isOtherStyle: boolean;
}

export function fontChargesOf(matches: Match[], layouts: Layouts): Map<Match, FontCharge> {
  const paired = matches.filter(isSameThing).filter(({ original }) => original.kind === 'word');
  if (!paired.some(({ faults }) => faults.shape > 0)) return new Map();
  const words = wordsInOtherFonts(paired, layouts);
  // Two names may stand for the same letters.
  const seen = new Set(words.filter(({ match }) => match.faults.shape > 0).map(({ symptom }) => symptom.key));
  const charges = new Map<Match, FontCharge>();
  const blocks = groupBy(
    words.filter(({ symptom }) => seen.has(symptom.key)),
    ({ block }) => block,
  );
  for (const block of blocks.values()) {
    const place = Number(isInPlace(block.map(({ match }) => match)));
    for (const word of block) {
      const faults = faultsOfFont(word);
      const shares = { style: styleShareOf(word.match, faults), position: place, shift: place };
      charges.set(word.match, { symptom: word.symptom, shares, faults });
    }
  }
  return charges;
}

function wordsInOtherFonts(matches: PairedMatch[], { original, candidate }: Layouts): WordInOtherFont[] {
  if (!original) return [];
  const [wantedAt, foundAt] = [original, candidate].map(wordFinder);
  const symptoms = new Map<string, Symptom | undefined>();
  return matches.flatMap((match) => {
    const [wanted, found] = [wantedAt(match.original), foundAt(match.candidate)];
    if (!wanted?.font || (candidate && !found?.font)) return [];
    const lacking = original.elements[wanted.element ?? -1]?.source?.missingFonts ?? [];
    const key = JSON.stringify([wanted.font, found?.font, lacking]);
    if (!symptoms.has(key)) symptoms.set(key, fontSymptomOf(wanted.font, found?.font, lacking));
    const symptom = symptoms.get(key);
    const block = String(wanted.element ?? `in ${found?.element}`);
    return symptom ? { match, symptom, block, isOtherStyle: differsInStyle(wanted.font, found?.font) } : [];
  });
}

/** Finds the source's word that a piece shows. In a passage, any word will do where all have one font. */
function wordFinder(layout?: Layout): (piece: Piece) => KnownWord | undefined {
  const grid = Grid.of(wordsOf(layout));
  return (piece) => {
    const near = grid.near({ ...centreOf(piece), width: 0, height: 0 }, 2);
    const holders = near.filter((word) => !word.passage || shareInside(piece, grown(word, 3)) > 0.8);
    const same = holders.filter(({ text }) => text === piece.text);
    const [first, ...others] = same.length > 0 ? same : holders;
    return others.every(({ font }) => font?.drawn === first.font?.drawn) ? first : undefined;
  };
}

function differsInStyle(a: TextFont, b: TextFont = {}): boolean {
  return (['isBold', 'isItalic'] as const).some((name) => a[name] === !b[name] && b[name] !== undefined);
}

/** A font explains shapes, and a little of weight and size. It explains no colour or mark. */
function faultsOfFont({ match, isOtherStyle }: WordInOtherFont): (keyof Faults)[] {
  const { scale, original, candidate } = match;
  // A small word's scale is taken from its width alone, so its box must have grown too.
  const height = Math.min(Math.abs(Math.log(scale.height)), Math.abs(Math.log(candidate.height / original.height)));
  const isSameSize = Math.abs(Math.log(scale.width)) <= SAME_SIZE.width && height <= SAME_SIZE.height;
  const isOfFont = { garbled: true, shape: true, boldness: !isOtherStyle, size: isSameSize, leading: isSameSize };
  return (Object.keys(isOfFont) as (keyof typeof isOfFont)[]).filter((name) => isOfFont[name]);
}

function styleShareOf({ faults }: PairedMatch, ofFont: (keyof Faults)[]): number {
  const names = ['shape', 'boldness', 'size', 'leading', 'colour', 'faded', 'mark'] as const;
  let [own, all] = [0, 0];
  for (const name of names) {
    const price = stylePriceOf(faults, name);
    all += price;
    if (ofFont.includes(name)) own += price;
  }
  return all > 0 ? own / all : 1;
}

/** However a block is aligned, another font leaves some word of it near its place. If none is, the block itself has moved. */
function isInPlace(block: PairedMatch[]): boolean {
  const height = block.reduce((most, { original }) => Math.max(most, original.height), 0);
  const drift = block.some(({ faults }) => faults.rewrapped) ? DRIFT.rewrapped : DRIFT.sameLines;
  return block.some(
    ({ offset, original, candidate }) =>
      Math.abs(offset.y) <= drift * height &&
      Math.abs(offset.x) <= DRIFT.sameLines * height + Math.abs(candidate.width - original.width) / 2,
  );
}
