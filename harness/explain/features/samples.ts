// What is right and wrong with each shape and run of a view.
import { areaOf, centreOf, distanceBetween, shareInside } from '../../model/boxes.js';
import type { SourcePlace, ViewCause } from '../../model/causes.js';
import type { FaultKind, Feature, Sample, Samples, SourceFeatures } from '../../model/features.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { ElementBox, Layout, Layouts, SourceTerms } from '../../model/layout.js';
import type { Match, ScoreParts } from '../../model/matches.js';
import { totalOf } from '../../score/cost.js';
import { wordsOf } from '../../score/text/words.js';
import { type Subject, type Symptom, shapeFinder, sourceOf } from '../causes/content.js';
import type { Pictures } from '../causes/evidence.js';
import { groupBy, highest } from '../causes/numbers.js';
import type { Verdict } from './faults.js';
import { paintVerdict, shapeFaultsOf } from './paint.js';
import { PaintMap } from './paint-map.js';
import { analyseText, type TextAnalysis } from './text.js';
import { locateWords, pieceOf, type WordFinder, wordingOf } from './words.js';

/** A part of a match's cost, with what would be said of it if no feature explained it. */
export interface OpenCharge {
  to: Symptom;
  match: Match;
  part: keyof ScoreParts;
  cost: number;
}

export interface SampledView {
  matches: Match[];
  layouts: Layouts;
  subjects: Map<Match, Subject>;
  gone: Set<ElementBox | undefined>;
  /** The words whose shape a font explains. */
  inOtherFont: { has(match: Match): boolean };
  pictures: Pictures;
  ignored?: { areas: Box[]; text: boolean };
  causesOf(charges: OpenCharge[]): ViewCause[];
}

interface Blamed extends OpenCharge {
  verdict: Verdict;
}

