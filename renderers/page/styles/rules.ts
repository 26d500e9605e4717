import type { PageStyles, StyleRule } from '../../../harness/model/styles.js';
import type { NodesRead, RuleAnswers, RuleQuestions, SheetSource } from '../in-page/styles.js';
import { parseSheet, specificityOf } from './parse.js';
import { locate, placed, placeSheet } from './places.js';
import type { ProjectFiles } from './project-files.js';

/** A file of a local page. `file` is from the page's root folder, and `path` from the project's. */
export interface LocalFile {
  text: string;
  file: string;
  path: string;
  isBuilt: boolean;
}

export interface RuleSources {
  files: ProjectFiles;
  /** The page's own markup, where it is a local file. */
  markup?: LocalFile;
  localFileAt(href: string): Promise<LocalFile | undefined>;
  loadedText(href: string): Promise<string>;
  /** The absolute path of the file behind a sheet from a server. */
  servedFrom(sheet: SheetSource, text: string): string | undefined;
  ask(questions: RuleQuestions): Promise<RuleAnswers>;
}

const NO_LAYER = 1e6;
const ATTRIBUTE_LAYER = NO_LAYER + 1;
const MAX_LOCATED_ATTRIBUTES = 500;

/** The rules that match a page's nodes, each with its place in the files, and the texts of its sheets. */
export async function readRules(
  read: NodesRead,
  sources: RuleSources,
): Promise<Pick<PageStyles, 'rules' | 'end'> & { texts: string[] }> {
  const sheets = await Promise.all(
    read.sheets.map(async (sheet) => ({ ...sheet, ...(await placeSheet(sheet, sources)) })),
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
      const id = ruleId(sheet.name, rule.selector, media);
      seen.set(id, (seen.get(id) ?? 0) + 1);
      const layer = sheet.layer ?? rule.layer;
      const isOn = queries.every((query) => answers.media.includes(query));
      rules.push({
        ...sheet.placeOf(rule),
        id: seen.get(id) === 1 ? id : `${id}|${seen.get(id)}`,
        media,
        state: isOn ? (rule.isUnknown ? 'unknown' : 'on') : 'off',
        layer: layer === undefined ? NO_LAYER : layers.indexOf(layer),
        matches: selectors.map((selector) => matchOf(selector, matched.get(selector) as number[])),
      });
    }
  }
  return {
    rules: [...rules, ...attributeRules(read, sources.markup)],
    end: sheets.findLast(({ end, media, layer }) => end && media.length === 0 && layer === undefined)?.end,
    texts: sheets.map(({ text }) => text),
  };
}

/** Rules that could be added at the end of `sheet`. */
export async function emptyRules(
  { selectors, media }: { selectors: string[]; media: (string | undefined)[] },
  sheet: string | undefined,
  ask: RuleSources['ask'],
): Promise<StyleRule[]> {
  const answers = await ask({ selectors, media: media.filter((query) => query !== undefined), supports: [] });
  return media.flatMap((query) =>
    answers.matches.map(
      ([selector, nodes]): StyleRule => ({
        id: ruleId(sheet, selector, query),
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

function ruleId(sheet: string | undefined, selector: string, media: string | undefined): string {
  return [sheet, media, selector].join('|');
}

function matchOf(selector: string, nodes: number[]): StyleRule['matches'][number] {
  return { selector, specificity: specificityOf(selector), nodes };
}

function attributeRules({ attributes, nodes }: NodesRead, markup: LocalFile | undefined): StyleRule[] {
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
