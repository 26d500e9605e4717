// The score knows a picture by its ink, which may leave out a pale or clear margin. This finds the box of the whole.
import { grown, shifted } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { Pictures } from './evidence.js';
import { highest, sum } from './numbers.js';

const CELLS = 28;
const MOST_STEPS = 40;

/** Where the original has the picture that the candidate shows in `box`, starting from the likeliest of `guesses`. */
export function findPicture({ original, candidate }: Pictures, box: Box, guesses: Box[]): Box | undefined {
  const own = candidate.greysIn(box, CELLS);
  const seen = own.filter((grey) => grey >= 0);
  const mean = sum(seen, (grey) => grey) / seen.length;
  const contrast = sum(seen, (grey) => Math.abs(grey - mean)) / seen.length;
  if (!(contrast > 2)) return undefined;
  const fitAt = (place: Box): { place: Box; error: number } => {
    let [error, count] = [0, 0];
    for (const [cell, grey] of original.greysIn(place, CELLS).entries()) {
      if (grey < 0 || own[cell] < 0) continue;
      error += Math.abs(grey - own[cell]);
      count++;
    }
    return { place, error: count * 5 < own.length ? Infinity : error / count };
  };
  const bestOf = (places: Box[]): ReturnType<typeof fitAt> | undefined =>
    highest(places.map(fitAt), ({ error }) => -error);
  const descend = (start: Box[], resizes: boolean): ReturnType<typeof fitAt> | undefined => {
    let best = bestOf(start);
    for (let step = 4, count = 0; best && best.error > 0.1 && step >= 1 && count < MOST_STEPS; count++) {
      const { place } = best;
      const next = bestOf(
        [step, -step].flatMap((by) => [
          shifted(place, { x: by, y: 0 }),
          shifted(place, { x: 0, y: by }),
          ...(resizes ? [1, 0].map((x) => grown(place, (x * by) / 2, ((1 - x) * by) / 2)) : []),
          ...(resizes ? [grown(place, by / 2, (by * place.height) / place.width / 2)] : []),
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
  const moved = descend(sameSize, false);
  if (moved && moved.error < 0.04 * contrast) return moved.place;
  const resized = descend([...guesses, ...(moved ? [moved.place] : [])], true);
  const best = moved && resized && moved.error <= 1.3 * resized.error ? moved : resized;
  return best && best.error < 0.3 * contrast ? best.place : undefined;
}
