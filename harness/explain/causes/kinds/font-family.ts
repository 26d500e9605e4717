import { sentence } from '../finding.js';
import { type TextDetector, textDetector, textFinding } from './text-detector.js';

const MOST_FAMILIES = 6;

const firstOf = (families: string): string => families.split(',')[0].replace(/["']/g, '');

const named = textDetector('font-family', {
  compare: ({ own, other, hasOtherMetrics, hasOtherLetters }) =>
    firstOf(own['font-family']).toLowerCase() !== firstOf(other['font-family']).toLowerCase() &&
    hasOtherMetrics &&
    (hasOtherLetters || ['font-weight', 'font-style'].every((name) => own[name] === other[name])) &&
    other['font-family'],
  alternatives: (families) => [
    ...families.slice(0, MOST_FAMILIES).map((family) => JSON.stringify(family)),
    'sans-serif',
    'serif',
    'monospace',
  ],
  word(own, other) {
    const [found, wanted] = [own, other].map(firstOf);
    return { found, wanted, say: sentence('is', `set in ${found}, and should be in ${wanted}`) };
  },
});

export const fontFamily: TextDetector = {
  ...named,
  async find(context) {
    const unknown = context.textStyles.flatMap((textStyle) => {
      if (!textStyle.otherFont) return [];
      const { text, widening } = textStyle.otherFont;
      const found = firstOf(context.evidence.dom.style(textStyle.nodes[0])['font-family']);
      const percent = Math.round(100 * (widening - 1));
      const width = percent === 0 ? 'as wide' : `${Math.abs(percent)}% ${percent > 0 ? 'wider' : 'narrower'}`;
      const say = sentence(
        'is',
        `set in ${found}, and should be in a font that the page lacks: in that, "${text}" is ${width}`,
      );
      return textFinding(context, textStyle, ['font-family', 'font-family'], { found, say });
    });
    return [...(await named.find(context)), ...unknown];
  },
};
