import { dirname, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { AnyMap, originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping';
import { CssSyntaxError, type Root } from 'postcss';
import scss from 'postcss-scss';
import { type ParsedRule, type ParsedSheet, sheetOf } from './parse.js';
import type { ProjectFiles } from './project-files.js';

/** A rule as its author wrote it, in the file at this absolute path. */
export type SourceRule = ParsedRule & { path: string };

type SourceSheet = Pick<ParsedSheet, 'imports'> & { rules: SourceRule[] };

const STYLESHEET = /\.(p?css|scss|less)$/;
const COMPONENT = /\.(html?|vue|svelte|astro)$/;
const MAP_COMMENT = /\/\*[#@] sourceMappingURL=(\S+?)\s*\*\/\s*$/;
/** What Vue, Svelte and Vite's CSS modules add to a selector. */
const SCOPE = /\[data-v-\w+\]|:where\(\.svelte-\w+\)|\.svelte-\w+/g;
const MODULE_CLASS = /\._([\w-]+?)_[a-z\d]{5}_\d+/g;

/**
 * For each rule of a sheet that a tool made from, or as, `path`: the rule in the project that it came from.
 * Without a source map, the rules of `path` and its imports are searched, if `path` is a source at all.
 */
export function sourceRulesOf(
  text: string,
  rules: ParsedRule[],
  path: string,
  files: ProjectFiles,
): (rule: ParsedRule) => SourceRule | undefined {
  const read = new Map<string, SourceSheet>();
  const sheetAt = (file: string): SourceSheet => {
    const sheet = read.get(file) ?? readSource(file, files);
    read.set(file, sheet);
    return sheet;
  };
  const map = mapOf(text, path, files);
  if (map) {
    const paths = new Map(map.resolvedSources.map((url) => [url, pathOfSource(url, files)]));
    if (![...paths.values()].some((file) => file && sheetAt(file).rules.length > 0)) return () => undefined;
    return ({ declarations }) =>
      declarations
        .map(({ property, line, column }) => {
          const place = originalPositionFor(map, { line, column });
          const file = place.source && paths.get(place.source);
          const isThere = (rule: SourceRule): boolean =>
            rule.declarations.some(
              (each) => each.property === property && each.line === place.line && each.column === place.column,
            );
          return file ? sheetAt(file).rules.find(isThere) : undefined;
        })
        .find(Boolean);
  }
  const imported = new Set([path]);
  for (const file of imported) {
    for (const name of sheetAt(file).imports) {
      const base = resolve(dirname(file), name);
      const names = [base, `${base}.scss`, `${base.replace(/[^\\/]+$/, '_$&')}.scss`, join(base, '_index.scss')];
      for (const each of names) imported.add(each);
    }
  }
  const written = [...imported].flatMap((file) => sheetAt(file).rules).map((rule) => ({ rule, name: nameOf(rule) }));
  if (written.length === 0) return () => undefined;
  const names = new Map(rules.map((rule) => [rule, nameOf(rule)]));
  return (rule) => {
    const served = rules.filter((each) => names.get(each) === names.get(rule));
    const sources = written.filter(({ name }) => name === names.get(rule)).map((each) => each.rule);
    // Rules of one name keep their order. Where the counts differ, a package or a loop has made some of them.
    if (sources.length === served.length) return sources[served.indexOf(rule)];
    const textOf = ({ declarations }: ParsedRule): string =>
      `${declarations.map(({ property, value }) => property + value)}`;
    const same = sources.filter((each) => textOf(each) === textOf(rule));
    return same.length === 1 ? same[0] : undefined;
  };
}

/** Whether a rule that is added at the end of this file applies to the whole page. */
export function isGlobalSheet(path: string): boolean {
  return STYLESHEET.test(path) && !path.includes('.module.');
}

function readSource(path: string, files: ProjectFiles): SourceSheet {
  const text = (STYLESHEET.test(path) || COMPONENT.test(path) ? files.source(path) : undefined) ?? '';
  // Blanks keep every offset.
  const blank = (some: string): string => some.replace(/[^\r\n]/g, ' ');
  const css = COMPONENT.test(path)
    ? text.replace(/(?:^|<\/style>)[\s\S]*?(?:<style[^>]*>|$)/g, blank)
    : text.replace(/^\ufeff/, ' ');
  let root: Root;
  try {
    root = scss.parse(css, { map: false });
  } catch (error) {
    if (!(error instanceof CssSyntaxError)) throw error;
    return { rules: [], imports: [] };
  }
  const sheet = sheetOf(root);
  return { ...sheet, rules: sheet.rules.map((rule) => ({ ...rule, path })) };
}

/** Only from the sheet itself or from the project's files, never over the network. */
function mapOf(text: string, path: string, files: ProjectFiles): TraceMap | undefined {
  const address = MAP_COMMENT.exec(text.slice(text.lastIndexOf('/*')))?.[1];
  if (!address) return undefined;
  try {
    const inline = /^data:[^,]*?(;base64)?,(.*)/.exec(address);
    const file = inline ? path : resolve(dirname(path), decodeURIComponent(address));
    const json = inline
      ? inline[1]
        ? Buffer.from(inline[2], 'base64').toString()
        : decodeURIComponent(inline[2])
      : files.read(file);
    return json ? new AnyMap(json, pathToFileURL(file).href) : undefined;
  } catch {
    // A damaged map leads nowhere, as in a browser.
    return undefined;
  }
}

function pathOfSource(url: string, { folder }: ProjectFiles): string | undefined {
  const bundled = /^webpack:\/\/[^/]*\/([^?]*)/.exec(url)?.[1];
  if (bundled) return resolve(folder, bundled);
  return /^file:\/\/\/(?!.*%(2f|5c|[^\da-f]|.?$))/i.test(url) ? fileURLToPath(url) : undefined;
}

/** Its selectors, as they are both before and after a compiler, and whether it has a condition. */
function nameOf({ selectors, media }: ParsedRule): string {
  const flat = (selector: string): string => {
    const next = selector.replace(/:is\(([^(),]*)\)/, '$1');
    return next === selector ? selector : flat(next);
  };
  const plain = selectors.map((each) => flat(each).replace(SCOPE, '').replace(MODULE_CLASS, '.$1'));
  return `${plain.join().replace(/\s*([>+~])\s*|(\s)\s*/g, '$1$2')}|${media.length > 0}`;
}
