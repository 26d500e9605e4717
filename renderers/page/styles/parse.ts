import { selectorSpecificity } from '@csstools/selector-specificity';
import type { AtRule, Container, Declaration as Parsed, Rule } from 'postcss';
import parse from 'postcss-safe-parser';
import selectorParser from 'postcss-selector-parser';
import type { Declaration } from '../../../harness/model/styles.js';

type ParsedDeclaration = Required<Omit<Declaration, 'servedSpan'>> & { column: number };

/** Lines and offsets count from the start of the text that was parsed. */
export interface ParsedRule {
  /** As written. */
  selector: string;
  /** Each of its list, with nesting resolved. */
  selectors: string[];
  line: number;
  end: number;
  media: string[];
  supports: string[];
  layer?: string;
  /** It is under a condition that a script cannot ask about. */
  isUnknown: boolean;
  declarations: ParsedDeclaration[];
}

export interface ParsedSheet {
  rules: ParsedRule[];
  /** In the order of their first mention. */
  layers: string[];
  /** What it imports, as written. */
  imports: string[];
}

type Context = Pick<ParsedRule, 'selector' | 'selectors' | 'media' | 'supports' | 'layer' | 'isUnknown'>;

const KEPT_SHEETS = 16;
const sheets = new Map<string, ParsedSheet>();

/** A sheet is parsed once for all widths. */
export function parseSheet(text: string, { keep = true } = {}): ParsedSheet {
  if (!keep) return parseAnew(text);
  const sheet = sheets.get(text) ?? parseAnew(text);
  sheets.delete(text);
  sheets.set(text, sheet);
  if (sheets.size > KEPT_SHEETS) sheets.delete(sheets.keys().next().value as string);
  return sheet;
}

function parseAnew(text: string): ParsedSheet {
  // The parser would drop a byte order mark, and every offset would be one too low.
  return sheetOf(parse(text.replace(/^\ufeff/, ' '), { map: false }) as Container);
}

export function sheetOf(root: Container): ParsedSheet {
  const sheet: ParsedSheet = { rules: [], layers: [], imports: [] };
  const visit = (container: Container, context: Context): void => {
    const written = container.nodes?.filter((node) => node.type === 'decl') ?? [];
    const declarations = written.map(declarationOf);
    // What is added has to follow an `@include` or `@apply` too.
    const last = container.nodes?.findLast((node) => node.type === 'decl' || (node.type === 'atrule' && !node.nodes))
      ?.source?.end;
    if (last && context.selectors.length > 0) {
      sheet.rules.push({ ...context, line: container.source?.start?.line ?? 1, end: last.offset, declarations });
    }
    for (const node of container.nodes ?? []) {
      const inner = node.type === 'rule' ? inRule(node, context) : node.type === 'atrule' && inAtRule(node, context);
      if (inner) visit(node as Container, inner);
    }
  };
  const inAtRule = ({ name, params, nodes }: AtRule, context: Context): Context | undefined => {
    const kind = name.toLowerCase();
    if (kind === 'media' || kind === 'supports') return { ...context, [kind]: [...context[kind], params] };
    // Sass's mixins that take a block are mostly breakpoints.
    if (kind === 'include') return nodes && { ...context, media: [...context.media, params] };
    if (/^(import|use|forward)$/.test(kind)) sheet.imports.push(...(/(?<=["'])[^"']+/.exec(params) ?? []));
    if (kind === 'container' || kind === 'scope') return { ...context, isUnknown: true };
    if (kind !== 'layer') return undefined;
    const names = params.split(',').map((each) => each.trim() || `anonymous ${sheet.layers.length}`);
    const layers = names.map((each) => (context.layer ? `${context.layer}.${each}` : each));
    sheet.layers.push(...layers);
    return nodes && { ...context, layer: layers[0] };
  };
  visit(root, { selector: '', selectors: [], media: [], supports: [], isUnknown: false });
  return sheet;
}

function inRule({ selector, selectors }: Rule, context: Context): Context {
  const parent = `:is(${context.selectors.join(', ')})`;
  const resolved = (each: string): string => (each.includes('&') ? each.replaceAll('&', parent) : `${parent} ${each}`);
  return {
    ...context,
    selector: selector.replace(/\s+/g, ' '),
    selectors: context.selectors.length > 0 ? selectors.map(resolved) : selectors,
  };
}

function declarationOf({ prop, value, important, raws, source }: Parsed): ParsedDeclaration {
  const start = (source?.start?.offset ?? 0) + prop.length + (raws.between?.length ?? 0);
  return {
    property: prop.startsWith('--') ? prop : prop.toLowerCase(),
    value: value.trim(),
    important: Boolean(important),
    line: source?.start?.line ?? 1,
    column: (source?.start?.column ?? 1) - 1,
    span: [start, start + (raws.value?.raw ?? value).trimEnd().length],
  };
}

/** As one number that orders selectors. */
export function specificityOf(selector: string): number {
  const { a, b, c } = selectorSpecificity(selectorParser().astSync(selector).first);
  return a * 1e6 + b * 1e3 + c;
}
