import type { CauseKind } from '../../model/causes.js';
import { hexOf, type Rgb } from '../../model/colours.js';
import { idOf } from '../css/cascade.js';
import { wrongBaseSizes } from './base-size.js';
import type { Stop } from './blocks.js';
import type { Evidence } from './evidence.js';
import { type Finding, px, values } from './finding.js';
import type { Difference, Look } from './looks.js';
import { groupBy, rounded } from './numbers.js';

type Wording = Pick<Finding, 'say' | 'found' | 'wanted'> & Partial<Pick<Finding, 'declarations' | 'subject'>>;

/** What is wrong with the type and colour of text. */
export function textFindings(evidence: Evidence, looks: Look[], stops: Stop[]): Finding[] {
  const { dom, cascade } = evidence;
  const byBlock = groupBy(
    stops.filter(({ block, side }) => block && (side === 'top' || side === 'bottom')),
    ({ block }) => block,
  );
  const growths = [...byBlock.values()].flatMap(([top, bottom]) =>
    bottom ? { look: top.block?.look, y: top.at, by: bottom.error - top.error } : [],
  );
  const baseSizes = wrongBaseSizes(evidence, looks);
  const measured = new Set(looks.flatMap(({ nodes }) => nodes));
  return looks.flatMap((look) => {
    const [node] = look.nodes;
    // Text that could not be matched has no look, and goes with its like.
    const isLike = (other: number): boolean =>
      !measured.has(other) && dom.nodes[other].style === dom.nodes[node].style && dom.name(other) === dom.name(node);
    const finding = (kind: CauseKind, longhand: string, wording: Wording): Finding => {
      const { declarations = cascade.chain(node, longhand), subject = dom.name(node) } = wording;
      const parts = kind === 'colour' ? ['style'] : kind === 'line-height' ? ['position'] : ['style', 'position'];
      return {
        kind,
        declarations,
        ...wording,
        subject,
        nodes: look.nodes,
        target: { node, longhand },
        key: [kind, idOf(declarations[0]) ?? dom.name(node), wording.found].join('|'),
        explains: (match, owner) =>
          (look.nodes.includes(owner) || isLike(owner)) && match.candidate?.kind !== 'ground'
            ? (parts as ['style'])
            : [],
        pushes: kind === 'colour' ? [] : growths.filter((growth) => growth.look === look),
      };
    };
    const about = look.isExact ? '' : 'about ';
    const { weight, spacing, style, family, colour } = look;
    const base = baseSizes.get(look);
    const size = base ?? look.size;
    const lineHeight = ownLineHeight(
      look,
      dom.px(node, 'font-size'),
      cascade.chain(node, 'line-height').at(-1)?.part.value,
    );
    const sentence = (verb: 'is' | 'has', rest: string): Finding['say'] => {
      const plural = verb === 'is' ? 'are' : 'have';
      return (subjects, isPlural) => `${subjects} ${isPlural ? plural : verb} ${rest}`;
    };
    return [
      size &&
        finding('font-size', 'font-size', {
          ...values(size.found, size.wanted),
          ...(base && {
            declarations: cascade.chain(base.place.node, 'font-size'),
            subject: dom.name(base.place.node),
          }),
          say: sentence('is', `set in ${px(size.found)} type, and should be ${about}${px(size.wanted)}`),
        }),
      weight && finding('font-weight', 'font-weight', weightWording(weight, look.isExact, sentence)),
      spacing &&
        finding('letter-spacing', 'letter-spacing', {
          ...values(spacing.found, spacing.wanted),
          say: sentence(
            'has',
            `a letter spacing of ${px(spacing.found)}, and should have ${about}${px(spacing.wanted)}`,
          ),
        }),
      lineHeight &&
        finding('line-height', 'line-height', {
          ...lineHeight,
          say: sentence(
            'has',
            `a line height of ${spaced(lineHeight.found)}, and should have ${about}${spaced(lineHeight.wanted)}`,
          ),
        }),
      style &&
        finding('font-style', 'font-style', {
          ...style,
          say: sentence('has', `the font style ${style.found}, and should have ${style.wanted}`),
        }),
      family &&
        finding('font-family', 'font-family', {
          ...family,
          say: sentence('is', `set in ${family.found}, and should be in ${family.wanted}`),
        }),
      look.isOtherFace &&
        finding('font-family', 'font-family', {
          say: sentence('is', 'set in another font, weight or style than the original'),
        }),
      colour &&
        finding('colour', 'color', {
          ...hexes(colour),
          say: (subjects) =>
            `The text of ${subjects} is ${hexOf(colour.found)}, and should be ${about}${hexOf(colour.wanted)}`,
        }),
    ].filter((each) => typeof each === 'object');
  });
}

/** One that follows the font size comes right with it. A factor is given as one, so that all sizes share the cause. */
function ownLineHeight(
  { lineHeight, size }: Look,
  fontSize: number,
  declared = 'normal',
): Difference<string> | undefined {
  if (!lineHeight || Math.abs(lineHeight.found - lineHeight.wanted) <= lineHeight.slack) return undefined;
  const follows = size && /^(normal|[\d.]+(r?em|%)?)$/.test(declared);
  const expected = follows ? (lineHeight.found * size.wanted) / size.found : lineHeight.found;
  if (Math.abs(expected - lineHeight.wanted) <= lineHeight.slack + (declared === 'normal' ? 1 : 0)) return undefined;
  if (!/^[\d.]+$/.test(declared)) return values(lineHeight.found, lineHeight.wanted);
  return { found: declared, wanted: String(rounded(lineHeight.wanted / (size?.wanted ?? fontSize))) };
}

function spaced(value: string): string {
  return value.replace('px', ' px');
}

/** Pixels tell regular from bold, and no finer. */
function weightWording(
  { found, wanted }: Difference<number>,
  isExact: boolean,
  sentence: (verb: 'has', rest: string) => Finding['say'],
): Wording {
  const isBolder = wanted > found;
  const usual = isBolder ? found < 600 && wanted >= 550 && 700 : found >= 600 && wanted < 550 && 400;
  const estimate = `be ${isBolder ? 'bolder' : 'lighter'}${usual ? `, about ${usual}` : ''}`;
  return {
    found: String(found),
    wanted: isExact ? String(wanted) : String(usual || (isBolder ? 'bolder' : 'lighter')),
    say: sentence('has', `the font weight ${found}, and should ${isExact ? `have ${wanted}` : estimate}`),
  };
}

function hexes({ found, wanted }: Difference<Rgb>): Pick<Finding, 'found' | 'wanted'> {
  return { found: hexOf(found), wanted: hexOf(wanted) };
}
