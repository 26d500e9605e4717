// Merges the side effects of a fault, such as the content that it pushes down, into that fault's group.

import { areaOf, bottomOf, grown, shareInside, shifted, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { PieceFinding } from '../measure/findings.js';
import { boxAround, boxOf, costOfGroup, defectOf, extentOf, type FindingGroup, isSame } from './main-fault.js';

/** A group of pieces that moved together is one block up to this height. Beyond it, the first pushes the rest. */
const TALLEST_BLOCK = 240;
/** A speck that costs less than this share of the score is charged to a fault beside it. */
const DEBRIS = 0.01;

const isUnsureGround = ({ kind, isSure }: PieceFinding): boolean => kind === 'ground' && !isSure;

/** Charges specks, such as a shadow or a corner that moved a little, to the real fault beside them. */
export function withDebrisCharged(groups: FindingGroup[]): FindingGroup[] {
  const total = groups.reduce((sum, group) => sum + costOfGroup(group), 0);
  const isDebris = (group: FindingGroup): boolean =>
    group.members.every(isUnsureGround) ||
    (costOfGroup(group) < DEBRIS * total &&
      !defectOf(group) &&
      group.members.every(({ kind, cells, original, candidate, weight, faults }) =>
        cells
          ? kind === 'ground'
            ? cells.length < 24
            : !faults.colour
          : kind !== 'word' && !faults.colour && weight < (original && candidate ? 60 : 8),
      ));
  const hosts = new Grid<FindingGroup>();
  const [kept, debris] = [groups.filter((group) => !isDebris(group)), groups.filter(isDebris)];
  for (const group of debris.length ? kept : [])
    for (const finding of [...group.members, ...group.followers]) hosts.add(group, boxOf(finding));
  for (const group of debris) {
    const host =
      hosts.near(extentOf(group), 16)[0] ?? (isUnsureGround(group.members[0]) && hosts.near(extentOf(group), 96)[0]);
    if (host) for (const finding of [...group.members, ...group.followers]) host.followers.push(finding);
    else kept.push(group);
  }
  return kept;
}

/** The inside of a shape that is lost, added, moved or resized is ground of another colour, and no fault of its own. */
export function withFillsJoined(groups: FindingGroup[]): FindingGroup[] {
  const isPatch = ({ mainFault }: FindingGroup): boolean => mainFault === 'ground' || mainFault === 'unexplained';
  const shapes = new Grid<{ group: FindingGroup; box: Box }>();
  for (const group of groups.filter((each) => !isPatch(each))) {
    const box = boxAround(group.members.flatMap(({ original, candidate }) => [original, candidate])) as Box;
    shapes.add({ group, box }, box);
  }
  return groups.filter((patch) => {
    if (!isPatch(patch)) return true;
    const [fill] = patch.members;
    const area = boxOf(fill);
    const hosts = shapes
      .near(area, 8)
      .filter(({ box }) => shareInside(area, grown(box, patch.mainFault === 'ground' ? 4 : 12)) > 0.85)
      .sort((a, b) => areaOf(a.box) - areaOf(b.box));
    for (const { group } of hosts) {
      const extent = extentOf(group);
      const isText = group.members.every(({ kind }) => kind === 'word');
      const isGone = group.mainFault === 'missing' || group.mainFault === 'added';
      const fillsIt =
        patch.mainFault === 'ground' &&
        fill.isSure &&
        !isText &&
        Math.min(extent.width, extent.height) > 3 &&
        shareInside(extent, grown(area, 8)) > 0.8;
      if (fillsIt) group.members.push(fill);
      else if (fill.defect && !defectOf(group)) continue;
      else if (patch.mainFault === 'unexplained' || areaOf(area) < 400 || (isGone && !isText))
        group.followers.push(fill);
      else continue;
      return false;
    }
    return true;
  });
}

/** Rows that are each a little further off than the last have one fault, in their spacing. */
export function withRepeatsJoined(groups: FindingGroup[]): FindingGroup[] {
  const isStep = ({ mainFault, members }: FindingGroup): boolean =>
    mainFault === 'moved' && !members[0].defect && Boolean(members[0].own?.y);
  const series = new Map<FindingGroup, FindingGroup[]>();
  const grid = new Grid<FindingGroup>();
  for (const { group, box } of groups
    .filter(isStep)
    .map((group) => ({ group, box: extentOf(group) }))
    .sort((a, b) => a.box.y - b.box.y)) {
    const { own, offset } = group.members[0];
    const isBefore = ({ members: [other] }: FindingGroup): boolean =>
      Math.abs((other.own?.y ?? 0) - (own?.y ?? 0)) <= 1 && Math.abs((other.offset?.y ?? 0) - (offset?.y ?? 0)) > 1;
    const before = series.get(grid.near(box, 0, TALLEST_BLOCK / 4).findLast(isBefore) as FindingGroup) ?? [];
    before.push(group);
    series.set(group, before);
    grid.add(
      group,
      [...group.members, ...group.followers]
        .map(boxOf)
        .filter((other) => other.y < bottomOf(box))
        .reduce(union),
    );
  }
  return groups.filter((group) => {
    const [first, ...others] = series.get(group) ?? [];
    if (others.length < 2) return true;
    if (group !== first) return false;
    first.members = [first, ...others].flatMap(({ members }) => members);
    first.followers = [first, ...others].flatMap(({ followers }) => followers);
    const rows = rowsOf(first);
    if (rows > 2) first.repeats = rows;
    return true;
  });
}

/** How many different offsets a group's text has, or else its pieces. A row's border may have one of its own. */
function rowsOf(group: FindingGroup): number {
  const extent = grown(extentOf(group), 0, TALLEST_BLOCK / 8);
  const words = [...group.members, ...group.followers].filter(
    (finding) => finding.kind === 'word' && shareInside(boxOf(finding), extent) > 0,
  );
  const levels = (words.length ? words : group.members).map(({ offset }) => offset?.y ?? 0).sort((a, b) => a - b);
  return levels.filter((level, n) => !n || level - levels[n - 1] > 1.25).length;
}

/** What moved along with a piece is one block with it if that is small. Otherwise the piece pushes it. */
export function takeInBlock(group: FindingGroup): void {
  const moved = group.followers.filter(({ pair }) => pair);
  if (!moved.length) return;
  const lead = group.members.find(({ own }) => own?.x || own?.y) ?? group.members[0];
  const [own, all] = [extentOf(group), moved.map(boxOf).reduce(union)];
  const isCompact = union(own, all).height <= TALLEST_BLOCK || shareInside(all, grown(own, 4)) > 0.9;
  if (
    isCompact &&
    (group.mainFault === 'moved' || (lead.faults.own && moved.every(({ offset }) => isSame(offset, lead.offset))))
  ) {
    group.members = [...group.members, ...moved];
    group.followers = group.followers.filter(({ pair }) => !pair);
  } else if (group.mainFault === 'moved') {
    group.pushes = lead.own?.x || lead.own?.y ? lead.own : lead.offset;
  } else if (bottomOf(all) > bottomOf(own)) {
    const next = moved.find((follower) => boxOf(follower).y >= bottomOf(own));
    const by = (next?.offset?.y ?? 0) - ((lead.offset?.y ?? 0) - (lead.own?.y ?? 0));
    if (next && Math.abs(by) > 1.5) group.pushes = { x: 0, y: by };
  }
}

/** Where a block is lost or added and the rest closes up or makes room, that block is the cause. */
export function withPushesCharged(groups: FindingGroup[]): FindingGroup[] {
  const blocks = Grid.of(
    groups
      .filter(({ mainFault }) => mainFault === 'missing' || mainFault === 'added')
      .map((group) => ({ ...extentOf(group), group })),
  );
  return groups.filter((group) => {
    const [lead] = group.members;
    const by = lead.own?.y ?? 0;
    if (group.mainFault !== 'moved' || defectOf(group) || Math.abs(by) < 8 || lead.own?.x) return true;
    const top = by < 0 ? extentOf(group) : shifted(extentOf(group), { x: 0, y: lead.offset?.y ?? 0 });
    const cause = blocks
      .near({ ...top, y: top.y - Math.abs(by) - 32, height: Math.abs(by) + 32 }, 200, 0)
      .find(
        (block) =>
          (block.group.mainFault === 'missing') === by < 0 &&
          block.height <= Math.abs(by) + 4 &&
          block.height > 0.25 * Math.abs(by),
      );
    if (!cause) return true;
    cause.group.followers = [...cause.group.followers, ...group.members, ...group.followers];
    cause.group.pushes = { x: 0, y: by };
    return false;
  });
}
