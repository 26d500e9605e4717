import { type InForce, idOf } from '../../css/cascade.js';
import type { PageEvidence } from '../evidence.js';
import { px, sentence, setOn, values } from '../finding.js';
import { groupBy, rounded, sum, upperMedian } from '../numbers.js';
import type { Difference, TextStyle } from '../text-styles.js';
import { aboutOf, type TextDetector, textFinding } from './text-detector.js';

interface BaseSize extends Difference<number> {
  place: InForce;
}

export const fontSize: TextDetector = {
  longhand: 'font-size',
  compare: ({ own, other }) =>
    Math.abs(Number.parseFloat(own['font-size']) - Number.parseFloat(other['font-size'])) >= 0.1 && other['font-size'],
  find(context) {
    const { dom, cascade } = context.evidence;
    const bases = wrongBaseSizes(context.evidence, context.textStyles);
    return context.textStyles.flatMap((textStyle) => {
      const base = bases.get(textStyle);
      const size = base ?? textStyle.size;
      if (!size) return [];
      const shown = values(size.found, size.wanted);
      return textFinding(context, textStyle, ['font-size', 'font-size'], {
        ...shown,
        ...(base && {
          declarations: cascade.chain(base.place.node, 'font-size'),
          subject: dom.name(base.place.node),
          target: { node: base.place.node, longhand: 'font-size', value: shown.wanted },
          trial: setOn([base.place.node], { 'font-size': shown.wanted }),
        }),
        say: sentence('is', `set in ${px(size.found)} type, and should be ${aboutOf(textStyle)}${px(size.wanted)}`),
      });
    });
  },
};

/** Where most of the text whose size follows one declaration, by `em` or `rem`, is off by one factor, it is that one. */
function wrongBaseSizes(evidence: PageEvidence, textStyles: TextStyle[]): Map<TextStyle, BaseSize> {
  const { dom } = evidence;
  const wrong = new Map<TextStyle, BaseSize>();
  const based = textStyles.flatMap((textStyle) => {
    const place = baseOf(evidence, textStyle.nodes[0]);
    return place ? { textStyle, place, scale: textStyle.size ? textStyle.size.wanted / textStyle.size.found : 1 } : [];
  });
  for (const texts of groupBy(based, ({ place }) => idOf(place)).values()) {
    const resized = texts.filter(({ textStyle }) => textStyle.size);
    const usual = upperMedian(resized.map(({ scale }) => scale));
    const alike = resized.filter(({ scale }) => Math.abs(scale - usual) <= Math.max(0.008, Math.abs(usual - 1) / 4));
    const wordsIn = (some: typeof texts): number => sum(some, ({ textStyle }) => textStyle.marks.length);
    if (new Set(alike.map(({ textStyle }) => textStyle.size?.found)).size < 2 || wordsIn(alike) < 0.7 * wordsIn(texts))
      continue;
    const [{ place }] = alike;
    const found = dom.px(place.node, 'font-size');
    const wanted = rounded(
      (found * sum(alike, ({ textStyle, scale }) => scale * textStyle.marks.length)) / wordsIn(alike),
      1,
    );
    // A few words give a rougher estimate.
    const near = resized.filter(({ scale }) => Math.abs(scale - usual) < Math.abs(usual - 1) * 0.6);
    for (const { textStyle } of near) wrong.set(textStyle, { place, found, wanted });
  }
  return wrong;
}

/** The first declaration of a size that follows no other. The browser's own sizes for headings are in `em`. */
function baseOf(evidence: PageEvidence, node: number): InForce | undefined {
  const { dom, cascade } = evidence;
  const chain = cascade.chain(node, 'font-size');
  const [at, value] = [chain[0]?.node ?? node, chain.at(-1)?.part.value ?? 'em'];
  if (at === 0 || !/(em|%)$/.test(value)) return chain[0];
  if (value.endsWith('rem')) return cascade.declared(0, 'font-size') ?? chain[0];
  return baseOf(evidence, dom.nodes[at].parent) ?? chain[0];
}
