// What is right and wrong with each shape and run of a view.
import { areaOf, centreOf, shareInside } from '../../model/boxes.js';
import type { SourcePlace, ViewCause } from '../../model/causes.js';
import type { FaultKind, Feature, Sample, Samples, SourceFeatures } from '../../model/features.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { ElementBox, Layout, SourceTerms } from '../../model/layout.js';
import type { Match, ScoreParts } from '../../model/matches.js';
import { totalOf } from '../../score/cost.js';
import { type Symptom, sourceOf, subjectFor, symptomOf } from '../causes/content.js';
import type { FontCharge } from '../causes/fonts.js';
import { groupBy, highest, roundedBox, sum } from '../causes/numbers.js';
import { type FaultDiagnosis, offsetText } from './faults.js';
import { type Owner, type Ownership, ownershipOf, type ScoredShapes } from './owners.js';
import { paintDiagnosis, shapeFaultsOf } from './paint.js';
import { analyseText, type TextAnalysis } from './text.js';
import { locateWords, type WordFinder, wordFinder } from './words.js';

/** A part of a match's cost, with the symptom to report if no feature explains it. */
export interface OpenCharge {
  to: Symptom;
  match: Match;
  part: keyof ScoreParts;
  cost: number;
}

export interface SampledView extends ScoredShapes {
  /** The words whose shape a font explains. */
  inOtherFont: Map<Match, FontCharge>;
  ignored?: { areas: Box[]; text: boolean };
  causesOf(charges: OpenCharge[]): ViewCause[];
}

interface Context extends SampledView, Ownership {
  features: SourceFeatures;
  shapes: ElementBox[];
  wordAt: WordFinder;
}

interface Blamed extends OpenCharge {
  diagnosis: FaultDiagnosis;
}

/** `rest` are the charges that fall on no sample. */
export function sampleView(
  view: SampledView,
  charges: OpenCharge[],
): { samples: Omit<Samples, 'causes'>; rest: OpenCharge[] } {
  const layout = view.layouts.original as Layout;
  const features = layout.features as SourceFeatures;
  const shapes = features.objects ?? layout.elements;
  const wordAt = wordFinder(view.layouts);
  const context = { ...view, ...ownershipOf(view, shapes, features, wordAt), features, shapes, wordAt };
  const shapeOf = (match: Match): number | undefined => context.owners.get(match)?.shape;
  const partsOf = (match: Match): [Match, number][] => context.parts.get(match) ?? [[match, 1]];
  const matchesOf = groupBy(
    view.matches.flatMap((match) => partsOf(match).map(([part]) => part)),
    shapeOf,
  );
  const divided = charges.flatMap((charge) =>
    partsOf(charge.match).map(([match, share]) => ({ ...charge, match, cost: charge.cost * share })),
  );
  const chargesOf = groupBy(divided, ({ match }) => shapeOf(match));
  const isSeen = seenShapes(shapes, view);
  const sampled = [...shapes.keys()]
    .filter((index) => chargesOf.has(index) || isSeen(index))
    .map((index) => sampleShape(context, index, matchesOf.get(index) ?? [], chargesOf.get(index) ?? []));
  const places = shapes.map((shape): SourcePlace => ({ ...(sourceOf(shape) as SourcePlace), file: features.file }));
  return {
    samples: compacted(
      sampled.flatMap(({ samples }) => samples),
      features.list,
      places,
    ),
    rest: [...(chargesOf.get(undefined) ?? []), ...sampled.flatMap(({ rest }) => rest)],
  };
}

