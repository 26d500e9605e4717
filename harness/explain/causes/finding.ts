import type { CauseKind } from '../../model/causes.js';
import type { Faults, Match, ScoreParts } from '../../model/matches.js';
import type { Override } from '../../model/styles.js';
import { type InForce, idOf } from '../css/cascade.js';
import type { Dom } from '../css/dom.js';
import type { Stop, TextBlock } from './blocks.js';
import type { PaintedBoxPair } from './boxes.js';
import type { PageEvidence } from './evidence.js';
import type { Gap } from './gaps.js';
import type { LiveLayout } from './live-layout.js';
import { rounded } from './numbers.js';
import type { TextStyle } from './text-styles.js';

export type Parts = readonly (keyof ScoreParts)[];

/** One place where a cause shows. Findings with one key and a like `wanted` are one cause. */
export interface CssFinding {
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
  /** The styles that correct the open page's layout. The cause is credited with all that they move into place. */
  trial: Override[];
  /** The parts of a match's cost that it explains besides, where `node` draws the match or should. */
  explains(match: Match, node: number): Parts;
  /** The style faults that it explains, where that is not all of them. */
  faults?: (keyof Faults)[];
}

/** What a detector is given. */
export interface DetectorContext {
  evidence: PageEvidence;
  textStyles: TextStyle[];
  blocks: TextBlock[];
  stops: Stop[];
  gaps: Gap[];
  boxes: PaintedBoxPair[];
  /** Containers with other columns. They are known first, since no gap in one can be measured. */
  rearranged: CssFinding[];
  /** Of the detectors before this one. `layout.now()` is the page with their trials applied. */
  findings: CssFinding[];
  layout: LiveLayout;
}

/** Finds one kind of cause. kinds/index.ts lists them all. */
export interface Detector {
  /** The computed properties that it needs of both pages, besides those of the layout. */
  reads?: string[];
  find(context: DetectorContext): CssFinding[] | Promise<CssFinding[]>;
}

/** One property of one node, with what it is and should be. */
export function propertyFinding(
  { dom, cascade }: PageEvidence,
  [kind, node, longhand]: [kind: CauseKind, node: number, longhand: string],
  rest: Pick<CssFinding, 'say' | 'found' | 'wanted'> & Partial<CssFinding> & { value?: string },
): CssFinding {
  const { value = rest.wanted, declarations = cascade.chain(node, longhand), ...own } = rest;
  return {
    kind,
    key: [kind, idOf(declarations[0]) ?? dom.name(node), rest.found].join('|'),
    subject: dom.name(node),
    declarations,
    nodes: [node],
    target: { node, longhand, value },
    trial: [],
    explains: () => [],
    ...own,
  };
}

/** A sentence that goes on after its subject with "is" or "has", which become "are" and "have". */
export function sentence(verb: 'is' | 'has', rest: string): CssFinding['say'] {
  return (subjects, isPlural) => `${subjects} ${isPlural ? (verb === 'is' ? 'are' : 'have') : verb} ${rest}`;
}

export function setOn(nodes: number[], values: Record<string, string>): Override[] {
  return Object.entries(values).map(([property, value]) => ({ property, value, nodes }));
}

/** What a box of the wrong size explains of the pieces in it. It does not explain the style of its words. */
export function partsInside(dom: Dom, node: number, owner: number, { candidate }: Match): Parts {
  if (!dom.holds(node, owner)) return [];
  return candidate?.kind === 'word' ? ['position'] : ['style', 'position'];
}

export function px(value: number): string {
  return `${rounded(value, 1)} px`;
}

/** A CSS value as a sentence has it. */
export function spaced(value: string): string {
  return value.replace(/(?<=\d)(px|em)\b/g, ' $1');
}

export function values(found: number, wanted: number): { found: string; wanted: string } {
  return { found: `${rounded(found, 1)}px`, wanted: `${rounded(wanted, 1)}px` };
}
