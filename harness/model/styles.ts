import type { Box } from './geometry.js';

/** By property. In `background-image`, every picture is `url()`. */
export type ComputedStyle = Record<string, string>;

/** An element that is laid out, with its border box in px from the picture's corner. */
export interface PageNode extends Box {
  /** Index of its parent, or -1. Nodes are in document order. */
  parent: number;
  tag: string;
  /** A selector for it and its like, such as `p.lead` or `.caption h3`. */
  name: string;
  /** Index into `computed`. */
  style: number;
  /** How many of the page's words come before it. */
  wordsBefore: number;
  /** Its classes, and how many elements before it, and in all, have the very same. */
  classes?: { text: string; index: number; count: number };
}

export interface PageWord extends Box {
  node: number;
  text: string;
}

/** Offsets count characters of the file. */
export interface Declaration {
  property: string;
  value: string;
  important?: boolean;
  line?: number;
  /** Where its value starts and ends in its rule's `path`, and in the sheet that a tool made from that. */
  span?: [number, number];
  servedSpan?: [number, number];
}

/** A rule or a `style` attribute that matches at least one node. */
export interface StyleRule {
  /** The same at every width, and after a value is edited. */
  id: string;
  selector: string;
  /** The file that it is written in, from the project's folder and, if the page loads it as it is, from the page's root. */
  path?: string;
  file?: string;
  /** Absent from a rule that no file holds, or that does not exist yet. */
  line?: number;
  /** The offset after its last declaration. Absent where it must not be edited, as in built output. */
  end?: number;
  /** Where a tool made it from `path`: the digest of the sheet that the page got, and its `end` in that. */
  served?: { sheet: string; end: number };
  media?: string;
  isAttribute?: true;
  /** `off`: its media query does not hold. `unknown`: it is under `@container` or `@scope`. */
  state: 'on' | 'off' | 'unknown';
  /** Later layers have higher numbers. Above them come the rules in no layer, and then attributes. */
  layer: number;
  declarations: Declaration[];
  matches: { selector: string; specificity: number; nodes: number[] }[];
}

export interface PageStyles {
  nodes: PageNode[];
  computed: ComputedStyle[];
  /** In document order. */
  words: PageWord[];
  /** In the order of the cascade. An original has none. */
  rules: StyleRule[];
  /** The end of the last stylesheet that someone writes. `sheet` starts its rules' ids, and `served` is as in a rule. */
  end?: { sheet: string; path: string; offset: number; served?: string };
}

/** Gives a longhand or custom property this value on these nodes, whatever the cascade says. */
export interface Override {
  property: string;
  value: string;
  nodes: number[];
}

/** Indexes of the words and nodes that a trial measures. */
export interface Watched {
  words: number[];
  nodes: number[];
  /** Computed values, by node and property. */
  styled: [number, string][];
}

/** In the order of `Watched`, and flat: x, y, width and height of each word and node, and each value. */
export interface Readings {
  words: number[];
  nodes: number[];
  styled: string[];
}

/** The live page, for trying values. It is left as it was. */
export interface StyleLab {
  /** An empty rule at the end for each selector, under each media query. */
  newRules(selectors: string[], media: (string | undefined)[], sheet?: string): Promise<StyleRule[]>;
  measure(trials: Override[][], watched: Watched): Promise<Readings[]>;
  /** The texts of its stylesheets, the paths of its own origin that it asked for, and whether that is on this machine. */
  served(): Promise<{ sheets: string[]; paths: string[]; isLocal: boolean }>;
}
