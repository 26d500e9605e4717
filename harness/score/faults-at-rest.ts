// Forgives the faults that a page already has at rest, so that its states do not report them again.
import { distanceBetween, gapBetween, grown, shareInside } from '../model/boxes.js';
import { Grid } from '../model/grid.js';
import type { Faults, Match, Piece } from '../model/matches.js';
import { noCost, totalOf } from './cost.js';
import type { Matching } from './match/pairs.js';
import { matchesOf } from './matches.js';
import type { PieceFinding } from './measure/findings.js';
import { priceFindings } from './measure/index.js';
import { colourDistance } from './pixels/colours.js';
import type { FaultsAtRest } from './types.js';

/** In px: how far a state may have pushed a word, and how far from its box a ring or a shadow lies. */
const PUSHED = 2000;
const RING = 8;
/** A piece that is this many px off at rest may be taken for another in a state. */
const DRIFT = 6;
/** A colour within this many levels is the same. */
const SAME_COLOUR = 6;
/** Ground that is off by this many levels at rest belongs to something else. */
const OTHER_THING = 64;
/** A fault is measured a little otherwise in other colours, so it may be this many times as large and still be known. */
const LEEWAY = 2;
/** The faults in each group measure one defect, and a change of colour can turn one into another. */
const KINDRED: (keyof Faults)[][] = [
  ['shape', 'boldness', 'size', 'leading'],
  ['own', 'carried', 'shift', 'torn', 'rewrapped', 'overlaid'],
];
const SIDES = ['original', 'candidate'] as const;

const isUnpaired = ({ type, faults }: Match): boolean => type === 'lost' || type === 'added' || faults.garbled > 0;
const lengthOf = ({ width, height }: Piece): number => Math.max(width, height);
const hasDrifted = (match: Match): boolean =>
  match.type === 'paired' && Math.hypot(match.offset.x, match.offset.y) >= DRIFT;

export function forgiveFaultsAtRest(
  matching: Matching,
  findings: PieceFinding[],
  { matches: known, covered }: FaultsAtRest,
): void {
  const grids = { original: new Grid<Match>(), candidate: new Grid<Match>() };
  for (const match of known.filter(({ cost }) => totalOf(cost) > 0))
    for (const side of SIDES) if (match[side]) grids[side].add(match, match[side]);
  const mayBeCovered = (match: Match): boolean =>
    covered.some((box) => SIDES.some((side) => match[side] && distanceBetween(box, match[side]) <= 3 * RING));

  for (const [index, match] of matchesOf(matching, findings, new Map(), 1).entries()) {
    if (totalOf(match.cost) === 0) continue;
    const sides = SIDES.flatMap((side) => (match[side] ? atRest(match[side], side, grids[side]) : []));
    forgiveFinding(findings[index], match, sides, mayBeCovered);
  }
}

/** What is wrong at rest around one side of a match. */
interface AtRest {
  piece: Piece;
  /** With the piece itself. */
  same: Match[];
  /** With the words that it stands on, or else with the lines and boxes beside it. */
  beside: Match[];
}

function atRest(piece: Piece, side: (typeof SIDES)[number], grid: Grid<Match>): AtRest {
  const around = grid.near(piece, RING, piece.text ? PUSHED : RING);
  const isBeside = (other: Piece): boolean =>
    piece.kind === 'word' ? other.kind === 'word' && distanceBetween(piece, other) === 0 : other.kind !== 'word';
  return {
    piece,
    same: around.filter((other) => isSamePiece(piece, other[side] as Piece)),
    beside: around.filter((other) => isBeside(other[side] as Piece)),
  };
}

