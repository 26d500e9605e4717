import { distance, type Rgb } from '../../model/colours.js';
import type { Match } from '../../model/matches.js';
import type { Face } from '../../model/trials.js';
import { totalOf } from '../../score/cost.js';
import { firstRunsOf, placeRuns, type Run, wholeRunOf } from './drawn-words.js';
import type { Evidence, PairedWords, WordMark } from './evidence.js';
import { likeness } from './ink.js';
import { colourFromPixels, colourFromStyles, SAME_COLOUR } from './kinds/colour.js';
import { lineHeightFromPixels, lineHeightOf } from './kinds/line-height.js';
import type { TextKind } from './kinds/text-kind.js';
import { groupBy, median, sum } from './numbers.js';
import { fitFace, fitsOf, type InkPair, type OtherFont } from './text-rivals.js';

export interface Difference<T> {
  found: T;
  wanted: T;
}

/** How the original sets the text of some nodes that the candidate sets alike. Only differences are given. */
export interface Look {
  nodes: number[];
  marks: WordMark[];
  samples: Sample[];
  /** The original page's node. Without one, all is estimated from pixels. */
  twin?: number;
  isExact: boolean;
  /** By longhand, where it is not the candidate's. */
  wanted: Face;
  /** Words drawn so give the screenshot's very pixels. */
  isSure?: boolean;
  /** No face that the page has fits the screenshot. */
  isOtherFace?: boolean;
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
  spacing?: Difference<number>;
  style?: Difference<string>;
  family?: Difference<string>;
  colour?: Difference<Rgb>;
  ground?: Difference<Rgb>;
  /** Given also where it is right. A screenshot shows it only in text of several lines. */
  lineHeight?: Difference<number> & { slack: number };
}

export type Sample = PairedWords & InkPair;

const SAMPLED_WORDS = 8;
/** The costliest are drawn with rival faces. */
const MOST_DRAWN = 16;
/** As a logarithm: the most that fonts differ in width. */
const FONTS_DIFFER = 0.35;

export async function measureLooks(evidence: Evidence, kinds: TextKind[]): Promise<Look[]> {
  const { dom, original, texts, words } = evidence;
  const [marksOf, textsOf] = [groupBy(words, ({ node }) => node), groupBy(texts, ({ node }) => node)];
  const twinOf = (node: number): number | undefined => {
    const twin = marksOf.get(node)?.find((mark) => mark.twin !== undefined)?.twin;
    return twin === undefined ? undefined : original?.page.words[twin].node;
  };
  // Text that the candidate sets alike need not be alike in the original.
  const groups = groupBy(new Set([...marksOf.keys(), ...textsOf.keys()]), (node) => {
    const other = original?.nodes[twinOf(node) ?? -1]?.style ?? isRestyled(textsOf.get(node) ?? []);
    return [dom.nodes[node].style, dom.name(node), other].join();
  });
  const drafts = [...groups.values()].map((nodes) => {
    const own = nodes.flatMap((node) => textsOf.get(node) ?? []);
    const marks = nodes.flatMap((node) => marksOf.get(node) ?? []).sort((a, b) => a.word - b.word);
    const samples = samplesOf(own, evidence);
    const read = fromStyles(evidence, marks, samples, kinds);
    // Words that are only out of place may be of another width, and on a photo the score's boxes are rough.
    const isRough = samples.some(({ wanted }) => !wanted.isGroundFlat);
    const doubtOf = ({ match }: PairedWords): number =>
      isRough || match.offset.x !== 0 ? totalOf(match.cost) / 100 : 0;
    const cost = read ? 0 : sum(own, isRestyled(own) ? ({ match }) => lookCostOf(match) : doubtOf);
    return { nodes, marks, samples, own, read, cost };
  });
  const drawn = drafts
    .filter(({ cost }) => cost > 0)
    .sort((a, b) => b.cost - a.cost)
    .slice(0, MOST_DRAWN);
  const families = drawn.length > 0 ? await evidence.tryOut('families') : [];
  const fits = await Promise.all(drawn.map((draft) => fromRivals(evidence, draft, kinds, families)));
  const looks = drafts.map((draft): Look => {
    const { nodes, samples, own, read } = draft;
    const { wanted = {}, marks = draft.marks, ...known } = read ?? fits[drawn.indexOf(draft)] ?? {};
    const style: Face = dom.style(nodes[0]);
    const differs = <T>(longhand: string, parse: (value: string) => T): Difference<T> | undefined =>
      wanted[longhand] === undefined ? undefined : { found: parse(style[longhand]), wanted: parse(wanted[longhand]) };
    const [size, weight, spacing] = ['font-size', 'font-weight', 'letter-spacing'].map((longhand) =>
      differs(longhand, (value) => Number.parseFloat(value) || 0),
    );
    const look: Look = {
      ...{ nodes, marks, samples, wanted, size, weight, spacing, isExact: Boolean(read), ground: groundOf(samples) },
      style: differs('font-style', String),
      family: differs('font-family', String),
      ...known,
    };
    if (read) return look;
    look.isRough = !look.reread && samples.some(({ wanted }) => !wanted.isGroundFlat);
    const isOtherStroke = Boolean(
      weight || look.family || look.isUnread || (size && Math.abs(size.wanted / size.found - 1) > 0.1),
    );
    const colour = isRestyled(own) ? colourFromPixels(style.color, samples, isOtherStroke) : undefined;
    return { ...look, colour, lineHeight: lineHeightFromPixels(marks, dom, look) };
  });
  // A face that the page has not used yet is not loaded, and trials need it.
  const unused = looks.filter(({ isExact, weight, style, family }) => isExact && (weight || style || family));
  await Promise.all(
    unused.map(({ nodes, samples, wanted }) =>
      fitsOf(
        evidence,
        samples.slice(0, 1).map(({ text, found }) => [text, found]),
        [{ ...dom.style(nodes[0]), ...wanted }],
      ),
    ),
  );
  return looks;
}

