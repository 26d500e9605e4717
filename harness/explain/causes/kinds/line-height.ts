import { centreOf } from '../../../model/boxes.js';
import { idOf } from '../../css/cascade.js';
import type { Dom } from '../../css/dom.js';
import type { Evidence, WordMark } from '../evidence.js';
import { type Kind, sentence, spaced, values } from '../finding.js';
import type { Gap } from '../gaps.js';
import type { Difference, Look } from '../looks.js';
import { errorOf, groupBy, median, rounded, sum } from '../numbers.js';
import { textFinding } from './text-kind.js';

/** In font sizes. */
const LEAST_EXCESS = 0.08;

export const lineHeight: Kind = {
  find: (scene) =>
    scene.looks.flatMap((look) => {
      const { dom, cascade } = scene.evidence;
      const [node] = look.nodes;
      const own = ownLineHeight(look, dom.px(node, 'font-size'), cascade.chain(node, 'line-height').at(-1)?.part.value);
      if (!own) return [];
      const about = look.isExact ? '' : 'about ';
      const say = sentence(
        'has',
        `a line height of ${spaced(own.found)}, and should have ${about}${spaced(own.wanted)}`,
      );
      const target = { node, longhand: 'line-height' };
      const finding = textFinding(
        scene,
        look,
        ['line-height', 'line-height'],
        { ...own, say, target, faults: ['leading'] },
        ['position'],
      );
      const explains: typeof finding.explains = (match, owner) =>
        match.faults.leading > 0 && look.nodes.includes(owner) ? ['style', 'position'] : finding.explains(match, owner);
      return { ...finding, explains };
    }),
};

/** One that follows the font size comes right with it. A factor is given as one, so that all sizes share the cause. */
function ownLineHeight(
  { lineHeight, size }: Look,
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
export function lineErrorOf(mark: WordMark, dom: Dom, look?: Pick<Look, 'size'>): number {
  const offCentre = centreOf(mark.found).y - centreOf(dom.page.words[mark.word]).y;
  return errorOf(mark, 'y') - offCentre * (1 - (look?.size ? look.size.wanted / look.size.found : 1));
}

export function lineHeightFromPixels(
  marks: WordMark[],
  dom: Dom,
  font: Pick<Look, 'size' | 'isRough'>,
): Look['lineHeight'] {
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
  const typical = pitches.filter((pitch) => Math.abs(pitch - median(pitches)) <= 1.5);
  const wanted = rounded(sum(typical, (pitch) => pitch) / typical.length, typical.length > 3 ? 1 : 0);
  const slack = (font.isRough ? found / 7 : font.size ? 0.5 : 0) + (typical.length > 3 ? 0.6 : 1.2);
  return { found, wanted: Math.abs(wanted - found) <= slack && !font.size ? found : wanted, slack };
}

/**
 * A screenshot does not show the height of a single line, and a wrong one looks like two wrong gaps. Where several kinds
 * of text under one declaration are off by the same share of their size, above and below, it is that declaration.
 * Sets those looks' `lineHeight`, and says whether there were any.
 */
export function inferLineHeights({ dom, cascade }: Evidence, looks: Look[], gaps: Gap[]): boolean {
  const [above, below] = (['after', 'before'] as const).map((end) => groupBy(gaps, (gap) => gap[end].block?.look));
  const texts = looks
    .filter(({ marks, size, isOtherFace }) => marks.length > 0 && !size && !isOtherFace)
    .map((look) => {
      const [node] = look.nodes;
      const errors = [above, below].flatMap((side) =>
        side.has(look) ? median((side.get(look) as Gap[]).map(({ error }) => error)) : [],
      );
      const isEven = errors.length === 2 && Math.abs(errors[0] - errors[1]) <= 2;
      const excess = look.lineHeight
        ? look.lineHeight.found - look.lineHeight.wanted
        : isEven
          ? errors[0] + errors[1]
          : 0;
      return { look, node, errors, size: dom.px(node, 'font-size'), excess: Math.abs(excess) >= 3 ? excess : 0 };
    });
  let isInferred = false;
  for (const [declaration, alike] of groupBy(texts, ({ node }) => idOf(cascade.inForce(node, 'line-height')))) {
    const votes = alike.filter(({ excess, size }) => Math.abs(excess / size) >= LEAST_EXCESS);
    const usual = median(votes.map(({ excess, size }) => excess / size));
    const agreeing = votes.filter(({ excess, size }) => Math.abs(excess - usual * size) <= 2);
    // Text of one size in like boxes may as well have one wrong padding.
    const isSure = new Set(agreeing.map(({ size }) => size)).size > 1 || agreeing.some(({ look }) => look.lineHeight);
    if (declaration === undefined || !isSure) continue;
    const share = sum(agreeing, ({ excess }) => excess) / sum(agreeing, ({ size }) => size);
    for (const { look, errors, size } of alike) {
      const half = (share * size) / 2;
      if (look.lineHeight || errors.length === 0 || errors.some((error) => error / half < 0.5)) continue;
      const found = lineHeightOf(dom, look.marks[0].word);
      look.lineHeight = { found, wanted: rounded(found - 2 * half, 1), slack: 2 };
      isInferred = true;
    }
  }
  return isInferred;
}
