import type { Declaration, StyleRule } from '../../model/styles.js';
import type { Utility } from './classes/utilities.js';
import type { Swap } from './edits.js';

/** Something that the search for fixes may change: one value in a declaration, a new declaration, or a class. */
export interface Tunable {
  id: string;
  rule: StyleRule;
  property: string;
  /** Absent where it is new. `span` is the part of its value that is replaced. */
  declaration?: Declaration;
  span: [number, number];
  /** Of a shorthand's sides, only these get the value: `padding: 8px` becomes `padding: 16px 8px`. */
  sides?: number[];
  /** The longhand that it was picked for. */
  longhand: string;
  /** Of a number: where it stands, and how many px one unit is. */
  number?: { value: number; unit: string; px: number };
  /** Values that the original suggests. */
  choices: string[];
  /** The loss that an edit must remove to be worth offering. */
  price: number;
  /** The same value, set only under one of the page's media queries. */
  narrowed?(): Tunable[];
  /** Of a class. `prepare` gives the tunable its `scale`: the classes to choose from, by their computed values. */
  swap?: Swap;
  prepare?(tunable: Tunable): Promise<Tunable>;
  scale?: Map<string, Utility>;
}

export const PRICES = { existing: 0.7, added: 1.3, newRule: 1.8, oneElement: 1 };
