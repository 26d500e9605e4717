import type { Cascade } from '../../css/cascade.js';
import { sentence, spaced } from '../finding.js';
import { rounded } from '../numbers.js';
import { textDetector } from './text-detector.js';

const lengthOf = (value: string): number => Number.parseFloat(value) || 0;

/** An `em` that is inherited has become a length by then. */
export function followsSize(cascade: Cascade, node: number): boolean {
  const chain = cascade.chain(node, 'letter-spacing');
  return chain[0]?.node === node && /\dem$/.test(chain[chain.length - 1].part.value);
}

export const letterSpacing = textDetector('letter-spacing', {
  compare({ own, other, scale }) {
    const [found, wanted] = [own, other].map((style) => lengthOf(style['letter-spacing']));
    // One that follows the font size comes right with it.
    return Math.abs(found - wanted) >= 0.1 && Math.abs(found * scale - wanted) >= 0.1 && `${wanted}px`;
  },
  word(own, other, about, { dom, cascade }, { nodes: [node], size }) {
    // One that is written in em is given so, and is then one cause at all sizes.
    const isInEm = followsSize(cascade, node);
    const sizes = [dom.px(node, 'font-size'), size?.wanted ?? dom.px(node, 'font-size')];
    const [found, wanted] = [own, other].map((value, at) =>
      isInEm ? `${rounded(lengthOf(value) / sizes[at], 3)}em` : `${rounded(lengthOf(value))}px`,
    );
    const say = sentence('has', `a letter spacing of ${spaced(found)}, and should have ${about}${spaced(wanted)}`);
    return { found, wanted, value: wanted, say };
  },
});
