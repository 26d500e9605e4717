export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point, Size {}

/** An opaque sRGB picture in device pixels, row after row. A fourth channel is padding, always 255. */
export interface Pixels extends Size {
  data: Uint8Array;
  channels: 3 | 4;
}

/** A picture of one byte a pixel, which indexes `palette` (red, green, blue for each entry). */
export interface IndexedPixels extends Size {
  data: Uint8Array;
  palette: Uint8Array;
}

/** An element of a page, in px from the picture's corner. */
export interface ElementBox extends Box {
  /** Short, and matches this element alone, such as `a.btn` or `main > p:nth-of-type(2)`. */
  selector: string;
  /** Index of the nearest listed ancestor, or -1. */
  parent: number;
}

/** One line's worth of text in one style, in px from the picture's corner. */
export interface TextRun extends Box {
  text: string;
  /** Index of the element that holds it, where the source has elements. */
  element?: number;
}

/** What a source knows about its own picture. Pictures know nothing; a PDF knows text but no elements. */
export interface Layout {
  elements: ElementBox[];
  texts: TextRun[];
}

export interface Layouts {
  original?: Layout;
  candidate?: Layout;
}

export type RegionKind = 'moved' | 'missing' | 'added' | 'recoloured' | 'resized' | 'changed';

/** One located defect, in px. */
export interface Region extends Box {
  kind: RegionKind;
  /** Of a move: candidate minus original. */
  offset?: Point;
  /** The candidate's element, where the candidate is a page. */
  selector?: string;
  /** What is wrong, with figures, such as "a.btn is 4 px too low". */
  hint: string;
  /** Of a recolouring, as #rrggbb. */
  colours?: { original: string; candidate: string };
  /** Of a recolouring: whether the colours are those of text or lines, or of a filled area. */
  paint?: 'ink' | 'background';
  /** How far this defect pushes what follows it. Those effects are part of its cost, and are no regions of their own. */
  pushes?: Point;
  /** Of a resize: candidate minus original. */
  growth?: Size;
  /** The points of the score that this defect costs. */
  cost: number;
}

/** What the score forgives. */
export interface Tolerance {
  /** How far a block may be off, in px. */
  shift: number;
  /** Whether fractions of a pixel and smoothing are forgiven too, or whole pixels only. */
  subpixel: boolean;
  /** How far a flat colour may be off, in levels of 255. */
  colour: number;
  /** The share of the local contrast by which an edge may be off. */
  edge: number;
}

/** An area that does not count, in the original's px. A mask is one byte a pixel, stretched over `box`; not 0 is ignored. */
export type IgnoredArea = { boxes: Box[] } | { mask: Size & { data: Uint8Array }; box: Box };

export interface ScoreOptions {
  /** Device pixels per px, the same for both pictures. Any positive number. Default 1. */
  scale?: number;
  tolerance?: Partial<Tolerance>;
  /** `pixelmatch` is the plain whole-image ratio. Default `content`. */
  metric?: 'content' | 'pixelmatch';
  /** pixelmatch's own threshold. Default 0.1. */
  threshold?: number;
  ignore?: IgnoredArea[];
  /** Forgives glyph shapes. Place, extent and colour of text still count, and its wording where both layouts give it. */
  ignoreText?: Layouts;
}

export interface Figures {
  /** The percentage of visible content that does not match. Rounded up, so only a match is 0. */
  score: number;
  /** Worst first. */
  regions: Region[];
  /** The area that does not match, in px². It does not shrink as the page grows. */
  defectArea: number;
  /** The area of the original's content that has no counterpart in the candidate, not even a moved or wrong one, in px². */
  lostArea: number;
  /** The percentage of content under any ignore rule. */
  ignoredShare: number;
  /** The percentage of content under each of `ignore`, in order. 0 means that the rule matched nothing. */
  ignoredByRule: number[];
  /** The percentage of content that `ignoreText` treated as text. */
  ignoredAsText: number;
  warnings: string[];
}

export interface Score extends Figures {
  /** The faded original with mismatch in red, region outlines and hatched ignored areas. Call it before the next score. */
  drawDiff(): IndexedPixels;
}
