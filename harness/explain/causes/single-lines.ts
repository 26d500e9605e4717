import { idOf } from '../css/cascade.js';
import type { Evidence } from './evidence.js';
import type { Gap } from './gaps.js';
import { type Look, lineHeightOf } from './looks.js';
import { groupBy, median, rounded, sum } from './numbers.js';

/** In font sizes. */
const LEAST_EXCESS = 0.08;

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