/** `rest` are the charges that fall on no sample. */
export function sampleView(
  view: SampledView,
  charges: OpenCharge[],
): { samples: Omit<Samples, 'causes'>; rest: OpenCharge[] } {
  const layout = view.layouts.original as Layout;
  const features = layout.features as SourceFeatures;
  const shapes = features.objects ?? layout.elements;
  const { owners, isText, paint } = ownersOf(view, shapes, features);
  const [matchesOf, chargesOf] = [
    groupBy(owners.keys(), (match) => owners.get(match)),
    groupBy(charges, ({ match }) => owners.get(match)),
  ];
  const wordAt = wordFinder(view.layouts);
  const isSeen = seenShapes(shapes, view);
  const rest = chargesOf.get(undefined) ?? [];
  const samples = shapes.flatMap((shape, index): Sample[] => {
    const { features: own, showsPicture = false, spans = [] } = features.shapes[index];
    const [source, matches, open] = [
      shape.source as SourceTerms,
      matchesOf.get(index) ?? [],
      chargesOf.get(index) ?? [],
    ];
    const possible = shapeFaultsOf(source, spans.length > 0);
    if (open.length === 0 && !isSeen(index)) return [];
    const sampleOf = (features: number[], tested: FaultKind[], blamed: Blamed[], isObscured: boolean): Sample => {
      const faults = [...groupBy(blamed, ({ verdict }) => verdict.kind).values()].flatMap((some) => {
        const { kind, amount, detail } = (highest(some, ({ cost }) => cost) as Blamed).verdict;
        return view.causesOf(some).map((cause) => ({ kind, amount, detail, cause }));
      });
      return {
        shape: index,
        features,
        tested: [...new Set([...tested, ...faults.map(({ kind }) => kind)])],
        faults,
        isObscured: isObscured || undefined,
      };
    };
    const painted = matches.filter((match) => !isText(match, index));
    const isWrong = painted.some(({ cost }) => totalOf(cost) > 0);
    const verdict: Verdict | undefined = view.gone.has(shape)
      ? { kind: 'missing' }
      : paint && isWrong
        ? paintVerdict(source, painted, paint.factsOf(index), showsPicture)
        : undefined;
    const hides = verdict && possible.indexOf(verdict.kind) < possible.indexOf('form');
    const tested =
      verdict && verdict.kind !== 'overflow' ? possible.slice(0, possible.indexOf(verdict.kind) + 1) : possible;

    const isGone = view.gone.has(shape);
    const words = isGone
      ? []
      : locateWords(
          matches.filter((match) => isText(match, index)),
          spans,
          wordAt,
        );
    const text = analyseText(spans, words, (match) => view.inOtherFont.has(match));
    const [ofShape, ofSpans] = [[] as Blamed[], spans.map((): Blamed[] => [])];
    for (const charge of open) {
      const followsShape = verdict?.kind === 'place' && (charge.part === 'position' || charge.part === 'shift');
      const culprits =
        isGone || followsShape || !isText(charge.match, index) ? undefined : text.blame(charge.match, charge.part);
      if (!culprits && verdict) ofShape.push({ ...charge, verdict });
      else if (!culprits?.length) rest.push(charge);
      for (const [culprit, share] of culprits ?? [])
        ofSpans[culprit.span].push({ ...charge, verdict: culprit, cost: charge.cost * share });
    }
    const doubts = (layout.doubts ?? []).filter(({ element, box }) =>
      element === undefined ? shareInside(shape, box) > 0.5 : element === index,
    );
    const [isPaintOpen, isTextOpen] = [/paint|effects|all/, /text|letters|all/].map((aspects) =>
      doubts.some(({ aspect }) => aspects.test(aspect)),
    );
    const ofText = [...groupBy(spans.keys(), (span) => spans[span].features.join()).values()].map((some) => {
      const isUnseen = isGone || isTextOpen || view.ignored?.text === true;
      const isObscured =
        isUnseen || words.some(({ span, match }) => some.includes(span) && view.inOtherFont.has(match));
      return sampleOf(
        spans[some[0]].features,
        isUnseen ? [] : testedIn(text, some, verdict),
        some.flatMap((span) => ofSpans[span]),
        isObscured,
      );
    });
    return [
      ...(possible.length + ofShape.length > 0
        ? [sampleOf(own, isPaintOpen ? [] : tested, ofShape, isPaintOpen || Boolean(hides))]
        : []),
      ...ofText,
    ];
  });
  const place = (shape: ElementBox): SourcePlace => ({ ...(sourceOf(shape) as SourcePlace), file: features.file });
  return { samples: compacted(samples, features.list, shapes.map(place)), rest };
}

function testedIn({ tested }: TextAnalysis, spans: number[], ofShape?: Verdict): FaultKind[] {
  const all = spans.flatMap((span) => [...tested[span]]);
  return ofShape?.kind === 'place' ? all.filter((kind) => !['across', 'down', 'baseline'].includes(kind)) : all;
}

