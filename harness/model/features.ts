import type { SourcePlace, ViewCause } from './causes.js';
import type { ElementBox } from './layout.js';

/** The ways in which a shape itself can be wrong. `stroke` is the colour of its outline. */
export const SHAPE_FAULTS = [
  'missing',
  'place',
  'fill',
  'picture',
  'form',
  'effect',
  'outline',
  'stroke',
  'overflow',
] as const;

/** The ways in which its text can be wrong. `down` is the place of the whole text, and `baseline` a small error in that. */
export const TEXT_FAULTS = [
  'lost-text',
  'extra-text',
  'wording',
  'case',
  'weight',
  'slant',
  'size',
  'spacing',
  'letters',
  'ink',
  'mark',
  'bullet',
  'wrap',
  'across',
  'down',
  'baseline',
  'leading',
  'paragraph-gap',
] as const;

export type FaultKind = (typeof SHAPE_FAULTS)[number] | (typeof TEXT_FAULTS)[number];

/** Where a value comes from that the shape does not state itself. */
export interface Inheritance {
  /** Such as "the master", "the theme" or "a frame around it". */
  kind: string;
  /** Such as `ppt/slideMasters/slideMaster1.xml, p:titleStyle/a:lvl1pPr`. */
  place: string;
}

/** What the file says of one feature in one place. */
export interface FeatureSource {
  /** That part of the file, cut short. */
  excerpt: string;
  /** What it resolves to, such as "#4f81bd" or "18 pt (24 px)". */
  value?: string;
  inherited?: Inheritance;
}

/** An element, attribute or property of the source's format that is in force for a shape or a run of text. */
export interface Feature extends FeatureSource {
  /** Such as `a:outerShdw`, `a:rPr@b` or `effects.DROP_SHADOW`. */
  name: string;
  /** Its value where that is one of a few, or the value's range: "ctr", "under 100%". */
  variant?: string;
  /** What goes wrong where a converter mistakes it, the likeliest first. */
  explains: readonly FaultKind[];
  /** In plain words, to follow a noun: "with a shadow". `#` stands for its values. Empty where the noun says it all. */
  meaning?: string;
  /** The name of the feature that it is a detail of. */
  partOf?: string;
}

/** Text that has one set of features. `F` is a feature, or its index in a list. */
export interface TextSpan<F = number> {
  /** As it is drawn. */
  text: string;
  /** Numbers that tell its paragraph from others of the shape, and its text box or table cell likewise. */
  paragraph: number;
  body: number;
  /** Of its font, in px. */
  size: number;
  isBold?: boolean;
  isItalic?: boolean;
  /** Where its lines stand across their box, and its text down it: 0 at the start, 0.5 in the middle and 1 at the end. */
  align?: number;
  anchor?: number;
  /** Those of the run, its paragraph and its box. */
  features: F[];
}

export interface ShapeFeatures<F = number> {
  /** The whole shape as the file has it, cut short. */
  excerpt?: string;
  features: F[];
  /** How far its effects show outside its box, in px. */
  reach?: number;
  /** It is a picture, or is filled with one. */
  showsPicture?: boolean;
  spans?: TextSpan<F>[];
}

/** The features of one slide, frame or page. */
export interface SourceFeatures {
  /** The name of the deck, design or PDF. */
  file: string;
  list: Feature[];
  /** One for each of the layout's `elements`, or of `objects`. */
  shapes: ShapeFeatures[];
  /** Of a PDF, which has no elements: what it paints, bottom first. */
  objects?: ElementBox[];
}

export interface SampleFault {
  kind: FaultKind;
  /** Candidate minus original: in em for text, or as a ratio less 1 for a size. Of a weight, slant or mark, just the sign. */
  amount?: number;
  /** The same in words, such as "is #ffffff, and should be #4f81bd". */
  detail?: string;
  /** What is said of it where no feature explains it. Its cost is what fixing it alone would save. */
  cause: ViewCause;
}

/** A shape, or those of its runs of text that have the same features. */
export interface Sample {
  /** Index into the view's `shapes`. */
  shape: number;
  features: number[];
  /** The faults that would have shown in it. */
  tested: FaultKind[];
  faults: SampleFault[];
  /** It is wrong in a way that hides other faults, as when it is missing or in another font. */
  isObscured?: boolean;
}

/** What is right and wrong in one view, with the features of each. Only the whole run tells which feature is to blame. */
export interface Samples {
  features: Feature[];
  shapes: SourcePlace[];
  samples: Sample[];
  /** Those that fall on no sample, such as a font or something added. */
  causes: ViewCause[];
}

/** Of the shapes or runs in which an error would have shown: how many have it. */
export interface Tally {
  wrong: number;
  all: number;
}

/** How well a converter supports one feature. */
export interface Support {
  suite: string;
  feature: string;
  variant?: string;
  /** How many shapes and files have it. */
  shapes: number;
  files: number;
  /** How many of those shapes show nothing wrong that it could explain. */
  right: number;
  /** Of the causes that name it, as their part of the mean score. */
  cost: number;
}
