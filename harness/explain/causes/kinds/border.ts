import { grown, shareInside } from '../../../model/boxes.js';
import { distance, hexOf, mixed, parseColour, type Rgb } from '../../../model/colours.js';
import type { Box } from '../../../model/geometry.js';
import type { Match } from '../../../model/matches.js';
import type { Dom } from '../../css/dom.js';
import { type BoxSide, SIDES } from '../../css/longhands.js';
import { colourAt, explainsOutline, type PaintedBoxPair, pointAt, stripOf } from '../boxes.js';
import type { PageEvidence } from '../evidence.js';
import { type Detector, propertyFinding, sentence, setOn, spaced } from '../finding.js';
import type { Sampler } from '../ink.js';
import { groupBy } from '../numbers.js';
import { hasWrongOpacity } from './opacity.js';

interface Line {
  width: number;
  colour: Rgb;
}

const PROPERTIES = SIDES.flatMap((side) => [`border-${side}-width`, `border-${side}-color`]);
const WIDEST = 12;
/** In px: a box's place is not always known exactly. */
const NEARBY = Array.from({ length: 2 * WIDEST + 1 }, (_, at) => at - WIDEST);
/** In levels. */
const SAME = 4;
const WHITE: Rgb = [255, 255, 255];

export const border: Detector = {
  reads: PROPERTIES,
  find(context) {
    const { evidence, boxes } = context;
    const { dom, cascade } = evidence;
    // Two boxes that touch have one line between them.
    const named = new Set<string>();
    return boxes.flatMap((pair) => {
      const { node } = pair;
      const other = pair.counterpart === undefined ? undefined : evidence.original?.style(pair.counterpart);
      if (hasWrongOpacity(context, node) || PROPERTIES.every((name) => dom.style(node)[name] === other?.[name]))
        return [];
      const wrong = SIDES.flatMap((side) => {
        const id = Object.values(stripOf(pair.found, side, 0))
          .map(Math.round)
          .join();
        const lines = named.has(id) ? undefined : compare(evidence, pair, side);
        if (lines) named.add(id);
        return lines ? { side, found: cssOf(lines[0]), wanted: cssOf(lines[1]) } : [];
      });
      return [...groupBy(wrong, ({ found, wanted }) => `${found}|${wanted}`).values()].flatMap((alike) =>
        (alike.length > 2 ? [{ ...alike[0], side: undefined }] : alike).map(({ side, found, wanted }) => {
          const longhand = side ? `border-${side}` : 'border';
          const said = (css: string): string => spaced(css).replace(' solid', '');
          const [name, should] = [
            side ? `${side} border` : 'border',
            wanted === 'none' ? wanted : `one of ${said(wanted)}`,
          ];
          const isRecoloured = Number.parseFloat(found) === Number.parseFloat(wanted);
          return propertyFinding(evidence, ['border', node, longhand], {
            found,
            wanted,
            declarations: cascade.chain(node, `border-${side ?? 'top'}-${isRecoloured ? 'color' : 'width'}`),
            key: `border|${dom.name(node)}|${longhand}|${found}`,
            trial: isRecoloured ? [] : setOn([node], { [longhand]: wanted }),
            say: sentence(
              'has',
              `${found === 'none' ? `no ${name}` : `a ${name} of ${said(found)}`}, and should have ${should}`,
            ),
            explains: explainsOutline(evidence, pair, WIDEST / 2),
          });
        }),
      );
    });
  },
};

const cssOf = (line?: Line): string => (line ? `${line.width}px solid ${hexOf(line.colour)}` : 'none');

const areAlike = (a?: Line, b?: Line): boolean =>
  a && b ? Math.abs(a.width - b.width) < 0.9 && distance(a.colour, b.colour) <= SAME : a === b;

