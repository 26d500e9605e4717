// Finds the element of an original page that corresponds to each of the candidate's, however their markup differs.
import { centreOf, mapped } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { Dom } from '../css/dom.js';
import { isPainted } from './edges.js';
import type { WordLandmark } from './evidence.js';
import { highest } from './numbers.js';

export type CounterpartFinder = (node: number) => number | undefined;

const MOST_UNLIKE = 1.2;

export function counterpartFinder(dom: Dom, original: Dom, words: WordLandmark[]): CounterpartFinder {
  const ends = new Map<number, number[]>();
  for (const { node, counterpart } of words) {
    if (counterpart === undefined) continue;
    const other = original.page.words[counterpart].node;
    for (const each of dom.pathUp(node)) ends.set(each, [ends.get(each)?.[0] ?? other, other]);
  }
  const unlikeness = (node: number, other: number, place?: Box): number => {
    const [a, b] = [dom.nodes[node], original.nodes[other]];
    const size =
      Math.abs(Math.log((a.width + 8) / (b.width + 8))) + Math.abs(Math.log((a.height + 8) / (b.height + 8)));
    const [from, to] = [centreOf(place ?? b), centreOf(b)];
    const away = Math.hypot(from.x - to.x, from.y - to.y) / (80 + Math.min(a.width, a.height));
    const markup = 0.15 * Number(a.tag !== b.tag) + 0.15 * Number(a.name !== b.name);
    return size / 2 + away + markup + 0.4 * Number(isPainted(dom, node) !== isPainted(original, other));
  };
  const find = (node: number): number | undefined => {
    const [first, last] = ends.get(node) ?? [];
    let [pool, place]: [number[], Box | undefined] = [[], undefined];
    if (first !== undefined) {
      const most = dom.wordCount(node) * 1.25 + 1;
      pool = original.pathUp(original.commonAncestor(first, last)).filter((each) => original.wordCount(each) <= most);
    } else if (dom.wordCount(node) === 0 && node > 0) {
      const holder = dom
        .pathUp(dom.nodes[node].parent)
        .find((each) => ends.has(each) && counterpartOf(each) !== undefined);
      if (holder === undefined) return undefined;
      const around = counterpartOf(holder) as number;
      pool = original.inside(around).filter((each) => original.wordCount(each) === 0);
      place = mapped(dom.nodes[node], dom.nodes[holder], original.nodes[around]);
    }
    const best = highest(pool, (other) => -unlikeness(node, other, place));
    return best !== undefined && unlikeness(node, best, place) <= MOST_UNLIKE ? best : undefined;
  };
  const known = new Map<number, number | undefined>();
  const counterpartOf: CounterpartFinder = (node) => {
    if (!known.has(node)) known.set(node, find(node));
    return known.get(node);
  };
  return counterpartOf;
}
