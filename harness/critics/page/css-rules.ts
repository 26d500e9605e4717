import { type AtRule, CssSyntaxError, type Node, parse, type Root } from 'postcss';
import { breakpointsOf } from '../../../renderers/page/breakpoints.js';
import { isNudge } from '../../explain/css/nudges.js';
import type { Finding } from '../../model/results.js';
import type { Snippet } from './snippets.js';

type Place = Required<Pick<Finding, 'file' | 'line'>>;

export interface Stylesheet {
  root: Root;
  placeOf(node: Node): Place;
}

export interface WidthQuery extends Place {
  text: string;
  /** For each alternative of the query, with the queries around it: the first widths of the ranges that it makes. */
  alternatives: number[][];
}

const MAX_REPAIRS = 20;
/** `max-width: 767px` and `min-width: 769px` mean one breakpoint. */
const SAME_BREAKPOINT = 2;

/** Browsers read past a syntax error, so one must not hide the rest. Throws the error where repairs do not help. */
export function parseSheet({ file, line, text }: Snippet): Stylesheet {
  const placeOf = (node: Node): Place => ({ file, line: line + (node.source?.start?.line ?? 1) - 1 });
  let css = text;
  for (let repairs = 0; ; repairs++) {
    try {
      return { root: parse(css, { map: false }), placeOf };
    } catch (error) {
      if (!(error instanceof CssSyntaxError) || repairs === MAX_REPAIRS) throw error;
      const { offset = 0, endOffset = offset + 1 } = error.input ?? {};
      if (error.reason === 'Unclosed block') css += '}';
      else if (error.reason === 'Unclosed comment') css += '*/';
      else css = css.slice(0, offset) + css.slice(Math.max(endOffset, offset + 1));
    }
  }
}

export function widthQueriesOf({ root, placeOf }: Stylesheet): WidthQuery[] {
  const queries: WidthQuery[] = [];
  const isQuery = (node?: Node): node is AtRule =>
    node?.type === 'atrule' && /^(media|container|import)$/i.test((node as AtRule).name);
  root.walkAtRules((rule) => {
    if (!isQuery(rule)) return;
    const around: number[] = [];
    for (let outer = rule.parent as Node | undefined; outer; outer = outer.parent as Node | undefined) {
      if (isQuery(outer) && !outer.params.includes(',')) around.push(...breakpointsOf(outer.params));
    }
    const own = rule.params.split(/,|\bor\b/i).map((each) => breakpointsOf(each.replace('inline-size', 'width')));
    const alternatives = own.filter((widths) => widths.length > 0).map((widths) => [...widths, ...around]);
    if (alternatives.length > 0) queries.push({ ...placeOf(rule), text: `@${rule.name} ${rule.params}`, alternatives });
  });
  return queries;
}

export function findManyBreakpoints(queries: WidthQuery[], most: number): Finding[] {
  const widths = breakpointsIn(queries);
  if (widths.length <= most) return [];
  // Frameworks repeat their few breakpoints, so the rarest is the likeliest to be one too many.
  const usesOf = (width: number): WidthQuery[] => queries.filter((query) => query.alternatives.flat().includes(width));
  const [{ file, line }] = widths.map(usesOf).reduce((rarest, uses) => (uses.length < rarest.length ? uses : rarest));
  const message = `The styles switch at ${widths.length} widths (${widths.slice(0, 30).join(', ')}), and ${most} are allowed.`;
  const fix = 'Keep the few widths at which the layout changes, and let flex, grid and percentages do the rest.';
  return [{ rule: 'many-breakpoints', file, line, message, fix }];
}

export function findNarrowRanges(queries: WidthQuery[], least: number): Finding[] {
  const fix = 'Remove it, and find the rule that holds at every width around it.';
  const finding = ({ file, line }: WidthQuery, message: string): Finding => ({
    rule: 'narrow-range',
    file,
    line,
    message,
    fix,
  });
  const closed = queries.flatMap((query) => {
    const spans = query.alternatives.map((widths) => Math.max(...widths) - Math.min(...widths));
    const span = spans.find((each) => each > 0 && each < least);
    return span ? finding(query, `"${query.text}" covers only ${span} px, and ${least} is the least.`) : [];
  });
  if (closed.length > 0) return closed;
  // Open queries that override each other in small steps make the same ranges. Two near ones are common, and fine.
  const widths = breakpointsIn(queries);
  return widths.slice(2).flatMap((last, index) => {
    const [first, middle] = widths.slice(index);
    if (middle - first >= least || last - middle >= least) return [];
    const query = queries.find(({ alternatives }) => alternatives.flat().includes(middle)) as WidthQuery;
    return finding(
      query,
      `The styles switch at ${first}, ${middle} and ${last} px, in steps of less than ${least} px.`,
    );
  });
}

function breakpointsIn(queries: WidthQuery[]): number[] {
  const distinct: number[] = [];
  for (const width of queries.flatMap(({ alternatives }) => alternatives.flat()).sort((a, b) => a - b)) {
    if (width - (distinct.at(-1) ?? -Infinity) > SAME_BREAKPOINT) distinct.push(width);
  }
  return distinct;
}

/** A converter works out a slide's geometry, fractions and all, so there only the spacing of text counts. */
export function findNudges({ root, placeOf }: Stylesheet, isSlide: boolean): Finding[] {
  const findings: Finding[] = [];
  root.walkDecls((declaration) => {
    if (!isNudge(declaration.prop, declaration.value, isSlide)) return;
    const message = `"${declaration.prop}: ${declaration.value}" is a nudge that nobody sees, made to fit the pixels.`;
    const fix = 'Remove it, and fix the cause: the font, its size or weight, or a margin.';
    findings.push({ rule: 'nudge', ...placeOf(declaration), message, fix });
  });
  return findings;
}

/** Where an element, named as in `div.card`, gets its absolute position, or else where anything does. */
export function placeOfAbsolute(sheets: Stylesheet[], element: string): Place | undefined {
  const name = element.replace(/^[^#.]+(?=[#.])/, '');
  const places: (Place & { isOwn: boolean })[] = [];
  for (const { root, placeOf } of sheets) {
    root.walkDecls(/^position$/i, (declaration) => {
      const { selector = '' } = declaration.parent as { selector?: string };
      const isOwn = selector === '[style]' || selector.endsWith(name);
      if (/absolute|fixed/i.test(declaration.value)) places.push({ ...placeOf(declaration), isOwn });
    });
  }
  const place = places.find(({ isOwn }) => isOwn) ?? places[0];
  return place && { file: place.file, line: place.line };
}
