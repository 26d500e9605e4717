import type { Diagnostic } from './diagnostics.js';
import type { FeatureSource, Samples, Support, Tally } from './features.js';
import type { Box } from './geometry.js';

export type CauseKind =
  | 'font-size'
  | 'line-height'
  | 'font-weight'
  | 'font-style'
  | 'font-family'
  | 'letter-spacing'
  | 'text-transform'
  | 'text-decoration'
  | 'alignment'
  | 'opacity'
  | 'gradient'
  | 'border'
  | 'radius'
  | 'shadow'
  | 'picture-fit'
  | 'picture-size'
  | 'tracks'
  | 'colour'
  | 'background'
  | 'gap'
  | 'padding'
  | 'width'
  | 'height'
  | 'columns'
  | 'breakpoint'
  | 'missing'
  | 'added'
  | 'wording'
  | 'style'
  | 'position'
  | 'missing-font'
  | 'state';

/** A declaration in the candidate's CSS. */
export interface CssPlace {
  /** The file that it is written in, from the project's folder. Absent, with `line`, where that is not known. */
  path?: string;
  /** The same file from the page's root folder. Absent also where a build or a server stands between the two. */
  file?: string;
  line?: number;
  selector: string;
  /** The condition of the `@media` rule around it. */
  media?: string;
  /** As written, so it may be a shorthand or a custom property. */
  property: string;
  value: string;
}

/** Sets `property` to `value` in the rule at `line`. Without `line`, it is a new rule at the end of `path`. */
export interface Fix extends CssPlace {
  /** The value that it replaces. Absent where the declaration is new. */
  was?: string;
  /** The edit is to a list of classes at `line`, and the other fields say what it does. Without `from` it adds one, and without `to` it removes one. */
  class?: { from?: string; to?: string };
}

/** Why `--fixes` has none to offer. */
export interface NoFix extends Diagnostic {
  code: 'nothing-wrong' | 'not-tried' | 'not-a-value' | 'no-source' | 'no-gain' | 'not-finished' | 'other-fixes';
  /** It ends without a full stop. */
  message: string;
}

/** A shape of a deck, a node of a design or an object of a PDF, in its source's terms. With a cause's feature, what it says of that. */
export interface SourcePlace extends Partial<FeatureSource> {
  /** Such as `title`, `chart` or `master graphic`, or a Figma node's type. */
  kind: string;
  name?: string;
  /** The slide's layout, and the XML part that holds the shape. */
  layout?: string;
  part?: string;
  /** A Figma node's id. */
  node?: string;
  /** The name of the deck, design or PDF. */
  file?: string;
  /** What is wrong with it, such as "is #ffffff, and should be #4f81bd". */
  error?: string;
}

/** Text that the two sides draw in different fonts. A family is absent where the sources do not name it. */
export interface FontDifference {
  /** `machine` where the candidate asks for the right family. `converter` also stands for whoever wrote a page. */
  blame: 'machine' | 'converter';
  /** The family that the original asks for, and the one that drew it. */
  wanted: string;
  original?: string;
  /** The first family that the candidate asks for, and the one that drew it. */
  asked?: string;
  candidate?: string;
  remedy: string;
}

/** The feature of the source's format that separates the wrong shapes or runs from the right ones. */
export interface BlamedFeature {
  /** Such as `p:style/a:fillRef`, `a:rPr@b` or `effects.DROP_SHADOW`. */
  feature: string;
  /** The values that it has in them, where those are words. */
  variants?: string[];
  /** Other features that could explain it, and that the very same shapes have. */
  together?: string[];
  /** Over the suite. `without` leaves out those that another cause explains. */
  evidence: { with: Tally; without: Tally };
  /** Where the error has a size and the feature several values: the usual error at each, the commonest first. */
  byValue?: { value: string; shapes: number; error: string }[];
}

