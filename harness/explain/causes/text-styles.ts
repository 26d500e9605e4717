// Works out the font, size, spacing and colour of the original's text: from its CSS if it is a page, or else from its
// pixels.
import { distance, type Rgb } from '../../model/colours.js';
import type { Match } from '../../model/matches.js';
import type { Face } from '../../model/trials.js';
import { totalOf } from '../../score/cost.js';
import { firstRunsOf, placeRuns, type Run, wholeRunOf } from './drawn-words.js';
import type { PageEvidence, PairedWords, WordLandmark } from './evidence.js';
import { fitFace, fitsOf, type InkPair, type OtherFont } from './font-fit.js';
import { SAME_SIZE } from './fonts.js';
import { likeness } from './ink.js';
import { colourFromPixels, colourFromStyles, SAME_COLOUR } from './kinds/colour.js';
import { lineHeightFromPixels, lineHeightOf } from './kinds/line-height.js';
import { isExact, type TextDetector } from './kinds/text-detector.js';
import { groupBy, sum, upperMedian } from './numbers.js';

export interface Difference<T> {
  found: T;
  wanted: T;
}

/** The original's style for the text of some nodes that have one style in the candidate. Only differences are given. */
export interface TextStyle {
  nodes: number[];
  marks: WordLandmark[];
  samples: WordSample[];
  /** The original page's node. Without one, all is estimated from pixels. */
  counterpart?: number;
  /** By longhand, where it is not the candidate's. */
  wanted: Face;
  /** Words drawn in the wanted style give exactly the screenshot's pixels. */
  isSure?: boolean;
  /** Set where no font face that the page has fits the screenshot. */
  otherFont?: OtherFont;
  /** The score's pairs of its words fit no face, and so may be wrong. */
  isUnread?: boolean;
  /** Its own words could be drawn, so words that do not fit are known to be others. */
  isDrawn?: boolean;
  /** It lies on a photo, and its words are known only by their ink. */
  isRough?: boolean;
  /** The matches that are the same words in the wanted face, whatever the score took them for. */
  reread?: Set<Match>;
  size?: Difference<number>;
  weight?: Difference<number>;
  style?: Difference<string>;
  family?: Difference<string>;
  colour?: Difference<Rgb>;
  ground?: Difference<Rgb>;
  /** Given also where it is right. A screenshot shows it only in text of several lines. */
  lineHeight?: Difference<number> & { slack: number };
}

export type WordSample = PairedWords & InkPair;

/** A group of nodes before its style is measured. `own` are their words. */
type Draft = Pick<TextStyle, 'nodes' | 'marks' | 'samples'> & { own: PairedWords[]; isRestyled: boolean };

const SAMPLED_WORDS = 8;
/** The costliest styles are checked by drawing their words in other faces. */
const MOST_DRAWN = 16;

