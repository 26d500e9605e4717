import { type InForce, idOf } from '../css/cascade.js';
import type { Dom } from '../css/dom.js';
import type { Evidence } from './evidence.js';
import { type Finding, px, values } from './finding.js';
import { type Gap, LEAST_ERROR, type Spacer } from './gaps.js';
import { groupBy, sum } from './numbers.js';

/** The wrong gaps, apart from those that `isExplained` knows another reason for. */
export function gapFindings(evidence: Evidence, gaps: Gap[], isExplained: (gap: Gap) => boolean): Finding[] {
  const { dom, cascade } = evidence;
  const keyOf = ({ place, longhand }: Spacer): string => `${idOf(place)}|${longhand}`;
  const uses = groupBy(
    gaps.flatMap((gap) => (gap.parts ?? []).map((spacer) => ({ spacer, gap }))),
    ({ spacer }) => keyOf(spacer),
  );
  const partOf = ({ place }: Spacer): string => `${idOf(place)}|${place?.part.at}`;
  const alikeOf = (spacer: Spacer, error: number): { gap: Gap }[] =>
    (uses.get(keyOf(spacer)) ?? []).filter(({ gap }) => Math.abs(gap.error - error) <= LEAST_ERROR);
  const shareOf = (spacer: Spacer, error: number): number =>
    alikeOf(spacer, error).length / (uses.get(keyOf(spacer))?.length ?? 1);
  const wrong = gaps.filter(
    (gap) => gap.parts && Math.abs(gap.error) >= LEAST_ERROR + gap.before.slack + gap.after.slack,
  );
  return wrong.flatMap((gap): Finding | [] => {
    if (isExplained(gap)) return [];
    const { before, after, found, error } = gap;
    // A wrong declaration is wrong by as much wherever it applies.
    const ranked = (gap.parts as Spacer[])
      .filter(({ place }) => place)
      .map((spacer) => {
        const contexts = new Set(alikeOf(spacer, error).map(({ gap: other }) => nameOf(other, dom))).size;
        const share = spacer.px - error < -1 ? 0 : shareOf(spacer, error);
        return { ...spacer, share, contexts };
      })
      .sort((a, b) => b.share - a.share || b.contexts - a.contexts || b.px - a.px);
    const [first] = ranked;
    const likely = ranked.filter(({ share }) => share >= 0.5 || first.share < 0.5);
    const isLevel = after.side === 'top' || after.side === 'bottom';
    if (isSlack(gap, first?.share ?? 1, gaps)) return [];
    // One line of a screenshot does not show its height, which may be what is wrong.
    const lineHeights = [before, after].flatMap(({ block }) =>
      isLevel && block && !block.look.lineHeight ? (cascade.inForce(block.node, 'line-height') ?? []) : [],
    );
    const isPadding = before.side === after.side;
    const holder = dom.commonAncestor(before.node, after.node);
    const moved = dom.pathUp(after.node, before.node).at(-1) ?? after.node;
    const shared = {
      kind: isPadding ? ('padding' as const) : ('gap' as const),
      declarations: [...likely.map(({ place }) => place as InForce), ...lineHeights],
      nodes: [before.node, after.node],
      target:
        first ??
        (isPadding
          ? { node: holder, longhand: `padding-${after.side}` }
          : { node: moved, longhand: `margin-${after.side}` }),
      explains: (_: unknown, node: number) => {
        if (isPadding && node === holder) return ['style', 'position'] as const;
        const isAfter = isLevel ? dom.holds(after.node, node) : dom.holds(dom.nodes[moved].parent, node);
        return isAfter ? (['position'] as const) : [];
      },
      pushes: isLevel ? [{ y: before.at, by: error }] : [],
      moves: isLevel ? { x: 0, y: error } : { x: error, y: 0 },
    };
    const tooMuch = (by: number): string => `${px(Math.abs(Math.round(by)))} too ${error > 0 ? 'large' : 'small'}`;
    const rivals = ranked.filter((spacer) => partOf(spacer) !== partOf(first));
    if (
      first?.place &&
      first.share >= 0.8 &&
      first.contexts > 1 &&
      !rivals.some(({ contexts }) => contexts === first.contexts)
    ) {
      const each = error / (ranked.length - rivals.length);
      // One value of a shorthand may set two sides.
      const sides = new Set(
        wrong.flatMap(({ parts = [] }) =>
          parts.flatMap((part) => (partOf(part) === partOf(first) && shareOf(part, error) >= 0.8 ? part.longhand : [])),
        ),
      );
      const property = sides.size > 1 ? first.place.declaration.property : first.longhand;
      return {
        ...shared,
        key: `gap|${partOf(first)}|${property}|${first.px}`,
        ...values(first.px, first.px - Math.round(each)),
        subject: dom.name(first.node),
        say: (subjects) => `The space that ${property} makes at ${subjects} is ${tooMuch(each)}`,
      };
    }
    // The browser rounds a line's place, so the declared lengths are the truer figure.
    const declared = sum(gap.parts as Spacer[], (spacer) => spacer.px);
    const own = Math.round(Math.abs(declared - found) <= 1.5 ? declared : found);
    const wanted = own - Math.round(error);
    const name = nameOf(gap, dom);
    return {
      ...shared,
      key: `gap|${name}|${own}`,
      ...values(own, wanted),
      subject: name,
      say: () =>
        wanted >= 0 && own >= 0 ? `${name} is ${px(own)}, and should be ${px(wanted)}` : `${name} is ${tooMuch(error)}`,
    };
  });
}

/** The far side of a box takes up what its content leaves, as when a grid stretches it. That is no wrong padding. */
function isSlack({ after, error, isClosing }: Gap, share: number, gaps: Gap[]): boolean {
  if (after.side === 'bottom') return share < 0.5 && error < 0;
  const isWrongAtStart = ({ before, error: own }: Gap): boolean =>
    before.node === after.node &&
    before.side === (after.side === 'left' ? 'right' : 'left') &&
    Math.abs(own - error) <= LEAST_ERROR;
  return isClosing && !gaps.some(isWrongAtStart);
}

function nameOf({ before, after, isClosing }: Gap, dom: Dom): string {
  const [first, second] = [before, after].map(({ node }) => (node === 0 ? 'the page' : dom.name(node)));
  if (before.side !== after.side) {
    return `The ${after.side === 'top' ? '' : 'horizontal '}gap between ${first} and ${first === second ? 'the next' : second}`;
  }
  const [outer, inner] = isClosing ? [second, first] : [first, second];
  return before.node === after.node
    ? `The padding at the ${after.side} of ${outer}`
    : `The space between the ${after.side} of ${outer} and ${inner}`;
}
