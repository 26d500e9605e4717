// Finds each of the original's words among the candidate's, by text alone: long runs in reading order first, and then
// each word that is left by its neighbours.

import { centreOf, distanceBetween, shifted } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { KnownWord } from './words.js';

/** A run with this many words and letters is no chance. */
const SURE_RUN = { words: 2, letters: 10 };
/** Of a word that comes very often, only this many copies are tried. */
const MOST_COPIES = 48;
/** Sources cut one text in other places, at most this many words apart. */
const MOST_PARTS = 24;

/** Words that say the same on both sides, as ranges of indexes. Each ends before its `end`. */
export interface TextMatch {
  original: { start: number; end: number };
  candidate: { start: number; end: number };
}

export class Alignment {
  readonly textMatches: TextMatch[] = [];
  /** For each word, the text match that it is in. */
  readonly ofOriginal: (TextMatch | undefined)[];
  readonly ofCandidate: (TextMatch | undefined)[];
  private readonly anchors = new Grid<TextMatch>();
  private anchored = 0;

  constructor(
    readonly original: KnownWord[],
    readonly candidate: KnownWord[],
  ) {
    this.ofOriginal = new Array(original.length).fill(undefined);
    this.ofCandidate = new Array(candidate.length).fill(undefined);
    if (!original.length || !candidate.length) return;
    const whole = this.runFrom(0, 0);
    if (whole.at(-1)?.original.end === original.length && whole.at(-1)?.candidate.end === candidate.length) {
      for (const textMatch of whole) this.add(textMatch);
      return;
    }
    this.alignRuns();
    this.alignRest();
  }

  /** Whether the original knows its words, and the candidate has them all. */
  get isWhole(): boolean {
    return this.original.length > 0 && !this.ofOriginal.includes(undefined);
  }

  /** Whether each side has a word that the other lacks, so that one may stand for the other. */
  get hasUnmatchedOnBothSides(): boolean {
    return this.ofOriginal.includes(undefined) && this.ofCandidate.includes(undefined);
  }

  private add(textMatch: TextMatch): void {
    this.textMatches.push(textMatch);
    this.ofOriginal.fill(textMatch, textMatch.original.start, textMatch.original.end);
    this.ofCandidate.fill(textMatch, textMatch.candidate.start, textMatch.candidate.end);
  }

  private isFree({ original, candidate }: TextMatch): boolean {
    for (let n = original.start; n < original.end; n++) if (this.ofOriginal[n]) return false;
    for (let n = candidate.start; n < candidate.end; n++) if (this.ofCandidate[n]) return false;
    return true;
  }

  /** The fewest free words from two indexes on that spell the same. */
  private textMatchAt(from: number, to: number): TextMatch | undefined {
    const { original, candidate } = this;
    let [a, b, wanted, found] = [from, to, '', ''];
    do {
      if (wanted.length <= found.length) {
        if (!original[a] || this.ofOriginal[a]) return undefined;
        wanted += spelling(original, a++, (found + candidate[b]?.key).slice(wanted.length));
      } else {
        if (!candidate[b] || this.ofCandidate[b]) return undefined;
        found += spelling(candidate, b++, (wanted + original[a]?.key).slice(found.length));
      }
      const isLong = a - from > MOST_PARTS || b - to > MOST_PARTS;
      if (isLong || !(wanted.startsWith(found) || found.startsWith(wanted))) return undefined;
    } while (wanted !== found);
    // Figures that are cut otherwise are other figures.
    if (!isJoinable(original, from, a) || !isJoinable(candidate, to, b)) return undefined;
    return { original: { start: from, end: a }, candidate: { start: to, end: b } };
  }

  private runFrom(from: number, to: number): TextMatch[] {
    const run: TextMatch[] = [];
    for (
      let textMatch = this.textMatchAt(from, to);
      textMatch;
      textMatch = this.textMatchAt(textMatch.original.end, textMatch.candidate.end)
    )
      run.push(textMatch);
    return run;
  }

