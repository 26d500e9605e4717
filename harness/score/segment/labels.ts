// Assigns ink to the words that a layout gives, before the rest is segmented by pixels alone.

import { areaOf, centreOf, grown, intersection, shareInside, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import { glyphWeight } from '../cost.js';
import { type Canvas, type Side, SPAN } from '../pixels/canvas.js';
import { FLAT_SPAN } from '../pixels/content.js';
import type { KnownWord } from '../text/words.js';
import type { Label, Rule } from './pieces.js';
import type { Blob } from './rows.js';
import type { CellSet } from './textures.js';

/** Ink reaches this far beyond a word's box. */
const BLEED = 2;
/** A letter has about this many edge pixels for each pixel of its box's height. */
const EDGES_PER_LETTER = 3.3;

export class Labels {
  /** One for each word, in its order. */
  readonly all: Label[];
  /** The ink of each. */
  readonly blobs = new Map<Label, Blob[]>();
  private readonly grid = new Grid<Label>();

  constructor(
    private readonly canvas: Canvas,
    private readonly side: Side,
    words: KnownWord[],
    band: Box,
  ) {
    this.all = words.map((word, index) => {
      const box = intersection(canvas.fromPx(word), canvas.areaOf(side));
      const label = { word, index, box, span: undefined, isBlank: false, isRough: false, isOverlaid: false };
      if (!word.passage && areaOf(box) && shareInside(box, band) > 0.9) {
        this.grid.add(label, box);
        this.blobs.set(label, []);
      }
      return label;
    });
  }

  /** A large letter has straight edges too. An underline or a strike-through spans its whole word. */
  isLetterStroke(rule: Rule): boolean {
    const near = this.grid.near(rule);
    return near.some(
      ({ box, word }) =>
        shareInside(rule, grown(box, BLEED)) > 0.95 &&
        (rule.isUpright ? rule.height < 0.9 * box.height : rule.width < 0.8 * box.width || word.key.length < 3),
    );
  }

  /** Gives the blobs that are no part of a word. */
  claim(blobs: Blob[], textured: CellSet): Blob[] {
    if (!this.blobs.size) return blobs;
    const rest = blobs.filter((blob) => !this.take(blob));
    for (const [label, own] of this.blobs) {
      const { box } = label;
      const { x, y } = centreOf(box);
      label.isOverlaid = this.grid.near(box).some((other) => other !== label && liesOn(box, other.box));
      const isOnPicture = textured.has(Math.floor(x), Math.floor(y));
      const width = own.length ? own.reduce<Box>(union, own[0]).width : 0;
      const weight = own.reduce((sum, blob) => sum + blob.weight, 0);
      const isPatchy =
        isOnPicture && (width < 0.85 * box.width - 0.3 * box.height || weight < 0.55 * roughInkOf(label).weight);
      label.isRough ||= label.isOverlaid || isPatchy || (isOnPicture && !width);
      if (label.isRough && isOnPicture) this.blobs.set(label, [roughInkOf(label)]);
      else if (!width) label.isBlank = !hasInk(this.canvas, this.side, box);
    }
    return rest;
  }

  private take(blob: Blob): boolean {
    let [best, most, covered]: [Label | undefined, number, number] = [undefined, 0, 0];
    const near = this.grid.near(blob, BLEED);
    for (const label of near) {
      const share = shareInside(blob, grown(label.box, BLEED));
      const fit = share && share + shareInside(blob, label.box) - 0.01 * offCentre(blob, label.box);
      covered += share;
      if (fit > most) [best, most] = [label, fit];
    }
    if (!best || covered < 0.75) return false;
    // Letters of two words, or of two lines, may touch.
    const beyond = blob.width - intersection(blob, best.box).width;
    const isWhole = shareInside(blob, best.box) > 0.7 && beyond < 0.5 * blob.height + BLEED;
    const parts = near.filter((label) => label === best || (!isWhole && shareInside(blob, label.box) > 0.15));
    for (const label of parts) {
      // Words that run into each other have no ink of their own to compare.
      label.isRough ||=
        parts.some((other) => other !== label && other.box.y === label.box.y) && beyond > blob.height / 2;
      const part = parts.length > 1 ? intersection(blob, label.box) : blob;
      if (areaOf(part))
        this.blobs.get(label)?.push({ ...blob, ...part, frame: -1, weight: blob.weight / parts.length });
    }
    return true;
  }
}

/** The boxes of two close lines overlap too, but their letters do not. */
const liesOn = (a: Box, b: Box): boolean => areaOf(intersection(inkOf(a), inkOf(b))) > 0.2 * areaOf(inkOf(a));

function inkOf({ x, y, width, height }: Box): Box {
  return { x, y: y + Math.round(0.18 * height), width, height: Math.max(1, Math.round(0.68 * height)) };
}

function offCentre(blob: Box, box: Box): number {
  const [a, b] = [centreOf(blob), centreOf(box)];
  return Math.abs(a.x - b.x) / box.width + Math.abs(a.y - b.y) / box.height;
}

/** On a photo, letters cannot always be cut out. The source still says where they are. */
function roughInkOf({ box, word }: Label): Blob {
  const weight = glyphWeight(EDGES_PER_LETTER * word.key.length * Math.min(box.width, box.height), 255);
  return { ...inkOf(box), weight, contrast: 255, frame: -1, isOnPicture: true, tone: -1 };
}

export function hasInk(canvas: Canvas, side: Side, box: Box): boolean {
  return canvas.exceeds(side + SPAN, inkOf(box), FLAT_SPAN);
}
