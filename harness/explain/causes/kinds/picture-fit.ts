import { distanceBetween, mapped, shareInside } from '../../../model/boxes.js';
import type { Box } from '../../../model/geometry.js';
import type { Dom } from '../../css/dom.js';
import { explainsFill } from '../boxes.js';
import { isPainted } from '../edges.js';
import { type CssFinding, type Detector, propertyFinding, sentence, spaced } from '../finding.js';
import type { Sampler } from '../ink.js';
import { highest, sum } from '../numbers.js';

const CELLS = 24;
const MOST_PICTURES = 6;
/** In px: the original has its text a little elsewhere. */
const MARGIN = 8;
const PROPERTIES = { img: ['object-fit', 'object-position'], other: ['background-size', 'background-position'] };
const FITS = { img: ['cover', 'contain', 'fill', 'none'], other: ['cover', 'contain', '100% 100%', 'auto'] };
const POSITIONS = ['50% 50%', '50% 0%', '0% 0%', '50% 100%'];

export const pictureFit: Detector = {
  reads: Object.values(PROPERTIES).flat(),
  async find({ evidence, boxes }) {
    const { dom, original, pictures, owners, frames, tryOut } = evidence;
    const suspects = boxes.filter(({ node, found, seen }) => {
      const isPicture = dom.nodes[node].tag === 'img' || dom.style(node)['background-image'].includes('url(');
      const isRedrawn = [...owners].some(
        ([{ cost, candidate }, owner]) =>
          cost.style > 0 &&
          candidate &&
          (owner === node || dom.holds(node, owner) || dom.holds(owner, node)) &&
          candidate.width * candidate.height * 8 > found.width * found.height,
      );
      // A picture that covers its box is cut otherwise in one of another height.
      return isPicture && isRedrawn && seen.includes('bottom') && (original || !frames.has(node));
    });
    const findings = suspects.slice(0, MOST_PICTURES).map(async (pair): Promise<CssFinding[]> => {
      const { node, counterpart, found: box, wanted: place } = pair;
      const type = typeOf(dom, node);
      const own = fitOf(dom, node);
      const read =
        original && counterpart !== undefined && typeOf(original, counterpart) === type
          ? fitOf(original, counterpart)
          : undefined;
      if (read?.join() === own.join()) return [];
      const guessed = [own[0], ...FITS[type]].flatMap((fit) =>
        [own[1], ...POSITIONS].map((position): [string, string] => [fit, position]),
      );
      const alternatives = [own, ...(read ? [read] : guessed)];
      const [[control], drawn] = await tryOut(
        'pictures',
        [
          { ...box, node, alternatives: [own] },
          { ...place, node, alternatives },
        ],
        CELLS,
      );
      if (!control) return [];
      const covers = [
        ...dom.page.words,
        ...[...dom.nodes.keys()].flatMap((each) =>
          isPainted(dom, each) && shareInside(box, dom.nodes[each]) < 0.9 ? dom.nodes[each] : [],
        ),
      ].filter((cover) => shareInside(cover, box) > 0);
      const seen = greysOf(
        pictures.original,
        place,
        covers.map((cover) => mapped(cover, box, place)),
      );
      const likenesses = drawn.map((greys) => correlation(greys, seen));
      const best = highest(alternatives.keys(), (at) => likenesses[at] - at / 1e4) as number;
      // An overlay hides some of it, and the candidate shows how much.
      const most = correlation(control, greysOf(pictures.candidate, box, covers));
      const [fitError, before] = [best, 0].map((at) => Math.max(0, most - likenesses[at]));
      const isBorneOut = read ? best > 0 : most > 0.4 && before > 0.03 && fitError < 0.25 * before;
      if (!isBorneOut) return [];
      return PROPERTIES[type].flatMap((longhand, at) => {
        const [found, wanted] = [own[at], alternatives[best][at]];
        const say = sentence('has', `the ${longhand} ${spaced(found)}, and should have ${spaced(wanted)}`);
        return found === wanted
          ? []
          : propertyFinding(evidence, ['picture-fit', node, longhand], {
              found,
              wanted,
              say,
              explains: explainsFill(evidence, pair),
            });
      });
    });
    return (await Promise.all(findings)).flat();
  },
};

const typeOf = (dom: Dom, node: number): 'img' | 'other' => (dom.nodes[node].tag === 'img' ? 'img' : 'other');

/** Of several layers, the picture is the last. */
function fitOf(dom: Dom, node: number): [fit: string, position: string] {
  const [fit, position] = PROPERTIES[typeOf(dom, node)].map(
    (name) => dom.style(node)[name].split(', ').at(-1) as string,
  );
  return [fit, position];
}

/** Each cell is the mean of nine points, or -1 where something covers it. */
function greysOf(picture: Sampler, box: Box, covers: Box[]): number[] {
  const fine = picture.greysIn(box, 3 * CELLS);
  const [width, height] = [box.width / CELLS, box.height / CELLS];
  return Array.from({ length: CELLS ** 2 }, (_, cell) => {
    const [column, row] = [cell % CELLS, Math.floor(cell / CELLS)];
    const place = { x: box.x + column * width, y: box.y + row * height, width, height };
    if (covers.some((cover) => distanceBetween(place, cover) < MARGIN)) return -1;
    const points = [0, 1, 2].flatMap((down) =>
      [0, 1, 2].map((across) => fine[3 * CELLS * (3 * row + down) + 3 * column + across]),
    );
    return points.includes(-1) ? -1 : sum(points, (grey) => grey) / 9;
  });
}

function correlation(drawn: number[], seen: number[]): number {
  const cells = [...seen.keys()].filter((cell) => seen[cell] >= 0);
  const [a, b] = [drawn, seen].map((greys) => {
    const mean = sum(cells, (cell) => greys[cell]) / cells.length;
    return cells.map((cell) => greys[cell] - mean);
  });
  const product = (x: number[], y: number[]): number => sum(x.keys(), (at) => x[at] * y[at]);
  return product(a, b) / Math.sqrt(product(a, a) * product(b, b) || 1);
}
