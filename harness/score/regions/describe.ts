// A group of findings as a region, in px.

import { areaOf, median } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import type { Layouts } from '../../model/layout.js';
import type { Region, RegionKind } from '../../model/regions.js';
import type { Matching, MatchSide } from '../match/pairs.js';
import { labelsOf, type PieceFinding } from '../measure/findings.js';
import { type Canvas, CELL } from '../pixels/canvas.js';
import { hexOf } from '../pixels/colours.js';
import { roundUp } from '../points.js';
import { textOf } from '../text/words.js';
import { type Facts, hintFor } from './hints.js';
import { boxAround, boxOf, costOfGroup, defectOf, type FindingGroup, isFaint, RESHAPED } from './main-fault.js';
import { namesOf } from './names.js';

/** Looking up names takes a pass over the layout, so only the regions that a report lists get them. */
const NAMED = 100;

/** The box of a piece's ink in px. An edge is marked on the pixel before it. */
export function inPx(canvas: Canvas, box: Box, { cells, kind }: Pick<PieceFinding, 'cells' | 'kind'>): Box {
  if (cells || kind === 'picture') return canvas.toPx(box);
  return canvas.toPx({
    x: box.x + 1,
    y: box.y + 1,
    width: Math.max(1, box.width - 1),
    height: Math.max(1, box.height - 1),
  });
}

/** Worst first. */
export function regionsOf(
  matching: Matching,
  groups: FindingGroup[],
  layouts: Layouts,
): { group: FindingGroup; region: Region }[] {
  const described = groups
    .map((group) => ({ group, cost: costOfGroup(group), region: regionOf(matching.canvas, group) }))
    .sort((a, b) => b.cost - a.cost || a.region.y - b.region.y || a.region.x - b.region.x);
  for (const [rank, { group, region }] of described.entries()) {
    const [original, candidate] = [matching.original, matching.candidate].map((matchSide) => wordsIn(matchSide, group));
    if (region.critical === 'wording' && original && candidate) region.wording = { original, candidate };
    const expected = group.members.map((member) => member.expected && inPx(matching.canvas, member.expected, member));
    const place = region.boxes?.candidate ?? boxAround(expected) ?? region;
    const names = { ...((rank < NAMED || region.critical) && namesOf(region, place, layouts)), original, candidate };
    if (names.selector) region.selector = names.selector;
    region.hint = hintFor(region, { ...names, ...factsOf(group) });
  }
  return described;
}

function factsOf({ mainFault, members }: FindingGroup): Pick<Facts, 'isUnsure' | 'isHidden' | 'piece' | 'markIsAdded'> {
  const main = members.reduce((a, b) => (b.weight > a.weight ? b : a));
  const isBox =
    members.filter(({ single }) => single?.rule).length > 2 &&
    members.some(({ single }) => single?.rule?.isUpright) &&
    members.some(({ single }) => single?.rule?.isUpright === false);
  return {
    isUnsure: mainFault === 'differs',
    isHidden: main.isHidden,
    piece: isBox ? 'panel' : main.kind,
    markIsAdded: main.isMarkAdded || !main.original,
  };
}

/** In the source's order, with dots for what lies between them. */
function wordsIn(matchSide: MatchSide, { members }: FindingGroup): string | undefined {
  const labels = [...new Set(members.flatMap((member) => labelsOf(matchSide, member)))].sort(
    (a, b) => a.index - b.index,
  );
  const parts = labels.map(({ word, index }, n) =>
    n && index > labels[n - 1].index + 1 ? { ...word, text: `… ${word.text}` } : word,
  );
  return parts.length ? textOf(parts) : members.find((member) => member[matchSide.name] && member.text)?.text;
}

