import type { Dom } from '../../css/dom.js';
import { type DetectorContext, propertyFinding, sentence, setOn } from '../finding.js';
import { alikeNodes, type Guess, type GuessingDetector } from '../guesses.js';
import { groupBy, sum, unionOf } from '../numbers.js';

/** A property that places content in the room that it leaves. */
interface Aligner {
  node: number;
  longhand: keyof typeof ALTERNATIVES;
  axis: Guess['axis'];
  rooms: number[];
}

const ALTERNATIVES = {
  'text-align': ['left', 'center', 'right'],
  'justify-content': ['flex-start', 'center', 'flex-end', 'space-between', 'space-around', 'space-evenly'],
  'align-items': ['flex-start', 'center', 'flex-end'],
  'margin-inline': ['auto', '0'],
};
const LEAST_ROOM = 6;

export const alignment: GuessingDetector = {
  reads: ['justify-content'],
  guess(context, errorsIn) {
    const { evidence } = context;
    const { dom, cascade } = evidence;
    // Another alignment moves something by a plain share of the room, and few errors are one.
    const suspects = alignersOf(context).filter(({ node, axis, rooms, longhand }) => {
      const shares = longhand === 'justify-content' ? [1, 1 / 2, 1 / 3, 1 / 4, 1 / 6] : [1, 1 / 2];
      const moves = rooms.filter((room) => room >= LEAST_ROOM).flatMap((room) => shares.map((share) => share * room));
      return (
        moves.length > 0 &&
        errorsIn(node, axis).some((error) => moves.some((move) => Math.abs(Math.abs(error) - move) <= 2 + move / 12))
      );
    });
    return [...groupBy(suspects, ({ longhand, axis }) => `${longhand} ${axis}`).values()].flatMap((some) => {
      const [{ longhand, axis }] = some;
      return alikeNodes(
        dom,
        some.map(({ node }) => node),
      ).map((nodes): Guess => {
        const found = longhand === 'margin-inline' ? marginsOf(context, nodes[0]) : dom.style(nodes[0])[longhand];
        const trial = (value: string): ReturnType<Guess['trial']> => setOn(nodes, { [longhand]: value });
        return {
          id: `${longhand} ${nodes[0]}`,
          axis,
          alternatives: ALTERNATIVES[longhand].filter((value) => value !== found),
          trial,
          finding: (wanted) =>
            propertyFinding(evidence, ['alignment', nodes[0], longhand], {
              found,
              wanted,
              nodes,
              ...(longhand === 'margin-inline' && { declarations: cascade.chain(nodes[0], 'margin-left') }),
              trial: trial(wanted),
              say: sentence('has', `${longhand}: ${found}, and should have ${wanted}`),
            }),
        };
      });
    });
  },
};

function marginsOf({ evidence: { dom, cascade } }: DetectorContext, node: number): string {
  return cascade.declared(node, 'margin-left')?.part.value === 'auto' ? 'auto' : dom.style(node)['margin-left'];
}

function roomIn(dom: Dom, node: number, axis: Guess['axis']): number {
  return axis === 'x' ? dom.contentWidth(node) : dom.contentEdge(node, 'bottom') - dom.contentEdge(node, 'top');
}

function alignersOf({ evidence: { dom } }: DetectorContext): Aligner[] {
  const wordsOf = groupBy(dom.page.words, ({ node }) => dom.blockOf(node));
  return [...dom.nodes.keys()].flatMap((node): Aligner[] => {
    const { display, 'flex-direction': direction } = dom.style(node);
    const children = dom.children[node].filter((child) => !/absolute|fixed/.test(dom.style(child).position));
    const words = wordsOf.get(node) ?? [];
    const lengthOf = (axis: Guess['axis']): 'width' | 'height' => (axis === 'x' ? 'width' : 'height');
    if (/flex|grid/.test(display)) {
      const items = [...children.map((child) => dom.nodes[child]), ...(words.length > 0 ? [unionOf(words)] : [])];
      const [main, cross] =
        display.includes('flex') && direction.startsWith('column') ? (['y', 'x'] as const) : (['x', 'y'] as const);
      const gaps = dom.px(node, main === 'x' ? 'column-gap' : 'row-gap') * (items.length - 1);
      const margins = (main === 'x' ? ['margin-left', 'margin-right'] : ['margin-top', 'margin-bottom']).map((name) =>
        sum(children, (child) => dom.px(child, name)),
      );
      const left =
        roomIn(dom, node, main) - gaps - margins[0] - margins[1] - sum(items, (item) => item[lengthOf(main)]);
      // A stretched item is as large as the room, and its content is not.
      const contents = children.flatMap((child) =>
        dom.children[child].length > 0
          ? unionOf(dom.children[child].map((each) => dom.nodes[each]))
          : wordsOf.has(child)
            ? unionOf(wordsOf.get(child) ?? [])
            : [],
      );
      return [
        { node, longhand: 'justify-content', axis: main, rooms: display.includes('flex') ? [left] : [] },
        {
          node,
          longhand: 'align-items',
          axis: cross,
          rooms: [...items, ...contents].map((item) => roomIn(dom, node, cross) - item[lengthOf(cross)]),
        },
      ];
    }
    const inline = children.filter(
      (child) =>
        dom.style(child).display.startsWith('inline') &&
        (dom.style(child).display !== 'inline' || dom.wordCount(child) === 0),
    );
    const lines = groupBy([...words, ...inline.map((child) => dom.nodes[child])], ({ y, height }) =>
      Math.round((y + height / 2) / 8),
    );
    const { parent, width } = dom.nodes[node];
    const isBlock = parent >= 0 && display === 'block' && dom.style(parent).display === 'block';
    return [
      {
        node,
        longhand: 'text-align',
        axis: 'x',
        rooms: [...lines.values()].map((line) => roomIn(dom, node, 'x') - unionOf(line).width),
      },
      { node, longhand: 'margin-inline', axis: 'x', rooms: isBlock ? [roomIn(dom, parent, 'x') - width] : [] },
    ];
  });
}
