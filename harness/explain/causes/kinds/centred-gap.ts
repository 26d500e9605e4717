import { propertyFinding, px, setOn, values } from '../finding.js';
import { LEAST_ERROR } from '../gaps.js';
import type { Guess, GuessingDetector } from '../guesses.js';
import { hasColumns } from './column-gap.js';

/** A margin at the end of a column that is centred in its row. It shows as that column, or its neighbour, off by half. */
export const centredGap: GuessingDetector = {
  guess({ evidence, gaps }, errorsIn, now) {
    const { dom } = evidence;
    const rows = [...dom.nodes.keys()].filter(
      (node) => dom.style(node)['align-items'] === 'center' && errorsIn(node, 'y').length > 0 && hasColumns(dom, node),
    );
    const isRightInside = (column: number): boolean =>
      !gaps.some(
        (gap) =>
          [gap.before, gap.after].every(({ node }) => dom.holds(column, node)) &&
          Math.abs(now.errorIn(gap)) >= LEAST_ERROR,
      );
    return rows.flatMap((row) =>
      dom.children[row].flatMap((column): Guess | [] => {
        const last = dom.children[column].at(-1);
        if (
          dom.children[column].length < 2 ||
          last === undefined ||
          dom.wordCount(column) === 0 ||
          !isRightInside(column)
        )
          return [];
        const found = dom.px(last, 'margin-bottom');
        const own = errorsIn(column, 'y');
        const beside = dom.children[row].flatMap((other) => (other === column ? [] : errorsIn(other, 'y')));
        // What is above the row moves all its columns alike.
        if (own.length > 0 && beside.length > 0) return [];
        const lengths = [...own, ...beside.map((error) => -error)].map((error) => found + 4 * Math.round(error / 2));
        const trial = (value: string): ReturnType<Guess['trial']> => setOn([last], { 'margin-bottom': value });
        return {
          id: `centred ${last}`,
          axis: 'y',
          alternatives: lengths
            .filter((length) => length >= 0 && Math.abs(length - found) >= 8)
            .map((length) => `${length}px`),
          trial,
          finding: (value) =>
            propertyFinding(evidence, ['gap', last, 'margin-bottom'], {
              ...values(found, Number.parseFloat(value)),
              trial: trial(value),
              say: (subjects) =>
                `The margin below the last ${subjects} in ${dom.name(row)} is ${px(found)}, and should be ${px(Number.parseFloat(value))}`,
            }),
        };
      }),
    );
  },
};
