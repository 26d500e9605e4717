import { px, sentence, values } from '../finding.js';
import { textKind } from './text-kind.js';

const lengthOf = (value: string): number => Number.parseFloat(value) || 0;

export const letterSpacing = textKind('letter-spacing', {
  compare({ own, other, scale }) {
    const [found, wanted] = [own, other].map((style) => lengthOf(style['letter-spacing']));
    // One that follows the font size comes right with it.
    return Math.abs(found - wanted) >= 0.1 && Math.abs(found * scale - wanted) >= 0.1 && `${wanted}px`;
  },
  word(own, other, about) {
    const [found, wanted] = [own, other].map(lengthOf);
    return {
      ...values(found, wanted, 2),
      say: sentence('has', `a letter spacing of ${px(found, 2)}, and should have ${about}${px(wanted, 2)}`),
    };
  },
});
