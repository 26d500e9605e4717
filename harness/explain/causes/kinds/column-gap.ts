import type { Dom } from '../../css/dom.js';
import { partsInside, propertyFinding, px, setOn, values } from '../finding.js';
import { alikeNodes, type Guess, type GuessingDetector } from '../guesses.js';

/** In px. What seems to need more has other columns. */
const WIDEST = 128;

/** The gap of a grid or a flex row. Text leaves no edge to measure it from, so it shows only in what it moves. */
export const columnGap: GuessingDetector = {
  guess({ evidence }, errorsIn) {
    const { dom, original, counterpartOf } = evidence;
    const suspects = [...dom.nodes.keys()].filter((node) => hasColumns(dom, node) && errorsIn(node, 'x').length > 0);
    return alikeNodes(dom, suspects).flatMap((nodes): Guess | [] => {
      const found = dom.px(nodes[0], 'column-gap');
      const counterpart = counterpartOf(nodes[0]);
      const read =
        original && counterpart !== undefined && hasColumns(original, counterpart)
          ? original.px(counterpart, 'column-gap')
          : undefined;
      if (read === found) return [];
      // Margins make the space in such a row.
      if (found === 0 && !dom.style(nodes[0]).display.includes('grid')) return [];
      const trial = (value: string): ReturnType<Guess['trial']> => setOn(nodes, { 'column-gap': value });
      return {
        id: `column-gap ${nodes[0]}`,
        axis: 'x',
        boxes: nodes,
        alternatives: read === undefined ? [] : [`${read}px`],
        length: { start: found, least: 0, most: Math.max(found, WIDEST) },
        isPlain: (length) => length === read || length % 8 === 0,
        trial,
        finding: (value) =>
          propertyFinding(evidence, ['gap', nodes[0], 'column-gap'], {
            ...values(found, Number.parseFloat(value)),
            nodes,
            trial: trial(value),
            say: (subjects) =>
              `The gap between the columns of ${subjects} is ${px(found)}, and should be ${px(Number.parseFloat(value))}`,
            explains: (match, owner) =>
              nodes.flatMap((node) => partsInside(dom, node, owner, match)).filter((part) => part === 'style'),
          }),
      };
    });
  },
};

export function hasColumns(dom: Dom, node: number): boolean {
  if (!/flex|grid/.test(dom.style(node).display)) return false;
  const [first, ...others] = dom.children[node].map((child) => dom.nodes[child]);
  const hasOwnText = dom.wordCount(node) > 0 && others.length === 0;
  return (
    first !== undefined && (hasOwnText || others.some(({ x }) => x >= first.x + first.width - 1 || x + 1 < first.x))
  );
}
