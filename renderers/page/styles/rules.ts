import type { PageStyles, StyleRule } from '../../../harness/model/styles.js';
import type { NodesRead, RuleAnswers, RuleQuestions, SheetSource } from '../in-page/styles.js';
import { type ParsedRule, parseSheet, specificityOf } from './parse.js';

/** `file` is set where the text is that of a file in the page's root folder. */
export interface SourceText {
  text: string;
  file?: string;
}

export interface RuleSources {
  /** The page's own markup, where it is a local file. */
  markup?: SourceText;
  sheetAt(href: string): Promise<SourceText>;
  ask(questions: RuleQuestions): Promise<RuleAnswers>;
}

/** Where a text starts in a file. */
interface Origin {
  file: string;
  offset: number;
  linesBefore: number;
}

type PlacedText = { text: string; origin?: Origin };

const NO_LAYER = 1e6;
const ATTRIBUTE_LAYER = NO_LAYER + 1;
const MAX_LOCATED_ATTRIBUTES = 500;

/** The rules that match a page's nodes, each with its place in the files. */
export async function readRules(read: NodesRead, sources: RuleSources): Promise<Pick<PageStyles, 'rules' | 'end'>> {
  const sheets = await Promise.all(
    read.sheets.map(async (sheet) => {
      const placed = await textOf(sheet, sources);
      return { ...sheet, ...placed, ...parseSheet(placed.text) };
    }),
  );
  const all = sheets.flatMap(({ rules }) => rules);
  const answers = await sources.ask({
    selectors: [...new Set(all.flatMap(({ selectors }) => selectors))].filter((each) => !each.includes('::')),
    media: [...new Set([...sheets, ...all].flatMap(({ media }) => media))],
    supports: [...new Set(all.flatMap(({ supports }) => supports))],
  });
  const matched = new Map(answers.matches);
  const layers = sheets.flatMap((sheet) => (sheet.layer === undefined ? sheet.layers : [sheet.layer]));
  const seen = new Map<string, number>();
  const rules: StyleRule[] = [];
  for (const sheet of sheets) {
    for (const rule of sheet.rules) {
      const selectors = rule.selectors.filter((selector) => matched.has(selector));
      if (selectors.length === 0 || !rule.supports.every((each) => answers.supports.includes(each))) continue;
      const queries = [...sheet.media, ...rule.media];
      const media = rule.media.at(-1) ?? sheet.media.at(-1);
      const id = ruleId(sheet.origin?.file, rule.selector, media);
      seen.set(id, (seen.get(id) ?? 0) + 1);
      const layer = sheet.layer ?? rule.layer;
      const isOn = queries.every((query) => answers.media.includes(query));
      rules.push({
        ...placed(rule, sheet.origin),
        id: seen.get(id) === 1 ? id : `${id}|${seen.get(id)}`,
        media,
        state: isOn ? (rule.isUnknown ? 'unknown' : 'on') : 'off',
        layer: layer === undefined ? NO_LAYER : layers.indexOf(layer),
        matches: selectors.map((selector) => matchOf(selector, matched.get(selector) as number[])),
      });
    }
  }
  const last = sheets.findLast(({ origin, media, layer }) => origin && media.length === 0 && layer === undefined);
  return {
    rules: [...rules, ...attributeRules(read, sources.markup)],
    end: last?.origin && { file: last.origin.file, offset: last.origin.offset + last.text.length },
  };
}

/** Rules that could be added at the end of `file`. */
export async function emptyRules(
  { selectors, media }: { selectors: string[]; media: (string | undefined)[] },
  file: string | undefined,
  ask: RuleSources['ask'],
): Promise<StyleRule[]> {
  const answers = await ask({ selectors, media: media.filter((query) => query !== undefined), supports: [] });
  return media.flatMap((query) =>
    answers.matches.map(
      ([selector, nodes]): StyleRule => ({
        id: ruleId(file, selector, query),
        selector,
        media: query,
        state: query === undefined || answers.media.includes(query) ? 'on' : 'off',
        layer: NO_LAYER,
        declarations: [],
        matches: [matchOf(selector, nodes)],
      }),
    ),
  );
}

function ruleId(file: string | undefined, selector: string, media: string | undefined): string {
  return [file, media, selector].join('|');
}

function matchOf(selector: string, nodes: number[]): StyleRule['matches'][number] {
  return { selector, specificity: specificityOf(selector), nodes };
}

async function textOf({ href, text = '' }: SheetSource, { markup, sheetAt }: RuleSources): Promise<PlacedText> {
  if (href === undefined) return locate(text, markup, ['>', '<']);
  const sheet = await sheetAt(href);
  return { text: sheet.text, origin: sheet.file ? { file: sheet.file, offset: 0, linesBefore: 0 } : undefined };
}

/** Only text that stands exactly once in the markup has a place: a script may have made any other. */
function locate(text: string, markup: SourceText | undefined, [before, after]: [string, string]): PlacedText {
  if (!markup?.file) return { text };
  // The HTML parser turns CRLF into LF.
  for (const written of new Set([text, text.replaceAll('\n', '\r\n')])) {
    const at = markup.text.indexOf(before + written + after);
    if (at < 0 || markup.text.includes(before + written + after, at + 1)) continue;
    const offset = at + before.length;
    const linesBefore = markup.text.slice(0, offset).split('\n').length - 1;
    return { text: written, origin: { file: markup.file, offset, linesBefore } };
  }
  return { text };
}

function placed(
  { selector, line, end, declarations }: ParsedRule,
  origin: Origin | undefined,
): Pick<StyleRule, 'selector' | 'file' | 'line' | 'end' | 'declarations'> {
  if (!origin) return { selector, declarations: declarations.map(({ line: _line, span: _span, ...rest }) => rest) };
  const { file, offset, linesBefore } = origin;
  return {
    selector,
    file,
    line: line + linesBefore,
    end: end + offset,
    declarations: declarations.map((each) => ({
      ...each,
      line: each.line + linesBefore,
      span: [each.span[0] + offset, each.span[1] + offset],
    })),
  };
}

function attributeRules({ attributes, nodes }: NodesRead, markup: SourceText | undefined): StyleRule[] {
  return attributes.flatMap(([node, attribute], count): StyleRule[] => {
    const { text, origin } = locate(attribute, count < MAX_LOCATED_ATTRIBUTES ? markup : undefined, ['style="', '"']);
    const [rule] = parseSheet(`a{${text}}`, { keep: false }).rules;
    if (!rule) return [];
    const selector = `${nodes[node].name}[style]`;
    return [
      {
        ...placed({ ...rule, selector }, origin && { ...origin, offset: origin.offset - 'a{'.length }),
        id: `attribute|${origin ? `${origin.linesBefore}|${selector}|${count}` : `${selector}|${attribute}`}`,
        isAttribute: true,
        state: 'on',
        layer: ATTRIBUTE_LAYER,
        matches: [{ selector, specificity: 0, nodes: [node] }],
      },
    ];
  });
}
