// How much of a piece's cost would go if one of a page's findings were fixed.
import { distance, parseColour } from '../../model/colours.js';
import type { Point } from '../../model/geometry.js';
import type { Match, PairedMatch, Piece, ScoreParts } from '../../model/matches.js';
import type { Dom } from '../css/dom.js';
import type { Finding } from './finding.js';
import { groupBy, sum } from './numbers.js';
import type { PageAnalysis } from './page.js';
import { savedShare } from './savings.js';

/** In px: a smaller push redraws no more than an edge of a backdrop. */
const REDRAWING_PUSH = 16;

type Shares = [Finding, number][];

/** A piece's own error goes to the findings about it, and what it inherits to those above. A share is below 0 where the finding makes up for another. */
export function sharesOf(match: Match, part: keyof ScoreParts, { evidence, findings }: PageAnalysis): Shares {
  const owner = evidence.owners.get(match);
  if (owner === undefined || !(part === 'style' || part === 'position' || part === 'shift')) return [];
  const own = findings.filter((finding) =>
    finding.explains(match, owner).includes(part === 'style' ? part : 'position'),
  );
  if (part !== 'shift' && own.length > 0) return ownShares(match, part, own);
  const follows = followsItsBox(match, evidence.dom, owner);
  if (part === 'style' && !follows) return [];
  const piece = match.candidate as Piece;
  const top = follows ? evidence.dom.edge(owner, 'bottom') : piece.y;
  const offset = match.type === 'paired' ? match.offset : { x: 0, y: 0 };
  const moves = findings.flatMap((finding) => {
    const y = sum(finding.pushes, (each) => (each.y <= top ? each.by : 0));
    const isSideways =
      own.includes(finding) && (finding.pushes.length === 0 || !/gap|padding|line-height/.test(finding.kind));
    const x = isSideways ? within(offset.x, finding.moves?.x) : 0;
    return x || y ? { finding, x, y, length: Math.abs(x) + Math.abs(y) } : [];
  });
  if (part === 'shift') {
    // One declaration pushes wherever it applies, and is fixed everywhere at once.
    return [...groupBy(moves, ({ finding }) => finding.key).values()].flatMap((some) => {
      const by = {
        x: within(
          offset.x,
          sum(some, ({ x }) => x),
        ),
        y: sum(some, ({ y }) => y),
      };
      const share = savedShare(offset, by, ['shift']) / sum(some, ({ length }) => length);
      return some.map(({ finding, length }): Shares[number] => [finding, share * length]);
    });
  }
  const least = part === 'position' ? Math.abs(offset.x) : Math.min(REDRAWING_PUSH, piece.width, piece.height);
  const pushed = sum(moves, ({ length }) => length);
  const total = Math.max(pushed, Math.abs(offset.y), least);
  return pushed >= total / 2 ? moves.map(({ finding, length }) => [finding, length / total]) : [];
}

/** A gap accounts for no more of an error than it is off itself. The other findings divide the rest. */
function ownShares(match: Match, part: 'style' | 'position', own: Finding[]): Shares {
  const gaps = part === 'position' && match.type === 'paired' ? own.filter(({ moves }) => moves) : [];
  const ofGaps = gaps.map((finding): Shares[number] => {
    const [{ ownOffset, offset, faults }, { x, y }] = [match as PairedMatch, finding.moves as Point];
    const error = faults.own > 0 ? ownOffset : offset;
    return [
      finding,
      savedShare(error, { x: within(error.x, x), y: error.y * y > 0 ? within(error.y, y) : 0 }, ['own']),
    ];
  });
  const taken = sum(ofGaps, ([, share]) => share);
  const others = own.filter((finding) => !gaps.includes(finding));
  return [
    ...ofGaps.map(([finding, share]): Shares[number] => [finding, share / Math.max(1, taken)]),
    ...others.map((finding): Shares[number] => [finding, (1 - taken) / others.length]),
  ].filter(([, share]) => share > 0);
}

const within = (value: number, most = Infinity): number => Math.sign(value) * Math.min(Math.abs(value), Math.abs(most));

/** A backdrop is cropped otherwise when its box grows, and scraps of ground differ wherever things have moved. */
function followsItsBox({ type, original, candidate, faults, isSure }: Match, dom: Dom, owner: number): boolean {
  if (!original || !candidate || candidate.kind === 'word') return false;
  const isBackdrop = dom.pathUp(owner).some((node) => dom.style(node)['background-image'] !== 'none');
  if (candidate.kind !== 'ground')
    return (type === 'area' && !isSure) || (isBackdrop && candidate.kind === 'picture' && !faults.garbled);
  const wanted = parseColour(original.colour)?.rgb;
  const isOwnFill = dom.page.computed.some((style) => {
    const fill = parseColour(style['background-color']);
    return wanted && fill?.alpha === 1 && distance(fill.rgb, wanted) <= 1;
  });
  return isBackdrop || isOwnFill || Math.min(candidate.width, candidate.height) <= 16;
}
