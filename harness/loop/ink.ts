import { resolve } from 'node:path';
import { greyOf } from '../critics/page/grey.js';
import type { Report, Result } from '../run/results.js';

/** Low, so that an edge counts the same in whatever colour it is drawn. */
const EDGE = 8;
const NOISE = { edges: 40, share: 0.005 };

/** The views whose candidate has fewer edges than before, and fewer than the original. */
export async function emptiedViews(before: Report, after: Report): Promise<Set<string>> {
  const earlier = new Map(before.results.map((result) => [result.id, result]));
  const emptied = new Set<string>();
  for (const is of after.results) {
    const was = earlier.get(is.id);
    if (!was?.images.candidate || !is.images.candidate || !is.lostArea || is.score === was.score) continue;
    const original = await edgesOf(after, is, 'original');
    const least = Math.min(original, await edgesOf(before, was, 'candidate'));
    if ((await edgesOf(after, is, 'candidate')) < least - Math.max(NOISE.edges, NOISE.share * original))
      emptied.add(is.id);
  }
  return emptied;
}

async function edgesOf(report: Report, { images, scale = 1 }: Result, side: 'original' | 'candidate'): Promise<number> {
  const { width, data } = await greyOf(resolve(report.folder, images[side] as string), scale);
  let edges = 0;
  for (let at = 0; at < data.length - width; at++) {
    if (Math.abs(data[at] - data[at + 1]) > EDGE || Math.abs(data[at] - data[at + width]) > EDGE) edges++;
  }
  return edges;
}
