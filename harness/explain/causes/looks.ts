import { centreOf } from '../../model/boxes.js';
import { distance, mixed, parseColour, type Rgb } from '../../model/colours.js';
import type { Dom } from '../css/dom.js';
import type { Evidence, WordMark } from './evidence.js';
import { type Ink, likeness } from './ink.js';
import { errorOf, groupBy, highest, median, rounded, sum } from './numbers.js';

export interface Difference<T> {
  found: T;
  wanted: T;
}

/** How the original sets the text of some nodes that the candidate sets alike. Only differences are given. */
export interface Look {
  nodes: number[];
  marks: WordMark[];
  /** Read from an original page's styles, where otherwise it is estimated from pixels. */
  isExact: boolean;
  size?: Difference<number>;
  weight?: Difference<number>;
  spacing?: Difference<number>;
  style?: Difference<string>;
  family?: Difference<string>;
  /** The letterforms differ, so pixels say nothing sure of size or weight. */
  isOtherFace?: boolean;
  colour?: Difference<Rgb>;
  ground?: Difference<Rgb>;
  /** Given also where it is right. A screenshot shows it only in text of several lines. */
  lineHeight?: Difference<number> & { slack: number };
}

interface Sample {
  mark: WordMark;
  found: Ink;
  wanted: Ink;
}

const SAMPLED_WORDS = 8;
/** The score's own tolerance for a flat colour. */
export const SAME_COLOUR = 4;
const SAME_FACE = 0.62;
/** How much more ink bold has than regular, at one size. */
const BOLD_INK = 1.4;

export function measureLooks(evidence: Evidence): Look[] {
  const { dom, original } = evidence;
  const twinStyles = new Map<number, number>();
  for (const { node, twin } of evidence.words) {
    if (original && twin !== undefined) twinStyles.set(node, original.nodes[original.page.words[twin].node].style);
  }
  const groups = groupBy(evidence.words, ({ node }) =>
    [dom.nodes[node].style, dom.name(node), twinStyles.get(node)].join(),
  );
  return [...groups.values()].map((marks): Look => {
    const samples = samplesOf(marks, evidence);
    const nodes = [...new Set(marks.map(({ node }) => node))];
    const exact = original && fromStyles(marks, samples, dom, original);
    const ground = groundOf(samples);
    return { nodes, marks, isExact: Boolean(exact), ground, ...(exact ?? fromPixels(marks, samples, dom)) };
  });
}

/** `normal` is about as high as a word's own box. */
export function lineHeightOf(dom: Dom, word: number): number {
  const { node, height } = dom.page.words[word];
  return dom.px(node, 'line-height') || height;
}

/** The error of the middle of a word's line. Ink of another size stands otherwise in its line. */
export function lineErrorOf(mark: WordMark, dom: Dom, look?: Pick<Look, 'size'>): number {
  const offCentre = centreOf(mark.found).y - centreOf(dom.page.words[mark.word]).y;
  return errorOf(mark, 'y') - offCentre * (1 - (look?.size ? look.size.wanted / look.size.found : 1));
}

/** Whether the score sees anything wrong with the words themselves. A few such faults are its noise. */
function isRestyled(marks: WordMark[]): boolean {
  return marks.filter(({ match }) => match && match.cost.style > 0).length * 5 >= marks.length;
}

function samplesOf(marks: WordMark[], { pictures }: Evidence): Sample[] {
  const matched = marks.filter(({ match }) => match);
  const pool = matched.length * 2 >= marks.length ? matched : marks;
  // Two are enough to show the ground.
  const widest = pool.toSorted((a, b) => b.found.width - a.found.width).slice(0, isRestyled(marks) ? SAMPLED_WORDS : 2);
  return widest.flatMap((mark) => {
    const { candidate = mark.found, original = mark.wanted } = (mark.twin !== undefined && mark.match) || {};
    const found = pictures.candidate.inkIn(candidate);
    const wanted = pictures.original.inkIn(original);
    return found && wanted ? { mark, found, wanted } : [];
  });
}

function groundOf(samples: Sample[]): Look['ground'] {
  const flat = samples.filter(({ found, wanted }) => found.isGroundFlat && wanted.isGroundFlat);
  const differing = flat.filter(({ found, wanted }) => distance(found.ground, wanted.ground) > SAME_COLOUR);
  if (differing.length * 2 <= samples.length) return undefined;
  return { found: differing[0].found.ground, wanted: differing[0].wanted.ground };
}