  /** For each free word of the original, the free words of the candidate that may start the same text. */
  private options(): [from: number, to: number][] {
    const { original, candidate } = this;
    const startOf = (words: KnownWord[], n: number): string =>
      words[n].key.length > 1 ? words[n].key.slice(0, 2) : words[n].key + (words[n + 1]?.key[0] ?? '');
    const files = new Map<string, number[]>();
    for (const n of candidate.keys()) {
      for (const key of this.ofCandidate[n] ? [] : [`=${candidate[n].key}`, startOf(candidate, n)])
        if (!files.get(key)?.push(n)) files.set(key, [n]);
    }
    return original.flatMap((word, from) => {
      if (this.ofOriginal[from]) return [];
      const isCutOtherwise = (to: number): boolean =>
        candidate[to].key !== word.key && Boolean(this.textMatchAt(from, to));
      const all = files.get(`=${word.key}`) ?? files.get(startOf(original, from))?.filter(isCutOtherwise) ?? [];
      const middle = all.length > MOST_COPIES ? indexNear(all, (from * candidate.length) / original.length) : 0;
      const start = Math.max(0, Math.min(middle - MOST_COPIES / 2, all.length - MOST_COPIES));
      return all.slice(start, start + MOST_COPIES).map((to): [number, number] => [from, to]);
    });
  }

  /** Greedy string tiling (Wise, 1993): the longest run first, and of equals the nearest. */
  private alignRuns(): void {
    const { original, candidate } = this;
    const inRun = new Set<number>();
    const runs: { run: TextMatch[]; away: number }[] = [];
    for (const [from, to] of this.options()) {
      if (inRun.has(from * candidate.length + to)) continue;
      const run = this.runFrom(from, to);
      for (const textMatch of run) inRun.add(textMatch.original.start * candidate.length + textMatch.candidate.start);
      if (this.isSure(run)) runs.push({ run, away: distanceBetween(original[from], candidate[to]) });
    }
    for (const { run } of runs.sort((a, b) => b.run.length - a.run.length || a.away - b.away)) {
      const parts: TextMatch[][] = [[]];
      for (const textMatch of run) this.isFree(textMatch) ? parts[parts.length - 1].push(textMatch) : parts.push([]);
      for (const part of parts) if (this.isSure(part)) for (const textMatch of part) this.add(textMatch);
    }
  }

  private isSure(run: TextMatch[]): boolean {
    if (run.length < SURE_RUN.words) return false;
    let letters = 0;
    for (let n = run[0].original.start; n < run[run.length - 1].original.end && letters < SURE_RUN.letters; n++)
      letters += this.original[n].key.length;
    return letters >= SURE_RUN.letters;
  }

  /** The nearest to where they are expected go first, and then tell the others where to look. */
  private alignRest(): void {
    const options = this.options();
    for (const reach of [0.5, 2, Infinity]) {
      const places = new Map<number, Box>();
      const open = options.flatMap(([from, to]) => {
        if (this.ofOriginal[from] || this.ofCandidate[to]) return [];
        const word = this.original[from];
        if (!places.has(from)) places.set(from, shifted(word, this.offsetNear(word)));
        const [a, b] = [centreOf(places.get(from) as Box), centreOf(this.candidate[to])];
        const away = word.passage ? distanceBetween(word, this.candidate[to]) : Math.hypot((a.x - b.x) / 2, a.y - b.y);
        return away <= reach * this.candidate[to].height ? [{ from, to, away }] : [];
      });
      for (const { from, to } of open.sort((a, b) => a.away - b.away)) {
        const textMatch = this.textMatchAt(from, to);
        if (textMatch) this.add(textMatch);
      }
    }
  }

  private offsetNear(word: KnownWord): Point {
    const { original, candidate, textMatches, anchors } = this;
    for (; this.anchored < textMatches.length; this.anchored++) {
      const first = original[textMatches[this.anchored].original.start];
      if (!first.passage) anchors.add(textMatches[this.anchored], first);
    }
    const away = (textMatch: TextMatch): number => distanceBetween(original[textMatch.original.start], word);
    const near = [60, 400].map((reach) => anchors.near(word, 3 * reach, reach)).find(({ length }) => length);
    const nearest = near?.reduce((a, b) => (away(b) < away(a) ? b : a));
    if (!nearest) return { x: 0, y: 0 };
    const [a, b] = [centreOf(original[nearest.original.start]), centreOf(candidate[nearest.candidate.start])];
    return { x: b.x - a.x, y: b.y - a.y };
  }
}

/** A word's key, without a hyphen that only ends its line. `other` is how the other side goes on. */
function spelling(words: KnownWord[], n: number, other: string): string {
  const { key, line } = words[n];
  const isBroken = key.length > 2 && key.endsWith('-') && words[n + 1]?.line !== line;
  return isBroken && !other.startsWith(key) ? key.slice(0, -1) : key;
}

function isJoinable(words: KnownWord[], start: number, end: number): boolean {
  for (let n = start + 1; n < end; n++)
    if (words[n].line !== words[n - 1].line && /\d$/.test(words[n - 1].key) && /^\d/.test(words[n].key)) return false;
  return true;
}

function indexNear(sorted: number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
