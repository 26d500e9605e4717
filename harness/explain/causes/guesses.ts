// Many declarations can cause the same offset, so each guess is tried on the open page. It becomes a finding only if it
// moves content to where the original has it, and no other guess does better.
import type { Override } from '../../model/styles.js';
import type { Dom } from '../css/dom.js';
import type { CssFinding, Detector, DetectorContext } from './finding.js';
import { isVerticalGap } from './gaps.js';
import type { LiveLayout, TrialLayout } from './live-layout.js';
import { groupBy, highest, penalty, sum } from './numbers.js';

export interface Guess {
  /** The same in every pass. */
  id: string;
  /** The errors that decide. */
  axis: 'x' | 'y';
  /** Values to try as they are. */
  alternatives?: string[];
  /** A length in px to solve for, from `start`. Some length fits any one error, so two independent errors must agree. */
  length?: { start: number; least: number; most?: number };
  /** The boxes whose width or columns it sets. Where those or their children have edges that show, these decide. */
  boxes?: number[];
  /** Whether one edge is evidence enough for a value. */
  isPlain?(length: number): boolean;
  trial(value: string): Override[];
  finding(value: string): CssFinding;
}

export interface GuessingDetector extends Pick<Detector, 'reads'> {
  /** `errorsIn` gives by how much the things in a node are still out of place on an axis. */
  guess(context: DetectorContext, errorsIn: (node: number, axis: Guess['axis']) => number[], now: TrialLayout): Guess[];
}

/** An error in px, which is 0 where the candidate is right. Terms with one `source` are not independent evidence. */
interface Term {
  axis: Guess['axis'];
  node: number;
  source: unknown;
  weight: number;
  isEdge?: boolean;
  of(layout: TrialLayout): number;
}

interface Tried {
  guess: Guess;
  value: string;
  errors: number[];
}

/** A value that corrects the terms that it `moved`. `depth` is that of the box whose edges decided, or Infinity. */
interface Fit extends Tried {
  moved: number[];
  depth: number;
  gain: number;
}

/** `now` has each term's error at the start of the pass. */
interface Pass {
  dom: Dom;
  terms: Term[];
  now: number[];
}

const PASSES = 4;
/** Of each detector, in one pass. */
const MOST_GUESSES = 12;
const NOTICEABLE = 2;
const PROBE = -6;
/** A guess must cut the penalty of what it moves to this share. */
const LEFT = 0.4;

/** One detector from several whose guesses compete. Of two that fit alike, the earlier wins. */
export function competing(...detectors: GuessingDetector[]): Detector {
  return {
    reads: detectors.flatMap(({ reads = [] }) => reads),
    find: (context) => tryGuesses(context, detectors),
  };
}

/** Nodes that have one name, style and width go wrong together, and are tried together. */
export function alikeNodes(dom: Dom, nodes: number[]): number[][] {
  return [
    ...groupBy(
      nodes,
      (node) => `${dom.name(node)}|${dom.nodes[node].style}|${Math.round(dom.nodes[node].width)}`,
    ).values(),
  ];
}

/** Each pass tries guesses on what the earlier ones have left, and adopts those that fit. */
async function tryGuesses(context: DetectorContext, detectors: GuessingDetector[]): Promise<CssFinding[]> {
  const { layout, evidence } = context;
  const terms = termsOf(context);
  const findings: CssFinding[] = [];
  /** By guess: the terms that it moved. It is tried again only once one of them has changed. */
  const settled = new Map<string, number[]>();
  for (let count = 0; count < PASSES; count++) {
    const current = await layout.now();
    const pass: Pass = { dom: evidence.dom, terms, now: terms.map((term) => term.of(current)) };
    const errors = errorsByNode(pass);
    if (errors.size === 0) break;
    const guesses = detectors.flatMap((detector) =>
      detector
        .guess(context, (node, axis) => errors.get(axis + node) ?? [], current)
        .filter(({ id }) => !settled.has(id))
        .slice(0, MOST_GUESSES),
    );
    const { probes, tried } = await tryValues(pass, layout, guesses);
    for (const { id } of guesses)
      settled.set(
        id,
        [...probes, ...tried].flatMap((each) => (each.guess.id === id ? movedBy(pass, each) : [])),
      );
    const chosen = bestFits(tried.flatMap((each) => fitOf(pass, each) ?? []));
    if (chosen.length === 0) break;
    const made = chosen.map(({ guess, value }) => guess.finding(value));
    findings.push(...made);
    layout.adopt(made.flatMap(({ trial }) => trial));
    for (const { guess } of chosen) settled.set(guess.id, []);
    const changed = new Set(chosen.flatMap(({ moved }) => moved));
    for (const [id, moved] of settled) if (moved.some((at) => changed.has(at))) settled.delete(id);
  }
  return findings;
}

