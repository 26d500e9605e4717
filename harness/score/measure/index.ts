// From pairs to findings: what is wrong with each piece, and what that costs.
import type { Point } from '../../model/geometry.js';
import { ADDED, costOf } from '../cost.js';
import type { Matching } from '../match/pairs.js';
import type { Tolerance } from '../types.js';
import { type Finding, findingOf, type Paired } from './findings.js';
import { phrasesOf } from './phrases.js';
import { measurePlaces } from './place.js';
import { measurePhrases, measurePicture, measureRule, measureTrace } from './style.js';

/** A stand-in may have this many times the ink before the rest counts as added, and earns less below half of it. */
const STAND_IN = { most: 2, least: 0.5 };

export function measurePairs(matching: Matching, tolerance: Tolerance, forgivesText: boolean): Finding[] {
  const { original, canvas } = matching;
  const paired = matching.pairs.map((pair) => {
    const finding = findingOf(pair.kind, pair.original, pair.candidate, pair.weight) as Paired;
    finding.pair = pair;
    finding.frame = pair.frame;
    finding.wording = pair.wording;
    if (pair.kind === 'word' && pair.spans) finding.block = original.lineOf(pair.spans.original.first).block;
    return finding;
  });
  const phrases = phrasesOf(
    matching,
    paired.filter(({ pair }) => pair.looks),
  );
  measurePhrases(matching, phrases, tolerance, forgivesText);
  const others = paired.filter(({ pair }) => !pair.looks);
  for (const finding of others)
    (finding.pair.rules ? measureRule : finding.pair.trace ? measureTrace : measurePicture)(finding, tolerance);

  const shift = tolerance.shift / canvas.unit + (tolerance.subpixel ? 0.6 : 0.01);
  const play = ({ kind, original: box }: Paired): Point =>
    forgivesText && kind === 'word'
      ? { x: shift + 1, y: shift + Math.min(4, 0.2 * box.height) }
      : { x: shift, y: shift };
  const isPlaced = (group: Paired[]): boolean => group.some(({ faults }) => faults.garbled < 1);
  measurePlaces(matching, [...phrases, ...others.map((finding) => [finding])].filter(isPlaced), play);

  const singles = (['lost', 'added'] as const).flatMap((part) =>
    matching[part].map(({ kind, box, weight, frame, colour }) => {
      const finding =
        part === 'lost' ? findingOf(kind, box, undefined, weight) : findingOf(kind, undefined, box, weight);
      finding.frame = part === 'lost' ? frame : -1;
      finding.colours = part === 'lost' ? { original: colour } : { candidate: colour };
      return finding;
    }),
  );
  return [...paired, ...singles];
}

export function priceFindings(findings: Finding[]): void {
  for (const finding of findings) {
    const { pair, weight, faults } = finding;
    if (!finding.candidate) finding.cost.lost = weight;
    else if (!finding.original) finding.cost.added = ADDED * weight;
    else {
      const ink = (pair?.standIn ?? weight) / weight;
      const there = faults.garbled ? Math.min(1, ink / STAND_IN.least) : 1;
      finding.cost = costOf(faults, there * weight, finding.kind === 'word');
      finding.cost.lost = (1 - there) * weight;
      finding.cost.added = faults.garbled * ADDED * weight * Math.max(0, ink - STAND_IN.most);
    }
  }
}
