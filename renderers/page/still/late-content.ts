import { allElements } from '../in-page/shared.js';
import { contentOf, isFixed, lineOf } from '../scroll/helpers.js';
import type { Tab } from '../tab.js';
import { hasTimers, jumpClock } from './clock.js';

/** In ms from the page's start. Content that has come by the first, and stays until the second, is waited for. */
const LATEST_ARRIVAL = 30_000;
const HORIZON = 60_000;
const STEP = 1000;

/**
 * Runs the page's timers far ahead, to find content that comes late and stays. A carousel's slides come and go, so
 * they do not count. Gives the time at which the last such content came, or undefined if the page had no timers.
 * After any other answer the page is spent.
 */
export async function findLateContent(tab: Tab, start: number, rest: () => Promise<void>): Promise<number | undefined> {
  if (!(await tab.runInFrames('page', hasTimers)).includes(true)) return undefined;
  const { documents } = tab;
  const read = async (): Promise<string[]> => (await tab.runInFrames('isolated', listContent)).flat();
  const known = new Set(await read());
  let arrivals = new Map<string, number>();
  for (let time = start; time < HORIZON && (time < LATEST_ARRIVAL || arrivals.size > 0); ) {
    const traffic = tab.traffic.activity;
    const jumps = await tab.runInFrames('page', jumpClock, STEP);
    time += STEP;
    if (!jumps.includes(true)) continue;
    if (tab.traffic.activity !== traffic) await rest();
    // A session that has timed out, or an interstitial page.
    if (tab.documents !== documents) return start;
    const present = (await read()).filter((key) => !known.has(key));
    arrivals = new Map(present.map((key) => [key, arrivals.get(key) ?? time]));
    for (const [key, arrival] of arrivals) if (arrival > LATEST_ARRIVAL) arrivals.delete(key);
  }
  return [...arrivals.values()].reduce((a, b) => Math.max(a, b), start);
}

/** The page's texts and pictures, without those of pop-ups that have opened since the first call. */
function listContent(): string[] {
  const world = window as { firstLayers?: Set<Element> };
  const all = allElements('body, body *:not(script, style, noscript), :host *:not(script, style)');
  const layers = new Set<Element>(all.filter(isFixed));
  world.firstLayers ??= new Set([...layers].filter((each) => each.checkVisibility({ visibilityProperty: true })));
  for (const layer of world.firstLayers) layers.delete(layer);
  return all.flatMap((element) => {
    const content = contentOf(element);
    if (!content || (layers.size > 0 && lineOf(element).some((each) => layers.has(each)))) return [];
    // What is there but hidden counts too, since another width may show it.
    return element.checkVisibility({ visibilityProperty: true }) ? [content, `shown ${content}`] : [content];
  });
}