/** The two lines of one side, where they differ and that shows. */
function compare(
  { dom, original, pictures, owners }: PageEvidence,
  pair: PaintedBoxPair,
  side: BoxSide,
): (Line | undefined)[] | undefined {
  const declared = declaredAt(dom, pair.node, side, colourAt(pictures.candidate, pair.found, side, WIDEST / 2));
  const [own, other] = [
    lineAt(pictures.candidate, pair.found, side, declared),
    lineAt(pictures.original, pair.wanted, side, declared),
  ];
  if (original && pair.counterpart !== undefined) {
    const read = declaredAt(
      original,
      pair.counterpart,
      side,
      colourAt(pictures.original, pair.wanted, side, WIDEST / 2),
    );
    const [from, to] = [
      [pictures.candidate, pair.found],
      [pictures.original, pair.wanted],
    ] as const;
    const shows = [0, 1, 2].some(
      (depth) => distance(colourAt(...from, side, depth) ?? WHITE, colourAt(...to, side, depth) ?? WHITE) > SAME,
    );
    // One in the colour of its fill is as good as padding.
    const isSeen = showsOn(...from, side, declared) || showsOn(...to, side, read);
    return !isSeen || areAlike(declared, read) || (areAlike(own, other) && !shows) ? undefined : [declared, read];
  }
  // The candidate shows whether a line can be read there at all.
  const [outside, edge] = [-1, 0].map((depth) => colourAt(pictures.original, pair.wanted, side, depth));
  if (
    areAlike(own, other) ||
    own?.width !== (showsOn(pictures.candidate, pair.found, side, declared) ? declared?.width : undefined)
  )
    return undefined;
  // One in the colour of its fill cannot be seen.
  if (!edge || !(outside || own) || (!other && declared && distance(edge, declared.colour) <= SAME)) return undefined;
  if (other) return areAlike(declared, other) ? undefined : [declared, other];
  const isNearby = NEARBY.some((by) =>
    areAlike(own, lineAt(pictures.original, grown(pair.wanted, by), side, declared)),
  );
  if (isNearby) return undefined;
  const isThere = ({ type, candidate }: Match): boolean =>
    type === 'added' && shareInside(stripOf(pair.found, side, 0.5), grown(candidate, 3)) > 0.5;
  return ((pair.seen.includes(side) || !outside) && runsAlong(pictures.original, pair.wanted, side, edge)) ||
    [...owners.keys()].some(isThere)
    ? [declared, other]
    : undefined;
}

function declaredAt(dom: Dom, node: number, side: BoxSide, fill = WHITE): Line | undefined {
  const [width, colour] = [dom.px(node, `border-${side}-width`), parseColour(dom.style(node)[`border-${side}-color`])];
  return width > 0 && colour?.alpha ? { width, colour: mixed(fill, colour.rgb, colour.alpha) } : undefined;
}

function showsOn(picture: Sampler, box: Box, side: BoxSide, line?: Line): boolean {
  return (
    line !== undefined && distance(colourAt(picture, box, side, line.width + 1) ?? line.colour, line.colour) > SAME
  );
}

/** Unlike a letter's stem, or a photo. The ends are left to the corners. */
function runsAlong(picture: Sampler, box: Box, side: BoxSide, colour: Rgb): boolean {
  const length = side === 'top' || side === 'bottom' ? box.width : box.height;
  const corner = Math.min(0.3, Math.max(0.06, Math.min(12, box.height / 2) / length));
  const points = Array.from({ length: 24 }, (_, at) => pointAt(box, side, 0, corner + ((1 - 2 * corner) * at) / 23));
  return points.filter(({ x, y }) => distance(picture.at(x, y) ?? colour, colour) > 2 * SAME).length <= 2;
}

/** A band of one colour between the outside and an even inside. */
function lineAt(picture: Sampler, box: Box, side: BoxSide, declared?: Line): Line | undefined {
  const depth = Math.min(WIDEST, (side === 'top' || side === 'bottom' ? box.height : box.width) / 3);
  const at = (inward: number): Rgb | undefined => colourAt(picture, box, side, inward);
  const [outside, colour] = [at(-1), at(0)];
  if (!colour || (outside && distance(outside, colour) <= SAME) || !runsAlong(picture, box, side, colour))
    return undefined;
  let width = 1;
  while (width < depth && distance(at(width) ?? colour, colour) <= 2) width++;
  const [inside, further] = [at(width), at(width + 2)];
  if (width >= depth || !inside || !further || distance(inside, colour) <= SAME + 2 * distance(inside, further))
    return undefined;
  // An edge that lies within a pixel is a mix of its two sides, so such a line counts only where one is expected.
  const isMix = outside && distance(outside, colour) + distance(colour, inside) <= distance(outside, inside) + SAME;
  return isMix && width === 1 && !declared ? undefined : { width, colour };
}