function regionOf(canvas: Canvas, group: FindingGroup): Region {
  const { members, mainFault } = group;
  const length = (pixels: number): number => Math.round(2 * pixels * canvas.unit) / 2 + 0;
  const point = ({ x, y }: Point): Point => ({ x: length(x), y: length(y) });
  const pieces = members.some(({ cells }) => !cells) ? members.filter(({ cells }) => !cells) : members;
  const [original, candidate] = (['original', 'candidate'] as const).map((side) =>
    boxAround(pieces.map((piece) => piece[side] && inPx(canvas, piece[side], piece))),
  );
  const weightOf = (some: PieceFinding[]): number => some.reduce((sum, { weight }) => sum + weight, 0);
  const most = (test: (finding: PieceFinding) => unknown): PieceFinding[] => {
    const some = pieces.filter(test);
    return weightOf(some) > 0.4 * weightOf(pieces) ? some : [];
  };
  const isText = most(({ kind }) => kind === 'word').length > 0 && !pieces.some(({ kind }) => kind === 'picture');
  const details: Partial<Region> = {};
  const isPresent =
    mainFault !== 'missing' && mainFault !== 'added' && mainFault !== 'garbled' && mainFault !== 'differs';

  if (isPresent && original && candidate) {
    const lead = pieces.reduce((a, b) => (boxOf(b).y < boxOf(a).y - 4 ? b : a));
    const own =
      mainFault === 'moved' && !lead.own?.x && !lead.own?.y
        ? (pieces.find((piece) => piece.faults.own)?.own ?? lead.offset)
        : lead.own;
    if (mainFault === 'strayed') details.offset = point(lead.away as Point);
    else if (own && group.repeats) details.offset = point({ x: 0, y: own.y });
    else if (own && (length(own.x) || length(own.y))) details.offset = point(own);
    const scaled = most(({ scale }) => scale);
    if (isText && scaled.length) {
      const [width, height] = (['width', 'height'] as const).map((side) =>
        median(scaled.map(({ scale }) => scale?.[side] ?? 1)),
      );
      // Text is seldom stretched, so such a figure more likely comes from words that ran together.
      if (Math.abs(Math.log(width / height)) < 0.4)
        details.textScale = { width: Math.round(1000 * width) / 1000, height: Math.round(1000 * height) / 1000 };
    } else if (!isText && pieces.some(({ scale }) => scale)) {
      const clear = (growth: number): number => (Math.abs(growth) > 2 ? growth : 0);
      const growth = {
        width: clear(candidate.width - original.width),
        height: clear(candidate.height - original.height),
      };
      if (growth.width || growth.height) details.growth = growth;
    }
    const lineGap = pieces.find((piece) => piece.lineGap)?.lineGap;
    if (lineGap) details.lineGap = Math.round(10 * lineGap * canvas.unit) / 10;
    if (pieces.some(({ faults }) => faults.overlaid)) details.overlaps = true;
    if (mainFault !== 'strayed' && pieces.some(({ faults }) => faults.rewrapped)) details.wraps = true;
    const isReshaped = ({ faults }: PieceFinding): unknown =>
      faults.shape > RESHAPED || faults.garbled || faults.boldness;
    if (most((piece) => isReshaped(piece) && !isFaint(piece)).length) details.reshaped = true;
    Object.assign(details, coloursOf(members));
    if (!Object.keys(details).length && pieces.every(({ pair }) => pair?.isSameText)) details.reshaped = true;
  }
  const { mark, picture } = members.find((member) => member.mark || member.picture) ?? {};
  const critical = defectOf(group);
  return {
    ...((isPresent && group.pushes && mainFault === 'moved') || details.wraps
      ? (original as Box)
      : (boxAround([original, candidate]) as Box)),
    kind: kindOf(group, details),
    ...details,
    ...(critical && { critical }),
    ...(mark && { mark }),
    ...(picture && { picture }),
    ...(group.pushes && { pushes: point(group.pushes) }),
    ...(group.repeats && { repeats: group.repeats }),
    ...(isText && { isText }),
    boxes: { ...(original && { original }), ...(candidate && mainFault !== 'missing' && { candidate }) },
    hint: '',
    cost: roundUp(costOfGroup(group)),
  };
}

function coloursOf(members: PieceFinding[]): Pick<Region, 'colours' | 'paint'> | undefined {
  const wrong = members.filter(({ faults, colours }) => faults.colour && colours);
  if (!wrong.length) return undefined;
  const fill = wrong.find(({ kind }) => kind === 'ground');
  // A pixel that a stroke covers in part has part of its colour, so the piece with the most contrast is nearest the truth.
  const truest = (side: 'original' | 'candidate'): string => {
    const peakOf = ({ pair, weight }: PieceFinding): number => pair?.profiles?.[side].peak ?? weight;
    return hexOf((fill ?? wrong.reduce((a, b) => (peakOf(b) > peakOf(a) ? b : a))).colours?.[side] ?? 0);
  };
  const isSolid =
    fill &&
    (fill.cells?.length ?? 0) * CELL * CELL > 0.4 * areaOf(boxOf(fill)) &&
    !members.some(({ kind }) => kind === 'word' || kind === 'icon');
  const isFill = isSolid || wrong.every(({ kind }) => kind === 'picture');
  return {
    colours: { original: truest('original'), candidate: truest('candidate') },
    paint: isFill ? 'background' : 'ink',
  };
}

function kindOf({ mainFault, members }: FindingGroup, details: Partial<Region>): RegionKind {
  if (mainFault === 'missing' || mainFault === 'added') return mainFault;
  if (mainFault === 'garbled') {
    const lost = members.reduce((sum, { cost }) => sum + cost.lost, 0);
    return lost > 0.7 * costOfGroup({ mainFault, members, followers: [] }) ? 'missing' : 'changed';
  }
  if (mainFault === 'strayed') return 'moved';
  if (members.some(({ mark, picture }) => mark || picture)) return 'changed';
  if (details.reshaped && !(details.colours && members.every(({ faults }) => faults.shape < 0.06))) return 'changed';
  if (details.growth || details.textScale || details.lineGap) return 'resized';
  if (details.offset) return 'moved';
  return details.colours ? 'recoloured' : 'changed';
}
