// Groups findings: one group for each thing to fix.
import { gapBetween } from '../../model/boxes.js';
import { Grid } from '../../model/grid.js';
import type { Finding } from '../measure/findings.js';
import { colourDistance } from '../pixels/colours.js';
import { takeInBlock, withDebrisCharged, withFillsJoined, withPushesCharged, withRepeatsJoined } from './effects.js';
import { boxOf, type Group, isSame, type Verdict, verdictOf } from './verdicts.js';

/** `findings` are those that cost something. */
export function groupsOf(findings: Finding[]): Group[] {
  const verdicts = new Map(findings.map((finding) => [finding, verdictOf(finding)]));
  const leaders = new Map<Finding, Finding>();
  const leaderOf = (finding: Finding): Finding => {
    let leader = finding;
    while (leaders.has(leader)) leader = leaders.get(leader) as Finding;
    if (leader !== finding) leaders.set(finding, leader);
    return leader;
  };
  const join = (a: Finding, b: Finding): void => {
    if (leaderOf(a) !== leaderOf(b)) leaders.set(leaderOf(a), leaderOf(b));
  };
  // Where the cause itself costs nothing, the first that it displaces stands for it.
  const deputies = new Map<Finding, Finding>();
  for (const finding of findings
    .filter((each) => verdicts.get(each) === 'follows')
    .sort((a, b) => boxOf(a).y - boxOf(b).y)) {
    const { cause = finding } = finding;
    if (cause !== finding && verdicts.has(cause)) continue;
    finding.cause = deputies.get(cause) ?? finding;
    deputies.set(cause, finding.cause);
    if (finding.cause === finding) verdicts.set(finding, 'moved');
  }

  const grid = new Grid<Finding>();
  const firstOf = new Map<string, Finding>();
  for (const finding of findings) {
    const verdict = verdicts.get(finding) as Verdict;
    if (verdict === 'follows') continue;
    const box = boxOf(finding);
    const size = Math.min(40, box.height, box.width);
    if (verdict !== 'ground') {
      for (const other of grid.near(box, 12 + size, 6 + 0.8 * size))
        if (belongTogether(finding, verdict, other, verdicts.get(other) as Verdict)) join(finding, other);
      grid.add(finding, box);
    }
    const isShape = verdict === 'restyled' || verdict === 'moved';
    const key =
      finding.frame >= 0 && !finding.mark
        ? `frame ${finding.frame} ${isShape || verdict}`
        : finding.lineGap && isShape && !finding.defect && `block ${finding.block}`;
    if (key && firstOf.has(key)) join(finding, firstOf.get(key) as Finding);
    else if (key) firstOf.set(key, finding);
  }

  const groups = new Map<Finding, Group>();
  const groupOf = (finding: Finding): Group => {
    const leader = leaderOf(finding);
    if (!groups.has(leader))
      groups.set(leader, { verdict: verdicts.get(leader) as Verdict, members: [], followers: [] });
    return groups.get(leader) as Group;
  };
  for (const finding of findings) {
    const verdict = verdicts.get(finding) as Verdict;
    if (verdict === 'follows') {
      let cause = finding.cause as Finding;
      while (verdicts.get(cause) === 'follows') cause = cause.cause as Finding;
      groupOf(cause).followers.push(finding);
      continue;
    }
    const group = groupOf(finding);
    group.members.push(finding);
    if (verdict === 'garbled' || (verdict === 'restyled' && group.verdict === 'moved')) group.verdict = verdict;
  }
  const all = withRepeatsJoined(withFillsJoined([...groups.values()]));
  for (const group of all) if (!group.repeats) takeInBlock(group);
  return withDebrisCharged(withPushesCharged(all));
}

function belongTogether(a: Finding, verdict: Verdict, b: Finding, other: Verdict): boolean {
  const isOnOneLine = gapBetween(boxOf(a), boxOf(b)).y < 0;
  if (a.mark !== b.mark || a.isHidden !== b.isHidden || (a.defect === 'swapped') !== (b.defect === 'swapped'))
    return false;
  if (verdict !== other) {
    const isWording = (each: Verdict): boolean => each === 'garbled' || each === 'missing' || each === 'added';
    return isOnOneLine && isWording(verdict) && isWording(other) && (verdict === 'garbled' || other === 'garbled');
  }
  if (verdict === 'missing' && Boolean(a.pair) !== Boolean(b.pair)) return a.frame === b.frame;
  if (verdict === 'strayed') return isSame(a.pair?.offset, b.pair?.offset);
  if (verdict === 'garbled' && a.block !== b.block) return isOnOneLine && a.kind === b.kind;
  if (verdict === 'moved') return isSame(a.own, b.own) && isSame(a.offset, b.offset);
  if (verdict !== 'restyled' && verdict !== 'recoloured') return true;
  if ((a.kind === 'word') !== (b.kind === 'word') || Boolean(a.faults.colour) !== Boolean(b.faults.colour))
    return false;
  const isSameColour = !a.faults.colour || colourDistance(a.colours?.candidate ?? 0, b.colours?.candidate ?? 0) < 64;
  if (a.kind === 'picture' || b.kind === 'picture') return false;
  if (a.kind !== 'word') return isSameColour && (verdict === 'recoloured' || a.frame === b.frame);
  return isSameColour && (a.block === b.block || isOnOneLine);
}
