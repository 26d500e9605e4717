// From pairs to findings: what is wrong with each piece, and what that costs.
import { shifted } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import { addedPrice, costOf, GARBLED, lostPrice, REPLACEMENT, replacementPrice } from '../cost.js';
import type { Matching, MatchSide } from '../match/pairs.js';
import type { Tolerance } from '../types.js';
import { findingOf, type Paired, type PieceFinding } from './findings.js';
import { markBetween } from './marks.js';
import { phrasesOf } from './phrases.js';
import { measurePicture } from './pictures.js';
import { measurePlaces } from './place.js';
import { measureOutline, measurePhrases, measureRule } from './style.js';
import { TWIN } from './twin-fonts.js';

export function measurePairs(matching: Matching, tolerance: Tolerance, forgivesText: boolean): PieceFinding[] {
  const { original, candidate, canvas } = matching;
  const paired = matching.pairs.map((pair) => {
    const finding = findingOf(pair.kind, pair.original, pair.candidate, pair.weight) as Paired;
    finding.pair = pair;
    finding.frame = pair.frame;
    Object.assign(finding, markBetween(matching, pair));
    finding.faults.mark = Number(Boolean(finding.mark));
    if (pair.kind === 'word' && pair.spans) finding.block = original.lineOf(pair.spans.original.first).block;
    return finding;
  });
  const phrases = phrasesOf(
    matching,
    paired.filter(({ pair }) => pair.profiles),
  );
  measurePhrases(matching, phrases, tolerance, forgivesText);
  const others = paired.filter(({ pair }) => !pair.profiles);
  const spots = others.flatMap((finding) => {
    if (finding.pair.view) return measurePicture(matching, finding, tolerance);
    (finding.pair.rules ? measureRule : measureOutline)(finding, tolerance);
    return [];
  });

  const shift = tolerance.shift / canvas.unit + (tolerance.subpixel ? 0.6 : 0.01);
  const slack = ({ kind, original: box, isInTwinFont }: Paired): Point =>
    forgivesText && kind === 'word'
      ? { x: shift + 1, y: shift + Math.min(4, 0.2 * box.height) }
      : { x: shift, y: shift + (isInTwinFont ? TWIN.centre * box.height : 0) };
  const isPlaced = (group: Paired[]): boolean => group.some(({ faults }) => faults.garbled < 1);
  measurePlaces(matching, [...phrases, ...others.map((finding) => [finding])].filter(isPlaced), slack);

  const all = [...paired, ...singlesOf(original), ...singlesOf(candidate)];
  // A piece that stands elsewhere on a picture leaves a spot where it was, and one where it is.
  const moved = new Grid<PieceFinding>();
  for (const finding of spots.length ? all : [])
    for (const box of [finding.original, finding.candidate])
      if (box && finding.kind !== 'picture' && (finding.single || finding.faults.own || finding.faults.size))
        moved.add(finding, box);
  all.push(
    ...spots.filter(
      (spot) =>
        !moved.near((spot.original ?? spot.candidate) as Box, 4).some(({ weight }) => weight > 0.2 * spot.weight),
    ),
  );
  for (const finding of all) {
    const box = finding.original ?? finding.candidate;
    if (box && !(finding.original && finding.candidate))
      finding.expected = shifted(box, matching.offsetsFrom(finding.original ? original : candidate, box)[0]);
  }
  return all;
}

function singlesOf({ singles, name }: MatchSide): PieceFinding[] {
  return singles.map((single) => {
    const finding = findingOf(single.kind, undefined, undefined, single.weight);
    finding[name] = single.box;
    finding.single = single;
    finding.frame = name === 'original' ? single.frame : -1;
    finding.colours = { [name]: single.colour };
    return finding;
  });
}

/** What is not sure to be lost, added or other wording counts as style. */
export function priceFindings(findings: PieceFinding[]): void {
  for (const finding of findings) {
    const { pair, weight, faults, isSure, unmatchedInk, outlineShare, kind } = finding;
    const charge = (part: 'lost' | 'added', share: number): void => {
      finding.cost[isSure ? part : 'style'] += share * weight;
    };
    if (!finding.candidate) charge('lost', lostPrice(unmatchedInk, outlineShare));
    else if (!finding.original) charge('added', addedPrice(unmatchedInk, outlineShare));
    else {
      const ink = faults.garbled ? (pair?.replacementWeight ?? weight) / weight : 1;
      const there = Math.min(1, ink / REPLACEMENT.least);
      const isTold = !pair || pair.isOtherText || pair.view || (finding.hasOtherLetter && isSure);
      const garbled = {
        part: isSure && kind === 'word' ? ('wording' as const) : ('style' as const),
        price: isTold ? GARBLED : replacementPrice(pair.distance),
      };
      finding.cost = costOf(faults, there * weight, garbled);
      charge('lost', (1 - there) * lostPrice(Number(!isTold), 0));
      charge('added', faults.garbled * Math.max(0, ink - REPLACEMENT.most) * addedPrice(Number(!isTold), 0));
    }
  }
}
