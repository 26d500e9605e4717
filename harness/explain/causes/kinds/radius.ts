import { distance } from '../../../model/colours.js';
import type { Box } from '../../../model/geometry.js';
import { colourAt, explainsOutline } from '../boxes.js';
import { type Detector, propertyFinding, sentence, spaced } from '../finding.js';
import type { Sampler } from '../ink.js';
import { highest, sum, upperMedian } from '../numbers.js';

const LARGEST = 160;
/** In px, and as a share: how far a reading may be off. */
const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= 2 + 0.05 * Math.max(a, b);

export const radius: Detector = {
  reads: ['border-radius'],
  find({ evidence, boxes }) {
    const { dom, original, pictures } = evidence;
    return boxes.flatMap((pair) => {
      const { node, counterpart, found: box, wanted: place } = pair;
      const found = dom.style(node)['border-radius'];
      const read = counterpart === undefined ? undefined : original?.style(counterpart)['border-radius'];
      if (read === found || (read === undefined && !pair.isSeen)) return [];
      const [own, other] = [radiusIn(pictures.candidate, box), radiusIn(pictures.original, place)];
      if (own === undefined || other === undefined || isNear(own, other)) return [];
      const isRound = (value: number, of: Box): boolean => value >= 0.94 * halfOf(of);
      const declared = Math.min(halfOf(box), Number.parseFloat(found) * (found.includes('%') ? halfOf(box) / 50 : 1));
      if ((read === undefined && !isNear(own, declared)) || (isRound(own, box) && isRound(other, place))) return [];
      const wanted = read ?? `${other}px`;
      const said = (css: string, value: number, of: Box): string =>
        isRound(value, of) ? `${Math.round(halfOf(of))} px (fully round)` : spaced(css);
      return propertyFinding(evidence, ['radius', node, 'border-radius'], {
        found,
        wanted,
        say: sentence(
          'has',
          `a corner radius of ${said(found, own, box)}, and should have ${read ? '' : 'about '}${said(wanted, other, place)}`,
        ),
        explains: explainsOutline(evidence, pair, 4),
      });
    });
  },
};

const halfOf = ({ width, height }: Box): number => Math.min(width, height) / 2;

/** The radius that cuts as much off the ends of the top and bottom rows as the picture shows. */
function radiusIn(picture: Sampler, box: Box): number | undefined {
  const most = Math.min(LARGEST, Math.round(halfOf(box)));
  const [left, right] = [Math.round(box.x), Math.round(box.x + box.width)];
  const cuts = (['top', 'bottom'] as const).flatMap((side) => {
    const [y, outward] = side === 'top' ? [Math.round(box.y) + 0.5, -2] : [Math.round(box.y + box.height) - 0.5, 2];
    const full = colourAt(picture, box, side, 0);
    if (!full || !colourAt(picture, box, side, -2)) return [];
    return [1, -1].flatMap((way) => {
      const xAt = (step: number): number => (way > 0 ? left : right) + way * (step + 0.5);
      const contrasts = Array.from({ length: most + 1 }, (_, step) => {
        const [edge, outside] = [picture.at(xAt(step), y), picture.at(xAt(step), y + outward)];
        return edge && outside ? distance(edge, outside) : 0;
      });
      // The row has its full colour from where it has that of its middle or, in a photo, first stops growing.
      const isFull = (contrast: number, step: number): boolean =>
        contrast >= 6 &&
        (distance(picture.at(xAt(step), y) ?? full, full) <= 1 ||
          contrasts.slice(step, step + 5).every((next) => next <= 1.06 * contrast));
      const end = contrasts.findIndex(isFull);
      return end < 0 ? [] : sum(contrasts.slice(0, end), (contrast) => Math.max(0, 1 - contrast / contrasts[end]));
    });
  });
  if (cuts.length < 2) return undefined;
  const depths = [0.1, 0.3, 0.5, 0.7, 0.9];
  const cutBy = (each: number): number =>
    sum(depths, (depth) => each - Math.sqrt(Math.max(0, 2 * each * depth - depth ** 2))) / depths.length;
  return highest(
    Array.from({ length: most + 1 }, (_, each) => each),
    (each) => -Math.abs(cutBy(each) - upperMedian(cuts)),
  );
}
