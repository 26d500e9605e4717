// The faults of a state that are no piece's: one side does not react, or reacts in another way.
import { areaOf, shareInside, shifted } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import type { Word } from '../../model/layout.js';
import type { Region } from '../../model/regions.js';
import { CRITICAL, mismatchPrice, oneSidedPrice } from '../cost.js';
import { hexOf } from '../pixels/colours.js';
import { quoted } from '../regions/hints.js';
import { elementAround } from '../regions/names.js';
import { composed, type Shot, type Shots } from './compose.js';
import { type Effect, effectOf, levelsAt, mismatchOf, type Transition } from './effects.js';
import type { Area, Focus } from './focus.js';

/** In px². A smaller change is a speck, and in a larger area the score sees all there is. */
const LEAST_CHANGED = 12;
const MOST_COMPARED = 250_000;

export interface Reaction {
  /** Its cost is a share of the state, from 0 to 1. */
  region: Region;
  /** The pixels to mark, row by row over `area`. */
  area: Box;
  isWrong(pixel: number): boolean;
}

interface Context {
  original: Shots;
  candidate: Shots;
  scale: number;
  /** In levels. */
  tolerance: number;
  /** The steps scroll the page, so that all of it moves, and only what does something else has changed. */
  isScrolled: boolean;
}

export function reactionsIn({ areas, offset }: Focus, context: Context): Reaction[] {
  const { original, candidate, scale, tolerance, isScrolled } = context;
  const seen = areas.map((area) => {
    const [wanted, found] = [
      transitionIn(area, original, { x: 0, y: 0 }, scale),
      transitionIn(area, candidate, offset, scale),
    ];
    const effect = effectOf(area.reacts === 'candidate' ? found : wanted, tolerance);
    return { area, wanted, found, effect, weight: Math.sqrt(effect.amount) };
  });
  const total = seen.reduce((sum, { weight }) => sum + weight, 0);
  return seen.flatMap(({ area, wanted, found, effect, weight }): Reaction[] => {
    if (effect.count < LEAST_CHANGED * scale ** 2) return [];
    const box = area.changed;
    const { selector } = (!isScrolled && elementAround(shifted(box, offset), candidate.after.layout)) || {};
    const place = `${box.width} × ${box.height} px at ${box.x}, ${box.y}${selector ? ` in ${selector}` : ''}`;
    const [ofOriginal, ofCandidate] = [newWords(original, area), newWords(candidate, shifted(area, offset))];
    const reaction = (
      price: number,
      a: Transition['after'],
      b: Transition['after'],
      facts: Pick<Region, 'kind' | 'hint'> & Partial<Region>,
    ): Reaction[] => {
      const region = { ...box, selector, ...facts, cost: (price * weight) / total };
      return price > 0 ? [{ region, area, isWrong: (pixel) => levelsAt(a, b, pixel) > tolerance }] : [];
    };
    if (area.reacts === 'original') {
      return reaction(oneSidedPrice(effect.levels), wanted.before, wanted.after, {
        kind: 'missing',
        ...((ofOriginal || effect.levels >= CRITICAL.contrast) && { critical: 'lost' }),
        boxes: { original: box },
        hint: `${isScrolled ? 'the page only scrolls past' : 'nothing changes'} in ${place}, where the original ${ofOriginal ?? changeWords(effect)}`,
      });
    }
    if (area.reacts === 'candidate') {
      return reaction(oneSidedPrice(effect.levels, true), found.before, found.after, {
        kind: 'added',
        ...(ofCandidate && { critical: 'added' }),
        boxes: { candidate: shifted(box, offset) },
        hint: `${isScrolled ? 'the page should only scroll past' : 'nothing should change'} in ${place}, where the candidate ${ofCandidate ?? changeWords(effect)}`,
      });
    }
    if (ofOriginal || ofCandidate || areaOf(area) > MOST_COMPARED) return [];
    const { share, levels, ...sides } = mismatchOf(wanted, found, scale);
    const goes = ([from, to]: number[]): string =>
      from === to ? `stays ${hexOf(from)}` : `goes from ${hexOf(from)} to ${hexOf(to)}`;
    return reaction(levels > tolerance ? mismatchPrice(share, levels) : 0, wanted.after, found.after, {
      kind: 'changed',
      boxes: { original: box, candidate: shifted(box, offset) },
      hint: `the area of ${place} changes in another way: where the original ${goes(sides.original)}, the candidate ${goes(sides.candidate)}`,
    });
  });
}

function transitionIn(area: Area, shots: Shots, offset: Point, scale: number): Transition {
  const size = { width: Math.round(area.width * scale), height: Math.round(area.height * scale) };
  const cut = (shot: Shot) =>
    composed(
      size,
      [{ shot, areas: [{ ...area, x: 0, y: 0 }], offset: { x: area.x + offset.x, y: area.y + offset.y } }],
      scale,
    );
  return { before: cut(shots.before), after: cut(shots.after) };
}

const changeWords = ({ from, to }: Effect): string => `changes, mostly from ${hexOf(from)} to ${hexOf(to)}`;

/** Such as `shows "Home Prices"`, if words come or go in an area. A word that is only pushed up or down does neither. */
function newWords({ before, after }: Shots, area: Box): string | undefined {
  const wordsOf = ({ layout }: Shot): Word[] => layout?.texts.flatMap(({ words }) => words) ?? [];
  const onlyIn = (own: Shot, other: Shot): string => {
    const [words, others] = [wordsOf(own), wordsOf(other)];
    const countIn = (list: Word[], word: Word): number =>
      list.filter(({ text, x }) => text === word.text && Math.abs(x - word.x) < word.height).length;
    return words
      .filter((word) => shareInside(word, area) > 0.5 && countIn(words, word) > countIn(others, word))
      .map(({ text }) => text)
      .join(' ');
  };
  const shown = onlyIn(after, before);
  if (shown) return `shows ${quoted(shown)}`;
  const hidden = onlyIn(before, after);
  return hidden ? `hides ${quoted(hidden)}` : undefined;
}