async function fromRivals(
  evidence: Evidence,
  { nodes, marks, samples, own }: Pick<Look, 'nodes' | 'marks' | 'samples'> & { own: PairedWords[] },
  kinds: TextKind[],
  families: string[],
): Promise<Partial<Look>> {
  let fit = await fitFace(evidence, nodes[0], samples, kinds, families);
  const isGarbled = own.some(({ match }) => match.faults.garbled >= 0.5);
  let recut: Run[] | undefined;
  for (const cut of isRestyled(own) ? [wholeRunOf, firstRunsOf] : []) {
    const runs = fit?.face ? [] : cut(evidence, own);
    const other = await fitFace(
      evidence,
      nodes[0],
      runs.map(({ pair }) => pair),
      kinds,
      families,
    );
    if (other?.face) [fit, recut] = [other, runs];
  }
  if (!fit?.face) {
    const [otherFont, isUnread] = [fit?.otherFont, isRestyled(own)];
    const isPaired = !isGarbled && own.every(({ match }) => match.faults.torn === 0);
    const isOtherFace = otherFont && isUnread && isPaired && Math.abs(Math.log(otherFont.widening)) <= FONTS_DIFFER;
    return isOtherFace ? { isUnread, isOtherFace, otherFont } : { isUnread, isDrawn: Boolean(fit) };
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

const lookCostOf = ({ cost }: Match): number => cost.style + cost.wording;

/** Whether the score sees anything wrong with the words themselves. A few such faults are its noise. */
function isRestyled(texts: PairedWords[]): boolean {
  return texts.length > 0 && texts.filter(({ match }) => lookCostOf(match) > 0).length * 5 >= texts.length;
}

/** The widest words, since they say most. */
function samplesOf(texts: PairedWords[], { pictures }: Evidence): Sample[] {
  const weighed = texts.filter(({ match }) => match.weight > 0);
  const pool = weighed.length * 2 >= texts.length ? weighed : texts;
  const widest = pool.toSorted((a, b) => b.match.candidate.width - a.match.candidate.width);
  // Two are enough to show the ground.
  return widest.slice(0, isRestyled(texts) ? SAMPLED_WORDS : 2).flatMap((words) => {
    const [found, wanted] = (['candidate', 'original'] as const).map((side) => pictures[side].inkIn(words.match[side]));
    return found && wanted ? { ...words, found, wanted } : [];
  });
}

function groundOf(samples: Sample[]): Look['ground'] {
  const flat = samples.filter(({ found, wanted }) => found.isGroundFlat && wanted.isGroundFlat);
  const differing = flat.filter(({ found, wanted }) => distance(found.ground, wanted.ground) > SAME_COLOUR);
  if (differing.length * 2 <= samples.length) return undefined;
  return { found: differing[0].found.ground, wanted: differing[0].wanted.ground };
}

function fromStyles(
  { dom, original }: Evidence,
  marks: WordMark[],
  samples: Sample[],
  kinds: TextKind[],
): Partial<Look> | undefined {
  const twins = marks.filter(({ twin }) => twin !== undefined);
  if (!original || twins.length === 0) return undefined;
  const [mark] = twins;
  const twin = original.page.words[mark.twin as number].node;
  const [own, other] = [dom.style(mark.node), original.style(twin)];
  const scale = original.px(twin, 'font-size') / dom.px(mark.node, 'font-size');
  // A transform or zoom draws text in another size than its style says.
  if (!(Math.abs(Math.log(mark.wanted.height / mark.found.height / scale)) < 0.3)) return undefined;
  const words = twins.map(({ word, twin }) => ({
    found: dom.page.words[word].text,
    wanted: original.page.words[twin as number].text,
  }));
  const letters = sum(words, ({ found }) => found.length);
  const width = sum(twins, ({ found }) => found.width) - letters * dom.px(mark.node, 'letter-spacing');
  const wantedWidth = sum(twins, ({ wanted }) => wanted.width) - letters * original.px(twin, 'letter-spacing');
  const usual = (of: (sample: Sample) => number): number | undefined => median(samples.map(of));
  const inkRatio = usual(({ found, wanted }) => wanted.mass / found.mass / scale ** 2) ?? 1;
  const pair = {
    own,
    other,
    scale,
    words,
    // Two weights or two names often come to the same face.
    isFaceOff: Math.abs(wantedWidth / width / scale - 1) > 0.004 || Math.abs(inkRatio - 1) > 0.08,
    hasOtherLetters: (usual(({ found, wanted }) => likeness(found, wanted)) ?? 1) < 0.9,
  };
  const wanted = kinds.map((kind) => [kind.longhand, kind.compare(pair)]).filter(([, value]) => value);
  return {
    twin,
    wanted: Object.fromEntries(wanted),
    colour: colourFromStyles(own.color, other.color, samples),
    lineHeight: {
      found: lineHeightOf(dom, mark.word),
      wanted: lineHeightOf(original, mark.twin as number),
      slack: 0.3,
    },
  };
}
