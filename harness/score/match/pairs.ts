// The state and the results of matching.

import { distance as editDistance } from 'fastest-levenshtein';
import { distanceBetween, grown, shareInside } from '../../model/boxes.js';
import type { PieceKind } from '../../model/defects.js';
import type { Box, Point, Size } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { PictureChange } from '../../model/regions.js';
import { CANDIDATE, type Canvas, ORIGINAL, type Side, SPAN } from '../pixels/canvas.js';
import { FLAT_SPAN } from '../pixels/content.js';
import { spanOf } from '../segment/lines.js';
import type { Label, Line, Picture, Pieces, Rule, Span } from '../segment/pieces.js';
import { type InkProfile, InkProfiler } from './ink-profile.js';
import { Outline } from './outline.js';

export interface BoxPair {
  original: Box;
  candidate: Box;
}

/** Two places that show the same thing. */
export interface Anchor extends BoxPair {
  /** Candidate minus original. */
  offset: Point;
}

export interface PiecePair extends Anchor {
  kind: PieceKind;
  weight: number;
  /** Candidate over original. */
  scale: Size;
  /** How unlike their shapes are, from 0 to about 1. */
  distance: number;
  /** The outline of the original that it is part of, or -1. */
  frame: number;
  /** Of words and icons. A piece that was found in the other side's pixels has no span there. */
  spans?: { original: Span; candidate?: Span };
  profiles?: { original: InkProfile; candidate: InkProfile };
  rules?: { original: Rule; candidate?: Rule };
  /** Of a small box that both sources know, or of strokes that only changed colour, as 0xrrggbb. */
  fills?: { original: number; candidate: number };
  /** Of words that both sources know. */
  labels?: { original: Label[]; candidate: Label[] };
  /** Of pictures: where the whole of the original's lies in the candidate, whose own frame may show more or less. */
  view?: Box;
  change?: PictureChange;
  /** It lies on or under other text. */
  isOverlaid?: boolean;
  /** It was reached from another word across a line break. */
  isContinued?: boolean;
  /** Both sources say that it is the same text. */
  isSameText?: boolean;
  /** Both know their text, and it differs. */
  isOtherText?: boolean;
  /** The weight of the candidate's piece, where that is something else in the original's place. */
  replacementWeight?: number;
}

/** A piece without a counterpart. */
export interface Single {
  kind: PieceKind;
  box: Box;
  weight: number;
  frame: number;
  colour?: number;
  /** What it is of its side's pieces. A part of a shape or of a picture is neither. */
  span?: Span;
  rule?: Rule;
  isPart?: boolean;
}

/** The match of every glyph that is right where it is. */
export const IN_PLACE: Anchor = {
  original: { x: 0, y: 0, width: 0, height: 0 },
  candidate: { x: 0, y: 0, width: 0, height: 0 },
  offset: { x: 0, y: 0 },
};

const NO_LABELS: Label[] = [];
export const SAME_PROFILE = 0.1;
/** Ink profiles this close are the same pixels. */
export const EXACT_PROFILE = 0.04;

/** Texts that share few letters cannot look the same. Where they do, a source is wrong, as a PDF without a map to Unicode is. */
export function isUnrelated(a: string, b: string): boolean {
  return Math.min(a.length, b.length) > 2 && editDistance(a, b) > 0.7 * Math.max(a.length, b.length);
}

/** One side's pieces, and what each is matched with. */
export class MatchSide {
  readonly name: 'original' | 'candidate';
  readonly matchedBy: (Anchor | undefined)[];
  /** What the other side lacks. */
  readonly singles: Single[] = [];
  readonly rules: Grid<Rule>;
  readonly pictures: Grid<Picture>;
  /** The textures and rules that are part of a matched picture or box. */
  readonly wholes = new Map<Picture | Rule, PiecePair>();
  readonly outlines = new Map<string, Outline>();
  private readonly known = new Map<number, InkProfile>();

  constructor(
    readonly side: Side,
    readonly pieces: Pieces,
    private readonly profiler: InkProfiler,
  ) {
    this.matchedBy = new Array(pieces.glyphs.length).fill(undefined);
    this.name = side === ORIGINAL ? 'original' : 'candidate';
    this.pictures = Grid.of(pieces.pictures);
    this.rules = Grid.of(pieces.rules);
  }

  span(first: number, last: number): Span {
    const word = this.wordOf(first);
    return word.first === first && word.last === last ? word : spanOf(this.pieces.glyphs, first, last);
  }