/** By axis and node, as in "x12": the noticeable errors of all that the node holds. */
function errorsByNode({ dom, terms, now }: Pass): Map<string, number[]> {
  const errors = new Map<string, number[]>();
  for (const [at, { node, axis }] of terms.entries()) {
    if (Math.abs(now[at]) < NOTICEABLE) continue;
    for (const key of dom.pathUp(node).map((each) => axis + each))
      errors.get(key)?.push(now[at]) ?? errors.set(key, [now[at]]);
  }
  return errors;
}

/** Lays the page out with one small step of each length, and then with each guess's alternatives and solved lengths. */
async function tryValues(
  pass: Pass,
  layout: LiveLayout,
  guesses: Guess[],
): Promise<Record<'probes' | 'tried', Tried[]>> {
  const tryAll = async (options: Omit<Tried, 'errors'>[]): Promise<Tried[]> => {
    const layouts = await layout.next(options.map(({ guess, value }) => guess.trial(value)));
    return options.map((option, at) => ({ ...option, errors: pass.terms.map((term) => term.of(layouts[at])) }));
  };
  const probes = await tryAll(
    guesses.flatMap((guess) => (guess.length ? { guess, value: `${guess.length.start + stepOf(guess)}px` } : [])),
  );
  const tried = await tryAll(
    guesses.flatMap((guess) => {
      const probe = probes.find((each) => each.guess === guess);
      const solved = probe ? solve(pass, probe) : [];
      return [...new Set([...(guess.alternatives ?? []), ...solved])].map((value) => ({ guess, value }));
    }),
  );
  return { probes, tried };
}

function movedBy({ terms, now }: Pass, { guess, errors }: Tried): number[] {
  return [...terms.keys()].filter((at) => terms[at].axis === guess.axis && Math.abs(errors[at] - now[at]) > 0.7);
}

/** The edges of a guess's boxes, or else of their children, since content has margins that may be wrong too. Else all that moved. */
function decidingTermsOf(pass: Pass, tried: Tried): { deciding: number[]; depth: number } {
  const { dom, terms } = pass;
  const { boxes = [] } = tried.guess;
  const moved = movedBy(pass, tried);
  for (const level of [0, 1]) {
    const edges = [...terms.keys()].filter(
      (at) => terms[at].isEdge && boxes.includes(level ? dom.nodes[terms[at].node].parent : terms[at].node),
    );
    if (edges.some((at) => moved.includes(at)))
      return { deciding: edges, depth: dom.pathUp(boxes[0]).length + level / 2 };
  }
  return { deciding: moved, depth: Infinity };
}

/** Undefined unless a value corrects the deciding terms, and enough independent ones. */
function fitOf(pass: Pass, tried: Tried): Fit | undefined {
  const { terms, now } = pass;
  const { guess, errors, value } = tried;
  const [moved, { deciding, depth }] = [movedBy(pass, tried), decidingTermsOf(pass, tried)];
  const [before, after] = [now, errors].map((all) => sum(moved, (at) => terms[at].weight * penalty(all[at])));
  const isRight = (at: number): boolean => Math.abs(errors[at]) < NOTICEABLE;
  const sources = new Set(
    deciding.flatMap((at) => (Math.abs(now[at]) >= NOTICEABLE && isRight(at) ? [terms[at].source] : [])),
  );
  const isPlain = depth < Infinity && guess.isPlain?.(Number.parseFloat(value));
  const fits = depth < Infinity ? deciding.every(isRight) : after <= LEFT * before;
  return fits && sources.size >= (guess.length && !isPlain ? 2 : 1)
    ? { ...tried, moved, depth, gain: before - after }
    : undefined;
}

