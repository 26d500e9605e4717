// Where both sources know their text, it settles what the pixels leave open: the same words in another font, or
// another digit in small type.

import { bottomOf, distanceBetween, grown, rightOf, shareInside, shifted } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../grid.js';
import { CANDIDATE, ORIGINAL, SHARP } from '../pixels/canvas.js';
import { IN_PLACE, type Matching, type Pair } from './pairs.js';
import { boxOfTokens, type Token, textOfTokens, wordingOf } from './tokens.js';

export function compareWording(matching: Matching, wanted: Token[], found: Token[]): void {
  if (!wanted.length || !found.length) return;
  const pairs = new Grid<Pair>();
  for (const pair of matching.pairs) if (pair.spans) pairs.add(pair, pair.original);
  const pairsOf = (token: Box): Pair[] => pairs.near(token).filter((pair) => overlaps(pair.original, token));
  const places = wanted.map((token) => placeOf(matching, token, pairsOf(token)));
  const grid = new Grid<number>();
  for (const [index, token] of found.entries()) grid.add(index, token);
  const twins = linkTokens(wanted, found, (index) =>
    grid.near(places[index]).filter((other) => overlaps(found[other], places[index])),
  );

  const agreed = new Map<Pair, boolean>();
  for (const [index, token] of wanted.entries()) {
    const twin = found[twins[index]];
    for (const pair of pairsOf(token))
      agreed.set(
        pair,
        (agreed.get(pair) ?? true) &&
          Boolean(twin) &&
          !twin.isDisputed &&
          overlaps(pair.candidate, grown(twin, token.height, 0)),
      );
  }
  for (const [pair, isSame] of agreed) pair.isSameText = isSame;

  // A PDF without a map to Unicode gives nonsense for text that looks right.
  const looksRight = (token: Token): boolean =>
    pairsOf(token).every(({ distance, standIn }) => standIn === undefined && distance < 0.1);
  const alike = wanted.flatMap((token, index) => (looksRight(token) ? [twins[index]] : []));
  if (alike.length > 8 && alike.filter((twin) => twin < 0).length > 0.7 * alike.length) return;

  const taken = new Set(twins);
  const spare = squeezed(found.filter((_, index) => !taken.has(index)));
  const missed = squeezed(wanted.filter((_, index) => twins[index] < 0));
  for (let first = 0; first < wanted.length; first++) {
    if (twins[first] >= 0) continue;
    let last = first;
    while (twins[last + 1] < 0 && wanted[last + 1].run === wanted[first].run) last++;
    const tokens = wanted.slice(first, last + 1);
    const there = places
      .slice(first, last + 1)
      .flatMap((place) => grid.near(place).filter((other) => overlaps(found[other], place)));
    const next = [twins[first - 1] >= 0 ? twins[first - 1] + 1 : -1, twins[last + 1] - 1].filter(
      (other) => found[other] && distanceBetween(found[other], places[first]) < 3 * wanted[first].height,
    );
    const seeds =
      [there, next].map((others) => others.filter((other) => !taken.has(other))).find((others) => others.length) ?? [];
    first = last;
    if (!seeds.length) continue;
    let [start, end] = [Math.min(...seeds), Math.max(...seeds)];
    while (found[start - 1]?.run === found[start].run && !taken.has(start - 1)) start--;
    while (found[end + 1]?.run === found[end].run && !taken.has(end + 1)) end++;
    const others = found.slice(start, end + 1).filter((_, n) => !taken.has(start + n));
    // The sources may only cut one text in other places.
    const [a, b] = [squeezed(tokens), squeezed(others)];
    const isCutOtherwise = wordingOf(a) === wordingOf(b) || (spare.includes(a) && missed.includes(b));
    if (isCutOtherwise) for (const pair of tokens.flatMap(pairsOf)) pair.isSameText = true;
    else if (!isUnchanged(matching, boxOfTokens(tokens))) report(matching, tokens, others, tokens.flatMap(pairsOf));
  }
}

/** Without the hyphens that end a line. */
const squeezed = (tokens: Token[]): string =>
  tokens.map(({ key, y, height }, n) => (tokens[n + 1]?.y > y + height / 2 ? key.replace(/-$/, '') : key)).join('');

function overlaps(a: Box, b: Box): boolean {
  const across = Math.min(rightOf(a), rightOf(b)) - Math.max(a.x, b.x);
  const down = Math.min(bottomOf(a), bottomOf(b)) - Math.max(a.y, b.y);
  return across > 0.4 * Math.min(a.width, b.width) && down > 0.6 * Math.min(a.height, b.height);
}

/** Where the pixels say that a token went. */
function placeOf(matching: Matching, token: Token, pairs: Pair[]): Box {
  const [pair] = pairs.toSorted((a, b) => shareInside(token, b.original) - shareInside(token, a.original));
  if (pair) return shifted(token, pair.offset);
  const isInPlace = matching.original.pieces.wordGrid
    .near(token)
    .some((word) => matching.original.takers[word.first] === IN_PLACE);
  return isInPlace ? token : shifted(token, matching.offsetsNear(token)[0]);
}

/** For each wanted token, the index of the same token in the candidate, or -1. */
function linkTokens(wanted: Token[], found: Token[], near: (index: number) => number[]): number[] {
  const twins = wanted.map(() => -1);
  const taken = new Uint8Array(found.length);
  const link = (index: number, other: number): boolean => {
    if (twins[index] !== -1 || taken[other] !== 0 || wanted[index].key !== found[other].key) return false;
    twins[index] = other;
    taken[other] = 1;
    return true;
  };
  const spread = (index: number): void => {
    for (const step of [1, -1]) for (let n = step; link(index + n, twins[index] + n); ) n += step;
  };
  for (const index of wanted.keys()) near(index).some((other) => link(index, other));
  for (const index of wanted.keys()) if (twins[index] >= 0) spread(index);

  // Elsewhere, it takes two words in a row or a long one, since figures that changed places are wrong.
  const keyOf = (tokens: Token[], index: number): string =>
    /\p{L}{4}/u.test(tokens[index].key) ? tokens[index].key : `${tokens[index].key} ${tokens[index + 1]?.key}`;
  const spare = new Map<string, number[]>();
  for (const other of found.keys())
    if (!taken[other] && !spare.get(keyOf(found, other))?.push(other)) spare.set(keyOf(found, other), [other]);
  for (const index of wanted.keys()) {
    const others = twins[index] < 0 ? (spare.get(keyOf(wanted, index)) ?? []) : [];
    while (others.length && taken[others[0]]) others.shift();
    if (others.length && link(index, others[0])) spread(index);
  }
  return twins;
}

function isUnchanged({ canvas }: Matching, { x, y, width, height }: Box): boolean {
  return !canvas.kernels.misfit(
    canvas.at(x, y, ORIGINAL + SHARP),
    canvas.at(x, y, CANDIDATE + SHARP),
    width,
    height,
    0,
    0,
    1,
    0,
  );
}

function report(matching: Matching, tokens: Token[], others: Token[], pairs: Pair[]): void {
  const { original } = matching;
  const wording = { original: textOfTokens(tokens), candidate: textOfTokens(others) };
  for (const pair of pairs) Object.assign(pair, { wording, isSameText: false });
  for (const token of tokens) {
    for (const word of original.pieces.wordGrid.near(token)) {
      if (original.takers[word.first] !== IN_PLACE || !overlaps(word, token)) continue;
      matching.add({ ...matching.pairOf(word, undefined, matching.looks.read(CANDIDATE, word)), wording }, false);
    }
  }
}
