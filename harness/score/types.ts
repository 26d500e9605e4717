import type { CriticalDefect } from '../model/defects.js';
import type { Box, Size } from '../model/geometry.js';
import type { Layouts } from '../model/layout.js';
import type { Match, ScoreParts } from '../model/matches.js';
import type { IndexedPixels } from '../model/pixels.js';
import type { Region } from '../model/regions.js';
import type { DrawnText } from '../model/results.js';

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

/** What a score learns of the original alone. Its fields are the score's own. */
export interface OriginalMemo {
  stride?: number;
  pieces?: unknown;
}

/** The score of the same page at rest, which the score of a state takes into account. */
export interface FaultsAtRest {
  /** A fault that is among them costs nothing. */
  matches: Match[];
  /** Where the state covers or hides words on either side. */
  covered: Box[];
}

export interface ScoreOptions {
  /** An empty object at first. Pass it again with the same original, layout, scale, tolerance and ignore rules to save time. */
  memo?: OriginalMemo;
  /** Device pixels per px, the same for both pictures. Any positive number. Default 1. */
  scale?: number;
  tolerance?: Partial<Tolerance>;
  /** `pixelmatch` is the plain whole-image ratio. Default `content`. */
  metric?: 'content' | 'pixelmatch';
  /** pixelmatch's own threshold. Default 0.1. */
  threshold?: number;
  ignore?: IgnoredArea[];
  /** What each source knows of its picture. */
  layouts?: Layouts;
  /** Which pictures end before their pages do. */
  cuts?: Record<'original' | 'candidate', boolean>;
  known?: FaultsAtRest;
  /** Looks for `drawnText` also where a plain picture and the candidate do not differ, which takes time. */
  seeksDrawnText?: boolean;
  /** Forgives glyph shapes and baselines. The wording, place, extent and colour of text still count. */
  ignoreText?: boolean;
}

export interface Figures {
  /** The percentage of visible content that does not match. Rounded up, so only a match is 0. */
  score: number;
  /** They add up to the score. The plain ratio has none. */
  parts?: ScoreParts;
  /** Worst first. */
  regions: Region[];
  /** Gravest first. */
  criticalDefects: CriticalDefect[];
  /** Each piece that differs in any way, and each of the candidate's known words. */
  matches: Match[];
  realText?: number;
  drawnText?: DrawnText;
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
  /** The faded original with faults in red, shifts in blue, region outlines and hatched ignored areas. Call it before the next score. */
  drawDiff(): IndexedPixels;
}
