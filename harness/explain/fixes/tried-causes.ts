import { shareInside } from '../../model/boxes.js';
import type { CauseKind, CssPlace, Fix, ViewCause } from '../../model/causes.js';
import { hexOf, parseColour } from '../../model/colours.js';
import type { Box } from '../../model/geometry.js';
import { listed } from '../../system/text.js';
import { highest, rounded, roundedBox, sum, unionOf } from '../causes/numbers.js';
import type { PageAnalysis } from '../causes/page.js';
import { fixesOf, type SourceEdit } from './edited-files.js';
import type { Edit } from './edits.js';
import type { ProposedEdit } from './search.js';

/** An edit that applies to a view, and how much nearer it brought the layout. */
export interface TriedFix {
  edit: SourceEdit<ProposedEdit>;
  gain: number;
}

interface Scored {
  score: number;
  causes?: ViewCause[];
}

/** A view without any edit. */
interface Unedited extends Scored {
  regions: Box[];
  page: PageAnalysis;
}

const KINDS: [RegExp, CauseKind][] = [
  [/^color$/, 'colour'],
  [/^background/, 'background'],
  [/^padding/, 'padding'],
  [/^margin|gap$/, 'gap'],
  [/^(m..-)?width$|^flex(-basis)?$/, 'width'],
  [/^(m..-)?height$/, 'height'],
  [/^grid/, 'columns'],
  [/^(font-(size|weight|style|family)|line-height|letter-spacing)$/, 'style'],
];

/**
 * What is wrong in a view now, with the fixes. They share the points that they were measured to save, and replace the
 * causes that they remove. The other causes share the rest.
 */
export function causesWithFixes(before: Unedited, after: Scored, tried: TriedFix[]): ViewCause[] {
  const { causes = [], page } = before;
  const saved = Math.max(0, before.score - after.score);
  const gone = causes.filter(({ key }) => !after.causes?.some((each) => each.key === key));
  const named = tried.map(({ edit }) => gone.filter((cause) => isFixedBy(cause, edit, page)));
  const sharers = (cause: ViewCause): number => named.filter((some) => some.includes(cause)).length;
  const known = named.map((some) => sum(some, (cause) => cause.cost / sharers(cause)));
  const unknown = Math.max(saved / 10, saved - sum(known, (cost) => cost));
  const gains = sum(tried, ({ gain }) => gain) || 1;
  const weights = tried.map(({ gain }, index) => known[index] + (unknown * gain) / gains);
  const total = sum(weights, (weight) => weight) || 1;
  const fixed = tried.map(({ edit }, index): ViewCause => {
    const fixes = fixesOf(edit);
    const { region, box, candidateBox } = highest(named[index], ({ cost }) => cost) ?? placeOf(edit, before);
    return {
      kind: kindOf(edit, page),
      key: `fix|${edit.key}`,
      ...wordingOf(edit, fixes[0]),
      cost: rounded((saved * weights[index]) / total, 3),
      ...{ region, box, candidateBox },
      fix: fixes.length > 1 ? fixes : fixes[0],
    };
  });
  const others = causes.filter((cause) => sharers(cause) === 0);
  const share = Math.min(1, after.score / sum(others, ({ cost }) => cost));
  const left = others
    .map((cause) => ({ ...cause, cost: rounded(cause.cost * share, 3) }))
    .filter(({ cost }) => cost > 0);
  return [...fixed, ...left].sort((a, b) => b.cost - a.cost);
}

/** Whether a cause names the declaration that an edit sets. */
export function isAt({ selector, media, property }: CssPlace, edit: Edit): boolean {
  return (
    selector === edit.rule.selector && media === edit.rule.media && property === (edit.declaration ?? edit).property
  );
}

function isFixedBy({ key, declarations = [] }: ViewCause, edit: ProposedEdit, page: PageAnalysis): boolean {
  const { longhand, subjects } = edit;
  const isAimedAt = page.findings.some(
    ({ key: own, target }) =>
      own === key && target?.longhand === longhand && subjects.includes(page.evidence.dom.name(target.node)),
  );
  return isAimedAt || declarations.some((place) => isAt(place, edit));
}

/** That of the findings which ask for the property, so that a new kind of cause needs no line here. */
function kindOf({ longhand }: ProposedEdit, { findings }: PageAnalysis): CauseKind {
  const usual = KINDS.find(([pattern]) => pattern.test(longhand))?.[1];
  if (usual === 'style') return longhand as CauseKind;
  const asking = findings.find(({ target }) => target?.longhand === longhand && (!usual || target.value));
  return asking?.kind ?? usual ?? 'style';
}

function wordingOf(
  edit: SourceEdit<ProposedEdit>,
  fix: Fix,
): Pick<ViewCause, 'hint' | 'found' | 'wanted' | 'declarations'> {
  const { was, class: swap, ...place } = fix;
  const { property, value } = fix;
  const subject = listed(edit.subjects, 2) || fix.selector;
  if (swap) {
    const { from, to } = swap;
    const change = from && to ? `${to} in place of ${from}` : (from ?? to);
    const colour = parseColour(value);
    const wanted = colour?.alpha === 1 ? hexOf(colour.rgb) : value;
    return {
      hint: `The ${property} of ${subject} should be ${wanted}, ${to ? 'with' : 'without'} the class ${change}`,
      wanted,
    };
  }
  if (was === undefined)
    return {
      hint: `${subject} should have ${property}: ${value}${fix.media ? ` at ${fix.media}` : ''}`,
      wanted: value,
    };
  const declarations = [{ ...place, path: fix.line === undefined ? undefined : fix.path, value: was }];
  return {
    hint: `The ${property} of ${subject} is ${was}, and should be ${value}`,
    found: was,
    wanted: value,
    declarations,
  };
}

/** The first element that it applies to, and where the original has that one's content. */
function placeOf(
  { subjects }: ProposedEdit,
  { page, regions }: Unedited,
): Pick<ViewCause, 'region' | 'box' | 'candidateBox'> {
  const { dom, words, icons } = page.evidence;
  const node = Math.max(
    0,
    dom.nodes.findIndex(({ name }) => subjects.includes(name)),
  );
  const marks = [...words, ...icons].filter((mark) => dom.holds(node, mark.node));
  const [box, candidateBox] = (['wanted', 'found'] as const).map((side) =>
    roundedBox(unionOf(marks.length > 0 ? marks.map((mark) => mark[side]) : [dom.nodes[node]])),
  );
  const region = regions.findIndex((each) => Math.max(shareInside(each, box), shareInside(box, each)) > 0.5);
  return { box, candidateBox, region: region < 0 ? undefined : region };
}
