import { centreOf } from '../../../model/boxes.js';
import { idOf } from '../../css/cascade.js';
import type { Dom } from '../../css/dom.js';
import type { PageEvidence, WordLandmark } from '../evidence.js';
import { type Detector, sentence, spaced, values } from '../finding.js';
import type { Gap } from '../gaps.js';
import { errorOf, groupBy, rounded, sum, upperMedian } from '../numbers.js';
import type { Difference, TextStyle } from '../text-styles.js';
import { isExact, textFinding } from './text-detector.js';

/** In font sizes. */
const LEAST_EXCESS = 0.08;

export const lineHeight: Detector = {
  find: (context) =>
    context.textStyles.flatMap((textStyle) => {
      const { dom, cascade } = context.evidence;
      const [node] = textStyle.nodes;
      const own = ownLineHeight(
        textStyle,
        dom.px(node, 'font-size'),
        cascade.chain(node, 'line-height').at(-1)?.part.value,
      );
      if (!own) return [];
      const about = isExact(textStyle) ? '' : 'about ';
      const say = sentence(
        'has',
        `a line height of ${spaced(own.found)}, and should have ${about}${spaced(own.wanted)}`,
      );
      const target = { node, longhand: 'line-height' };
      const finding = textFinding(
        context,
        textStyle,
        ['line-height', 'line-height'],
        { ...own, say, target, faults: ['leading'] },
        ['position'],
      );
      const explains: typeof finding.explains = (match, owner) =>
        match.faults.leading > 0 && textStyle.nodes.includes(owner)
          ? ['style', 'position']
          : finding.explains(match, owner);
      return { ...finding, explains };
    }),
};

/** One that follows the font size comes right with it. A factor is given as one, so that all sizes share the cause. */
function ownLineHeight(
  { lineHeight, size }: TextStyle,
  fontSize: number,
  declared = 'normal',
): Difference<string> | undefined {
  if (!lineHeight || Math.abs(lineHeight.found - lineHeight.wanted) <= lineHeight.slack) return undefined;
  const follows = size && /^(normal|[\d.]+(r?em|%)?)$/.test(declared);
  const expected = follows ? (lineHeight.found * size.wanted) / size.found : lineHeight.found;
  if (Math.abs(expected - lineHeight.wanted) <= lineHeight.slack + (declared === 'normal' ? 1 : 0)) return undefined;
  if (!/^[\d.]+$/.test(declared)) return values(lineHeight.found, lineHeight.wanted);
  return { found: declared, wanted: String(rounded(lineHeight.wanted / (size?.wanted ?? fontSize))) };
}

/** `normal` is about as high as a word's own box. */
export function lineHeightOf(dom: Dom, word: number): number {
  const { node, height } = dom.page.words[word];
  return dom.px(node, 'line-height') || height;
}

/** The error of the middle of a word's line. Ink of another size stands otherwise in its line. */
export function lineErrorOf(mark: WordLandmark, dom: Dom, textStyle?: Pick<TextStyle, 'size'>): number {
  const offCentre = centreOf(mark.found).y - centreOf(dom.page.words[mark.word]).y;
  return errorOf(mark, 'y') - offCentre * (1 - (textStyle?.size ? textStyle.size.wanted / textStyle.size.found : 1));
}

export function lineHeightFromPixels(
  marks: WordLandmark[],
  dom: Dom,
  font: Pick<TextStyle, 'size' | 'isRough'>,
): TextStyle['lineHeight'] {
  if (marks.length === 0) return undefined;
  const found = lineHeightOf(dom, marks[0].word);
  const pitches = marks.slice(1).flatMap((mark, index) => {
    const before = marks[index];
    if (mark.node !== before.node || mark.word - before.last > 3) return [];
    const own = dom.page.words[mark.word].y - dom.page.words[before.word].y;
    const pitch = own - lineErrorOf(mark, dom, font) + lineErrorOf(before, dom, font);
    const isOneLine = own < 1 || Math.abs(own - found) < 1.5;
    return isOneLine &&
      pitch > Math.max(found * 0.45, 0.8 * (font.size?.wanted ?? dom.px(mark.node, 'font-size'))) &&
      pitch < found * 1.8
      ? pitch
      : [];
  });
  if (pitches.length === 0) return undefined;
  const typical = pitches.filter((pitch) => Math.abs(pitch - upperMedian(pitches)) <= 1.5);
  const wanted = rounded(sum(typical, (pitch) => pitch) / typical.length, typical.length > 3 ? 1 : 0);
  const slack = (font.isRough ? found / 7 : font.size ? 0.5 : 0) + (typical.length > 3 ? 0.6 : 1.2);
  return { found, wanted: Math.abs(wanted - found) <= slack && !font.size ? found : wanted, slack };
}

/**
 * A screenshot does not show the height of a single line, and a wrong one looks like two wrong gaps. Where several
 * kinds of text under one declaration are off by the same share of their size, above and below, it is that declaration.
 * Sets those text styles' `lineHeight`, and says whether there were any.
 */
export function inferLineHeights({ dom, cascade }: PageEvidence, textStyles: TextStyle[], gaps: Gap[]): boolean {
  const [above, below] = (['after', 'before'] as const).map((end) => groupBy(gaps, (gap) => gap[end].block?.textStyle));
  const texts = textStyles
    .filter(({ marks, size, otherFont }) => marks.length > 0 && !size && !otherFont)
    .map((textStyle) => {
      const [node] = textStyle.nodes;
      const errors = [above, below].flatMap((side) =>
        side.has(textStyle) ? upperMedian((side.get(textStyle) as Gap[]).map(({ error }) => error)) : [],
      );
      const isEven = errors.length === 2 && Math.abs(errors[0] - errors[1]) <= 2;
      const excess = textStyle.lineHeight
        ? textStyle.lineHeight.found - textStyle.lineHeight.wanted
        : isEven
          ? errors[0] + errors[1]
          : 0;
      return { textStyle, node, errors, size: dom.px(node, 'font-size'), excess: Math.abs(excess) >= 3 ? excess : 0 };
    });
  let isInferred = false;
  for (const [declaration, alike] of groupBy(texts, ({ node }) => idOf(cascade.inForce(node, 'line-height')))) {
    const votes = alike.filter(({ excess, size }) => Math.abs(excess / size) >= LEAST_EXCESS);
    const usual = upperMedian(votes.map(({ excess, size }) => excess / size));
    const agreeing = votes.filter(({ excess, size }) => Math.abs(excess - usual * size) <= 2);
    // Text of one size in like boxes may as well have one wrong padding.
    const isSure =
      new Set(agreeing.map(({ size }) => size)).size > 1 || agreeing.some(({ textStyle }) => textStyle.lineHeight);
    if (declaration === undefined || !isSure) continue;
    const share = sum(agreeing, ({ excess }) => excess) / sum(agreeing, ({ size }) => size);
    for (const { textStyle, errors, size } of alike) {
      const half = (share * size) / 2;
      if (textStyle.lineHeight || errors.length === 0 || errors.some((error) => error / half < 0.5)) continue;
      const found = lineHeightOf(dom, textStyle.marks[0].word);
      textStyle.lineHeight = { found, wanted: rounded(found - 2 * half, 1), slack: 2 };
      isInferred = true;
    }
  }
  return isInferred;
}