function forgiveFinding(
  finding: PieceFinding,
  match: Match,
  sides: AtRest[],
  mayBeCovered: (match: Match) => boolean,
): void {
  const [{ piece, same, beside }] = sides;
  const isWord = piece.kind === 'word';
  // A ring or a shadow follows the box that it lies around.
  const isAsLong = (other: Match): boolean => lengthOf(other.original ?? other.candidate) + 4 * RING >= lengthOf(piece);
  const followsBox = !isWord && beside.some((other) => isMisshapen(other) && isAsLong(other));
  // A box that has drifted leaves scraps of ground, and what opens over it covers other lines on each side.
  if (!isWord && (match.type === 'area' || mayBeCovered(match)) && sides.some((each) => each.beside.some(hasDrifted)))
    finding.isSure = false;

  if (match.type === 'area') {
    if ((followsBox && !match.faults.colour) || same.some((other) => isSameArea(match, other))) forgive(finding);
  } else if (isUnpaired(match)) {
    const isRing = followsBox && Math.min(piece.width, piece.height) <= RING / 2;
    const explains = (other: Match): boolean =>
      isUnpaired(other) || (other.type === 'paired' && isMisshapen(other) && mayBeCovered(other));
    if (isRing || sides.every((each) => each.same.some(explains))) forgive(finding);
  } else {
    const isAdrift = followsBox || sides.every((each) => each.same.some(hasDrifted));
    forgiveFaults(finding, match, same, isAdrift ? undefined : [...same, ...beside]);
  }
}

function forgive(finding: PieceFinding): void {
  Object.assign(finding, { cost: noCost(), isForgiven: true });
}

function isMisshapen({ type, faults }: Match): boolean {
  return type === 'area' ? !faults.colour : KINDRED.flat().some((name) => faults[name] > 0);
}

function isSamePiece(a: Piece, b: Piece): boolean {
  if (a.text && b.text) return a.text === b.text && gapBetween(a, b).x < 0;
  const shares = [shareInside(a, b), shareInside(b, a)];
  return Math.max(...shares) > 0.6 && (a.kind === 'ground' || Math.min(...shares) > 0.3);
}

/**
 * `same` is the piece at rest. `models` are the matches whose faults of shape and position it may share. Without that
 * list, all such faults are forgiven.
 */
function forgiveFaults(finding: PieceFinding, match: Match, same: Match[], models: Match[] | undefined): void {
  const faults = { ...finding.faults };
  for (const name of Object.keys(faults) as (keyof Faults)[]) {
    const kindred = KINDRED.find((group) => group.includes(name));
    const isKnown = (other: Match): boolean => {
      if (name === 'colour' || name === 'faded') return other.faults[name] > 0 && hasSameColours(match, other);
      if (other.faults[name] > 0) return faults[name] <= LEEWAY * other.faults[name];
      return Boolean(kindred && (isUnpaired(other) || kindred.some((each) => other.faults[each] > 0)));
    };
    if (faults[name] && ((kindred ? models : same)?.some(isKnown) ?? true)) faults[name] = 0;
  }
  finding.faults = faults;
  if (!faults.size) finding.scale = undefined;
  if (!faults.leading) finding.lineGap = undefined;
  if (!faults.own) finding.own = undefined;
  if (!faults.mark) finding.mark = undefined;
  if (!faults.mirrored && !faults.blurred && !faults.recropped && !faults.colour) finding.picture = undefined;
  priceFindings([finding]);
}

/** Where a box is too wide, its strip has the box's colour, whichever that is in this state. */
function isSameArea(match: Match, other: Match): boolean {
  if (!match.faults.colour) return true;
  if (other.type !== 'area' || shareInside(match.original as Piece, grown(other.original, RING)) < 0.5) return false;
  const isStrip = Math.min(...colourChanges(match, other)) <= SAME_COLOUR && other.faults.colour > OTHER_THING;
  return isStrip || hasSameColours(match, other);
}

function hasSameColours(match: Match, other: Match): boolean {
  return Math.max(...colourChanges(match, other)) <= SAME_COLOUR;
}

/** By how many levels the state has changed a piece on each side. */
function colourChanges(match: Match, other: Match): number[] {
  return SIDES.map((side) => {
    const [now, before] = [match, other].map((each) => each[side]?.colour);
    if (!now || !before) return now === before ? 0 : 255;
    return colourDistance(Number.parseInt(now.slice(1), 16), Number.parseInt(before.slice(1), 16));
  });
}
