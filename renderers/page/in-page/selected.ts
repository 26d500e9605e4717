import type { Box } from '../../../harness/model/geometry.js';
import { allElements } from './shared.js';

export function readSelected(selectors: string[], area: Box): Record<string, Box[]> {
  const boxesOf = (selector: string): Box[] =>
    allElements(selector)
      .map((element) => element.getBoundingClientRect())
      .filter(({ width, height }) => width * height > 0)
      .map(({ x, y, width, height }) => ({ x: x + scrollX - area.x, y: y + scrollY - area.y, width, height }));
  return Object.fromEntries(selectors.map((selector) => [selector, boxesOf(selector)]));
}
