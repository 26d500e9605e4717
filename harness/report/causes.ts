import type { Cause, CssPlace, Fix, SourcePlace, SpacingRow } from '../model/causes.js';
import type { Report, Result } from '../model/results.js';
import { counted } from '../system/text.js';
import { formatScore } from './figures.js';
import { worstFew } from './groups.js';

const MOST_DECLARATIONS = 3;
const MOST_KINDS = 8;
const LONGEST_WORDS = 28;
const BLAMES = {
  machine: 'The machine is to blame, not the candidate',
  converter: 'The candidate is to blame, not the machine',
};

/** A cause with the results that have it. */
export interface ListedCause {
  cause: Cause;
  results: Result[];
}

/** Costliest first. The gate is about what got worse, so it lists only the causes in views that fail it. */
export function causesOf({ causes = [], results, gate }: Report): ListedCause[] {
  const byId = new Map(causes.length > 0 ? results.map((result) => [result.id, result]) : []);
  return causes
    .map((cause) => ({ cause, results: cause.views.flatMap((id) => byId.get(id) ?? []) }))
    .filter((each) => each.results.some(({ status }) => !gate || status !== 'pass'));
}

/** What to change: a feature's evidence and source, a font's remedy, and the fixes that were tried, or else the declarations in force. Then the shape, for a deck or design. */
export function causeDetails({
  kind,
  fix = [],
  noFix,
  declarations = [],
  font,
  evidence,
  byValue,
  examples,
}: Cause): string[] {
  const fixes = [fix].flat().map((each) => `Tried fix: ${fixText(each)}`);
  const inForce = declarations
    .slice(0, MOST_DECLARATIONS)
    .map((place, index) => `${index > 0 ? 'Or' : 'Set'} by ${declarationText(place)}`);
  const source = examples.find((example) => example.source)?.source;
  // Details end without a full stop.
  if (evidence && source) {
    const { with: some, without: others } = evidence;
    const verb = `${some.wrong === 1 ? 'is' : 'are'} ${kind === 'missing' ? 'missing' : 'wrong'}`;
    const counts = `${some.wrong} of ${some.all} with it ${verb}, and ${others.wrong} of ${others.all} without`;
    const errors = byValue?.map(({ value, shapes, error }) => `${value}: ${error} (${shapes})`).join('; ');
    return [
      `${counts}. First: ${shapeText(source)}`,
      ...featureLines(source),
      ...(errors ? [`By value, ${errors}`] : []),
    ];
  }
  const blame = font ? [BLAMES[font.blame], font.remedy.replace(/\.$/, '')] : [];
  return [
    ...blame,
    ...(fixes.length > 0 ? fixes : inForce),
    ...(noFix ? [`No fix. ${noFix.message}`] : []),
    ...(source ? [`Such as ${sourceText(source)}`, ...featureLines(source)] : []),
  ];
}

/** The least of `causeDetails` that says where to fix it. */
export function causePlaces({ fix = [], declarations = [], font, evidence, examples }: Cause): string[] {
  const fixes = [fix].flat().map((each) => `Tried fix: ${fixText(each)}`);
  const source = examples.find((example) => example.source)?.source;
  if (fixes.length > 0) return fixes;
  if (evidence && source) return [`First: ${shapeText({ ...source, error: undefined })}`];
  if (font && (font.blame === 'machine' || declarations.length === 0)) return [font.remedy];
  const others = declarations.length > 1 ? `, or by ${declarations.length - 1} more` : '';
  if (declarations.length > 0) return [`Set by ${declarationText(declarations[0])}${others}`];
  return source ? [`Such as ${sourceText({ ...source, layout: undefined })}`] : [];
}

function placeText({ file, path = file, line }: CssPlace): string {
  return path ? `${path}${line ? `:${line}` : ''}: ` : '';
}

function declarationText(place: CssPlace): string {
  const { selector, media, property, value } = place;
  const rule = `${selector} { ${property}: ${value} }`;
  return `${placeText(place)}${media ? `@media ${media} { ${rule} }` : rule}`;
}

function fixText(fix: Fix): string {
  const { from, to } = fix.class ?? {};
  if (fix.class)
    return placeText(fix) + (from && to ? `${from} → ${to}` : `${to ? 'add' : 'remove'} the class ${from ?? to}`);
  const note = !fix.line ? 'a new rule at the end' : fix.was === undefined ? 'a new declaration' : `was ${fix.was}`;
  return `${declarationText(fix)} (${note})`;
}

function shapeText({ kind, name, file, part, node, error }: SourcePlace): string {
  const places = [file, part, node && `node ${node}`].filter(Boolean).join(', ');
  return `${name ? `"${name}"` : `the ${kind}`} in ${places}${error ? `, which ${error}` : ''}`;
}

/** What an example's source says of the cause's feature. */
export function featureLines({ excerpt, value, inherited }: SourcePlace): string[] {
  const facts = [
    value && `resolves to ${value}`,
    inherited && `comes from ${inherited.kind}: ${inherited.place}`,
  ].filter(Boolean);
  return [...(excerpt ? [excerpt] : []), ...(facts.length > 0 ? [`It ${facts.join(', and ')}`] : [])];
}

