import { readdir, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fontFiles } from '../../renderers/fonts/folders.js';
import type { Project } from '../plan/case.js';
import { DOWNLOADS } from '../plan/originals.js';
import { pathFrom } from '../plan/settings.js';
import { isClutter, isInside, statOrNothing } from '../system/files.js';
import { LEDGER_NAME } from './ledger.js';

export const FIXTURE_FOLDERS = ['should-match', 'should-fail'] as const;

/** The visible files that decide a score besides the candidates: examples, calibration pairs, masks and fonts. */
export async function visibleFiles(project: Project): Promise<string[]> {
  const { folder, corpus, holdout } = project;
  const files = [
    // The config pins each download by its digest, and they need not be there.
    ...(await filesBelow(corpus)).filter((path) => !isInside(join(corpus, DOWNLOADS), path)),
    ...(await Promise.all(FIXTURE_FOLDERS.map((name) => filesBelow(join(folder, name))))).flat(),
    ...(await maskFiles(project)),
    ...(await fontFiles(fontFolders(project))),
  ];
  return [...new Set(files)].filter((path) => !isInside(holdout, path));
}

export function fontFolders({ config, folder }: Project): string[] {
  const paths = [config, ...Object.values(config.suites)].flatMap((layer) => layer.fonts ?? []);
  return [...new Set(paths.map((path) => pathFrom(folder, path)))];
}

/** Without the ledger, which every look changes. */
export async function heldOutFiles({ holdout }: Project): Promise<string[]> {
  return (await filesBelow(holdout)).filter((path) => path !== join(holdout, LEDGER_NAME));
}

export async function maskFiles({ config, folder }: Project): Promise<string[]> {
  const rules = [config, ...Object.values(config.suites)].flatMap(({ ignore = [] }) => ignore);
  const files: string[] = [];
  for (const template of new Set(rules.flatMap(({ mask }) => (mask ? pathFrom(folder, mask) : [])))) {
    const pieces = template.split(/\{(?:case|view)\}/);
    if (pieces.length === 1) {
      if (await statOrNothing(template)) files.push(template);
      continue;
    }
    const pattern = new RegExp(`^${pieces.map((piece) => piece.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')).join('.+')}$`);
    for (const path of await filesBelow(dirname(`${pieces[0]}x`))) if (pattern.test(path)) files.push(path);
  }
  return files;
}

/** Unlike `listFiles`, it follows linked folders, since the globs of originals do. */
export async function filesBelow(folder: string, above: string[] = []): Promise<string[]> {
  if (!(await statOrNothing(folder))?.isDirectory()) return [];
  const real = await realpath(folder);
  if (above.includes(real)) return [];
  const files: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (isClutter(entry.name)) continue;
    const path = join(folder, entry.name);
    const kind = entry.isSymbolicLink() ? await statOrNothing(path) : entry;
    if (kind?.isFile()) files.push(path);
    else if (kind?.isDirectory()) for (const file of await filesBelow(path, [...above, real])) files.push(file);
  }
  return files;
}
