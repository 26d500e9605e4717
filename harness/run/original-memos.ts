// An original outlives many candidates, so a thread keeps what the score has learnt of the last few.
import type { Picture } from '../../renderers/renderer.js';
import type { OriginalMemo, ScoreOptions } from '../score/types.js';

const KEPT = 8;
const MAX_PNG_BYTES = 2 ** 23;

/** From the one that was used last. */
let kept: { png: Uint8Array; settings: string; memo: OriginalMemo }[] = [];

export function memoFor(
  { png, scale }: Picture,
  { tolerance, ignore, layouts }: ScoreOptions,
): OriginalMemo | undefined {
  if (!png || png.length > MAX_PNG_BYTES || ignore?.length) return undefined;
  const settings = JSON.stringify([scale, tolerance, { ...layouts?.original, elements: undefined }]);
  const known = kept.find((each) => each.settings === settings && Buffer.compare(each.png, png) === 0);
  const entry = known ?? { png, settings, memo: {} };
  kept = [entry, ...kept.filter((each) => each !== entry)].slice(0, KEPT);
  return entry.memo;
}