/** One sample for the shape itself, and one for each set of its runs that have the same features. */
function sampleShape(
  context: Context,
  index: number,
  matches: Match[],
  charges: OpenCharge[],
): { samples: Sample[]; rest: OpenCharge[] } {
  const { owners, paint, inOtherFont } = context;
  const [shape, own] = [context.shapes[index], context.features.shapes[index]];
  const [source, spans] = [shape.source as SourceTerms, own.spans ?? []];
  const inRole = (role: Owner['role']): Match[] => matches.filter((match) => owners.get(match)?.role === role);
  const isUnreadable = context.unreadable.has(index);
  const facts = inRole('paint').some(({ cost }) => totalOf(cost) > 0) ? paint?.factsOf(index) : undefined;
  const moved = facts && context.moves.get(index);
  const isLost = matches.some(({ type }) => type === 'lost') || (facts?.inside ?? 0) > 0.5;
  const isGone = context.gone.has(shape) && !moved && isLost && !(isUnreadable && source.isClear);
  const place: FaultDiagnosis | undefined = moved && {
    kind: 'place',
    detail: `is ${offsetText({ x: moved.x - shape.x, y: moved.y - shape.y })}`,
  };
  const diagnosis: FaultDiagnosis | undefined = isGone
    ? { kind: 'missing' }
    : (place ?? (facts && paintDiagnosis(source, inRole('paint'), facts, own)));
  const words = isGone ? [] : locateWords(inRole('text'), spans, context.wordAt);
  const text = analyseText(spans, words, inOtherFont);

  const [rest, ofShape, ofSpans] = [[] as OpenCharge[], [] as Blamed[], spans.map((): Blamed[] => [])];
  for (const charge of charges) {
    const followsShape =
      isGone || (diagnosis?.kind === 'place' && (charge.part === 'position' || charge.part === 'shift'));
    const { role, under } = owners.get(charge.match) as Owner;
    const isOfText = !followsShape && (role === 'text' || under);
    const culprits = isOfText ? text.blame(under ?? charge.match, under ? 'added' : charge.part) : undefined;
    if (!culprits && diagnosis) ofShape.push({ ...charge, diagnosis });
    else if (!culprits?.length) rest.push(charge);
    for (const [culprit, share] of culprits ?? [])
      ofSpans[culprit.span].push({ ...charge, diagnosis: culprit, cost: charge.cost * share });
  }

  const doubts = (context.layouts.original?.doubts ?? []).filter(({ element, box }) =>
    element === undefined ? shareInside(shape, box) > 0.5 : element === index,
  );
  const [isPaintInDoubt, isTextInDoubt] = [/paint|effects|all/, /text|letters|all/].map((aspects) =>
    doubts.some(({ aspect }) => aspects.test(aspect)),
  );
  const sampleOf = (features: number[], tested: FaultKind[], blamed: Blamed[], isObscured: boolean): Sample => {
    const faults = [...groupBy(blamed, ({ diagnosis }) => diagnosis.kind).values()].map((some) => {
      const { kind, amount, detail } = (highest(some, ({ cost }) => cost) as Blamed).diagnosis;
      // One fault has one name, which the shape's own pieces give.
      const named = some.map((charge) => ({
        ...charge,
        to: symptomOf(charge.match, kind === 'place' ? 'position' : charge.part, subjectFor(shape), kind === 'missing'),
      }));
      const symptoms = groupBy(
        named.filter(({ match }) => owners.get(match)?.role !== 'obscured'),
        ({ to }) => to.key,
      );
      const [{ to }] = highest(symptoms.values(), (alike) => sum(alike, ({ cost }) => cost)) ?? named;
      const [cause] = context.causesOf(some.map((charge) => ({ ...charge, to })));
      // Its pieces are where it was lost or added, and none of them is the shape on both sides.
      const boxes = kind === 'place' && moved && { box: roundedBox(shape), candidateBox: roundedBox(moved) };
      return { kind, amount, detail, cause: { ...cause, ...boxes } };
    });
    const shown = [...new Set([...tested, ...faults.map(({ kind }) => kind)])];
    return { shape: index, features, tested: shown, faults, isObscured: isObscured || undefined };
  };
  const isUnseen = isGone || isUnreadable || isTextInDoubt || context.ignored?.text === true;
  const inFont = new Set(words.flatMap(({ span, match }) => (inOtherFont.has(match) ? span : [])));
  const samples = [...groupBy(spans.keys(), (span) => spans[span].features.join()).values()].map((some) => {
    const [tested, blamed] = [isUnseen ? [] : testedIn(text, some, diagnosis), some.flatMap((span) => ofSpans[span])];
    return sampleOf(spans[some[0]].features, tested, blamed, isUnseen || some.some((span) => inFont.has(span)));
  });
  const possible = shapeFaultsOf(source, spans.length > 0).filter((kind) => kind !== 'fill' || !own.showsPicture);
  const shown =
    diagnosis && diagnosis.kind !== 'overflow' ? possible.slice(0, possible.indexOf(diagnosis.kind) + 1) : possible;
  const isObscured = isPaintInDoubt || (shown.length < possible.length && !shown.includes('form'));
  if (possible.length + ofShape.length > 0)
    samples.unshift(sampleOf(own.features, isPaintInDoubt ? [] : shown, ofShape, isObscured));
  return { samples, rest };
}

function testedIn({ tested }: TextAnalysis, spans: number[], ofShape?: FaultDiagnosis): FaultKind[] {
  const all = spans.flatMap((span) => [...tested[span]]);
  return ofShape?.kind === 'place' ? all.filter((kind) => !['across', 'down', 'baseline'].includes(kind)) : all;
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
