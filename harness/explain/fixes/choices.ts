import { distance, hexOf, parseColour } from '../../model/colours.js';
import { isExact } from '../causes/kinds/text-detector.js';
import type { TrialView } from './trial-view.js';

/** The values that the original suggests for a longhand of a node. */
export function choicesFor({ page, wantedValues }: TrialView, node: number, longhand: string): string[] {
  const { textStyles, findings, evidence } = page;
  const wantedValue = wantedValues.find((each) => each.node === node && each.longhand === longhand);
  if (wantedValue) return [/color$/.test(longhand) ? shortHex(wantedValue.value) : wantedValue.value];
  const textStyle = textStyles.find(({ nodes }) => nodes.includes(node));
  const wanted = findings.find(
    ({ kind, target }) => kind !== 'width' && target?.node === node && target.longhand === longhand,
  )?.wanted;
  if (longhand === 'font-weight') {
    const weight = textStyle?.weight;
    if (textStyle && isExact(textStyle)) return weight ? [String(weight.wanted)] : [];
    const usual = [700, 400, 600, 500, 300, 800, 900, 200].filter(
      (each) => each !== evidence.dom.px(node, 'font-weight'),
    );
    return usual.filter((each) => !weight || each > weight.found === weight.wanted > weight.found).map(String);
  }
  if (longhand === 'font-style') return textStyle?.style ? [textStyle.style.wanted] : [];
  if (longhand === 'grid-template-columns')
    return Number(wanted) ? [wanted === '1' ? '1fr' : `repeat(${wanted}, 1fr)`] : [];
  const colour = longhand === 'color' ? textStyle?.colour?.wanted : parseColour(wanted)?.rgb;
  if (!colour) return [];
  if (longhand !== 'color' || (textStyle && isExact(textStyle))) return [shortHex(hexOf(colour))];
  // An estimate that is close to a colour of the page's own is that colour.
  const palette = evidence.cascade.rules.flatMap(({ declarations }) =>
    declarations.flatMap(({ value }) => parseColour(value) ?? []),
  );
  const [known] = palette
    .filter(({ rgb, alpha }) => alpha === 1 && distance(rgb, colour) <= 3)
    .sort((a, b) => distance(a.rgb, colour) - distance(b.rgb, colour));
  return [shortHex(hexOf(known?.rgb ?? colour))];
}

function shortHex(hex: string): string {
  return hex.replace(/^#(.)\1(.)\2(.)\3$/, '#$1$2$3');
}
