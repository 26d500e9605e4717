import type { CauseKind } from '../../model/causes.js';
import type { Point } from '../../model/geometry.js';
import type { Match } from '../../model/matches.js';
import type { InForce } from '../css/cascade.js';
import { rounded } from './numbers.js';

/** One place where a cause shows. Findings with one key and a like `wanted` are one cause. */
export interface Finding {
  kind: CauseKind;
  key: string;
  /** The name of what is wrong, and a sentence about one or more such names. */
  subject: string;
  say(subjects: string, isPlural: boolean): string;
  found?: string;
  wanted?: string;
  declarations: InForce[];
  /** The nodes that it is about. */
  nodes: number[];
  /** Where a declaration could put it right. `value` is CSS that was read from the original, or drawn and found to fit. */
  target?: { node: number; longhand: string; value?: string };
  /** Which of its own errors it explains, for a match that `node` draws. */
  explains(match: Match, node: number): readonly ('style' | 'position')[];
  /** By how much it moves what lies below `y` in the candidate. */
  pushes: { y: number; by: number }[];
  /** Of a gap: how far it moves what follows it. */
  moves?: Point;
}

export function px(value: number): string {
  return `${rounded(value, 1)} px`;
}

export function values(found: number, wanted: number): { found: string; wanted: string } {
  return { found: `${rounded(found, 1)}px`, wanted: `${rounded(wanted, 1)}px` };
}
