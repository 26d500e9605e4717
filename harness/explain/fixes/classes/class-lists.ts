import { join } from 'node:path';
import glob from 'fast-glob';
import { decodePath } from '../../../../renderers/page/site.js';
import { OUTPUT_FOLDERS, type ProjectFiles } from '../../../../renderers/page/styles/project-files.js';
import type { PageNode } from '../../../model/styles.js';
import { groupBy, highest } from '../../causes/numbers.js';

/** Text in quotes in a template or component, which may be the classes of an element. */
export interface ClassList {
  id: string;
  /** From the project's folder. */
  path: string;
  line: number;
  start: number;
  written: string;
  /** `page`: the page is this very file. `served`: it asked a server for the file, `at` this path. `built`: it may be built from it. */
  reach: 'page' | 'served' | 'built';
  at?: string;
}

/** The lists that are written alike and, where the page tells it, the one that gives a node its classes. */
export interface ListsOfNode {
  all: ClassList[];
  own?: ClassList;
}

const TEMPLATES =
  '**/*.{html,htm,js,mjs,jsx,ts,tsx,vue,svelte,astro,mdx,php,erb,twig,liquid,njk,hbs,ejs,jinja,cshtml,heex}';
/** As Tailwind does, this reads any language as plain text. */
const QUOTED = /(?<=["'`}])[^"'`{}$\\]{1,2000}(?=["'`{$])/g;
const REACHES = ['built', 'served', 'page'];
const MAX_FILES = 5000;

export function namesIn(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

export async function sourcesIn(files: ProjectFiles, pattern: string): Promise<{ path: string; text: string }[]> {
  const ignore = ['**/node_modules', '**/*.{test,spec,stories,min}.*', ...OUTPUT_FOLDERS];
  const options = { cwd: files.folder, ignore, absolute: true, followSymbolicLinks: false, suppressErrors: true };
  return (await glob(pattern, options))
    .sort((a, b) => a.length - b.length || a.localeCompare(b))
    .slice(0, MAX_FILES)
    .flatMap((path) => {
      const text = files.source(path);
      return text === undefined ? [] : { path, text };
    });
}

/** The lists with a utility class that a page can come from. `page` is a local one, and `paths` are what it asked for. */
export async function readClassLists(
  files: ProjectFiles,
  page: { path: string; root: string } | undefined,
  paths: string[],
  isUtility: (name: string) => boolean,
): Promise<ClassList[]> {
  const listsIn = (absolute: string, text: string, reach: ClassList['reach'], at?: string): ClassList[] => {
    const path = files.nameOf(absolute);
    return [...text.matchAll(QUOTED)]
      .filter(([written]) => namesIn(written).some(isUtility))
      .map(({ 0: written, index: start }) => {
        const line = text.slice(0, start).split('\n').length;
        return { id: `${path}:${start}`, path, line, start, written, reach, at };
      });
  };
  const markup = page && files.source(page.path);
  if (page && markup !== undefined) {
    const scripts = [...new Set(paths)]
      .filter((at) => /\.m?js$/.test(at))
      .flatMap((at) => {
        const path = join(page.root, decodePath(at));
        return listsIn(path, files.source(path) ?? '', 'served', at);
      });
    return [...listsIn(page.path, markup, 'page'), ...scripts];
  }
  const asked = new Map(paths.map((at) => [decodePath(at).replace(/\/$/, '/index.html'), at]));
  return (await sourcesIn(files, TEMPLATES)).flatMap(({ path, text }) => {
    const at = page ? undefined : asked.get(`/${files.nameOf(path)}`);
    return listsIn(path, text, at ? 'served' : 'built', at);
  });
}

/** Tells which lists give a node its classes. `textOf` gives a list with the edits that the page was loaded with. */
export class ClassLists {
  private readonly groups: { names: string[]; lists: ClassList[] }[];
  private readonly known = new Map<string, (typeof this.groups)[number] | undefined>();

  constructor(
    lists: ClassList[],
    private readonly textOf: (list: ClassList) => string,
  ) {
    this.groups = [...groupBy(lists, (list) => `${list.reach} ${this.namesOf(list)}`).values()].map((alike) => ({
      names: this.namesOf(alike[0]),
      lists: alike,
    }));
  }

  namesOf(list: ClassList): string[] {
    return namesIn(this.textOf(list));
  }

  /** The longest list that has only classes of the node, and `name` among them. */
  of({ classes }: PageNode, name?: string): ListsOfNode | undefined {
    if (!classes) return undefined;
    const key = `${name} ${classes.text}`;
    if (!this.known.has(key)) {
      const has = new Set(classes.text.split(' '));
      const fitting = this.groups.filter(
        ({ names }) => names.length > 0 && names.every((each) => has.has(each)) && (!name || names.includes(name)),
      );
      this.known.set(
        key,
        highest(fitting, ({ names, lists }) => names.length + REACHES.indexOf(lists[0].reach) / 4),
      );
    }
    const { names, lists } = this.known.get(key) ?? {};
    // Of several files that the page may be built from, any could belong to another page.
    if (!lists || lists.some(({ reach, path }) => reach === 'built' && path !== lists[0].path)) return undefined;
    const isInOrder = lists[0].reach === 'page' && lists.length === classes.count && names?.join(' ') === classes.text;
    return { all: lists, own: isInOrder ? lists[classes.index] : undefined };
  }
}
