// How much of a piece's cost would go if one of a page's causes were fixed.
import { areaOf, centreOf, distanceBetween, shareInside } from '../../model/boxes.js';
import { distance, parseColour } from '../../model/colours.js';
import type { Box, Point } from '../../model/geometry.js';
import type { Faults, Match, PairedMatch, ScoreParts } from '../../model/matches.js';
import { stylePriceOf } from '../../score/cost.js';
import type { Dom } from '../css/dom.js';
import type { TrialLayout } from './live-layout.js';
import { highest, sum } from './numbers.js';
import type { CssCause, PageAnalysis } from './page.js';
import { savedShare } from './savings.js';

/** In px: a smaller push redraws no more than an edge of a backdrop. */
const REDRAWING_PUSH = 16;

const STYLE_FAULTS = ['garbled', 'shape', 'boldness', 'size', 'colour', 'faded'] as const;

type Shares = [CssCause, number][];

const lengthOf = ({ x, y }: Point): number => Math.hypot(x, y);
const minus = (a: Point, b: Point): Point => ({ x: a.x - b.x, y: a.y - b.y });

/** Divides each style fault of a piece among the causes that explain it. */
function claimsOn({ faults }: Match, causes: CssCause[]): number[] {
  const namesOf = ({ findings }: CssCause): readonly (keyof Faults)[] => findings[0].faults ?? STYLE_FAULTS;
  const claimOn = (name: keyof Faults): number =>
    stylePriceOf(faults, name) / causes.filter((cause) => namesOf(cause).includes(name)).length;
  return causes.map((cause) => 1e-3 + sum(namesOf(cause), claimOn));
}

/** Whether a page has a box of this colour, or none where it is white. */
export function isFillOf({ page }: Dom, colour?: string): boolean {
  const seen = parseColour(colour);
  return page.computed.some((style) => {
    const fill = parseColour(style['background-color']);
    return seen && distance(fill?.alpha === 1 ? fill.rgb : [255, 255, 255], seen.rgb) <= 1;
  });
}

export class Attribution {
  private readonly paired: PairedMatch[];
  private readonly tried: (CssCause & { layout: TrialLayout })[];
  private readonly neighbours = new Map<Match, PairedMatch | undefined>();
  private readonly words = new Map<Match, number | undefined>();

  constructor(readonly page: PageAnalysis) {
    this.paired = [...page.evidence.owners.keys()].filter((match) => match.type === 'paired');
    this.tried = page.causes.filter((cause): cause is (typeof this.tried)[number] => cause.layout !== undefined);
  }

  /**
   * A position cost goes to the causes whose trials move the piece back, and any other cost to those that are about the
   * piece. A share is below 0 where the cause cancels another's error.
   */
  sharesOf(match: Match, part: keyof ScoreParts): Shares {
    const owner = this.page.evidence.owners.get(match) as number;
    const own = this.page.causes.filter(({ findings }) =>
      findings.some((each) => each.explains(match, owner).includes(part)),
    );
    const isPlace = match.type === 'paired' && (part === 'shift' || part === 'position');
    const moving = isPlace
      ? this.savings(match, part)
      : own.length === 0 && this.isRedrawn(match, owner)
        ? this.redrawings(match, owner)
        : [];
    const taken = sum(moving, ([, share]) => Math.max(0, share));
    const shares = moving.map(([cause, share]): Shares[number] => [cause, share / Math.max(1, taken)]);
    const claims = part === 'style' ? claimsOn(match, own) : own.map(() => 1);
    const total = sum(claims, (claim) => claim);
    return taken >= 1
      ? shares
      : [...shares, ...own.map((cause, at): Shares[number] => [cause, ((1 - taken) * claims[at]) / total])];
  }

  /** How far a piece is from where its neighbours put it, with all causes put right. */
  errorLeft(match: PairedMatch): Point {
    const own = minus(match.ownOffset, this.ownMove(match, this.page.repaired));
    const all = minus(match.offset, this.moveBack(match, this.page.repaired));
    // One that is in its place is right, whatever its neighbours are.
    return { x: Math.abs(all.x) < 2 ? 0 : own.x, y: Math.abs(all.y) < 2 ? 0 : own.y };
  }