/** No two of them move the same term. The outer box comes first, since it moves the edges in it, and then the larger gain. */
function bestFits(fits: Fit[]): Fit[] {
  const left = [...fits];
  const taken = new Set<number>();
  const chosen: Fit[] = [];
  while (left.length > 0) {
    const outermost = left.filter(({ depth }) => left.every((other) => depth <= other.depth));
    const most = Math.max(...outermost.map(({ gain }) => gain));
    const [best] = left.splice(
      left.indexOf(outermost.find(({ gain }) => gain >= most - 0.07 * Math.abs(most)) as Fit),
      1,
    );
    if (best.moved.some((at) => taken.has(at))) continue;
    for (const at of best.moved) taken.add(at);
    chosen.push(best);
  }
  return chosen;
}

const stepOf = ({ length }: Guess): number => (length && length.start + PROBE >= length.least ? PROBE : -PROBE);

/** Layout is nearly linear in a length, so one small step tells the value that removes most error. A round one comes first. */
function solve(pass: Pass, probe: Tried): string[] {
  const [{ terms, now }, { guess, errors }] = [pass, probe];
  const { start, least, most = Infinity } = guess.length as NonNullable<Guess['length']>;
  const slopes = decidingTermsOf(pass, probe)
    .deciding.map((at) => ({ ...terms[at], error: now[at], slope: (errors[at] - now[at]) / stepOf(guess) }))
    // What moves further than the step has gone to another line.
    .filter(({ slope }) => Math.abs(slope) <= 12 && Math.abs(slope) > 0.1);
  const penaltyOf = (shift: number): number =>
    sum(slopes, ({ weight, error, slope }) => weight * penalty(error + slope * shift));
  const shifts = new Set(slopes.map(({ error, slope }) => Math.round(start - error / slope) - start));
  const shift = highest(shifts, (each) => -penaltyOf(each));
  if (shift === undefined || Math.abs(shift) < NOTICEABLE || start + shift < least || start + shift > most) return [];
  if (penaltyOf(shift) > 0.75 * penaltyOf(0)) return [];
  const round = Math.round((start + shift) / 4) * 4;
  return [...(Math.abs(round - start - shift) <= 1.5 && round >= least ? [round] : []), start + shift].map(
    (each) => `${each}px`,
  );
}

function termsOf({ evidence, blocks, stops, gaps, layout }: DetectorContext): Term[] {
  const watched = new Set(layout.marks);
  const words = blocks.flatMap((block) => {
    const { otherFont, isUnread, family } = block.textStyle;
    // In another font, a word's width is not known, nor then its middle.
    const marks = otherFont || isUnread || family ? [] : block.marks.filter((mark) => watched.has(mark));
    return marks.map(
      (mark, index): Term => ({
        axis: 'x',
        node: mark.node,
        source: block.wrapsOtherwise && index > 1 ? mark : block,
        weight: 1 / Math.sqrt(marks.length),
        of: (each) => each.errorOf(mark).x,
      }),
    );
  });
  const term = (axis: Term['axis'], node: number, source: unknown, of: Term['of']): Term => ({
    axis,
    node,
    source,
    weight: 1,
    of,
  });
  return [
    ...words,
    ...evidence.icons.map((icon) => term('x', icon.node, icon.node, (each) => each.errorOf(icon).x)),
    ...stops
      .filter(({ block, side }) => !block && (side === 'left' || side === 'right'))
      .map((stop) => ({ ...term('x', stop.node, stop, (each) => each.errorAt(stop)), isEdge: true })),
    ...gaps.filter(isVerticalGap).map((gap) => term('y', gap.after.node, gap, (each) => each.errorIn(gap))),
  ];
}
