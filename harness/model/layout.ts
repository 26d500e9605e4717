import type { Doubt } from './doubts.js';
import type { SourceFeatures } from './features.js';
import type { Box } from './geometry.js';

/** What a shape on a slide, or a layer of a design, shows. */
export type ContentKind =
  | 'title'
  | 'body'
  | 'text'
  | 'footer'
  | 'chart'
  | 'table'
  | 'picture'
  | 'smartart'
  | 'shape'
  | 'line'
  | 'media'
  | 'object'
  | 'master graphic'
  | 'background'
  | 'group'
  | 'vector'
  | 'frame'
  | 'instance'
  | 'annotation';

/** An element in the terms of the deck or design that holds it. */
export interface SourceTerms {
  kind: ContentKind;
  /** As PowerPoint's selection pane or Figma's layer list shows it. */
  name: string;
  /** A shape's id within its part, or a Figma node's id. */
  id?: string;
  /** A shape's preset geometry or chart type, such as `roundRect` or `barChart`, or a node's type, such as `ELLIPSE`. */
  type?: string;
  /** The name of the slide's layout. */
  layout?: string;
  /** The XML part that defines it, such as `ppt/charts/chart1.xml`. */
  part?: string;
  /** The start of its text. Absent where it has none. */
  text?: string;
  /** It has no fill, outline or picture of its own, so what shows in its box besides text belongs to another. */
  isClear?: boolean;
  /** Of a deck's shape: it has only an outline, or a fill that is not opaque. */
  isSeeThrough?: boolean;
  /** The families that its text asks for, and that neither this machine nor a metric-compatible font provides. */
  missingFonts?: string[];
}

/** An element of a page, slide or design, in px from the picture's corner. Shapes and layers are listed bottom first. */
export interface ElementBox extends Box {
  /** Short, and matches this element alone, such as `a.btn` or `main > p:nth-of-type(2)`. */
  selector: string;
  /** Index of the nearest listed ancestor, or -1. */
  parent: number;
  /** Of a deck's shape or a design's layer, whose `selector` is then a label such as `chart "Sales"`. */
  source?: SourceTerms;
}

/** Text between two spaces, or one character of a script that has none. Its box is as high as its font, not its ink. */
export interface Word extends Box {
  text: string;
}

const UNSPACED =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\u3001-\\u303f\\u30fb\\u30fc\\uff01\\uff08\\uff09\\uff0c\\uff1a\\uff1b\\uff1f';

/** Finds each `Word` in a text, so that every source cuts alike. Use it with `match` or `matchAll`. */
export const WORD = new RegExp(`[${UNSPACED}]\\p{M}*|[^\\s\\u200b${UNSPACED}]+`, 'gu');

export type Decoration = 'underline' | 'line-through' | 'overline';

/** What a source says of the font of some text. A field is absent where the source does not say. */
export interface TextFont {
  /** The families that it asks for, in its order. Empty where it leaves the choice to the browser. */
  asked?: string[];
  /** Those of them that would have drawn it, but that this machine lacks. */
  missing?: string[];
  /** The family that drew it. A web font goes by the name that its page gave it. */
  drawn?: string;
  /** Of a web font: the family that its file gives, which may be empty or wrong. */
  nameInFile?: string;
  /** The families whose letters are as wide as those that drew it, and have other shapes. */
  twins?: string[];
  /** The PDF or deck itself carries it, so a converter can take it from there. */
  isEmbedded?: boolean;
  isBold?: boolean;
  isItalic?: boolean;
}

/** One line's worth of text in one style, in px from the picture's corner. */
export interface TextRun extends Box {
  text: string;
  /** In reading order. */
  words: Word[];
  /** Index of the element that holds it, where the source has elements. */
  element?: number;
  /** Empty where it has none, and absent where the source does not say. */
  decorations?: Decoration[];
  font?: TextFont;
}

/** All the text of a layer or a shape, where the source does not know where each word was drawn. */
export interface Passage extends Box {
  /** As it shows, so in capitals where it is set in them. */
  text: string;
  element: number;
  font?: string;
  /** In place of `font`, where it has several: the family of each `WORD` of its text, or '' where that is not known. */
  wordFonts?: string[];
}

/** Something drawn that is no text. Its box is what shows of it. */
export interface Graphic extends Box {
  /** A `picture` is an image of any format, a `drawing` a group of paths, and a `box` a filled or outlined rectangle. */
  kind: 'picture' | 'drawing' | 'box';
  element?: number;
}

/**
 * What a source knows about its own picture. A plain picture knows nothing, a capture only its words, and a PDF no
 * elements. A design, or a slide that a reference picture shows, has `passages` in place of `texts`.
 */
export interface Layout {
  elements: ElementBox[];
  /** In the source's own order. Only text that is painted, and that nothing opaque covers. */
  texts: TextRun[];
  passages?: Passage[];
  /** In the source's own order. Absent where the source does not say. */
  graphics?: Graphic[];
  doubts?: Doubt[];
  /** Of an original that is a PowerPoint deck, a design or a PDF. */
  features?: SourceFeatures;
}

export interface Layouts {
  original?: Layout;
  candidate?: Layout;
  /** A converter worked the candidate out, so hints name the original's shapes and not its elements. */
  namesShapes?: boolean;
}
