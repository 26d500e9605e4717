// Fills and outlines.
import { attribute, child, children, type Element, firstAttribute } from '../archive.js';
import { points, UNITS_PER_DEGREE } from '../pptx-geometry.js';
import { fillIn } from '../pptx-paint.js';
import { fractionOf, isOn } from '../pptx-parts.js';
import { type DoubtRule, named, type ResolvedShape } from './rule.js';

const EDGES = ['l', 't', 'r', 'b'];
/** In radians. A gradient that is turned by less looks the same. */
const SLIGHT_TURN = 0.2;
/** In points. The strokes of a thinner outline run together. */
const THIN = 2;

export const PAINT_RULES: DoubtRule[] = [
  {
    feature: 'a:gsLst',
    reason: 'LibreOffice before 7.6 draws only two stops of a gradient, and moves them.',
    aspect: 'paint',
    fixedIn: '7.6',
    applies: anyGradient((gradient) => !child(gradient, 'path') && !isSimple(stopsOf(gradient))),
  },
  {
    feature: 'a:gs',
    reason:
      'LibreOffice draws a hard edge where a gradient has just two stops at one place, and PowerPoint a soft one.',
    aspect: 'paint',
    applies: anyGradient((gradient) => {
      const stops = stopsOf(gradient);
      return stops.length === 2 && stops[0].at === stops[1].at && !isFlat(gradient);
    }),
  },
  {
    feature: 'a:path',
    reason: 'LibreOffice draws a path gradient in another form, unless it is a circle in the middle.',
    aspect: 'paint',
    applies: anyGradient(isOddPath),
  },
  {
    feature: 'a:path',
    reason: 'LibreOffice before 7.6 draws a radial gradient with rings, and with only two stops.',
    aspect: 'paint',
    fixedIn: '7.6',
    applies: anyGradient((gradient) => Boolean(child(gradient, 'path')) && !isOddPath(gradient)),
  },
  {
    feature: 'a:lin/@scaled',
    reason: "LibreOffice does not scale a gradient's angle with the shape.",
    aspect: 'paint',
    applies: anyGradient((gradient, { size }) => {
      const line = child(gradient, 'lin');
      const angle = (Number(attribute(line, 'ang')) / UNITS_PER_DEGREE / 180) * Math.PI;
      const [x, y] = [Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle))];
      const turn = Math.abs(Math.atan2(y * size.height, x * size.width) - Math.atan2(y, x));
      return isOn(attribute(line, 'scaled')) && turn > SLIGHT_TURN && !isFlat(gradient);
    }),
  },
  {
    feature: 'a:pattFill',
    reason: 'LibreOffice draws a pattern fill as a hatching of its own.',
    aspect: 'paint',
    applies: ({ fills }) => named(fills, 'pattFill').length > 0,
  },
  {
    feature: 'a:ln/a:gradFill',
    reason: 'LibreOffice draws an outline with a gradient in one colour.',
    aspect: 'effects',
    applies: ({ outlines }) => outlines.map(fillIn).find(Boolean)?.localName === 'gradFill',
  },
  {
    feature: 'a:ln/@cmpd',
    reason: 'LibreOffice draws a double or triple outline as one stroke.',
    aspect: 'effects',
    applies: ({ outlines }) =>
      (firstAttribute(outlines, 'cmpd') ?? 'sng') !== 'sng' &&
      (outlines.map((each) => points(each, 'w')).find(Boolean) ?? 0) > THIN,
  },
];

function anyGradient(test: (gradient: Element, subject: ResolvedShape) => boolean): DoubtRule['applies'] {
  return (subject) => named(subject.fills, 'gradFill').some((gradient) => test(gradient, subject));
}

function stopsOf(gradient: Element): { at: number; colour: string }[] {
  return children(child(gradient, 'gsLst'))
    .map((stop) => ({ at: fractionOf(stop, 'pos'), colour: children(stop).join() }))
    .sort((a, b) => a.at - b.at);
}

/** Two stops of which one is at an end, or three that mirror each other. */
function isSimple(stops: ReturnType<typeof stopsOf>): boolean {
  if (stops.length === 3) return stops.map(({ at }) => at).join() === '0,0.5,1' && stops[0].colour === stops[2].colour;
  return stops.length < 2 || (stops.length === 2 && (stops[0].at === 0 || stops[1].at === 1));
}

/** With all its stops at one end, it is one colour. */
function isFlat(gradient: Element): boolean {
  return [0, 1].some((end) => stopsOf(gradient).every(({ at }) => at === end));
}

function isOddPath(gradient: Element): boolean {
  const path = child(gradient, 'path');
  const isCentred = EDGES.every((edge) => fractionOf(child(path, 'fillToRect'), edge) === 0.5);
  return path !== undefined && !(attribute(path, 'path') === 'circle' && isCentred) && !isFlat(gradient);
}