function fromStyles(marks: WordMark[], samples: Sample[], dom: Dom, original: Dom): Partial<Look> | undefined {
  const mark = marks.find(({ twin }) => twin !== undefined);
  if (!mark) return undefined;
  const twin = original.page.words[mark.twin as number].node;
  const [own, other] = [dom.style(mark.node), original.style(twin)];
  const numbers = (property: 'font-size' | 'font-weight' | 'letter-spacing', least: number): Look['size'] => {
    const [found, wanted] = [dom.px(mark.node, property), original.px(twin, property)];
    return Math.abs(found - wanted) >= least ? { found, wanted } : undefined;
  };
  const scale = original.px(twin, 'font-size') / dom.px(mark.node, 'font-size');
  // A transform or zoom draws text in another size than its style says.
  if (!(Math.abs(Math.log(mark.wanted.height / mark.found.height / scale)) < 0.3)) return undefined;
  const spacing = numbers('letter-spacing', 0.1);
  const twins = marks.filter((each) => each.twin !== undefined);
  const glyphs = (side: 'found' | 'wanted'): number =>
    sum(twins, (each) => each[side].width - (spacing?.[side] ?? 0) * dom.page.words[each.word].text.length);
  const isWidthOff = Math.abs(glyphs('wanted') / glyphs('found') / scale - 1) > 0.004;
  const inkRatio =
    samples.length > 0 ? median(samples.map(({ found, wanted }) => wanted.mass / found.mass)) : scale ** 2;
  // Two weights or two names often come to the same face.
  const isFaceOff = isWidthOff || Math.abs(inkRatio / scale ** 2 - 1) > 0.08;
  const [family, wantedFamily] = [own, other].map((style) => style['font-family'].split(',')[0].replace(/["']/g, ''));
  const isSameFamily = family.toLowerCase() === wantedFamily.toLowerCase();
  const weight = isFaceOff ? numbers('font-weight', 100) : undefined;
  const style =
    own['font-style'] === other['font-style'] ? undefined : { found: own['font-style'], wanted: other['font-style'] };
  const isOtherFace = samples.length > 0 && median(samples.map(({ found, wanted }) => likeness(found, wanted))) < 0.9;
  return {
    size: numbers('font-size', 0.1),
    weight,
    spacing: spacing && Math.abs(spacing.found * scale - spacing.wanted) >= 0.1 ? spacing : undefined,
    style,
    family:
      !isSameFamily && isFaceOff && (isOtherFace || !(weight || style))
        ? { found: family, wanted: wantedFamily }
        : undefined,
    colour: colourFromStyles(own.color, other.color, samples),
    lineHeight: {
      found: lineHeightOf(dom, mark.word),
      wanted: lineHeightOf(original, mark.twin as number),
      slack: 0.3,
    },
  };
}

/** As it shows on its ground, since either side may be translucent. */
function colourFromStyles(own: string, other: string, samples: Sample[]): Look['colour'] {
  if (own === other || samples.length === 0) return undefined;
  const [found, wanted] = [own, other].map(parseColour);
  if (!found || !wanted) return colourFromPixels(own, samples, false);
  const [sample] = samples;
  const colour = {
    found: mixed(sample.found.ground, found.rgb, found.alpha),
    wanted: mixed(sample.wanted.ground, wanted.rgb, wanted.alpha),
  };
  // The opacity of an ancestor can make two colours look alike.
  const isSeen = samples.some((each) => distance(each.found.core, each.wanted.core) > 2);
  return isSeen && distance(colour.found, colour.wanted) > SAME_COLOUR ? colour : undefined;
}

function fromPixels(marks: WordMark[], samples: Sample[], dom: Dom): Partial<Look> {
  if (!isRestyled(marks)) return { lineHeight: lineHeightFromPixels(marks, dom, {}) };
  const font = fontFromPixels(marks, samples, dom);
  const isOtherStroke = Boolean(font.weight || font.isOtherFace || font.size);
  return {
    ...font,
    colour: colourFromPixels(dom.style(marks[0].node).color, samples, isOtherStroke),
    lineHeight: lineHeightFromPixels(marks, dom, font),
  };
}

/** Size changes width, height and ink alike. Weight changes mostly ink, and letter spacing only width. */
function fontFromPixels(marks: WordMark[], samples: Sample[], dom: Dom): Partial<Look> {
  const measured = marks.filter(({ match, found }) => match && found.width > found.height);
  if (samples.length === 0 || measured.length === 0 || !samples[0].mark.match) return {};
  const { node } = marks[0];
  // On a photo, ink is too unsure to speak of another font.
  const otherFace = samples[0].found.isGroundFlat ? { isOtherFace: true } : {};
  const ratio = (of: (ink: Ink) => number): number =>
    median(samples.map(({ found, wanted }) => of(wanted) / of(found)));
  const usual = median(measured.map(({ found, wanted }) => wanted.width / found.width));
  const typical = measured.filter(
    ({ found, wanted }) => Math.abs(wanted.width - found.width * usual) <= 2 + 0.08 * found.width,
  );
  const extent = sum(typical, ({ found }) => found.width);
  const width = sum(typical, ({ wanted }) => wanted.width) / extent;
  const [height, ink] = [ratio(({ spread }) => spread), ratio(({ mass }) => mass)];
  if (median(samples.map(({ found, wanted }) => likeness(found, wanted))) < SAME_FACE) return otherFace;

  const sized = (scale: number): Look['size'] => {
    const found = dom.px(node, 'font-size');
    const wanted = found * scale;
    const isNearWhole = Math.abs(wanted - Math.round(wanted)) <= Math.max(0.15, wanted * 0.006);
    return { found, wanted: rounded(wanted, isNearWhole ? 0 : 1) };
  };
  const stroke = ink / (height * Math.sqrt(width * height));
  if (Math.abs(Math.log(stroke)) > 0.16) {
    const found = dom.px(node, 'font-weight');
    const wanted = Math.max(100, Math.min(900, rounded(found + (300 * Math.log(stroke)) / Math.log(BOLD_INK), 0)));
    if (Math.abs(wanted - found) < 100) return otherFace;
    return { weight: { found, wanted }, size: Math.abs(height - 1) > 0.1 ? sized(height) : undefined };
  }
  // The box of a word's ink is exact to a pixel.
  const noise = samples[0].found.isGroundFlat ? 1.5 * Math.sqrt(typical.length) : 1.5 * typical.length;
  if (Math.abs(width - 1) < Math.max(0.01, noise / extent)) return {};
  const glyph = (height + Math.sqrt(ink)) / 2;
  if (Math.abs(glyph - width) < Math.min(Math.abs(glyph - 1), 0.03 + Math.abs(width - 1) / 4))
    return { size: sized(width) };
  if (Math.abs(height - 1) > 0.02 || Math.abs(ink - 1) > 0.05) return otherFace;
  const gaps = sum(typical, ({ word }) => dom.page.words[word].text.length - 1);
  const found = dom.px(node, 'letter-spacing');
  return gaps > 0 ? { spacing: { found, wanted: rounded(found + (extent * (width - 1)) / gaps, 1) } } : {};
}

/** Thin strokes never reach their colour. The candidate, whose colour is known, shows by how much they fall short. */
function colourFromPixels(own: string, samples: Sample[], isOtherStroke: boolean): Look['colour'] {
  const strongest = (side: 'found' | 'wanted'): Ink | undefined =>
    highest(
      samples.map((sample) => sample[side]),
      ({ core, ground }) => distance(core, ground),
    );
  const [found, wanted] = [strongest('found'), strongest('wanted')];
  if (!found || !wanted) return undefined;
  const declared = parseColour(own);
  const full = declared ? mixed(found.ground, declared.rgb, declared.alpha) : found.core;
  const reach = Math.min(1, distance(found.core, found.ground) / distance(full, found.ground));
  // An icon font, a gradient or an ancestor's opacity decides, and not `color`.
  if (!(reach > 0.55) || distance(mixed(found.ground, full, reach), found.core) > 24) return undefined;
  const stretched = mixed(wanted.ground, wanted.core, 1 / reach);
  const estimate = stretched.map((level) => Math.max(0, Math.min(255, level))) as Rgb;
  const contrast = distance(full, found.ground);
  const doubt = (isOtherStroke ? 0.3 : 0) * contrast + (1 - reach) * 0.3 * contrast;
  // Another stroke changes how far the colour is reached, but not its hue.
  const alongOwn = mixed(found.ground, full, distance(estimate, found.ground) / contrast);
  const differs = distance(estimate, full) > SAME_COLOUR + doubt || distance(estimate, alongOwn) > 20 + doubt / 4;
  return differs && distance(estimate, full) > SAME_COLOUR && distance(found.core, wanted.core) > 2
    ? { found: full, wanted: estimate }
    : undefined;
}

function lineHeightFromPixels(marks: WordMark[], dom: Dom, font: Pick<Look, 'size'>): Look['lineHeight'] {
  const found = lineHeightOf(dom, marks[0].word);
  const pitches = marks.slice(1).flatMap((mark, index) => {
    const before = marks[index];
    if (mark.node !== before.node || mark.word - before.last > 3) return [];
    const own = dom.page.words[mark.word].y - dom.page.words[before.word].y;
    const pitch = own - lineErrorOf(mark, dom, font) + lineErrorOf(before, dom, font);
    const isOneLine = own < 1 || Math.abs(own - found) < 1.5;
    return isOneLine && pitch > found * 0.45 && pitch < found * 1.8 ? pitch : [];
  });
  if (pitches.length === 0) return undefined;
  const typical = pitches.filter((pitch) => Math.abs(pitch - median(pitches)) <= 1.5);
  const wanted = rounded(sum(typical, (pitch) => pitch) / typical.length, typical.length > 3 ? 1 : 0);
  const slack = (font.size ? 0.5 : 0) + (typical.length > 3 ? 0.6 : 1.2);
  return { found, wanted: Math.abs(wanted - found) <= slack && !font.size ? found : wanted, slack };
}