/** The shape that each match falls on, and whether it is of that shape's text. */
function ownersOf(
  { matches, subjects, gone, pictures }: SampledView,
  shapes: ElementBox[],
  features: SourceFeatures,
): { owners: Map<Match, number>; isText(match: Match, shape: number): boolean; paint?: PaintMap } {
  const indexes = new Map(shapes.map((shape, index) => [shape, index]));
  const under = features.objects && shapeFinder({ elements: features.objects });
  const wordings = features.shapes.map(({ spans = [] }) => wordingOf(spans.map(({ text }) => text).join('')));
  const written = [...shapes.keys()].filter((index) => features.shapes[index].spans?.length);
  const isText = (match: Match, shape: number): boolean => {
    const { kind, text, width, height } = pieceOf(match);
    const size = features.shapes[shape].spans?.[0]?.size;
    if (size === undefined || kind === 'ground' || kind === 'picture') return false;
    return (
      kind === 'word' ||
      text !== undefined ||
      (Math.min(width, height) < 1.5 * size && (kind === 'icon' || Boolean(shapes[shape].source?.isClear)))
    );
  };
  const wrong = matches.filter(({ cost }) => totalOf(cost) > 0);
  const isWord = (match: Match): boolean => pieceOf(match).kind === 'word';
  const boxesOf = (some: Match[]): Box[] =>
    some.flatMap(({ original, candidate }) => [original, candidate].filter((piece) => piece !== undefined));
  const painted = wrong.filter((match) => !isWord(match));
  const reaches = features.shapes.map(({ reach = 0 }) => reach);
  const paint =
    painted.length > 0
      ? new PaintMap(shapes, reaches, pictures, boxesOf(painted), boxesOf(wrong.filter(isWord)))
      : undefined;

  /** Text that overflows is near the shape that has it. */
  const writerOf = (piece: Box & { text?: string }): number | undefined => {
    const wording = wordingOf(piece.text);
    const reachOf = (index: number): number =>
      (wording.length > 1 && wordings[index].includes(wording) ? 20 : 0.5) * piece.height;
    const near = written.filter((index) => distanceBetween(shapes[index], piece) <= reachOf(index));
    return highest(
      near.reverse(),
      (index) => Number(reachOf(index) > piece.height) * 1e6 - distanceBetween(shapes[index], piece),
    );
  };
  const owners = new Map<Match, number>();
  for (const match of matches) {
    const piece = pieceOf(match);
    const shape = match.original && (under ? under(match.original) : subjects.get(match)?.shape);
    const own = shape && indexes.get(shape);
    const isOwn = own !== undefined && (gone.has(shape) || isText(match, own) || totalOf(match.cost) === 0);
    const isLetters = piece.kind === 'word' || (piece.kind === 'icon' && !match.original);
    const isArea = piece.kind === 'ground' || match.type === 'area' || !match.original || own === 0;
    const owner = isOwn
      ? own
      : ((isLetters && !match.original ? writerOf(piece) : undefined) ??
        (isArea ? paint?.ownerOf(piece) : undefined) ??
        own);
    if (owner !== undefined) owners.set(match, owner);
  }
  return { owners, isText, paint };
}

function wordFinder(layouts: Layouts): WordFinder {
  const [original, candidate] = [layouts.original, layouts.candidate].map((layout) =>
    Grid.of(wordsOf(layout).map((word, order) => ({ ...word, order }))),
  );
  return (side, piece) => {
    const near = (side === 'original' ? original : candidate).near({ ...centreOf(piece), width: 0, height: 0 });
    return near.find(({ text }) => text === piece.text) ?? near[0];
  };
}

/** A shape that nobody sees looks right whatever a converter does with it. */
function seenShapes(shapes: ElementBox[], { ignored }: SampledView): (index: number) => boolean {
  const isOpaque = ({ source }: ElementBox): boolean =>
    !source?.isClear &&
    !source?.isSeeThrough &&
    /^(rect|picture|RECTANGLE|FRAME)$/.test(source?.type ?? source?.kind ?? '');
  const covers = new Grid<number>();
  for (const [index, shape] of shapes.entries()) if (isOpaque(shape)) covers.add(index, shape);
  return (index) => {
    const shape = shapes[index];
    const above = covers.near({ ...centreOf(shape), width: 0, height: 0 }).filter((other) => other > index);
    const hiders = [...above.map((other) => shapes[other]), ...(ignored?.areas ?? [])];
    return (
      shape.width + shape.height > 0 && !(areaOf(shape) > 0 && hiders.some((box) => shareInside(shape, box) > 0.99))
    );
  };
}

/** A report keeps the source of a feature only where something that has it is wrong. */
function compacted(samples: Sample[], list: Feature[], places: SourcePlace[]): Omit<Samples, 'causes'> {
  const quoted = new Set(samples.flatMap(({ features, faults }) => (faults.length > 0 ? features : [])));
  const [features, indexes] = [[] as Feature[], new Map<string, number>()];
  const renumbered = list.map((feature, index) => {
    const { inherited } = feature;
    const kept = quoted.has(index)
      ? feature
      : { ...feature, excerpt: '', value: undefined, inherited: inherited && { ...inherited, place: '' } };
    const key = JSON.stringify(kept);
    if (!indexes.has(key)) indexes.set(key, features.push(kept) - 1);
    return indexes.get(key) as number;
  });
  return {
    features,
    shapes: places,
    samples: samples.map((sample) => ({ ...sample, features: sample.features.map((index) => renumbered[index]) })),
  };
}