export async function measureTextStyles(evidence: PageEvidence, detectors: TextDetector[]): Promise<TextStyle[]> {
  const { dom, original, texts, words } = evidence;
  const [marksOf, textsOf] = [groupBy(words, ({ node }) => node), groupBy(texts, ({ node }) => node)];
  const counterpartOf = (node: number): number | undefined => {
    const counterpart = marksOf.get(node)?.find((mark) => mark.counterpart !== undefined)?.counterpart;
    return counterpart === undefined ? undefined : original?.page.words[counterpart].node;
  };
  // Text that the candidate sets alike need not be alike in the original.
  const groups = groupBy(new Set([...marksOf.keys(), ...textsOf.keys()]), (node) => {
    const other = original?.nodes[counterpartOf(node) ?? -1]?.style ?? hasStyleFaults(textsOf.get(node) ?? []);
    return [dom.nodes[node].style, dom.name(node), other].join();
  });
  const drafts = [...groups.values()].map((nodes) => {
    const own = nodes.flatMap((node) => textsOf.get(node) ?? []);
    const marks = nodes.flatMap((node) => marksOf.get(node) ?? []).sort((a, b) => a.word - b.word);
    const isRestyled = hasStyleFaults(own);
    const samples = samplesOf(own, isRestyled, evidence);
    const read = fromStyles(evidence, marks, samples, detectors);
    // Words that are only out of place may be of another width, and on a photo the score's boxes are rough.
    const isRough = samples.some(({ wanted }) => !wanted.isGroundFlat);
    const doubtOf = ({ match }: PairedWords): number =>
      isRough || match.offset.x !== 0 ? totalOf(match.cost) / 100 : 0;
    const cost = read ? 0 : sum(own, isRestyled ? ({ match }) => styleCostOf(match) : doubtOf);
    return { nodes, marks, samples, own, isRestyled, read, cost };
  });
  const drawn = drafts
    .filter(({ cost }) => cost > 0)
    .sort((a, b) => b.cost - a.cost)
    .slice(0, MOST_DRAWN);
  const families = drawn.length > 0 ? await evidence.tryOut('families') : [];
  const fits = await Promise.all(drawn.map((draft) => fromDrawnFaces(evidence, draft, detectors, families)));
  const textStyles = drafts.map((draft): TextStyle => {
    const { nodes, samples, isRestyled, read } = draft;
    const { wanted = {}, marks = draft.marks, ...known } = read ?? fits[drawn.indexOf(draft)] ?? {};
    const style: Face = dom.style(nodes[0]);
    const differs = <T>(longhand: string, parse: (value: string) => T): Difference<T> | undefined =>
      wanted[longhand] === undefined ? undefined : { found: parse(style[longhand]), wanted: parse(wanted[longhand]) };
    const [size, weight] = ['font-size', 'font-weight'].map((longhand) =>
      differs(longhand, (value) => Number.parseFloat(value) || 0),
    );
    const textStyle: TextStyle = {
      ...{ nodes, marks, samples, wanted, size, weight, ground: groundOf(samples) },
      style: differs('font-style', String),
      family: differs('font-family', String),
      ...known,
    };
    if (read) return textStyle;
    textStyle.isRough = !textStyle.reread && samples.some(({ wanted }) => !wanted.isGroundFlat);
    const isOtherStroke = Boolean(
      weight || textStyle.family || textStyle.isUnread || (size && Math.abs(size.wanted / size.found - 1) > 0.1),
    );
    const colour = isRestyled ? colourFromPixels(style.color, samples, isOtherStroke) : undefined;
    return { ...textStyle, colour, lineHeight: lineHeightFromPixels(marks, dom, textStyle) };
  });
  // A face that the page has not used yet is not loaded, and trials need it.
  const unused = textStyles.filter((each) => isExact(each) && (each.weight || each.style || each.family));
  await Promise.all(
    unused.map(({ nodes, samples, wanted }) =>
      fitsOf(
        evidence,
        samples.slice(0, 1).map(({ text, found }) => [text, found]),
        [{ ...dom.style(nodes[0]), ...wanted }],
      ),
    ),
  );
  return textStyles;
}

async function fromDrawnFaces(
  evidence: PageEvidence,
  { nodes, marks, samples, own, isRestyled }: Draft,
  detectors: TextDetector[],
  families: string[],
): Promise<Partial<TextStyle>> {
  let fit = await fitFace(evidence, nodes[0], samples, detectors, families);
  const isGarbled = own.some(({ match }) => match.faults.garbled >= 0.5);
  let recut: Run[] | undefined;
  for (const cut of isRestyled ? [wholeRunOf, firstRunsOf] : []) {
    const runs = fit?.face ? [] : cut(evidence, own);
    const other = await fitFace(
      evidence,
      nodes[0],
      runs.map(({ pair }) => pair),
      detectors,
      families,
    );
    if (other?.face) [fit, recut] = [other, runs];
  }
  if (!fit?.face) {
    const [otherFont, isUnread] = [fit?.otherFont, isRestyled];
    const isPaired = !isGarbled && own.every(({ match }) => match.faults.torn === 0);
    const isOtherFont = otherFont && isUnread && isPaired && Math.abs(Math.log(otherFont.widening)) <= SAME_SIZE.width;
    return isOtherFont ? { isUnread, otherFont } : { isUnread, isDrawn: Boolean(fit) };
  }
  // The score's boxes of the same letters on a flat ground are exact already.
  const { wanted, isSure } = fit;
  const isAsScored =
    Object.keys(wanted).length === 0 &&
    samples.every((sample) => sample.wanted.isGroundFlat) &&
    own.every(({ match }) => !match.faults.garbled);
  if (isAsScored && !recut) return { isSure, isDrawn: true };
  const runs = recut ?? own.map(({ match, ...words }) => ({ ...words, matches: [match], wanted: match.original }));
  const { marks: placed, tried, reread } = await placeRuns(evidence, runs, fit);
  // Capitals have their ink elsewhere in the line.
  const kept =
    recut || wanted['text-transform']
      ? []
      : marks.filter(({ word }) => !tried.some(({ words }) => words.includes(word)));
  return {
    wanted,
    isSure,
    isDrawn: true,
    isUnread: recut && reread.size < own.length,
    reread,
    marks: [...placed, ...kept].sort((a, b) => a.word - b.word),
  };
}