  profile(span: Span): InkProfile {
    const key = span.first * 1024 + Math.min(1023, span.last - span.first);
    let profile = this.known.get(key);
    if (!profile) {
      profile = this.profiler.read(this.side, span, this.lineOf(span.first));
      this.known.set(key, profile);
    }
    return profile;
  }

  wordOf(glyph: number): Span {
    return this.pieces.words[this.pieces.glyphs[glyph].word];
  }

  lineOf(glyph: number): Line {
    return this.pieces.lines[this.pieces.glyphs[glyph].line];
  }

  /** Whether a span has a space at both ends. */
  isWord(span: Span): boolean {
    const { glyphs } = this.pieces;
    return (span.first === 0 || glyphs[span.first - 1].endsWord) && glyphs[span.last].endsWord;
  }

  /** The known words that a span is part of, in the source's order. */
  labelsOf({ first, last }: Span): Label[] {
    const { glyphs, labels } = this.pieces;
    if (glyphs[first].label < 0) return NO_LABELS;
    const indexes = new Set(glyphs.slice(first, last + 1).map(({ label }) => label));
    return [...indexes].sort((a, b) => a - b).flatMap((index) => labels[index] ?? []);
  }

  kindOf(span: Span): PieceKind {
    if (this.pieces.glyphs[span.first].frame >= 0) return 'panel';
    return this.lineOf(span.first).isText || this.pieces.glyphs[span.first].label >= 0 ? 'word' : 'icon';
  }

  /** Whether the source says that a span is some of a picture. */
  isInPicture(span: Span): boolean {
    return (
      this.pieces.glyphs[span.first].label < 0 &&
      this.pictures.near(span).some((picture) => picture.known && shareInside(span, picture) > 0.8)
    );
  }

  /** Whether a span is surely text, and no detail of a photo that happens to lie in a row. */
  isLettering(span: Span): boolean {
    if (this.pieces.glyphs[span.first].label >= 0) return true;
    const line = this.lineOf(span.first);
    const count = line.last - line.first + 1;
    return (
      line.isText &&
      line.width > 1.8 * line.size &&
      line.height < 1.8 * line.size &&
      line.size < 90 &&
      (count >= 5 || this.profile(span).peak > 150)
    );
  }

  weightOf({ first, last }: Span): number {
    let weight = 0;
    for (let id = first; id <= last; id++) weight += this.pieces.glyphs[id].weight;
    return weight;
  }

  isFree({ first, last }: Span): boolean {
    for (let id = first; id <= last; id++) if (this.matchedBy[id]) return false;
    return true;
  }

  take({ first, last }: Span, match: Anchor): void {
    this.matchedBy.fill(match, first, last + 1);
  }

  glyphsUnder(box: Box): number[] {
    const room = grown(box, 1);
    const ids: number[] = [];
    for (const { first, last } of this.pieces.wordGrid.near(box)) {
      for (let id = first; id <= last; id++) if (shareInside(this.pieces.glyphs[id], room) > 0.6) ids.push(id);
    }
    return ids;
  }

  takeUnder(box: Box, match: Anchor): number[] {
    const ids = this.glyphsUnder(box);
    for (const id of ids) this.matchedBy[id] ??= match;
    return ids;
  }

  /** Adds a piece's weight to the lost or added picture that it lies in. False where there is none. */
  loseWithPicture(piece: Box, weight: number): boolean {
    const near = this.pictures.near(piece);
    const picture =
      near.length &&
      this.singles.find(({ box }) => near.includes(box as Picture) && shareInside(piece, grown(box, 6)) > 0.9);
    if (picture) picture.weight += weight;
    return Boolean(picture);
  }

  /** The words, or parts of words, that nothing has taken. */
  freeSpans(words = this.pieces.words): Span[] {
    const spans: Span[] = [];
    for (const { first, last } of words) {
      for (let id = first; id <= last; id++) {
        const start = id;
        while (id <= last && !this.matchedBy[id]) id++;
        if (id > start) spans.push(this.span(start, id - 1));
      }
    }
    return spans;
  }
}

/** The state of matching: both sides, and the pairs so far, which say where to look for the rest. */
export class Matching {
  readonly profiler: InkProfiler;
  readonly original: MatchSide;
  readonly candidate: MatchSide;
  readonly pairs: PiecePair[] = [];
  /** The boxes that both sources know, from the smallest. */
  readonly boxes: BoxPair[] = [];
  /** Shapes of the candidate, with where the original has them. */
  readonly candidateShapes: { span: Span; place: Box }[] = [];
  /** What the cell test accepts where it is. */
  readonly inPlace: Box[] = [];
  /** Ink profiles this far apart are evidence neither for nor against a pair, in this round. */
  neutral = 0;
  private readonly anchors = { original: new Grid<Anchor>(), candidate: new Grid<Anchor>() };

