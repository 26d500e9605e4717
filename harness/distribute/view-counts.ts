import { withHost } from '../../renderers/host.js';
import { kindOf } from '../../renderers/kinds.js';
import type { Host } from '../../renderers/renderer.js';
import { listViews } from '../pair/listing.js';
import { pageViews } from '../pair/state-pairs.js';
import type { Case } from '../plan/case.js';
import { matchesGlob } from '../plan/settings.js';

/** How many views each case has, as far as its original tells without a browser. The same on every machine. */
export function countViews(cases: Case[], signal?: AbortSignal): Promise<number[]> {
  return withHost(async (host) => {
    const counts: number[] = [];
    for (const subject of cases) {
      signal?.throwIfAborted();
      // What is wrong with an original is reported by whoever measures it.
      counts.push(Math.max(1, await countOf(subject, host).catch(() => 1)));
    }
    return counts;
  });
}

async function countOf({ original, remote, problem, settings, only }: Case, host: Host): Promise<number> {
  // One machine may have fetched a remote original already, and another not.
  if (remote || problem || (settings.render.viewSelector && kindOf(original) === 'page')) return 1;
  const listing = await listViews(original, { side: 'original', settings, host, selectsViews: false });
  const names =
    listing.shape === 'page' ? pageViews(settings).map(({ view }) => view) : listing.entries.map(({ name }) => name);
  return names.filter((name) => !only || only.some((glob) => matchesGlob(name, glob))).length;
}

/** The views `from` up to `to` of a case that was counted to have `of`. */
export function partOf(subject: Case, from: number, to: number, of: number): Case {
  return to - from === of ? subject : { ...subject, part: { from, to, of } };
}
