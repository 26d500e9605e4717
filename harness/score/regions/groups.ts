// Groups findings: one group for each thing to fix.
import { gapBetween } from '../../model/boxes.js';
import { Grid } from '../../model/grid.js';
import type { PieceFinding } from '../measure/findings.js';
import { colourDistance } from '../pixels/colours.js';
import { takeInBlock, withDebrisCharged, withFillsJoined, withPushesCharged, withRepeatsJoined } from './effects.js';
import { boxOf, type FindingGroup, isSame, type MainFault, mainFaultOf } from './main-fault.js';

/** `findings` are those that cost something. */
export function groupsOf(findings: PieceFinding[]): FindingGroup[] {
  const mainFaults = new Map(findings.map((finding) => [finding, mainFaultOf(finding)]));
  const leaders = new Map<PieceFinding, PieceFinding>();
  const leaderOf = (finding: PieceFinding): PieceFinding => {
    let leader = finding;
    while (leaders.has(leader)) leader = leaders.get(leader) as PieceFinding;
    if (leader !== finding) leaders.set(finding, leader);
    return leader;
  };
  const join = (a: PieceFinding, b: PieceFinding): void => {
    if (leaderOf(a) !== leaderOf(b)) leaders.set(leaderOf(a), leaderOf(b));
  };
  // Where the cause itself costs nothing, the first that it displaces stands for it.
  const deputies = new Map<PieceFinding, PieceFinding>();
  for (const finding of findings
    .filter((each) => mainFaults.get(each) === 'follows')
    .sort((a, b) => boxOf(a).y - boxOf(b).y)) {
    const { cause = finding } = finding;
    if (cause !== finding && mainFaults.has(cause)) continue;
    finding.cause = deputies.get(cause) ?? finding;
    deputies.set(cause, finding.cause);
    if (finding.cause === finding) mainFaults.set(finding, 'moved');
  }

  const grid = new Grid<PieceFinding>();
  const firstOf = new Map<string, PieceFinding>();
  for (const finding of findings) {
    const mainFault = mainFaults.get(finding) as MainFault;
    if (mainFault === 'follows') continue;
    const box = boxOf(finding);
    const size = Math.min(40, box.height, box.width);
    if (mainFault !== 'ground') {
      for (const other of grid.near(box, 12 + size, 6 + 0.8 * size))
        if (belongTogether(finding, mainFault, other, mainFaults.get(other) as MainFault)) join(finding, other);
      grid.add(finding, box);
    }
    const isShape = mainFault === 'restyled' || mainFault === 'moved';
    const key =
      finding.frame >= 0 && !finding.mark
        ? `frame ${finding.frame} ${isShape || mainFault}`
        : finding.lineGap && isShape && !finding.defect && `block ${finding.block}`;
    if (key && firstOf.has(key)) join(finding, firstOf.get(key) as PieceFinding);
    else if (key) firstOf.set(key, finding);
  }

  const groups = new Map<PieceFinding, FindingGroup>();
  const groupOf = (finding: PieceFinding): FindingGroup => {
    const leader = leaderOf(finding);
    if (!groups.has(leader))
      groups.set(leader, { mainFault: mainFaults.get(leader) as MainFault, members: [], followers: [] });
    return groups.get(leader) as FindingGroup;
  };
  for (const finding of findings) {
    const mainFault = mainFaults.get(finding) as MainFault;
    if (mainFault === 'follows') {
      let cause = finding.cause as PieceFinding;
      while (mainFaults.get(cause) === 'follows') cause = cause.cause as PieceFinding;
      groupOf(cause).followers.push(finding);
      continue;
    }
    const group = groupOf(finding);
    group.members.push(finding);
    if (mainFault === 'garbled' || (mainFault === 'restyled' && group.mainFault === 'moved'))
      group.mainFault = mainFault;
  }
  const all = withRepeatsJoined(withFillsJoined([...groups.values()]));
  for (const group of all) if (!group.repeats) takeInBlock(group);
  return withDebrisCharged(withPushesCharged(all));
}

function belongTogether(a: PieceFinding, mainFault: MainFault, b: PieceFinding, other: MainFault): boolean {
  const isOnOneLine = gapBetween(boxOf(a), boxOf(b)).y < 0;
  if (a.mark !== b.mark || a.isHidden !== b.isHidden || (a.defect === 'swapped') !== (b.defect === 'swapped'))
    return false;
  if (mainFault !== other) {
    const isWording = (each: MainFault): boolean => each === 'garbled' || each === 'missing' || each === 'added';
    return isOnOneLine && isWording(mainFault) && isWording(other) && (mainFault === 'garbled' || other === 'garbled');
  }
  if (mainFault === 'missing' && Boolean(a.pair) !== Boolean(b.pair)) return a.frame === b.frame;
  if (mainFault === 'strayed') return isSame(a.pair?.offset, b.pair?.offset);
  if (mainFault === 'garbled' && a.block !== b.block) return isOnOneLine && a.kind === b.kind;
  if (mainFault === 'moved') return isSame(a.own, b.own) && isSame(a.offset, b.offset);
  if (mainFault !== 'restyled' && mainFault !== 'recoloured') return true;
  if ((a.kind === 'word') !== (b.kind === 'word') || Boolean(a.faults.colour) !== Boolean(b.faults.colour))
    return false;
  const isSameColour = !a.faults.colour || colourDistance(a.colours?.candidate ?? 0, b.colours?.candidate ?? 0) < 64;
  if (a.kind === 'picture' || b.kind === 'picture') return false;
  if (a.kind !== 'word') return isSameColour && (mainFault === 'recoloured' || a.frame === b.frame);
  return isSameColour && (a.block === b.block || isOnOneLine);
}
