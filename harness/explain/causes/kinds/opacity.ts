import { distance, mixed, type Rgb } from '../../../model/colours.js';
import type { Dom } from '../../css/dom.js';
import { colourAt, type PaintedBoxPair } from '../boxes.js';
import { type Detector, type DetectorContext, propertyFinding, sentence } from '../finding.js';
import { rounded, upperMedian } from '../numbers.js';

/** In levels: a colour nearer to the ground says nothing of how much shows through. */
const LEAST_CONTRAST = 24;

export const opacity: Detector = {
  reads: ['opacity'],
  find(context) {
    const { evidence, boxes } = context;
    const { dom, original } = evidence;
    const wrong: number[] = [];
    return boxes.flatMap((pair) => {
      const { node, counterpart } = pair;
      if (wrong.some((outer) => dom.holds(outer, node))) return [];
      const found = dom.px(node, 'opacity');
      const ofText = found < 1 ? contrastsOf(context, node) : [];
      const seen = ofText.length > 0 ? [upperMedian(ofText)] : strengthsOf(context, pair);
      const usual = upperMedian(seen);
      // Other colours may look like another opacity, but hardly a fill and its text at once.
      const isEven = seen.length >= (found < 1 ? 1 : 2) && seen.every((each) => Math.abs(each - usual) < 0.1);
      const read =
        original && counterpart !== undefined ? totalOf(original, counterpart) / totalOf(dom, node) : undefined;
      const factor = read ?? (isEven ? usual : 1);
      const estimate = found * factor;
      const wanted = read
        ? rounded(estimate)
        : Math.abs(estimate - 1) < 0.12
          ? 1
          : rounded(Math.round(20 * estimate) / 20);
      if (Math.abs(factor - 1) < (read ? 0.02 : 0.1) || Math.abs(usual - 1) < 0.015 || wanted > 1 || wanted <= 0)
        return [];
      wrong.push(node);
      return propertyFinding(evidence, ['opacity', node, 'opacity'], {
        found: String(found),
        wanted: String(wanted),
        say: sentence('has', `the opacity ${found}, and should have ${read ? '' : 'about '}${wanted}`),
        explains: (_, owner) => (dom.holds(node, owner) ? ['style'] : []),
      });
    });
  },
};

/** Whether an opacity that was found wrong accounts for a node's colours. */
export function hasWrongOpacity({ findings, evidence }: DetectorContext, node: number): boolean {
  return findings.some(({ kind, nodes }) => kind === 'opacity' && evidence.dom.holds(nodes[0], node));
}

function totalOf(dom: Dom, node: number): number {
  return dom.pathUp(node).reduce((total, each) => total * dom.px(each, 'opacity'), 1);
}

/** For each of its texts: the original's contrast over the candidate's. Opacity scales that, whatever lies behind. */
function contrastsOf({ evidence: { dom }, textStyles }: DetectorContext, node: number): number[] {
  return textStyles
    .flatMap(({ samples }) => samples.filter((sample) => dom.holds(node, sample.node)).slice(0, 2))
    .map(({ found, wanted }) => distance(wanted.core, wanted.ground) / distance(found.core, found.ground));
}

/** For its fill and its text: how far the original's colour is from the ground, over the candidate's. NaN where its hue is another. */
function strengthsOf(
  { evidence: { dom, pictures }, textStyles }: DetectorContext,
  { node, found, wanted }: PaintedBoxPair,
): number[] {
  const [ground, fill] = [-3, 4].map((depth) => [
    colourAt(pictures.candidate, found, 'left', depth),
    colourAt(pictures.original, wanted, 'left', depth),
  ]);
  const [own, other] = ground;
  if (!own || !other || distance(own, other) > 6) return [];
  const text = textStyles.find(({ nodes, samples }) => samples.length > 0 && dom.holds(node, nodes[0]))?.samples[0];
  return [fill, [text?.found.core, text?.wanted.core]].flatMap(([from, to]) => {
    if (!from || !to || distance(from, own) < LEAST_CONTRAST) return [];
    const strength = distance(to, other) / distance(from, own);
    return distance(mixed(other, from, strength) as Rgb, to) <= 8 ? strength : Number.NaN;
  });
}
