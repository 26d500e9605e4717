// Faults that the same page has at rest, and that its states do not list again.
import { shareInside } from '../model/boxes.js';
import type { Faults, Match, Piece } from '../model/matches.js';
import { noCost, totalOf } from './cost.js';
import { Grid } from './grid.js';
import type { Matching } from './match/pairs.js';
import { matchesOf } from './matches.js';
import type { Finding } from './measure/findings.js';
import { priceFindings } from './measure/index.js';
import { colourDistance } from './pixels/colours.js';

/** How far a state may have pushed a word, in px. */
const PUSHED = 2000;
/** A colour within this many levels is the same. */
const SAME_COLOUR = 6;
/** A fault is measured a little otherwise in other colours, so it may be this many times as large and still be known. */
const LEEWAY = 2;
/** These tell of the same thing, and another colour can tip a measurement from one to the other. */
const KINDRED: (keyof Faults)[][] = [
  ['shape', 'boldness', 'size', 'leading'],
  ['own', 'carried', 'shift', 'torn', 'rewrapped', 'overlaid'],
];

const pieceOf = ({ original, candidate }: Match): Piece => (original ?? candidate) as Piece;
const isUnpaired = ({ type, faults }: Match): boolean => type === 'lost' || type === 'added' || faults.garbled > 0;

export function forgiveKnown(matching: Matching, findings: Finding[], known: Match[]): void {
  const grid = new Grid<Match>();
  for (const match of known) if (totalOf(match.cost) > 0) grid.add(match, pieceOf(match));
  for (const [index, match] of matchesOf(matching, findings, new Map(), 1).entries()) {
    const finding = findings[index];
    if (totalOf(finding.cost) === 0) continue;
    const piece = pieceOf(match);
    const around = grid.near(piece, 8, piece.text ? PUSHED : 8);
    const near = around.filter((other) => isSamePiece(piece, pieceOf(other)));
    // A ring or a shadow follows the box that it lies around.
    const followsBox =
      piece.kind !== 'word' && around.some((other) => pieceOf(other).kind !== 'word' && isMisshapen(other));
    if (match.type === 'paired' && !isUnpaired(match)) forgiveFaults(finding, match, near, followsBox);
    else if (match.type === 'area' && !match.faults.colour && followsBox) forgive(finding);
    else if (near.some((other) => (match.type === 'area' ? isSameArea(match, other) : isUnpaired(other))))
      forgive(finding);
  }
}

function forgive(finding: Finding): void {
  Object.assign(finding, { cost: noCost(), isForgiven: true });
}

function isMisshapen({ type, faults }: Match): boolean {
  return type === 'area' ? !faults.colour : KINDRED.flat().some((name) => faults[name] > 0);
}

function isSamePiece(a: Piece, b: Piece): boolean {
  if (a.text && b.text) return a.text === b.text && Math.abs(a.x - b.x) <= 4;
  const shares = [shareInside(a, b), shareInside(b, a)];
  return Math.max(...shares) > 0.6 && (a.kind === 'ground' || Math.min(...shares) > 0.3);
}

function forgiveFaults(finding: Finding, match: Match, near: Match[], followsBox: boolean): void {
  const faults = { ...finding.faults };
  for (const name of Object.keys(faults) as (keyof Faults)[]) {
    const kindred = KINDRED.find((group) => group.includes(name));
    const isKnown = (other: Match): boolean => {
      if (name === 'colour' || name === 'faded') return other.faults[name] > 0 && hasSameColours(match, other);
      if (other.faults[name] > 0) return faults[name] <= LEEWAY * other.faults[name];
      return Boolean(kindred && (isUnpaired(other) || kindred.some((each) => other.faults[each] > 0)));
    };
    if (faults[name] && ((kindred && followsBox) || near.some(isKnown))) faults[name] = 0;
  }
  Object.assign(finding, { faults }, !faults.size && { scale: undefined }, !faults.leading && { lineGap: undefined });
  Object.assign(finding, !faults.own && { own: undefined }, !faults.mark && { mark: undefined });
  if (!faults.mirrored && !faults.blurred && !faults.recropped && !faults.colour) finding.picture = undefined;
  priceFindings([finding]);
}

/** Where a box is too wide, its strip has the box's colour, whichever that is in this state. */
function isSameArea(match: Match, other: Match): boolean {
  if (!match.faults.colour) return true;
  const [wanted, found] = colourChanges(match, other);
  return (
    hasSameColours(match, other) || (Math.min(wanted, found) <= SAME_COLOUR && wanted + found < other.faults.colour / 2)
  );
}

function hasSameColours(match: Match, other: Match): boolean {
  return Math.max(...colourChanges(match, other)) <= SAME_COLOUR;
}

/** By how many levels the state has changed a piece on each side. */
function colourChanges(match: Match, other: Match): number[] {
  return (['original', 'candidate'] as const).map((side) => {
    const [now, before] = [match, other].map((each) => each[side]?.colour);
    if (!now || !before) return now === before ? 0 : 255;
    return colourDistance(Number.parseInt(now.slice(1), 16), Number.parseInt(before.slice(1), 16));
  });
}
