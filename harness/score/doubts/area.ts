// Which pixels are a doubtful shape's own. Other shapes show within its box, and those are still checked.

import { areaOf, centreOf, distanceBetween, grown, intersection, shareInside } from '../../model/boxes.js';
import type { Doubt } from '../../model/doubts.js';
import type { Box } from '../../model/geometry.js';
import type { ContentKind, Layout } from '../../model/layout.js';
import type { MatchSide } from '../match/pairs.js';
import type { PieceFinding } from '../measure/findings.js';
import { type Canvas, ORIGINAL, SPAN } from '../pixels/canvas.js';
import { colourDistance, colourOn } from '../pixels/colours.js';
import { FLAT_SPAN } from '../pixels/content.js';

/** In pixels: smoothing and outlines reach past a box. */
const BLEED = 4;
/** A gradient changes by less than this many levels from one cell to the next. */
const SMOOTH = 8;
/** In pixels: how far from an edge a shadow or a glow shows. */
const HALO = 20;

const liesIn = (piece: Box, box: Box): boolean => shareInside(piece, box) > 0.9;
const isOfPaint = ({ aspect }: Doubt): boolean => aspect === 'paint' || aspect === 'all';

/** A shape that shows within the doubtful one. One that is clear has only text, and one that covers hides its paint. */
interface Other {
  box: Box;
  isClear: boolean;
  covers: boolean;
}

export class DoubtedArea {
  readonly box: Box;
  readonly kind: ContentKind | undefined;
  /** The cells whose ground is in doubt. */
  readonly cells: number[];
  /** The shape without what its effects may add. */
  readonly body: Box;
  private readonly others: Other[];

  constructor(
    private readonly canvas: Canvas,
    readonly doubt: Doubt,
    { elements, graphics = [], doubts = [] }: Layout,
  ) {
    const own = doubt.element ?? elements.length;
    const { kind, type } = elements[own]?.source ?? {};
    this.kind = kind === 'master graphic' && type === 'picture' ? type : kind;
    this.box = grown(canvas.fromPx(doubt.box), BLEED);
    this.body = canvas.fromPx(elements[own] ?? doubt.box);
    const doubted = new Set(doubts.filter(isOfPaint).map(({ element }) => element));
    const shapes = elements.flatMap((element, index) => {
      const { kind, isClear = false, isSeeThrough } = element.source ?? {};
      // What lies under it and is about as large shows only as its ground.
      const shows = index > own || (index < own && areaOf(element) < 0.5 * areaOf(doubt.box));
      return shows && kind !== 'group' && (isClear || !doubted.has(index))
        ? { box: element, isClear, covers: !isClear && !isSeeThrough }
        : [];
    });
    // An annotation is no element, and hides little of the page's own graphics.
    const under = doubt.element === undefined ? graphics.filter((each) => areaOf(each) < 2 * areaOf(doubt.box)) : [];
    this.others = [...shapes, ...under.map((box) => ({ box, isClear: false, covers: true }))]
      .filter(({ box }) => !distanceBetween(box, doubt.box))
      .map((other) => ({ ...other, box: grown(canvas.fromPx(other.box), BLEED) }));
    this.cells =
      doubt.aspect === 'text' ? [] : this.ownCells().filter((cell) => isOfPaint(doubt) || this.mayShowEffect(cell));
  }

  /** Whether a piece lies in the shape, and in no other that shows there. */
  holds(piece: Box): boolean {
    // The shape's own outline may run inside a text box that is laid over it.
    const isOfOther = ({ box, isClear }: Other): boolean => liesIn(piece, box) && !(isClear && this.reachesRim(piece));
    return liesIn(piece, this.box) && !this.others.some(isOfOther);
  }

  /** False where a finding lacks that side. A picture that was not found has only a rough place. */
  holdsSide(finding: PieceFinding, side: MatchSide['name']): boolean {
    const { picture, [side]: box } = finding;
    if (!box) return false;
    return picture === 'another' && side === 'candidate' ? shareInside(box, this.box) > 0.5 : this.holds(box);
  }

  /** Whether a piece stands on the shape, and on no other that lies over it. */
  isUnder(piece: Box): boolean {
    return liesIn(piece, this.box) && !this.others.some(({ box, isClear }) => !isClear && liesIn(piece, box));
  }

  /** Whether a piece may be of its outline or its effects, and is nothing that stands in its middle. */
  reachesRim(piece: Box): boolean {
    const { width, height } = this.body;
    const margin = BLEED + (this.kind === 'background' ? 0 : 0.15 * Math.min(width, height));
    return shareInside(piece, grown(this.body, -margin)) < 1;
  }

  /** Whether a piece runs along a side of the shape. */
  isSide(piece: Box): boolean {
    const isLong = piece.width > this.body.width / 3 || piece.height > this.body.height / 3;
    return isLong && liesIn(piece, grown(this.body, BLEED)) && !shareInside(piece, grown(this.body, -BLEED));
  }

  /** Whether a piece lies beside the shape, where only its effects reach. */
  isOutside(piece: Box): boolean {
    return shareInside(piece, this.body) < 0.2;
  }

  private mayShowEffect(cell: number): boolean {
    const { canvas } = this;
    const box = canvas.boxAround([cell]);
    return this.isOutside(box) || canvas.exceeds(ORIGINAL + SPAN, grown(box, HALO), FLAT_SPAN);
  }

  /** The cells that show its paint. That goes on into the boxes of other shapes, up to their edges. */
  private ownCells(): number[] {
    const { canvas } = this;
    const isOwn = new Uint8Array(canvas.cellCount);
    const [OWN, OTHERS] = [1, 2];
    canvas.fillCells(isOwn, this.box, OWN);
    for (const { box, covers } of this.others)
      if (covers) canvas.fillCells(isOwn, intersection(grown(box, -BLEED), this.box), OTHERS);
    const cells = [...isOwn.keys()].filter((cell) => isOwn[cell] === OWN);
    for (const cell of cells) {
      for (const next of [cell - 1, cell + 1, cell - canvas.columns, cell + canvas.columns]) {
        if (isOwn[next] !== OTHERS || !this.runsOn(cell, next)) continue;
        isOwn[next] = OWN;
        cells.push(next);
      }
    }
    return cells;
  }

  /** Whether the original has no edge between the middles of two cells. */
  private runsOn(from: number, to: number): boolean {
    const { canvas } = this;
    const [a, b] = [Math.min(from, to), Math.max(from, to)].map((cell) => centreOf(canvas.boxAround([cell])));
    return (
      !canvas.exceeds(ORIGINAL + SPAN, { ...a, width: b.x - a.x + 1, height: b.y - a.y + 1 }, FLAT_SPAN) &&
      colourDistance(colourOn(canvas, ORIGINAL, a.x, a.y), colourOn(canvas, ORIGINAL, b.x, b.y)) <= SMOOTH
    );
  }
}
