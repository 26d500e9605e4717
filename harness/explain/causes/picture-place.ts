// The score knows a picture by its ink, which may leave out a pale or clear margin. This finds the box of the whole.
import { between, bottomOf, grown, rightOf, shifted } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { Pictures } from './evidence.js';
import { highest, sum } from './numbers.js';

const CELLS = 28;
const MOST_STEPS = 40;
/** Changes of size that the search starts from. */
const ZOOMS = Array.from({ length: 21 }, (_, step) => 0.02 * (step - 10));

/** A browser draws a picture on whole pixels. */
const snapped = (box: Box): Box =>
  between(...([box.x, box.y, rightOf(box), bottomOf(box)].map(Math.round) as [number, number, number, number]));

/** Where the original has the picture that the candidate shows in `box`, starting from the likeliest of `guesses`. */
export function findPicture({ original, candidate }: Pictures, box: Box, guesses: Box[]): Box | undefined {
  const own = candidate.greysIn(snapped(box), CELLS);
  const seen = own.filter((grey) => grey >= 0);
  const mean = sum(seen, (grey) => grey) / seen.length;
  const contrast = sum(seen, (grey) => Math.abs(grey - mean)) / seen.length;
  if (!(contrast > 2)) return undefined;
  const fitAt = (place: Box): { place: Box; error: number } => {
    let [error, count] = [0, 0];
    const greys = original.greysIn(snapped(place), CELLS);
    for (let cell = 0; cell < greys.length; cell++) {
      if (greys[cell] < 0 || own[cell] < 0) continue;
      error += Math.abs(greys[cell] - own[cell]);
      count++;
    }
    return { place, error: count * 5 < own.length ? Infinity : error / count };
  };
  const bestOf = (places: Box[]): ReturnType<typeof fitAt> | undefined =>
    highest(places.map(fitAt), ({ error }) => -error);
  const descend = (start: Box[], resizes: (place: Box, by: number) => Box[]): ReturnType<typeof fitAt> | undefined => {
    let best = bestOf(start);
    for (let step = 8, count = 0; best && best.error > 0.1 && step >= 1 && count < MOST_STEPS; count++) {
      const { place } = best;
      const next = bestOf(
        [step, -step].flatMap((by) => [
          shifted(place, { x: by, y: 0 }),
          shifted(place, { x: 0, y: by }),
          ...resizes(place, by),
        ]),
      );
      if (next && next.error < best.error) best = next;
      else step /= 2;
    }
    return best;
  };
  const sameSize = guesses.map((guess) =>
    shifted(box, {
      x: Math.round(guess.x + (guess.width - box.width) / 2 - box.x),
      y: Math.round(guess.y + (guess.height - box.height) / 2 - box.y),
    }),
  );
  // From each corner, since one of them often stays.
  const fromCorners = (place: Box, x: number, y: number): Box[] =>
    [0, 1].flatMap((left) =>
      [0, 1].map((top) => ({
        x: place.x - left * x,
        y: place.y - top * y,
        width: place.width + x,
        height: place.height + y,
      })),
    );
  const scaled = (place: Box, by: number): Box[] => fromCorners(place, by, (by * place.height) / place.width);
  const stretched = (place: Box, by: number): Box[] => [
    ...fromCorners(place, by, 0).slice(1, 3),
    ...fromCorners(place, 0, by).slice(0, 2),
  ];
  const zoomed = (place: Box): Box[] =>
    ZOOMS.map((zoom) => grown(place, (zoom * place.width) / 2, (zoom * place.height) / 2));
  let best = descend(sameSize, () => []);
  // The plainer account stands unless the next fits far better.
  for (const [starts, resizes] of [
    [
      [
        ...guesses.map((guess) => grown(guess, 0, ((guess.width * box.height) / box.width - guess.height) / 2)),
        ...sameSize.flatMap(zoomed),
      ],
      scaled,
    ],
    [guesses, stretched],
  ] as const) {
    if (!best || best.error < 0.04 * contrast) break;
    const next = descend([...starts, best.place], resizes);
    if (next && 1.3 * next.error < best.error) best = next;
  }
  return best && best.error < 0.17 * contrast ? best.place : undefined;
}
