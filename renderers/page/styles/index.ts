import { COMPUTED_PROPERTIES } from '../../../harness/model/computed.js';
import type { Box } from '../../../harness/model/geometry.js';
import { type PageStyles, type StyleLab, TRIED_PROPERTIES } from '../../../harness/model/styles.js';
import { editableText } from '../../../harness/system/editable-text.js';
import { matchRules, measureTrials, readNodes } from '../in-page/styles.js';
import type { Tab } from '../tab.js';
import type { RuleSources, SourceText } from './rules.js';

/** The nodes in `area` with their computed styles and, if asked, the rules behind those. */
export async function readStyles(tab: Tab, area: Box, withRules: boolean): Promise<PageStyles> {
  const read = await tab.run('isolated', readNodes, area, COMPUTED_PROPERTIES);
  const { nodes, computed, words } = read;
  if (!withRules) return { nodes, computed, words, rules: [] };
  const { readRules } = await import('./rules.js');
  const sources: RuleSources = {
    markup: await localText(tab, tab.url),
    sheetAt: async (href) => (await localText(tab, href)) ?? { text: await loadedText(tab, href) },
    ask: (questions) => tab.run('isolated', matchRules, questions),
  };
  return { nodes, computed, words, root: tab.site?.root, ...(await readRules(read, sources)) };
}

/** For the nodes that `readStyles` read last. */
export function labOf(tab: Tab, inTime: <T>(work: () => Promise<T>) => Promise<T>): StyleLab {
  return {
    async newRules(selectors, media, file) {
      const { emptyRules } = await import('./rules.js');
      return emptyRules({ selectors, media }, file, (questions) =>
        inTime(() => tab.run('isolated', matchRules, questions)),
      );
    },
    measure: (trials, watched) => inTime(() => tab.run('isolated', measureTrials, trials, watched, TRIED_PROPERTIES)),
  };
}

async function localText({ site }: Tab, url: string): Promise<SourceText | undefined> {
  const file = site?.namesOf(url)?.inRoot;
  const answer = file ? await site?.read(new URL(url).pathname) : undefined;
  const text = answer?.status === 200 ? editableText(answer.bytes)?.text : undefined;
  return text === undefined ? undefined : { file, text };
}

/** Scripts cannot read a sheet of another origin, so the browser is asked. */
async function loadedText({ sheets, session }: Tab, url: string): Promise<string> {
  const header = [...sheets.values()].find(({ sourceURL, isInline }) => sourceURL === url && !isInline);
  if (!header) return '';
  return (await session.send('CSS.getStyleSheetText', { styleSheetId: header.styleSheetId })).text;
}