  /** A backdrop is cropped otherwise when its box grows, and scraps of ground differ wherever things have moved. */
  isRedrawn(match: Match, owner: number): boolean {
    const { dom, frames, original: page } = this.page.evidence;
    const { type, original, candidate, faults, isSure } = match;
    const piece = candidate ?? original;
    const isBackdrop = dom.pathUp(owner).some((node) => dom.style(node)['background-image'] !== 'none');
    if (piece.kind === 'word') return isBackdrop && type === 'paired' && (!isSure || !faults.garbled);
    if (frames.has(owner) || (!isSure && type !== 'paired')) return true;
    if (!original || !candidate) {
      // Between two pages, what lies in a backdrop and is no element is a part of that.
      const side = original ? page : page && dom;
      const holder = side?.nodes[side.nodeAround(piece)];
      const isInPhoto = side?.nodes.some(
        (box, node) => side.style(node)['background-image'].includes('url(') && shareInside(piece, box) > 0.9,
      );
      if (holder && isInPhoto && areaOf(holder) > 4 * areaOf(piece)) return true;
      return (isBackdrop || piece.kind === 'panel') && Math.min(piece.width, piece.height) <= 4;
    }
    if (candidate.kind !== 'ground') return faults.size > 0 || (isBackdrop && !(isSure && faults.garbled));
    // Between two of the page's own fills, it is a boundary that has moved.
    const isOwnFill = [original, candidate].every(({ colour }) => isFillOf(dom, colour));
    return isBackdrop || isOwnFill || Math.min(candidate.width, candidate.height) <= 16;
  }

  private savings(match: PairedMatch, part: 'shift' | 'position'): Shares {
    const isOwn = part === 'position' && match.faults.own > 0;
    return this.tried.flatMap((cause): Shares => {
      const by = isOwn ? this.ownMove(match, cause.layout) : this.moveBack(match, cause.layout);
      const share =
        lengthOf(by) < 0.3
          ? 0
          : savedShare(isOwn ? match.ownOffset : match.offset, by, [part === 'shift' ? part : 'own']);
      return share > 0 || (share < 0 && part === 'shift') ? [[cause, Math.max(-1, share)]] : [];
    });
  }

  /** To the causes that move or resize its box, by how far each does. */
  private redrawings(match: Match, owner: number): Shares {
    const { dom } = this.page.evidence;
    const piece = match.type === 'lost' ? match.expected : match.candidate;
    const changes = this.tried.map((cause): Shares[number] => {
      const [from, to] = [dom.nodes[owner], cause.layout.boxOf(owner)];
      return [
        cause,
        lengthOf(this.moveBack(match, cause.layout)) +
          Math.abs(to.width - from.width) +
          Math.abs(to.height - from.height),
      ];
    });
    const changed = sum(changes, ([, length]) => length);
    const offset = match.type === 'paired' && piece.width * piece.height < 1e4 ? lengthOf(match.offset) : 0;
    const total = Math.max(
      changed,
      offset,
      match.type === 'area' ? Math.min(REDRAWING_PUSH, piece.width, piece.height) : 1,
    );
    return changed >= total / 2
      ? changes.filter(([, length]) => length > 0.3).map(([cause, length]) => [cause, length / total])
      : [];
  }

  /** By how much a layout takes a piece's offset down. */
  private moveBack(match: Match, layout: TrialLayout): Point {
    const { dom, owners } = this.page.evidence;
    const piece: Box = match.type === 'lost' ? match.expected : match.candidate;
    if (!this.words.has(match))
      this.words.set(match, /word|icon/.test(match.candidate?.kind ?? '') ? dom.wordsUnder(piece)[0] : undefined);
    return minus(centreOf(piece), centreOf(layout.moved(piece, owners.get(match) as number, this.words.get(match))));
  }

  /** The same, against the neighbour that the score measured it from: the nearest with the offset that it inherits. */
  private ownMove(match: PairedMatch, layout: TrialLayout): Point {
    if (!this.neighbours.has(match)) {
      const inherited = minus(match.offset, match.ownOffset);
      const alike = this.paired.filter(
        (other) =>
          other !== match &&
          lengthOf(minus(other.offset, inherited)) <= 1.5 &&
          other.original.y <= match.original.y + match.original.height,
      );
      const nearest = highest(alike, ({ original }) => -distanceBetween(original, match.original));
      this.neighbours.set(match, lengthOf(inherited) <= 1.5 ? undefined : nearest);
    }
    const [neighbour, move] = [this.neighbours.get(match), this.moveBack(match, layout)];
    if (neighbour) return minus(move, this.moveBack(neighbour, layout));
    // Without one, a move counts where it goes the way of the error, and no further.
    const toward = (by: number, error: number): number =>
      by * error > 0 ? Math.sign(by) * Math.min(Math.abs(by), Math.abs(error)) : 0;
    return { x: toward(move.x, match.ownOffset.x), y: toward(move.y, match.ownOffset.y) };
  }
}
