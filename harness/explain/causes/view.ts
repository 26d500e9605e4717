import { MAX_VIEW_CAUSES, type ViewCause, type ViewExplanation } from '../../model/causes.js';
import type { Box } from '../../model/geometry.js';
import type { Layouts } from '../../model/layout.js';
import type { Match, Piece, ScoreParts } from '../../model/matches.js';
import type { Pixels } from '../../model/pixels.js';
import { PARTS } from '../../score/cost.js';
import { listed } from '../../system/text.js';
import { type InForce, idOf, placeOf } from '../css/cascade.js';
import { type OpenCharge, sampleView } from '../features/samples.js';
import { fontSourceOf } from '../features/shape-source.js';
import { pieceSpacing } from '../spacing.js';
import {
  blameGoneShapes,
  goneShapes,
  pieceOf,
  type Subject,
  type Symptom,
  shapeFinder,
  sourceOf,
  subjectOf,
  symptomOf,
} from './content.js';
import { gatherEvidence, type LivePage, type Pictures } from './evidence.js';
import { type FontCharge, fontChargesOf } from './fonts.js';
import { Sampler } from './ink.js';
import { groupBy, highest, rounded, roundedBox, sharesColumns, sum } from './numbers.js';
import { analysePage, type CssCause, type PageAnalysis } from './page.js';
import { pageSymptomOf } from './page-symptoms.js';
import { Attribution } from './shares.js';

/** A scored view. */
export interface ViewFacts {
  matches: Match[];
  /** Those that the report lists. */
  regions: Box[];
  layouts: Layouts;
  /** Where the candidate is a page, and its CSS is what someone writes. */
  styles?: LivePage;
  pixels: { original: Pixels; candidate: Pixels; scale: number };
  /** What the ignore rules cover. Nothing there is known to be right. */
  ignored?: { areas: Box[]; text: boolean };
}

/** A part of one match's cost, with what explains it. */
interface Charge<T> {
  to: T;
  match: Match;
  part: keyof ScoreParts;
  cost: number;
}

const MAX_DECLARATIONS = 3;
const LEAST_COST = 0.0005;

export async function analyseView({ matches, styles, pixels }: ViewFacts): Promise<PageAnalysis | undefined> {
  return styles?.candidate.nodes.length ? analysePage(gatherEvidence(matches, styles, picturesOf(pixels))) : undefined;
}

/** Divides a view's score among its causes. What nothing explains is named by what it falls on. */
export function explainView(facts: ViewFacts, page?: PageAnalysis): ViewExplanation {
  const { matches, layouts } = facts;
  const pictures = picturesOf(facts.pixels);
  const shapeUnder = shapeFinder(layouts.original);
  const subjects = new Map(matches.map((match) => [match, subjectOf(match, shapeUnder)]));
  const gone = goneShapes(subjects, pictures);
  blameGoneShapes(subjects, gone, layouts.original);
  const [explained, ofFonts, open]: [Charge<CssCause>[], Charge<Symptom>[], OpenCharge[]] = [[], [], []];
  const byContent: Record<string, number> = {};
  const fonts = fontChargesOf(matches, layouts);
  const standsForFont = page ? findingsOfFonts(fonts, page) : new Map<CssCause, Symptom>();
  const attribution = page && new Attribution(page);
  for (const match of matches) {
    const parts = PARTS.filter((part) => match.cost[part] > 0);
    if (parts.length === 0) continue;
    const subject = subjects.get(match) as Subject;
    for (const part of parts) {
      byContent[subject.kind] = (byContent[subject.kind] ?? 0) + match.cost[part];
      const chargeFont = (symptom: Symptom, cost: number): number =>
        ofFonts.push({
          to: { ...symptom, ...fontSourceOf(symptom, subject.shape, page ? undefined : layouts.original) },
          match,
          part,
          cost,
        });
      const shares = attribution?.sharesOf(match, part) ?? [];
      // Between two pages, the styles tell exactly what else is wrong with the text.
      const isShared = page?.evidence.original && shares.some(([cause]) => standsForFont.has(cause));
      const font = isShared ? undefined : fonts.get(match);
      const ofFont = match.cost[part] * (font?.shares[part] ?? 0);
      if (font && ofFont > 0) chargeFont(font.symptom, ofFont);
      const cost = match.cost[part] - ofFont;
      if (cost <= 0) continue;
      for (const [to, share] of shares) {
        const symptom = standsForFont.get(to);
        if (symptom) chargeFont(symptom, cost * share);
        else explained.push({ to, match, part, cost: cost * share });
      }
      const left = 1 - sum(shares, ([, share]) => share);
      if (left <= 0.5) continue;
      const symptom = symptomOf(match, part, subject, gone.has(subject.shape));
      const to = attribution ? pageSymptomOf(symptom, match, part, subject, attribution) : symptom;
      if (to) open.push({ to, match, part, cost: cost * left });
    }
  }
  const causesOf = (charges: Charge<Symptom>[]): ViewCause[] => causesOfSymptoms(charges, facts, page);
  const view = { ...facts, subjects, gone, inOtherFont: fonts, pictures, causesOf };
  const sampled = !page && layouts.original?.features ? sampleView(view, open) : undefined;
  const causes = [
    ...(page ? causesOfFindings(explained, facts, subjects, page) : []),
    ...causesOf([...ofFonts, ...(sampled?.rest ?? open)]),
  ]
    .filter(({ cost }) => cost >= LEAST_COST)
    .sort((a, b) => b.cost - a.cost);
  const missingFontCost = sum(causes, ({ kind, cost }) => (kind === 'missing-font' ? cost : 0));
  return {
    ...(sampled ? { samples: { ...sampled.samples, causes } } : { causes: causes.slice(0, MAX_VIEW_CAUSES) }),
    spacing: page?.spacing ?? pieceSpacing(matches, layouts.original),
    byContent: Object.fromEntries(Object.entries(byContent).map(([kind, cost]) => [kind, rounded(cost, 3)])),
    missingFontCost: rounded(missingFontCost, 3) || undefined,
  };
}

