import { grown } from '../../../model/boxes.js';
import type { Box } from '../../../model/geometry.js';
import type { Match } from '../../../model/matches.js';
import type { Dom } from '../../css/dom.js';
import { type Detector, sentence } from '../finding.js';
import type { Ink, Sampler } from '../ink.js';
import { groupBy, highest } from '../numbers.js';
import type { TextStyle } from '../text-styles.js';
import { textFinding } from './text-detector.js';

const SAID: Record<string, string> = {
  none: 'no line',
  underline: 'an underline',
  'line-through': 'a strike-through',
  overline: 'a line above',
};
const LEAST_LETTERS = 4;

export const textDecoration: Detector = {
  reads: ['text-decoration-line'],
  find(context) {
    const { dom, original, cascade, pictures, owners } = context.evidence;
    const matchesOf = groupBy(owners.keys(), (match) => owners.get(match));
    return context.textStyles.flatMap((textStyle) => {
      const isMarked = textStyle.nodes.some((node) =>
        matchesOf.get(node)?.some((match) => match.cost.style > 0 || isLine(match)),
      );
      const [holder, found] = decorationOf(dom, textStyle.nodes[0]);
      const read =
        original && textStyle.counterpart !== undefined ? decorationOf(original, textStyle.counterpart)[1] : undefined;
      if (read === found || (!isMarked && !textStyle.reread?.size)) return [];
      const [own, other] = (['candidate', 'original'] as const).map((side) =>
        lineOf(textStyle, pictures[side], side, dom),
      );
      // A line that both show is drawn by other means on one side, such as a border.
      const wanted = read ?? (own === found && other);
      if (!wanted || wanted === found || (own === other && own !== 'none' && own !== undefined)) return [];
      const finding = textFinding(
        context,
        textStyle,
        ['text-decoration', 'text-decoration-line'],
        {
          found,
          wanted,
          faults: ['mark', 'garbled'],
          declarations: cascade.chain(holder, 'text-decoration-line'),
          target: { node: holder, longhand: 'text-decoration-line', value: wanted },
          say: sentence(
            'has',
            `${SAID[found] ?? found}, and should have ${wanted === 'none' ? wanted : (SAID[wanted] ?? wanted)}`,
          ),
        },
        ['style'],
      );
      const explains: typeof finding.explains = (match, node) =>
        isLine(match) && textStyle.nodes.some((each) => dom.blockOf(each) === dom.blockOf(node))
          ? ['lost', 'added', 'style']
          : finding.explains(match, node);
      return { ...finding, explains };
    });
  },
};

function isLine({ type, original, candidate }: Match): boolean {
  const { width, height } = (original ?? candidate) as Box;
  return (type === 'lost' || type === 'added') && height <= 6 && width >= 2 * height;
}

/** A line is drawn through all that its element holds, without being inherited. */
function decorationOf(dom: Dom, node: number): [holder: number, line: string] {
  const holder = dom.pathUp(node).find((each) => dom.style(each)['text-decoration-line'] !== 'none') ?? node;
  return [holder, dom.style(holder)['text-decoration-line']];
}

/** What most of the sampled words show. */
function lineOf(
  { samples, nodes }: TextStyle,
  picture: Sampler,
  side: 'original' | 'candidate',
  dom: Dom,
): string | undefined {
  const size = dom.px(nodes[0], 'font-size');
  const seen = samples.flatMap(({ text, match }) => {
    const box = grown(match[side], -1, 0);
    const ink = text.length >= LEAST_LETTERS && picture.inkIn({ ...box, height: box.height + size / 4 });
    if (!ink) return [];
    const [row] = linesIn(ink);
    return row === undefined
      ? 'none'
      : row / picture.scale < 0.62 * Math.min(box.height, 0.85 * size) + 1
        ? 'line-through'
        : 'underline';
  });
  return highest(groupBy(seen, String).values(), ({ length }) => length)?.[0];
}

/** The rows of a word's ink that run on between its letters. An underline breaks off at each descender. */
export function linesIn({ cover, columns }: Ink): number[] {
  const height = cover.length / columns;
  const isLine = (row: number): boolean => {
    let [inked, long, run] = [0, 0, 0];
    for (let column = 0; column <= columns; column++) {
      if (column < columns && cover[row * columns + column] > 0.3) run++;
      else [inked, long, run] = [inked + run, long + (run > height ? run : 0), 0];
    }
    return inked >= 0.86 * columns || (long >= 0.5 * columns && row > 0.6 * height);
  };
  return columns > 1.5 * height ? Array.from({ length: height }, (_, row) => row).filter(isLine) : [];
}
