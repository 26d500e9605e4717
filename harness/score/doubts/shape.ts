// Decides which faults of a doubtful shape the doubt forgives.

import { rightOf, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { Faults } from '../../model/matches.js';
import { CRITICAL, NO_FAULTS } from '../cost.js';
import type { Matching, MatchSide } from '../match/pairs.js';
import { findingOf, labelsOf, type PieceFinding, placeOf } from '../measure/findings.js';
import type { Label } from '../segment/pieces.js';
import { contrastOf } from '../segment/rules.js';
import type { Alignment } from '../text/align.js';
import { baselineOf, type KnownWord } from '../text/words.js';
import type { DoubtedArea } from './area.js';
import { isPresent, strokesOf } from './presence.js';
import { DoubtedWords } from './words.js';

/** Text that is smaller or paler than this is not there for a reader. */
const LEGIBLE = { size: Math.log(4), faded: 0.8 };
/** An outline or a shadow makes letters this much larger, as a logarithm, and moves them or an edge by this many px. */
const EFFECT = { size: 0.15, shift: 6 };
/** In px. Two sources give one word's box this nearly alike. */
const SAME_PLACE = 1.5;

export class DoubtedShape {
  private readonly words?: DoubtedWords;

  constructor(
    private readonly matching: Matching,
    private readonly area: DoubtedArea,
    private readonly alignment: Alignment,
  ) {
    const { aspect } = area.doubt;
    if (aspect !== 'paint' && aspect !== 'effects') this.words = new DoubtedWords(matching, alignment, area);
  }

  /**
   * A candidate that lacks the shape, or whose words for it cannot be read, is compared with the original's picture as
   * usual.
   */
  isPresent(findings: PieceFinding[]): boolean {
    const { words, area, matching } = this;
    if (words?.given.length) return words.lacking.length <= words.given.length / 2;
    return area.doubt.aspect === 'text' || area.doubt.aspect === 'letters' || isPresent(matching, area, findings);
  }

  /** Takes from a finding the faults that are in doubt, and tells whether nothing is left of it. */
  forgive(finding: PieceFinding): boolean {
    const { words, matching } = this;
    const [wanted, found] = [matching.original, matching.candidate].map((matchSide) => labelsOf(matchSide, finding));
    const labels = [...wanted, ...found];
    if (!labels.length) return this.isStroke(finding);
    if (!words || !labels.every((label) => words.own.has(label))) return this.forgiveOnPaint(finding, wanted, found);
    // A plain picture knows no words, but may show one that looks alike.
    const isRead =
      finding.pair && finding.faults.garbled < 0.5 && !found.length && words.isWithinReach(finding.candidate as Box);
    if (!isRead && !labels.every((label) => words.right.has(label))) return false;
    if (!isRead && !finding.pair?.isSameText) return true;
    if (finding.faults.size > LEGIBLE.size || finding.faults.faded > LEGIBLE.faded) return false;
    return keepOnly(finding, this.undoubtedFaults(finding.faults));
  }

  /** Where words are checked against the file, no pair says which of them are lost or added. */
  wrongWords(findings: PieceFinding[], doubted: Set<PieceFinding>): PieceFinding[] {
    const { words, area } = this;
    if (!words?.given.length) return [];
    const { original, candidate } = this.matching;
    const added = findings.flatMap((finding) => {
      const span = finding.pair?.spans?.candidate;
      const isWrong = labelsOf(candidate, finding).some((label) => words.own.has(label) && !words.right.has(label));
      if (!span || !isWrong || !labelsOf(original, finding).every((label) => words.own.has(label))) return [];
      doubted.add(finding);
      const single = { kind: 'word' as const, box: span, weight: candidate.weightOf(span), frame: -1, span };
      return { ...findingOf('word', undefined, span, single.weight), single, expected: span };
    });
    if (!words.lacking.length) return added;
    const drawn = original.pieces.labels.filter((label) => words.own.has(label));
    const all = [
      ...strokesOf(this.matching, area).map(({ weight }) => weight),
      ...drawn.map(({ span }) => (span ? original.weightOf(span) : 0)),
    ];
    const weight = (all.reduce((sum, each) => sum + each, 0) * words.lacking.length) / words.given.length;
    const lost = findingOf('word', area.box, undefined, Math.max(CRITICAL.weight, weight));
    return [...added, { ...lost, expected: area.box, text: words.lacking.join(' ') }];
  }

  /** Letters are read against their ground, so on doubtful paint the sources tell better whether they are the same. */
  private forgiveOnPaint(finding: PieceFinding, wanted: Label[], found: Label[]): boolean {
    const { area, alignment } = this;
    if (area.doubt.aspect !== 'paint' || finding.isHidden || !area.isUnder(placeOf(finding))) return false;
    const textMatches = [
      ...wanted.map(({ index }) => alignment.ofOriginal[index]),
      ...found.map(({ index }) => alignment.ofCandidate[index]),
    ];
    const pairs = textMatches.map(
      (textMatch) =>
        textMatch && [alignment.original[textMatch.original.start], alignment.candidate[textMatch.candidate.start]],
    );
    if (!pairs.every((pair) => pair && isSameFont(pair[0], pair[1]))) return false;
    const { colour, faded, mark } = finding.faults;
    const isInPlace = pairs.every((pair) => pair && isSamePlace(pair[0], pair[1]));
    if (!finding.pair?.isSameText) return isInPlace;
    return keepOnly(finding, isInPlace ? { colour, faded, mark } : { ...finding.faults, shape: 0, boldness: 0 });
  }

  private undoubtedFaults(faults: Faults): Partial<Faults> {
    const { colour, faded, mark, size, leading, own, carried, shift, torn, rewrapped } = faults;
    const { aspect } = this.area.doubt;
    if (aspect === 'all') return {};
    if (aspect === 'text') return { colour, faded, mark };
    const place = shift > EFFECT.shift || rewrapped ? { own, carried, shift, torn, rewrapped } : {};
    return { ...place, leading, size: size > EFFECT.size ? size : 0 };
  }

  /** Whether a finding without known words is part of how the shape is drawn. */
  private isStroke(finding: PieceFinding): boolean {
    const { area, words, matching } = this;
    const { kind, pair, original, candidate } = finding;
    const sides = [matching.original, matching.candidate].filter(({ name }) => finding[name]);
    const isOfWord = ({ name, pieces }: MatchSide): boolean =>
      Boolean(words?.explains(finding[name] as Box, pieces.labels));
    if (sides.every(isOfWord)) return true;
    if (area.doubt.aspect === 'paint' && area.isUnder(placeOf(finding)) && this.isFaint(finding)) return true;
    if (!sides.every(({ name }) => area.holdsSide(finding, name))) return false;
    // The file gives a shape's place and size, whatever its paint is.
    if (original && area.doubt.aspect !== 'all' && area.isSide(original) && !this.isFaint(finding))
      return Boolean(candidate) && isNearlyAt(original, candidate as Box);
    switch (area.doubt.aspect) {
      case 'all':
        return true;
      case 'text':
      case 'letters':
        // A bullet goes where its text goes, and an equation has strokes of its own.
        return Boolean(pair?.profiles && kind !== 'panel') || Boolean(words?.given.length) || this.isFaint(finding);
      case 'effects':
        if (area.isOutside((original ?? candidate) as Box)) return true;
        // They leave a picture and a fill as they are.
        if (kind === 'picture' || finding.isOnPicture || pair?.fills) return false;
        return area.reachesRim((original ?? candidate) as Box) || area.kind === 'table' || this.isFaint(finding);
      case 'paint':
        // It can differ all over, but something plain that stands in the middle of it is another thing.
        return Boolean(original) || area.kind === 'picture' || area.reachesRim(candidate as Box);
    }
  }

  private isFaint({ single, original, kind }: PieceFinding): boolean {
    if (!single) return false;
    const matchSide = original ? this.matching.original : this.matching.candidate;
    const { rule, span } = single;
    if (rule) return contrastOf(rule) < CRITICAL.contrast;
    if (span) return matchSide.profile(span).peak < CRITICAL.contrast;
    // A pattern, or the rings of a gradient, may be taken for a picture.
    return kind === 'picture' && !matchSide.pictures.near(single.box).some(({ known }) => known === 'picture');
  }
}

function isNearlyAt(a: Box, b: Box): boolean {
  const both = union(a, b);
  return [a, b].every(({ width, height }) => Math.max(both.width - width, both.height - height) <= 2 * EFFECT.shift);
}

function isSameFont({ font: a }: KnownWord, { font: b }: KnownWord): boolean {
  return Boolean(a?.drawn) && a?.drawn === b?.drawn && a?.isBold === b?.isBold && a?.isItalic === b?.isItalic;
}

function isSamePlace(a: Box, b: Box): boolean {
  return Math.max(...[a.x - b.x, rightOf(a) - rightOf(b), baselineOf(a) - baselineOf(b)].map(Math.abs)) <= SAME_PLACE;
}

/** Tells whether no fault is left. */
function keepOnly(finding: PieceFinding, kept: Partial<Faults>): boolean {
  const faults = { ...NO_FAULTS, ...kept };
  finding.faults = faults;
  if (!faults.size) finding.scale = undefined;
  if (!faults.leading) finding.lineGap = undefined;
  if (!faults.shift) Object.assign(finding, { own: undefined, cause: undefined });
  return !Object.values(faults).some(Boolean);
}
