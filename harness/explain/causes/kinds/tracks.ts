import { listed } from '../../../system/text.js';
import { partsInside, propertyFinding, setOn } from '../finding.js';
import { alikeNodes, type Guess, type GuessingDetector } from '../guesses.js';
import { sum } from '../numbers.js';
import { hasColumns } from './column-gap.js';

const MOST_TRACKS = 4;
const NARROWEST = 8;

/** A grid whose columns share its width wrongly. Each line between two of them is a guess. */
export const tracks: GuessingDetector = {
  reads: ['grid-template-columns'],
  guess({ evidence }, errorsIn, now) {
    const { dom, cascade } = evidence;
    const suspects = [...dom.nodes.keys()].filter(
      (node) => dom.style(node).display.includes('grid') && hasColumns(dom, node) && errorsIn(node, 'x').length > 0,
    );
    return alikeNodes(dom, suspects).flatMap((nodes) => {
      const found = (dom.style(nodes[0])['grid-template-columns'].match(/[\d.]+(?=px)/g) ?? []).map(Number);
      // The grid itself may have been given another width by now.
      const growth = now.boxOf(nodes[0]).width - dom.nodes[nodes[0]].width;
      const current = found.map((width) => width * (1 + growth / sum(found, Number)));
      const declared = cascade.chain(nodes[0], 'grid-template-columns').at(-1)?.part.value ?? '';
      return (found.length > MOST_TRACKS ? [] : found.slice(1)).map((_, line): Guess => {
        const widthsAt = (value: string): number[] =>
          current
            .with(line, Number.parseFloat(value))
            .with(line + 1, current[line] + current[line + 1] - Number.parseFloat(value));
        const trial = (value: string): ReturnType<Guess['trial']> =>
          setOn(nodes, {
            'grid-template-columns': widthsAt(value)
              .map((width) => `minmax(0, ${width}fr)`)
              .join(' '),
          });
        return {
          id: `tracks ${nodes[0]} ${line}`,
          axis: 'x',
          boxes: nodes,
          length: { start: current[line], least: NARROWEST, most: current[line] + current[line + 1] - NARROWEST },
          isPlain: () => true,
          trial,
          finding(value) {
            const [own, other] = [found, widthsAt(value)].map((widths) => widths.map(Math.round));
            const [said, should] = [own, other].map((widths) => listed(widths.map(String)));
            return propertyFinding(evidence, ['tracks', nodes[0], 'grid-template-columns'], {
              found: own.map((width) => `${width}px`).join(' '),
              wanted: other.map((width) => `${width}px`).join(' '),
              // A template with a fixed track has a number to solve for instead.
              target: {
                node: nodes[0],
                longhand: 'grid-template-columns',
                value: /\dpx|em/.test(declared) ? undefined : inFractions(other),
              },
              nodes,
              trial: trial(value),
              say: (subjects) => `The columns of ${subjects} are ${said} px wide, and should be ${should} px`,
              explains: (match, owner) =>
                nodes.flatMap((node) => partsInside(dom, node, owner, match)).filter((part) => part === 'style'),
            });
          },
        };
      });
    });
  },
};

/** In the smallest whole numbers that come near. A grid of twelve columns is common, and has its gaps elsewhere. */
function inFractions(widths: number[]): string {
  const total = sum(widths, (width) => width);
  const fits = (parts: number): boolean =>
    widths.every(
      (width) => Math.abs((Math.round((width * parts) / total) * total) / parts - width) <= (parts <= 12 ? 2.5 : 1.5),
    );
  const parts = Array.from({ length: total }, (_, count) => count + 1).find(fits) ?? total;
  return widths.map((width) => `${Math.round((width * parts) / total)}fr`).join(' ');
}