  constructor(
    readonly canvas: Canvas,
    original: Pieces,
    candidate: Pieces,
  ) {
    this.profiler = new InkProfiler(canvas);
    this.original = new MatchSide(ORIGINAL, original, this.profiler);
    this.candidate = new MatchSide(CANDIDATE, candidate, this.profiler);
  }

  anchor(anchor: Anchor): void {
    this.anchors.original.add(anchor, anchor.original);
    this.anchors.candidate.add(anchor, anchor.candidate);
  }

  add(pair: PiecePair, isAnchor = true): void {
    this.pairs.push(pair);
    if (pair.spans) this.original.take(pair.spans.original, pair);
    if (pair.spans?.candidate) this.candidate.take(pair.spans.candidate, pair);
    if (isAnchor) this.anchor(pair);
  }

  otherThan(matchSide: MatchSide): MatchSide {
    return matchSide === this.original ? this.candidate : this.original;
  }

  /** Whether a side has any edge in a box. */
  hasEdgesIn({ side }: MatchSide, box: Box): boolean {
    return this.canvas.exceeds(side + SPAN, box, FLAT_SPAN);
  }

  /** `offsetsNear`, each from a side to the other. */
  offsetsFrom(matchSide: MatchSide, box: Box): Point[] {
    if (matchSide === this.original) return this.offsetsNear(box);
    return this.offsetsNear(box, 'candidate').map(({ x, y }) => ({ x: -x, y: -y }));
  }

  /** The different offsets of what lies around a box on one side, from the nearest. The last is no offset. */
  offsetsNear(box: Box, side: 'original' | 'candidate' = 'original', most = 4): Point[] {
    let near: Anchor[] = [];
    for (let reach = 40; near.length < 3 && reach < 1500; reach *= 3)
      near = this.anchors[side].near(box, 2 * reach, reach);
    const aways: number[] = [];
    for (const anchor of near) {
      const away = distanceBetween(side === 'original' ? anchor.original : anchor.candidate, box);
      // Rules look alike, so one says little about what is not right beside it.
      aways.push(away > 64 && 'rules' in anchor ? Infinity : away);
    }
    // Most have the same offset, so a few passes are quicker than a sort.
    const offsets: Point[] = [];
    while (offsets.length < most) {
      let nearest = 0;
      for (let n = 1; n < aways.length; n++) if (aways[n] < aways[nearest]) nearest = n;
      if (near.length === 0 || aways[nearest] === Infinity) break;
      const { x, y } = near[nearest].offset;
      offsets.push(near[nearest].offset);
      for (let n = 0; n < near.length; n++)
        if (aways[n] < Infinity && Math.abs(x - near[n].offset.x) < 1.5 && Math.abs(y - near[n].offset.y) < 1.5)
          aways[n] = Infinity;
    }
    offsets.push(IN_PLACE.offset);
    return offsets;
  }

  /** Two words or icons as a pair, which is not yet added. */
  pairOf(original: Span, candidate: Span | undefined, found = this.candidate.profile(candidate as Span)): PiecePair {
    const wanted = this.original.profile(original);
    const distance = this.profiler.distance(wanted, found);
    const offset = { x: (found.left + found.right - wanted.left - wanted.right) / 2, y: found.y - wanted.y };
    const isSameInk = (): boolean =>
      Boolean(new Outline(this.canvas, ORIGINAL, original).search(offset, { x: 1, y: 1 }, 0.9));
    const [a, b] = [this.original.labelsOf(original), candidate ? this.candidate.labelsOf(candidate) : NO_LABELS];
    const keys = a.length && b.length ? [a, b].map((labels) => labels.map(({ word }) => word.key).join('')) : undefined;
    return {
      kind: this.original.kindOf(original),
      original,
      candidate: found.box,
      weight: this.original.weightOf(original),
      offset,
      scale: { width: (found.right - found.left) / (wanted.right - wanted.left), height: found.spread / wanted.spread },
      distance,
      frame: this.original.pieces.glyphs[original.first].frame,
      spans: { original, candidate },
      profiles: { original: wanted, candidate: found },
      isContinued: false,
      labels: keys && { original: a, candidate: b },
      isSameText: keys && keys[0] === keys[1],
      isOtherText:
        keys && keys[0] !== keys[1] && !(distance < SAME_PROFILE && isUnrelated(keys[0], keys[1]) && isSameInk()),
      isOverlaid: false,
      replacementWeight: undefined,
    };
  }
}
