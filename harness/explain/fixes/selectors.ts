import type { Dom } from '../css/dom.js';

/** For a node that differs from its like, such as `article.card:first-child p:last-child`. Undefined where it has none beside it. */
export function narrowSelectorOf(dom: Dom, node: number): string | undefined {
  const positionOf = (each: number): string => {
    const siblings = dom.children[dom.nodes[each].parent] ?? [];
    if (!siblings.some((other) => other !== each && dom.name(other) === dom.name(each))) return '';
    const at = siblings.indexOf(each);
    return at === 0 ? ':first-child' : at === siblings.length - 1 ? ':last-child' : `:nth-child(${at + 1})`;
  };
  const repeated = dom.pathUp(node).slice(1).find(positionOf);
  if (repeated === undefined) return positionOf(node) ? dom.name(node) + positionOf(node) : undefined;
  return `${dom.name(repeated)}${positionOf(repeated)} ${dom.name(node).split(' ').at(-1)}${positionOf(node)}`;
}
