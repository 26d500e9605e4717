import { sentence } from '../finding.js';
import { type TextKind, textFinding, textKind } from './text-kind.js';

const MOST_RIVALS = 6;

const firstOf = (families: string): string => families.split(',')[0].replace(/["']/g, '');

const named = textKind('font-family', {
  compare: ({ own, other, isFaceOff, hasOtherLetters }) =>
    firstOf(own['font-family']).toLowerCase() !== firstOf(other['font-family']).toLowerCase() &&
    isFaceOff &&
    (hasOtherLetters || ['font-weight', 'font-style'].every((name) => own[name] === other[name])) &&
    other['font-family'],
  rivals: (families) => [
    ...families.slice(0, MOST_RIVALS).map((family) => JSON.stringify(family)),
    'sans-serif',
    'serif',
    'monospace',
  ],
  word(own, other) {
    const [found, wanted] = [own, other].map(firstOf);
    return { found, wanted, say: sentence('is', `set in ${found}, and should be in ${wanted}`) };
  },
});

export const fontFamily: TextKind = {
  ...named,
  async find(scene) {
    const unknown = scene.looks.flatMap((look) => {
      if (!look.otherFont) return [];
      const { text, widening } = look.otherFont;
      const found = firstOf(scene.evidence.dom.style(look.nodes[0])['font-family']);
      const percent = Math.round(100 * (widening - 1));
      const width = percent === 0 ? 'as wide' : `${Math.abs(percent)}% ${percent > 0 ? 'wider' : 'narrower'}`;
      const say = sentence(
        'is',
        `set in ${found}, and should be in a font that the page lacks: in that, "${text}" is ${width}`,
      );
      return textFinding(scene, look, ['font-family', 'font-family'], { found, say });
    });
    return [...(await named.find(scene)), ...unknown];
  },
};
