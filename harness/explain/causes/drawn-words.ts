// Locates words in a screenshot by drawing them in its font face. That is as exact as the word boxes of a page.
import { between, bottomOf, centreOf, grown, rightOf, shifted } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { Match } from '../../model/matches.js';
import type { PageEvidence, PairedWords, WordLandmark } from './evidence.js';
import { type DrawnFit, fitsOf, type InkPair } from './font-fit.js';
import type { Ink } from './ink.js';
import { errorOf, unionOf } from './numbers.js';
import { textOf } from './words.js';

/** Words of the candidate, and a box of the original that may show them. */
export interface Run extends Pick<PairedWords, 'node' | 'text' | 'words'> {
  matches: Match[];
  wanted: Box;
}

const MOST_PLACED = 48;
const FIRST_WORDS = 3;

/** The marks of the runs that fit a face, and their matches. The ends of lines come first. */
export async function placeRuns(
  evidence: PageEvidence,
  runs: Run[],
  { face, most }: Extract<DrawnFit, { most: number }>,
): Promise<{ marks: WordLandmark[]; tried: Run[]; reread: Set<Match> }> {
  const { dom, pictures } = evidence;
  const all = dom.page.words;
  const isEnd = ({ words, matches }: Run): boolean =>
    matches.some(({ faults }) => faults.garbled > 0) ||
    [words[0] - 1, Math.max(...words) + 1].some((word) => all[word]?.y !== all[words[0]].y);
  const tried = runs.toSorted((a, b) => Number(isEnd(b)) - Number(isEnd(a))).slice(0, MOST_PLACED);
  const inked = tried.flatMap((run) => {
    const ink = pictures.original.inkIn(run.wanted);
    return ink ? { run, ink } : [];
  });
  const [fits] = await fitsOf(
    evidence,
    inked.map(({ run, ink }) => [run.text, ink]),
    [face],
  );
  const fitting = inked.flatMap((each, at) => (fits[at].fitError <= most ? { ...each, box: fits[at].box } : []));
  const marks = fitting.map(({ run: { node, words }, ink, box }) => ({
    node,
    word: Math.min(...words),
    last: Math.max(...words),
    found: unionOf(words.map((word) => all[word])),
    wanted: shifted(box, ink.corner),
  }));
  return { marks, tried, reread: new Set(fitting.flatMap(({ run }) => run.matches)) };
}

/**
 * A node's text of one line as a whole, for when the score has cut it up wrongly. The original has it between the words
 * around it, or else where all its pieces are.
 */
export function wholeRunOf(
  { dom, pictures, words: marks }: PageEvidence,
  texts: PairedWords[],
): (Run & { pair: InkPair })[] {
  const [{ node }] = texts;
  const words = [...dom.page.words.keys()].filter((word) => dom.page.words[word].node === node);
  const matches = texts.filter((each) => each.node === node).map(({ match }) => match);
  const pieces = unionOf(matches.map(({ original }) => original));
  const line = dom.page.words[words[0]];
  if (words.some((word) => dom.page.words[word].y !== line.y) || pieces.height > 1.5 * line.height) return [];
  const beside = (isIt: (mark: WordLandmark) => boolean): Box | undefined =>
    marks.find(
      (mark) =>
        isIt(mark) &&
        dom.blockOf(mark.node) === dom.blockOf(node) &&
        Math.abs(centreOf(mark.wanted).y - centreOf(pieces).y) < line.height / 2,
    )?.wanted;
  const [before, after] = [
    beside(({ last }) => last === words[0] - 1),
    beside(({ word }) => word === Math.max(...words) + 1),
  ];
  // Both as high as a line, so that an underline lies well inside.
  const [left, right] = [before ? rightOf(before) + 2 : pieces.x, after ? after.x - 2 : rightOf(pieces)];
  const wanted = grown(
    between(left, pieces.y, right, bottomOf(pieces)),
    0,
    Math.max(0, line.height - pieces.height) / 2,
  );
  const own = unionOf(words.map((word) => dom.page.words[word]));
  const inks: (Ink | undefined)[] = [pictures.candidate.inkIn(own), pictures.original.inkIn(wanted)];
  const text = textOf(dom, words);
  return inks[0] && inks[1]
    ? [{ node, text, words, matches, wanted, pair: { text, found: inks[0], wanted: inks[1] } }]
    : [];
}

/**
 * The first words of a node that starts a line, each paired by order with the ink on that line of the original. This is
 * for text so unlike the original's that the score matched it with other words. The line is expected at the offset of
 * the text before it.
 */
export function firstRunsOf(
  { dom, pictures, words: marks }: PageEvidence,
  [{ node }]: PairedWords[],
): (Run & { pair: InkPair })[] {
  const all = dom.page.words;
  const first = all.findIndex((word) => word.node === node);
  const block = dom.blockOf(node);
  if (first < 0 || (first > 0 && dom.blockOf(all[first - 1].node) === block)) return [];
  const before = marks.findLast(({ word }) => word < first);
  const [left, right] = [dom.contentEdge(block, 'left'), dom.contentEdge(block, 'right')];
  const y = all[first].y - (before ? errorOf(before, 'y') : 0);
  const line = pictures.original.inkIn({ x: left, y, width: right - left, height: all[first].height });
  if (!line?.isGroundFlat) return [];
  const { cover, columns, corner } = line;
  const { scale } = pictures.original;
  const space = 0.22 * dom.px(node, 'font-size') * scale;
  const spans: number[][] = [];
  for (let column = 0; column < columns; column++) {
    let at = column;
    while (at < cover.length && cover[at] <= 0.3) at += columns;
    if (at >= cover.length) continue;
    const last = spans.at(-1);
    if (last && column - last[1] <= space) last[1] = column;
    else if (spans.push([column, column]) > FIRST_WORDS) break;
  }
  return spans.slice(0, FIRST_WORDS).flatMap(([from, to], at) => {
    const word = all[first + at];
    const wanted = { x: corner.x + from / scale, y, width: (to - from + 1) / scale, height: all[first].height };
    const [found, ink] = [word?.node === node && pictures.candidate.inkIn(word), pictures.original.inkIn(wanted)];
    if (!found || !ink) return [];
    return {
      node,
      text: word.text,
      words: [first + at],
      matches: [],
      wanted,
      pair: { text: word.text, found, wanted: ink },
    };
  });
}
