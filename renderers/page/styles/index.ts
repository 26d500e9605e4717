import { join } from 'node:path';

import type { Box } from '../../../harness/model/geometry.js';
import type { PageStyles, StyleLab } from '../../../harness/model/styles.js';
import { editableText } from '../../../harness/system/editable-text.js';
import { matchRules, measureTrials, readNodes, type SheetSource } from '../in-page/styles.js';
import { decodePath } from '../site.js';
import type { Tab } from '../tab.js';
import { isBuilt, OUTPUT_FOLDERS, ProjectFiles } from './project-files.js';
import type { LocalFile, RuleSources } from './rules.js';

const LOOPBACK = /^(.*\.)?localhost$|^127\.|^\[::1\]$/;
const SERVED_FOLDERS = ['', 'public', 'static', 'src', ...OUTPUT_FOLDERS];
/** The stylesheets that each tab had when its rules were last read. */
const sheetTexts = new WeakMap<Tab, string[]>();

/** The nodes in `area` with their computed styles and, if asked, the rules behind those. */
export async function readStyles(tab: Tab, area: Box, properties: string[], withRules: boolean): Promise<PageStyles> {
  const read = await tab.run('isolated', readNodes, area, properties);
  const { nodes, computed, words } = read;
  if (!withRules) return { nodes, computed, words, rules: [] };
  const { readRules } = await import('./rules.js');
  const files = new ProjectFiles(tab.options, tab.site?.root);
  const sources: RuleSources = {
    files,
    markup: await localFile(tab, tab.url, files),
    localFileAt: (href) => localFile(tab, href, files),
    loadedText: (href) => loadedText(tab, href),
    servedFrom: (sheet, text) => servedFrom(tab, files, sheet, text),
    ask: (questions) => tab.run('isolated', matchRules, questions),
  };
  const { texts, ...rules } = await readRules(read, sources);
  sheetTexts.set(tab, texts);
  return { nodes, computed, words, ...rules };
}

/** For the nodes that `readStyles` read last. */
export function labOf(tab: Tab, inTime: <T>(work: () => Promise<T>) => Promise<T>): StyleLab {
  return {
    async newRules(selectors, media, sheet) {
      const { emptyRules } = await import('./rules.js');
      return emptyRules({ selectors, media }, sheet, (questions) =>
        inTime(() => tab.run('isolated', matchRules, questions)),
      );
    },
    measure: (trials, watched) => inTime(() => tab.run('isolated', measureTrials, trials, watched)),
    served: async () => ({ sheets: sheetTexts.get(tab) ?? [], paths: pathsOf(tab), isLocal: isLocal(tab) }),
  };
}

function isLocal({ url }: Tab): boolean {
  return LOOPBACK.test(new URL(url).hostname);
}

function pathsOf({ traffic, url }: Tab): string[] {
  const origin = `${new URL(url).origin}/`;
  return traffic.exchanges.flatMap((each) => (each.url.startsWith(origin) ? new URL(each.url).pathname : []));
}

/** The file that a server on this machine made a sheet from. Vite names it, and of any other only the same text counts. */
function servedFrom(tab: Tab, files: ProjectFiles, { href, viteId }: SheetSource, text: string): string | undefined {
  if (tab.site || !isLocal(tab)) return undefined;
  if (viteId) return viteId.split('?')[0];
  const { origin, pathname } = new URL(href ?? tab.url);
  if (origin !== new URL(tab.url).origin) return undefined;
  const isVite = href !== undefined && pathsOf(tab).some((path) => path.endsWith('/@vite/client'));
  const isSame = (written?: string): boolean =>
    written !== undefined && (isVite || written.replaceAll('\r', '').includes(text.replaceAll('\r', '')));
  return [tab.options.root ?? [], SERVED_FOLDERS.map((name) => join(files.folder, name))]
    .flat()
    .map((folder) => join(folder, decodePath(pathname).replace(/\/$/, '/index.html')))
    .find((path) => isSame(files.read(path)));
}

async function localFile({ site }: Tab, url: string, files: ProjectFiles): Promise<LocalFile | undefined> {
  const file = site?.namesOf(url)?.inRoot;
  if (!site || !file) return undefined;
  const answer = await site.read(new URL(url).pathname);
  const text = answer.status === 200 ? editableText(answer.bytes)?.text : undefined;
  const path = join(site.root, file);
  return text === undefined ? undefined : { file, path: files.nameOf(path), text, isBuilt: isBuilt(path, text) };
}

/** Scripts cannot read a sheet of another origin, so the browser is asked. */
async function loadedText({ sheets, session }: Tab, url: string): Promise<string> {
  const header = [...sheets.values()].find(({ sourceURL, isInline }) => sourceURL === url && !isInline);
  if (!header) return '';
  return (await session.send('CSS.getStyleSheetText', { styleSheetId: header.styleSheetId })).text;
}
