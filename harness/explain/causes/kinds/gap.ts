import { type InForce, idOf } from '../../css/cascade.js';
import type { Dom } from '../../css/dom.js';
import type { PageEvidence } from '../evidence.js';
import { type CssFinding, type Detector, px, setOn, values } from '../finding.js';
import { type Gap, isVerticalGap, LEAST_ERROR, type Spacer } from '../gaps.js';
import type { TrialLayout } from '../live-layout.js';
import { groupBy, sum } from '../numbers.js';

/** Gaps that margins, paddings and a container's gap add up to. */
export const horizontalGap = gapsThat((each) => !isVerticalGap(each));
export const verticalGap = gapsThat(isVerticalGap);

function gapsThat(isMeant: (gap: Gap) => boolean): Detector {
  return {
    async find({ evidence, gaps, layout }) {
      const now = await layout.now();
      const left = gaps.flatMap((each) =>
        each.parts && isMeant(each) ? { ...each, error: errorLeft(each, now), source: each } : [],
      );
      const found = gapFindings(evidence, left);
      if (found.length === 0) return [];
      // The far side of a stretched box, for one, does not follow its padding.
      const [tried] = await layout.next([found.flatMap(({ finding }) => finding.trial)]);
      return found.flatMap(({ finding, gap: { source, error } }) =>
        Math.abs(tried.errorIn(source)) <= Math.abs(error) / 2 + slackOf(source) ? finding : [],
      );
    },
  };
}

type LeftGap = Gap & { source: Gap };

export const slackOf = ({ before, after }: Gap): number => before.slack + after.slack;

/** A gap is wrong only as far as the causes that were found before leave it so. */
function errorLeft(measured: Gap, now: TrialLayout): number {
  const left = now.errorIn(measured);
  return left * measured.error > 0 ? Math.sign(left) * Math.min(Math.abs(left), Math.abs(measured.error)) : 0;
}

function gapFindings(evidence: PageEvidence, gaps: LeftGap[]): { finding: CssFinding; gap: LeftGap }[] {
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
  const wrong = gaps.filter((gap) => Math.abs(gap.error) >= LEAST_ERROR + slackOf(gap));
  return wrong.flatMap((gap) => {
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
    if (isSlack(gap, first?.share ?? 1, gaps)) return [];
    // One line of a screenshot does not show its height, which may be what is wrong.
    const lineHeights = [before, after].flatMap(({ block }) =>
      isVerticalGap(gap) && block && !block.textStyle.lineHeight
        ? (cascade.inForce(block.node, 'line-height') ?? [])
        : [],
    );
    const isPadding = before.side === after.side;
    const holder = dom.commonAncestor(before.node, after.node);
    const moved = dom.pathUp(after.node, before.node).at(-1) ?? after.node;
    const added = isPadding
      ? { node: holder, longhand: `padding-${after.side}` }
      : { node: moved, longhand: `margin-${after.side}` };
    const alternatives = ranked.filter((spacer) => partOf(spacer) !== partOf(first));
    // A container's gap is in all of its gaps.
    const isOwn = first && (first.share >= 0.8 || !first.longhand.endsWith('gap'));
    const blamed = isOwn
      ? ranked.filter((spacer) => !alternatives.includes(spacer))
      : [{ ...added, px: dom.px(added.node, added.longhand) }];
    const trial = trialOf(gap, blamed);
    if (!trial) return [];
    const shared = {
      kind: isPadding ? ('padding' as const) : ('gap' as const),
      declarations: [...likely.map(({ place }) => place as InForce), ...lineHeights],
      nodes: [before.node, after.node],
      target: first ? { node: first.node, longhand: first.longhand } : added,
      trial,
      explains: (_: unknown, node: number) => (isPadding && node === holder ? (['style', 'position'] as const) : []),
    };
    const tooMuch = (by: number): string => `${px(Math.abs(Math.round(by)))} too ${error > 0 ? 'large' : 'small'}`;
    const each = error / blamed.length;
    if (
      first?.place &&
      first.share >= 0.8 &&
      Math.round(each) <= first.px &&
      first.contexts > 1 &&
      !alternatives.some(({ contexts }) => contexts === first.contexts)
    ) {
      // One value of a shorthand may set two sides.
      const sides = new Set(
        wrong.flatMap(({ parts = [] }) =>
          parts.flatMap((part) => (partOf(part) === partOf(first) && shareOf(part, error) >= 0.8 ? part.longhand : [])),
        ),
      );
      const property = sides.size > 1 ? first.place.declaration.property : first.longhand;
      const finding: CssFinding = {
        ...shared,
        key: `gap|${partOf(first)}|${property}`,
        ...values(first.px, first.px - Math.round(each)),
        subject: dom.name(first.node),
        say: (subjects) => `The space that ${property} makes at ${subjects} is ${tooMuch(each)}`,
      };
      return { finding, gap };
    }
    // The browser rounds a line's place, so the declared lengths are the truer figure.
    const declared = sum(gap.parts as Spacer[], (spacer) => spacer.px);
    const own = Math.round(Math.abs(declared - found) <= 1.5 ? declared : found);
    const wanted = own < 0 ? own - Math.round(error) : Math.max(0, own - Math.round(error));
    const name = nameOf(gap, dom);
    const finding: CssFinding = {
      ...shared,
      key: `gap|${name}|${own}`,
      ...(wanted >= 0 && own >= 0 && values(own, wanted)),
      subject: name,
      say: () =>
        wanted >= 0 && own >= 0 ? `${name} is ${px(own)}, and should be ${px(wanted)}` : `${name} is ${tooMuch(error)}`,
    };
    return { finding, gap };
  });
}

/**
 * The `blamed` spacers share the correction, and the other parts take what is left. Undefined where only a negative
 * space would do.
 */
function trialOf({ error, parts = [], spacers }: Gap, blamed: Spacer[]): CssFinding['trial'] | undefined {
  const isIn = (some: Spacer[], { node, longhand }: Spacer): boolean =>
    some.some((each) => each.node === node && each.longhand === longhand);
  const adjustable = [...blamed, ...parts.filter((part) => !isIn(blamed, part) && !part.longhand.startsWith('border'))];
  let left = error;
  const lengths = adjustable.map((spacer, index) => {
    const cut = Math.min(Math.max(0, spacer.px), left / Math.max(1, blamed.length - index));
    left -= cut;
    return { ...spacer, px: spacer.px - cut, cut };
  });
  if (left >= LEAST_ERROR) return undefined;
  // A margin that had collapsed into a larger one must not show instead.
  const most = Math.max(0, ...lengths.flatMap(({ longhand, px }) => (longhand.startsWith('margin') ? px : [])));
  const hidden = spacers.filter(
    (spacer) => spacer.longhand.startsWith('margin') && spacer.px > most && !isIn(adjustable, spacer),
  );
  return [...lengths.filter(({ cut }) => cut !== 0), ...hidden.map((spacer) => ({ ...spacer, px: most }))].flatMap(
    ({ node, longhand, px }) => setOn([node], { [longhand]: `${px}px` }),
  );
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

export function nameOf({ before, after, isClosing }: Gap, dom: Dom): string {
  const [first, second] = [before, after].map(({ node }) => (node === 0 ? 'the page' : dom.name(node)));
  if (before.side !== after.side) {
    return `The ${after.side === 'top' ? '' : 'horizontal '}gap between ${first} and ${first === second ? 'the next' : second}`;
  }
  const [outer, inner] = isClosing ? [second, first] : [first, second];
  return before.node === after.node
    ? `The padding at the ${after.side} of ${outer}`
    : `The space between the ${after.side} of ${outer} and ${inner}`;
}
