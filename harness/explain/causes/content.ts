// Names causes by the content that they affect, for a candidate whose CSS is not analysed or explains nothing.
import { centreOf, grown, shareInside } from '../../model/boxes.js';
import type { CauseKind, FontDifference, SourcePlace } from '../../model/causes.js';
import { distance } from '../../model/colours.js';
import type { PieceKind } from '../../model/defects.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { ContentKind, ElementBox, Layout, SourceTerms } from '../../model/layout.js';
import { isSameThing, type Match, type Piece, type ScoreParts } from '../../model/matches.js';
import { totalOf } from '../../score/cost.js';
import type { Pictures } from './evidence.js';
import { groupBy, sum } from './numbers.js';

/** A cause that is named by the content that it affects, or by its font, and not by a CSS declaration. */
export interface Symptom {
  kind: CauseKind;
  key: string;
  hint: string;
  /** The hint for all matches that have it, where one of them does not stand for the others. */
  hintOf?(matches: Match[]): string;
  found?: string;
  wanted?: string;
  source?: SourcePlace;
  font?: FontDifference;
  feature?: string;
}

/** The content that a match is part of. */
export interface Subject {
  /** The kind of content. */
  kind: string;
  /** As a sentence starts with it. */
  name: string;
  isPlural: boolean;
  shape?: ElementBox;
}

export const SHAPES: Record<ContentKind, string> = {
  title: 'Titles',
  body: 'Body texts',
  text: 'Text boxes',
  footer: 'Footers',
  chart: 'Charts',
  table: 'Tables',
  picture: 'Pictures',
  smartart: 'SmartArt diagrams',
  shape: 'Shapes',
  line: 'Lines',
  media: 'Media objects',
  object: 'Embedded objects',
  'master graphic': 'Master graphics',
  background: 'Backgrounds',
  group: 'Groups',
  vector: 'Vectors',
  frame: 'Frames',
  instance: 'Instances',
  annotation: 'Annotations',
};

const PIECES: Record<PieceKind, [kind: string, name: string]> = {
  word: ['text', 'Words'],
  icon: ['icon', 'Icons'],
  rule: ['line', 'Lines'],
  panel: ['panel', 'Panels'],
  picture: ['picture', 'Pictures'],
  ground: ['background', 'Backgrounds'],
  change: ['state', 'What a state changes'],
};

/** They draw text that the file does not give as their own. */
const HOLDS_TEXT = new Set<ContentKind>(['chart', 'table', 'smartart', 'picture', 'object', 'media']);

export type ShapeFinder = (piece: Piece) => ElementBox | undefined;

/** The original's piece, or the candidate's where only that exists. */
export const pieceOf = ({ original, candidate }: Match): Piece => (original ?? candidate) as Piece;

export function subjectOf(match: Match, shapeUnder: ShapeFinder): Subject {
  const piece = pieceOf(match);
  const shape = match.original && shapeUnder(match.original);
  return shape?.source
    ? subjectFor(shape)
    : { kind: PIECES[piece.kind][0], name: PIECES[piece.kind][1], isPlural: true };
}

export function subjectFor(shape: ElementBox): Subject {
  const { kind } = shape.source as SourceTerms;
  return { kind, name: SHAPES[kind], isPlural: true, shape };
}

/** Blames a missing shape for the differences in what it covered. */
export function blameGoneShapes(
  subjects: Map<Match, Subject>,
  gone: Set<ElementBox | undefined>,
  { elements = [] }: Partial<Layout> = {},
): void {
  const covers = elements.filter((shape) => gone.has(shape) && !shape.source?.isClear);
  for (const [match, { shape }] of covers.length ? subjects : []) {
    const pieces = [match.original, match.candidate].filter((piece) => piece !== undefined);
    const cover = covers.findLast((each) => pieces.every((piece) => isCoveredBy(piece, each)));
    if (!cover || gone.has(shape)) continue;
    if (!shape || elements.indexOf(shape) < elements.indexOf(cover)) subjects.set(match, subjectFor(cover));
  }
}

const isCoveredBy = (piece: Box, box: Box): boolean => shareInside(piece, grown(box, 3)) >= 0.7;

/** Finds the topmost shape that can have drawn a piece. */
export function shapeFinder({ elements = [], texts = [] }: Partial<Layout> = {}): ShapeFinder {
  if (!elements[0]?.source) return () => undefined;
  const [shapes, runs] = [Grid.of(elements), Grid.of(texts.filter(({ element }) => element !== undefined))];
  return (piece) => {
    const centre = { ...centreOf(piece), width: 0, height: 0 };
    const [run] = piece.kind === 'word' || piece.kind === 'icon' ? runs.near(centre, 2) : [];
    return run
      ? elements[run.element as number]
      : drawerOf(
          piece,
          shapes.near(centre, 3).filter((box) => isCoveredBy(piece, box)),
        );
  };
}

function drawerOf(piece: Piece, under: ElementBox[]): ElementBox | undefined {
  const writes = ({ source }: ElementBox): boolean =>
    Boolean(source?.text) || HOLDS_TEXT.has(source?.kind as ContentKind);
  const paints = ({ source }: ElementBox): boolean => !source?.isClear;
  if (piece.kind === 'word') return under.findLast(writes) ?? under.findLast(paints);
  // A bullet, an underline or a single letter is no word, and yet a text box draws it.
  const isSmall = Math.min(piece.width, piece.height) < 80 && piece.kind !== 'ground' && piece.kind !== 'panel';
  const painter = under.findLast(paints);
  return isSmall && (!painter || painter.source?.kind === 'background') ? (under.findLast(writes) ?? painter) : painter;
}