/** A page's findings of another font, each with the cause that the sources give for its words. */
function findingsOfFonts(fonts: Map<Match, FontCharge>, { evidence, causes }: PageAnalysis): Map<CssCause, Symptom> {
  const ofNodes = new Map([...fonts].map(([match, { symptom }]) => [evidence.owners.get(match), symptom]));
  return new Map(
    causes.flatMap((cause) => {
      const nodes = cause.findings.flatMap(({ kind, nodes }) => (kind === 'font-family' ? nodes : []));
      const symptom = nodes.map((node) => ofNodes.get(node)).find(Boolean);
      return symptom ? [[cause, symptom] as const] : [];
    }),
  );
}

function picturesOf({ original, candidate, scale }: ViewFacts['pixels']): Pictures {
  return { original: new Sampler(original, scale), candidate: new Sampler(candidate, scale) };
}

function causesOfFindings(
  charges: Charge<CssCause>[],
  facts: ViewFacts,
  fallsOn: Map<Match, Subject>,
  { evidence: { dom, owners } }: PageAnalysis,
): ViewCause[] {
  return [...groupBy(charges, ({ to }) => to)].map(([{ findings }, all]) => {
    const [{ kind, key, say, found, wanted, declarations }] = findings;
    const subjects = [...new Set(findings.map(({ subject }) => subject))];
    const places = [...new Map(declarations.map((each): [unknown, InForce] => [idOf(each), each])).values()];
    // What it only pushes along is a poor example.
    const nodes = findings.flatMap((finding) => finding.nodes);
    const [on, within] = [(node: number, owner: number) => node === owner, dom.holds.bind(dom)].map((isAt) =>
      all.filter(({ match }) => nodes.some((node) => isAt(node, owners.get(match) as number))),
    );
    const example = exampleIn([on, within].find(({ length }) => length > 0) ?? all);
    const { shape } = fallsOn.get(example) as Subject;
    return {
      kind,
      key,
      hint: say(listed(subjects, 3), subjects.length > 1),
      found,
      wanted,
      declarations: places.length > 0 ? places.slice(0, MAX_DECLARATIONS).map(placeOf) : undefined,
      cost: rounded(savingOf(all), 3),
      ...exampleOf(example, facts),
      source: shape && sourceOf(shape),
    };
  });
}

/** An error that cancels another's shift is still an error. It keeps its own cost, and a tenth of that shift's. */
function savingOf(charges: Charge<CssCause>[]): number {
  const [shift, own] = [true, false].map((isShift) =>
    sum(charges, ({ part, cost }) => ((part === 'shift') === isShift ? cost : 0)),
  );
  return own + Math.max(shift, -shift / 10);
}

function causesOfSymptoms(charges: Charge<Symptom>[], facts: ViewFacts, page?: PageAnalysis): ViewCause[] {
  return [...groupBy(charges, ({ to }) => `${to.key}|${to.wanted}`).values()].map((all) => {
    const byShape = groupBy(all, ({ to }) => JSON.stringify(to.source));
    const worst = highest(byShape.values(), (some) => sum(some, ({ cost }) => cost)) as Charge<Symptom>[];
    const example = exampleIn(worst);
    const { hintOf, ...symptom } = worst[0].to;
    return {
      ...symptom,
      hint: hintOf?.(all.map(({ match }) => match)) ?? symptom.hint,
      declarations: page && worst[0].to.font?.blame === 'converter' ? fontDeclarations(example, page) : undefined,
      cost: rounded(
        sum(all, ({ cost }) => cost),
        3,
      ),
      ...exampleOf(example, facts),
    };
  });
}

function fontDeclarations(match: Match, { evidence }: PageAnalysis): ViewCause['declarations'] {
  const { dom, cascade } = evidence;
  const [word] = dom.wordsUnder(match.candidate as Piece);
  const chain = word === undefined ? [] : cascade.chain(dom.page.words[word].node, 'font-family');
  return chain.length > 0 ? chain.slice(0, MAX_DECLARATIONS).map(placeOf) : undefined;
}

/** The piece with the largest error of its own, or else the first that is pushed. */
function exampleIn(charges: Charge<unknown>[]): Match {
  const own = charges.filter(({ match }) => PARTS.some((part) => part !== 'shift' && match.cost[part] > 0));
  const example = highest(own, ({ cost }) => cost) ?? highest(charges, ({ match }) => -pieceOf(match).y);
  return (example as Charge<unknown>).match;
}

/** The region that reports a shifted piece is that of its cause, which may lie far off. */
function exampleOf(match: Match, { regions }: ViewFacts): Pick<ViewCause, 'region' | 'box' | 'candidateBox'> {
  const region: Box | undefined = regions[match.region ?? -1];
  const { y, height } = pieceOf(match);
  return {
    region:
      region && sharesColumns(region, pieceOf(match)) && region.y < y + height && y < region.y + region.height
        ? match.region
        : undefined,
    box: roundedBox(pieceOf(match)),
    candidateBox: roundedBox(match.type === 'lost' ? match.expected : match.candidate),
  };
}
