// The main fault of a finding, and of a group of them.

import { union } from '../../model/boxes.js';
import { CRITICAL_KINDS, type CriticalKind } from '../../model/defects.js';
import type { Box, Point } from '../../model/geometry.js';
import { totalOf } from '../cost.js';
import type { PieceFinding } from '../measure/findings.js';

/** A finding's main fault. One that only `follows` has no region of its own. */
export type MainFault =
  | 'missing'
  | 'added'
  | 'garbled'
  | 'differs'
  | 'strayed'
  | 'restyled'
  | 'recoloured'
  | 'moved'
  | 'follows'
  | 'ground'
  | 'unexplained';

/** Beside another fault, shapes that differ by less than this are not worth a word. */
export const RESHAPED = 0.03;

export interface FindingGroup {
  mainFault: MainFault;
  /** What is wrong, and what is only displaced by that. */
  members: PieceFinding[];
  followers: PieceFinding[];
  pushes?: Point;
  /** How many rows have the same error, one after the other. */
  repeats?: number;
}

/** In a colour that is near its ground's, a piece has no clear shape, so only the colour is sure. */
export const isFaint = ({ faults, pair }: PieceFinding): boolean =>
  faults.colour > 0 && faults.faded > 0.25 && !pair?.isOtherText;

export function mainFaultOf(finding: PieceFinding): MainFault {
  const { original, candidate, kind, cells, faults, lineGap, pair } = finding;
  if (cells) return kind === 'ground' ? 'ground' : 'unexplained';
  if (pair?.profiles && isFaint(finding)) return 'recoloured';
  if (!finding.isSure && (!original || !candidate || faults.garbled > 0.5)) return 'differs';
  if (!candidate || (pair?.rules && faults.faded)) return 'missing';
  if (!original) return 'added';
  if (faults.garbled > 0.5) return 'garbled';
  if (finding.defect === 'displaced' || (finding.defect === 'swapped' && !faults.colour)) return 'strayed';
  if (finding.mark || finding.picture) return 'restyled';
  const isReshaped = faults.shape > (faults.shift || faults.colour ? RESHAPED : 0);
  if (faults.size || isReshaped || faults.garbled || faults.boldness || faults.rewrapped || lineGap) return 'restyled';
  if (faults.colour) return 'recoloured';
  return faults.own || faults.torn || faults.overlaid ? 'moved' : 'follows';
}

export const boxOf = (finding: PieceFinding): Box => (finding.original ?? finding.candidate) as Box;
export const boxAround = (boxes: (Box | undefined)[]): Box | undefined => {
  const present = boxes.filter((box) => box !== undefined);
  return present.length ? present.reduce(union) : undefined;
};
export const extentOf = (group: FindingGroup): Box => group.members.map(boxOf).reduce(union);

export const isSame = (a: Point | undefined, b: Point | undefined): boolean =>
  Math.abs((a?.x ?? 0) - (b?.x ?? 0)) <= 1.5 && Math.abs((a?.y ?? 0) - (b?.y ?? 0)) <= 1.5;

export const costOfGroup = ({ members, followers }: FindingGroup): number =>
  [members, followers].reduce((all, findings) => findings.reduce((sum, { cost }) => sum + totalOf(cost), all), 0);

/** The gravest critical defect among a group's members. */
export const defectOf = ({ members }: FindingGroup): CriticalKind | undefined =>
  CRITICAL_KINDS.find((kind) => members.some(({ defect }) => defect === kind));