interface Explanation extends Partial<BlamedFeature> {
  kind: CauseKind;
  /** One sentence, such as "h2 is set in 36 px type, and should be 32 px". It names no cost, file or line. */
  hint: string;
  /** With their units, such as "36px" and "32px". */
  found?: string;
  wanted?: string;
  /** The declarations in force, the likeliest first. There are several where any of them could be the wrong one. */
  declarations?: CssPlace[];
  font?: FontDifference;
  /** With `--fixes`. The fixes of all causes were tried together, and are meant to be applied together. */
  fix?: Fix | Fix[];
  /** With `--fixes`, where there is no `fix`. */
  noFix?: NoFix;
}

/** A view lists its costliest causes, and no more than this. */
export const MAX_VIEW_CAUSES = 12;

/** What one cause does to one view. */
export interface ViewCause extends Explanation {
  /** The same in every view that has this cause. */
  key: string;
  /** Points of the view's score. */
  cost: number;
  /** Index into the view's `regions`. */
  region?: number;
  /** Where it shows best, in the original's px. */
  box?: Box;
  /** The same piece in the candidate. Where only one side has it, the other's box is where it would be. */
  candidateBox?: Box;
  source?: SourcePlace;
}

export interface CauseExample extends Pick<ViewCause, 'cost' | 'region' | 'box' | 'candidateBox' | 'source'> {
  /** The id of a result. */
  view: string;
}

/** What explains a group of defects, over the whole run. */
export interface Cause extends Explanation {
  /** Its part of the mean score. */
  cost: number;
  /** The ids of all results that have it, in the report's order. */
  views: string[];
  /** The costliest few. */
  examples: CauseExample[];
}

/** One block's own errors, candidate minus original, in px. What is right, or not known, is left out. */
export interface SpacingRow {
  /** Its element or shape, or else its kind. */
  block: string;
  /** Its first words. */
  text?: string;
  /** Its top in the original. */
  y: number;
  /** In the space between it and the block above. Positive is too much. */
  gap?: number;
  /** In the space before it on its row. Positive is too much. */
  x?: number;
  width?: number;
  height?: number;
  fontSize?: { found: number; wanted: number };
  /** As #rrggbb. */
  colour?: { found: string; wanted: string };
  /** In the original and in the candidate. Blocks of one kind that stand side by side and are off alike share them. */
  box?: Box;
  candidateBox?: Box;
}

/** What a measurement holds about its causes. A view that scores 0 has none of it. */
export interface ViewExplanation {
  /** The costliest, in order. */
  causes?: ViewCause[];
  /** From the top down, the blocks that have an error of their own. */
  spacing?: SpacingRow[];
  /** Points of the score by kind of content. */
  byContent?: Record<string, number>;
  /** The points of its causes of the kind `missing-font`. */
  missingFontCost?: number;
  /** What its causes are worked out from, once the whole run is known. Only a shard's report keeps it. */
  samples?: Samples;
}

/** The mean score, divided by what it falls on. */
export interface Breakdown {
  /** Costliest first. */
  content: { kind: string; cost: number }[];
  /** The part of the mean that falls on text whose font is missing. It is also counted in `content`. */
  missingFonts: number;
}

/** What `--fixes` found, and what the search cost. */
export interface FixSummary {
  /** How many fixes the causes hold. */
  count: number;
  /** Where that is 0. */
  noFix?: NoFix;
  /** The run's mean score as it is, and as measured with all fixes applied. */
  before: number;
  after: number;
  /** The patch, relative to the report's folder. Absent where no fix has a file. */
  patch?: string;
  /** The folder in which `git apply` takes the patch: the project's, unless a file lies outside it. */
  applyIn?: string;
  /** Values tried in the live page, and views that were drawn and scored again. */
  trials: number;
  renders: number;
  seconds: number;
  /** The search ended at its bound, so another run after applying these may find more. */
  exhausted: boolean;
  /** What is still wrong with all fixes applied, costliest first. Its costs are parts of `after`. */
  remaining?: Omit<Cause, 'examples' | 'fix'>[];
}

/** What a report holds about its causes. */
export interface RunExplanation {
  /** Costliest first. Absent from a run of the holdout, unless it is revealed. */
  causes?: Cause[];
  breakdown?: Breakdown;
  /** The support table, costliest first. Absent like `causes`, and where no original has features. */
  features?: Support[];
  fixes?: FixSummary;
}
