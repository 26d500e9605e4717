import { type Detector, partsInside, propertyFinding, px, sentence, setOn, values } from '../finding.js';
import { groupBy } from '../numbers.js';

const LEAST_ERROR = 3;

/** Boxes that a declaration holds to the wrong height. */
export const height: Detector = {
  async find({ evidence, stops, layout }) {
    const { dom, cascade, frames } = evidence;
    const level = stops.filter(
      ({ block, side, node }) => !block && !frames.has(node) && (side === 'top' || side === 'bottom'),
    );
    const now = await layout.now();
    return [...groupBy(level, ({ node }) => node)].flatMap(([node, [top, bottom]]) => {
      const error = bottom ? Math.round(now.errorAt(bottom) - now.errorAt(top)) : 0;
      const declarations = Math.abs(error) < LEAST_ERROR ? [] : cascade.chain(node, 'height');
      if (!/^[\d.]+(px|r?em|vh)$/.test(declarations.at(-1)?.part.value ?? '')) return [];
      const [found, wanted] = [dom.nodes[node].height, now.boxOf(node).height - error].map(Math.round);
      return propertyFinding(evidence, ['height', node, 'height'], {
        ...values(found, wanted),
        target: { node, longhand: 'height' },
        trial: setOn([node], { height: `${wanted}px`, 'box-sizing': 'border-box' }),
        say: sentence('is', `${px(found)} high, and should be ${px(wanted)}`),
        explains: (match, owner) => partsInside(dom, node, owner, match),
      });
    });
  },
};