const styleCostOf = ({ cost }: Match): number => cost.style + cost.wording;

/** Whether the score sees anything wrong with the words themselves. A few such faults are its noise. */
function hasStyleFaults(texts: PairedWords[]): boolean {
  return texts.length > 0 && texts.filter(({ match }) => styleCostOf(match) > 0).length * 5 >= texts.length;
}

/** The widest words, since they say most. */
function samplesOf(texts: PairedWords[], isRestyled: boolean, { pictures }: PageEvidence): WordSample[] {
  const weighed = texts.filter(({ match }) => match.weight > 0);
  const pool = weighed.length * 2 >= texts.length ? weighed : texts;
  const widest = pool.toSorted((a, b) => b.match.candidate.width - a.match.candidate.width);
  // Two are enough to show the ground.
  return widest.slice(0, isRestyled ? SAMPLED_WORDS : 2).flatMap((words) => {
    const [found, wanted] = (['candidate', 'original'] as const).map((side) => pictures[side].inkIn(words.match[side]));
    return found && wanted ? { ...words, found, wanted } : [];
  });
}

function groundOf(samples: WordSample[]): TextStyle['ground'] {
  const flat = samples.filter(({ found, wanted }) => found.isGroundFlat && wanted.isGroundFlat);
  const differing = flat.filter(({ found, wanted }) => distance(found.ground, wanted.ground) > SAME_COLOUR);
  if (differing.length * 2 <= samples.length) return undefined;
  return { found: differing[0].found.ground, wanted: differing[0].wanted.ground };
}

function fromStyles(
  { dom, original }: PageEvidence,
  marks: WordLandmark[],
  samples: WordSample[],
  detectors: TextDetector[],
): Partial<TextStyle> | undefined {
  const counterparts = marks.filter(({ counterpart }) => counterpart !== undefined);
  if (!original || counterparts.length === 0) return undefined;
  const [mark] = counterparts;
  const counterpart = original.page.words[mark.counterpart as number].node;
  const [own, other] = [dom.style(mark.node), original.style(counterpart)];
  const scale = original.px(counterpart, 'font-size') / dom.px(mark.node, 'font-size');
  // A transform or zoom draws text in another size than its style says.
  if (!(Math.abs(Math.log(mark.wanted.height / mark.found.height / scale)) < 0.3)) return undefined;
  const words = counterparts.map(({ word, counterpart }) => ({
    found: dom.page.words[word].text,
    wanted: original.page.words[counterpart as number].text,
  }));
  const letters = sum(words, ({ found }) => found.length);
  const width = sum(counterparts, ({ found }) => found.width) - letters * dom.px(mark.node, 'letter-spacing');
  const wantedWidth =
    sum(counterparts, ({ wanted }) => wanted.width) - letters * original.px(counterpart, 'letter-spacing');
  const usual = (of: (sample: WordSample) => number): number | undefined => upperMedian(samples.map(of));
  const inkRatio = usual(({ found, wanted }) => wanted.mass / found.mass / scale ** 2) ?? 1;
  const pair = {
    own,
    other,
    scale,
    words,
    // Two weights or two names often come to the same face.
    hasOtherMetrics: Math.abs(wantedWidth / width / scale - 1) > 0.004 || Math.abs(inkRatio - 1) > 0.08,
    hasOtherLetters: (usual(({ found, wanted }) => likeness(found, wanted)) ?? 1) < 0.9,
  };
  const wanted = detectors.map((kind) => [kind.longhand, kind.compare(pair)]).filter(([, value]) => value);
  return {
    counterpart,
    wanted: Object.fromEntries(wanted),
    colour: colourFromStyles(own.color, other.color, samples),
    lineHeight: {
      found: lineHeightOf(dom, mark.word),
      wanted: lineHeightOf(original, mark.counterpart as number),
      slack: 0.3,
    },
  };
}
