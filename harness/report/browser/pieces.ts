import type { Box } from '../../model/geometry.js';
import type { SideBoxes } from '../html-causes.js';
import type { PagePicture, PageRegion, PageView } from '../html-data.js';
import { type Child, el, image } from './dom.js';

export type Side = keyof SideBoxes;

/** In px of the picture. */
const CLOSE_UP = { margin: 12, nearby: 48, mostWidth: 640, leastAspect: 1.6 };
/** The least that a close-up shows. A cause is often about the space around its piece. */
export const FRAMES = { tight: { width: 150, aspect: 4 }, wide: { width: 260, aspect: 2.8 } };

/** Lost content has no place in the candidate, and added none in the original. */
export function piecesOf(region: PageRegion): SideBoxes {
  return region.boxes ?? { original: region, candidate: region };
}

export function around(a: Box, b: Box): Box {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const [right, bottom] = [Math.max(a.x + a.width, b.x + b.width), Math.max(a.y + a.height, b.y + b.height)];
  return { x, y, width: right - x, height: bottom - y };
}

/** Both pieces at one scale. Those that lie close share one frame, so that a small move shows. */
export function closeUps(
  { pictures }: PageView,
  boxes: SideBoxes,
  least = FRAMES.tight,
  candidateName = 'Candidate',
): Child {
  const { original, candidate } = pictures;
  const pieces = [boxes.original, boxes.candidate];
  const [first, second = first] = pieces.filter((piece) => piece !== undefined);
  if (!original || !candidate || !first) return false;
  const areClose = Math.hypot(first.x - second.x, first.y - second.y) <= CLOSE_UP.nearby;
  const subjects = pieces.map((piece) => (areClose || !piece ? around(first, second) : piece));
  const [wide, tall] = (['width', 'height'] as const).map(
    (length) => Math.max(...subjects.map((subject) => subject[length])) + 2 * CLOSE_UP.margin,
  );
  const width = Math.min(CLOSE_UP.mostWidth, Math.max(least.width, wide, tall * CLOSE_UP.leastAspect));
  const height = Math.min(width / CLOSE_UP.leastAspect, Math.max(width / least.aspect, tall));
  // A subject that is larger than the frame shows its start. The frame keeps to the pictures where it can.
  const start = (at: number, spare: number, last: number): number =>
    Math.max(0, Math.min(last, at - Math.max(CLOSE_UP.margin, spare / 2)));
  const frameAround = (subject: Box): Box => ({
    x: start(subject.x, width - subject.width, Math.max(original.width, candidate.width) - width),
    y: start(subject.y, height - subject.height, Math.max(original.height, candidate.height) - height),
    width,
    height,
  });
  const side = (name: string, picture: PagePicture, at: number): HTMLElement =>
    el(
      'span',
      '',
      el('small', '', pieces[at] ? name : `${name}: not there`),
      closeUp(picture, name, frameAround(subjects[at]), pieces[at]),
    );
  return el('span', 'close-ups', side('Original', original, 0), side(candidateName, candidate, 1));
}

function closeUp(picture: PagePicture, name: string, frame: Box, piece?: Box): HTMLElement {
  const inFrame = (element: HTMLElement, box: Box): HTMLElement => {
    const shares = {
      left: (box.x - frame.x) / frame.width,
      top: (box.y - frame.y) / frame.height,
      width: box.width / frame.width,
      height: box.height / frame.height,
    };
    for (const [edge, share] of Object.entries(shares)) element.style.setProperty(edge, `${share * 100}%`);
    return element;
  };
  const shown = el(
    'span',
    'close-up',
    inFrame(image(picture.url, name), { ...picture, x: 0, y: 0 }),
    piece && inFrame(el('i'), piece),
  );
  shown.style.aspectRatio = `${frame.width} / ${frame.height}`;
  return shown;
}