export function sourceText({ kind, name, file, layout, part, node }: SourcePlace): string {
  const places = [file, layout && `layout "${layout}"`, part, node && `node ${node}`].filter(Boolean).join(', ');
  return `the ${kind}${name ? ` "${name}"` : ''}${places ? ` (${places})` : ''}`;
}

/** The mean by kind of content, and what missing fonts add to it. */
export function breakdownText({ breakdown }: Report): string {
  const kinds = breakdown?.content.filter(({ cost }) => cost > 0) ?? [];
  if (!breakdown || kinds.length === 0) return '';
  const rest = kinds.slice(MOST_KINDS).reduce((sum, { cost }) => sum + cost, 0);
  const shares = [...kinds.slice(0, MOST_KINDS), ...(rest > 0 ? [{ kind: 'all else', cost: rest }] : [])];
  const fonts =
    breakdown.missingFonts > 0 ? ` ${formatScore(breakdown.missingFonts)} falls on text whose font is missing.` : '';
  return `By content: ${shares.map(({ kind, cost }) => `${kind} ${formatScore(cost)}`).join(', ')}.${fonts}`;
}

/** What the search for fixes gained and cost. `pathOf` words a path below the report's folder. */
export function fixesText({ fixes }: Pick<Report, 'fixes'>, pathOf = (path: string): string => path): string {
  if (!fixes) return '';
  const { count, noFix, before, after, patch, applyIn, trials, renders, seconds, exhausted } = fixes;
  const gain = `${counted(count, 'fix takes', 'fixes together take')} the mean from ${formatScore(before)} to ${formatScore(after)}.`;
  return [
    count > 0 ? gain : `No fix is offered.${noFix ? ` ${noFix.message}.` : ''}`,
    patch && `"git apply" takes ${pathOf(patch)}${applyIn && applyIn !== '.' ? `, in the folder ${applyIn}` : ''}.`,
    renders > 0 &&
      `The search tried ${counted(trials, 'value')} and drew ${counted(renders, 'view')} in ${seconds.toFixed(1)} s.`,
    exhausted && 'It ended at its limit, so another run may find more.',
  ]
    .filter(Boolean)
    .join(' ');
}

export const REMAINING_TITLE = 'Still wrong with the fixes applied';

/** Each cause that the fixes leave, with its part of the mean that is left. */
export function remainingLines({ fixes }: Report): string[] {
  return fixes?.remaining?.map(({ cost, hint }) => `${formatScore(cost)}  ${hint}`) ?? [];
}

/** The worst views that have a spacing table. */
export function spacedViews(results: readonly Result[], most: number): Result[] {
  return worstFew(
    results.filter(({ spacing }) => spacing?.length),
    most,
  );
}

export const SPACING_KEY = 'candidate minus original, in px';

const signed = (px?: number): string => (px ? `${px > 0 ? '+' : ''}${Number(px.toFixed(1))}` : '');
const shortWords = (text: string): string =>
  [...text].length > LONGEST_WORDS ? `${[...text].slice(0, LONGEST_WORDS).join('')}…` : text;

const SPACING_COLUMNS: Record<string, (row: SpacingRow) => string> = {
  y: ({ y }) => String(Math.round(y)),
  block: ({ block, text }) => (text ? `${block} "${shortWords(text)}"` : block),
  'gap above': ({ gap }) => signed(gap),
  x: ({ x }) => signed(x),
  width: ({ width }) => signed(width),
  height: ({ height }) => signed(height),
  'font size': ({ fontSize }) => (fontSize ? `${fontSize.found}, should be ${fontSize.wanted}` : ''),
  colour: ({ colour }) => (colour ? `${colour.found}, should be ${colour.wanted}` : ''),
};

export const SPACING_FIGURES = ['y', 'gap above', 'x', 'width', 'height'];

/** As text, with at most `most` rows, and without the columns that are empty. `rest` counts the rows left out. */
export function spacingTable(
  blocks: SpacingRow[],
  most = Infinity,
): { head: string[]; rows: string[][]; rest: number } {
  // Blocks of one kind that stand side by side and are off alike make one row.
  const alike = new Map<string, SpacingRow[]>();
  for (const row of blocks) {
    const key = JSON.stringify({ ...row, text: undefined });
    alike.get(key)?.push(row) ?? alike.set(key, [row]);
  }
  const rows = [...alike.values()]
    .slice(0, most)
    .map(([row, ...others]) => (others.length > 0 ? { ...row, block: `${others.length + 1} × ${row.block}` } : row));
  const used = Object.entries(SPACING_COLUMNS).filter(([, cell]) => rows.some((row) => cell(row) !== ''));
  return {
    head: used.map(([title]) => title),
    rows: rows.map((row) => used.map(([, cell]) => cell(row))),
    rest: alike.size - rows.length,
  };
}
