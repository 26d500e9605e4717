// What one picture is cut into. Lengths are in pixels of the canvas, and weights in edge pixels of full contrast.
import type { Box } from '../../model/geometry.js';
import type { Grid } from '../../model/grid.js';
import type { KnownWord } from '../text/words.js';

/** A letter, a few letters that touch, an icon or a drawn shape. */
export interface Glyph extends Box {
  weight: number;
  /** The indexes of its word and its line. */
  word: number;
  line: number;
  /** The outline that it is a corner or a curve of, or -1. */
  frame: number;
  /** Whether a space or the end of the line follows it. A long word is cut without one. */
  endsWord: boolean;
  /** The known word that it is part of, or -1. */
  label: number;
}

/** Glyphs that follow each other on a line, by the indexes of the first and the last. */
export interface Span extends Box {
  first: number;
  last: number;
}

/** A word that the source knows, on the canvas. */
export interface Label {
  word: KnownWord;
  index: number;
  box: Box;
  /** Its ink, where that was found. */
  span: Span | undefined;
  /** Nothing shows in its box. */
  isBlank: boolean;
  /** Its letters could not be cut out cleanly, so only its box is exact. */
  isRough: boolean;
  /** It lies on or under another word. */
  isOverlaid: boolean;
}

export interface Line extends Span {
  /** The height of its taller letters. */
  size: number;
  /** Where most of its letters end. */
  baseline: number;
  /** Whether it is a row of letters, and no lone icon or shape. */
  isText: boolean;
  /** Whether it stands on a photo, of which it may be a mere detail. */
  isOnPicture: boolean;
  /** The lines over and under it in its paragraph, or -1, and that paragraph's first line. */
  above: number;
  below: number;
  block: number;
}

/** A straight edge or a thin line: a rule, or one side of a panel. */
export interface Rule extends Box {
  weight: number;
  isUpright: boolean;
  isOnPicture: boolean;
  /** As 0xrrggbb: what lies on its two sides, and the colour of the line itself where it has one. */
  before: number;
  after: number;
  stroke?: number;
  /** The outline that it is a side of, or -1. */
  frame: number;
}

/** A photo or another texture, or what the source calls a picture or a drawing. */
export interface Picture extends Box {
  /** Of its texture alone. Letters and shapes in it are pieces of their own. */
  weight: number;
  cells: number[];
  /** What tells its box: the source, or straight edges on both ends. */
  known: 'picture' | 'drawing' | 'frame' | undefined;
}

export interface Pieces {
  /** Line after line from the top, and from the left in each. */
  glyphs: Glyph[];
  words: Span[];
  lines: Line[];
  labels: Label[];
  rules: Rule[];
  pictures: Picture[];
  /** The boxes of panels, tables and other outlines that were cut into rules and corners. */
  frames: Box[];
  /** Those that the source knows. */
  boxes: Box[];
  knowsGraphics: boolean;
  wordGrid: Grid<Span>;
  /** 1 for each cell of a picture. */
  textured: Uint8Array;
  weight: number;
}