export function sourceOf({ source }: ElementBox): SourcePlace | undefined {
  if (!source) return undefined;
  const { kind, name, layout, part, id, type } = source;
  return part === undefined && id?.includes(':')
    ? { kind: type ?? kind, name, node: id }
    : { kind, name, layout, part };
}

export function symptomOf(match: Match, part: keyof ScoreParts, subject: Subject, isGone: boolean): Symptom {
  const { name, isPlural, shape } = subject;
  const source = shape && sourceOf(shape);
  const said = (kind: CauseKind, singular: string, plural: string, detail = ''): Symptom => ({
    kind,
    key: [kind, detail, name].join('|'),
    hint: `${name} ${isPlural ? plural : singular}`,
    source,
  });
  if (isGone || (part === 'lost' && !shape)) return said('missing', 'is missing', 'are missing');
  if (part === 'lost') return said('missing', 'is partly missing', 'are partly missing');
  if (part === 'added') return said('added', 'shows what the original lacks', 'are drawn that the original lacks');
  if (part === 'wording') return said('wording', 'has other wording', 'have other wording');
  if (part !== 'style') return said('position', 'is out of place', 'are out of place');
  if (!match.isSure) return said('style', 'is drawn differently', 'are drawn differently');
  const [wanted, found] = [match.original?.colour, match.candidate?.colour];
  if (isRecoloured(match) && match.original?.kind === 'ground' && !shape) {
    return {
      kind: 'background',
      key: `area|${found}`,
      hint: `An area is ${found}, and should be ${wanted}`,
      found,
      wanted,
    };
  }
  if (isRecoloured(match)) return said('colour', 'has the wrong colour', 'have the wrong colour');
  const { width = 1, height = 1 } = match.type === 'paired' ? match.scale : {};
  const size = (Math.min(width, height) > 1.04 && 'large') || (Math.max(width, height) < 0.96 && 'small');
  if (size)
    return said(match.original?.kind === 'word' ? 'font-size' : 'width', `is too ${size}`, `are too ${size}`, size);
  return said('style', 'is drawn differently', 'are drawn differently');
}

const isRecoloured = ({ faults, original }: Match): boolean => faults.colour > 0 && original?.kind !== 'picture';

/** The shapes of which next to nothing is drawn, in place or elsewhere. A fill that is gone shows as another ground. */
export function goneShapes(subjects: Map<Match, Subject>, pictures: Pictures): Set<ElementBox | undefined> {
  const shapes = [...groupBy(subjects.keys(), (match) => subjects.get(match)?.shape)];
  const isGone = ([shape, matches]: (typeof shapes)[number]): boolean => {
    if (!shape || shape.source?.kind === 'background') return false;
    const drawn = matches.filter(isSameThing);
    const weightOf = (some: Match[]): number => sum(some, ({ weight }) => weight);
    if (weightOf(drawn) > weightOf(matches) / 4) return false;
    const absent = sum(
      matches,
      ({ cost, type, original }) => cost.lost + (type === 'lost' || original?.kind === 'ground' ? cost.style : 0),
    );
    const all = sum(matches, ({ cost }) => totalOf(cost));
    return absent >= 0.7 * all && isMostlyGone(pictures, shape) && !keepsFill(pictures, shape);
  };
  return new Set(shapes.filter(isGone).map(([shape]) => shape));
}

/** Whether the colour that fills much of a box in the original is there in the candidate too, and not around it. */
function keepsFill({ original, candidate }: Pictures, box: Box): boolean {
  const [ground, around] = [original, candidate].map((picture) => picture.at(box.x - 4, box.y - 4));
  if (!ground || !around || distance(ground, around) > 24) return false;
  let [filled, kept] = [0, 0];
  for (let n = 0; n < 64; n++) {
    const [x, y] = [box.x + ((n * 0.618034) % 1) * box.width, box.y + (n / 64) * box.height];
    const [wanted, found] = [original.at(x, y), candidate.at(x, y)];
    if (!wanted || !found || distance(wanted, ground) <= 24) continue;
    filled++;
    if (distance(wanted, found) <= 8) kept++;
  }
  return filled > 20 && kept > 0.8 * filled;
}

/** Whether less than half of the edges that the original shows in a box are in the candidate too. */
function isMostlyGone({ original, candidate }: Pictures, box: Box): boolean {
  let [edges, kept] = [0, 0];
  for (let y = box.y + 1; y < box.y + box.height; y += Math.max(2, box.height / 60)) {
    for (let x = box.x - 2; x < box.x + box.width + 2; x += 2) {
      const [a, b] = [original, candidate].map((picture) => {
        const [left, right] = [picture.at(x, y), picture.at(x + 2, y)];
        return left && right ? distance(left, right) : 0;
      });
      if (a > 24) edges++;
      if (a > 24 && b > 8) kept++;
    }
  }
  return edges > 0 && kept * 2 <= edges;
}
