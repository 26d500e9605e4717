import { dirname, resolve } from 'node:path';
import { fontFiles } from '../../renderers/fonts/folders.js';
import type { LoadedFiles } from '../../renderers/renderer.js';
import type { Inputs } from '../model/results.js';
import type { Case } from '../plan/case.js';
import { digestOfData, digestOfFile } from '../system/digest.js';
import { isUrl, listFiles, statOrNothing } from '../system/files.js';
import { digestsOfText } from '../system/line-ends.js';
import { converterFiles } from './convert/converter-files.js';
import { digestOfCase, portable } from './digests.js';
import { codeDiffers, digestOfCode } from './project-code.js';

/** Binds a report to what its run read. `files` are the ones that rendering loaded. */
export async function describeInputs(cases: Case[], files: LoadedFiles, folder: string): Promise<Inputs> {
  const entries = new Map(Object.entries(files).map(([path, digest]) => [portable(path, folder), digest]));
  const masks = cases.flatMap(({ settings }) =>
    settings.ignore.flatMap(({ mask }) => (mask && !mask.includes('{view}') ? mask : [])),
  );
  const fontFolders = [...new Set(cases.flatMap(({ settings }) => settings.render.fonts))];
  const fonts = [...fontFolders, ...(await fontFiles(fontFolders).catch(() => []))];
  for (const path of new Set([...cases.flatMap(locationsOf), ...masks, ...fonts])) {
    if (!entries.has(portable(path, folder))) entries.set(portable(path, folder), await digestOfPath(path));
  }
  const hasUndeclaredCode = cases.some((each) => (each.convert || each.server) && !each.inputs);
  return {
    cases: Object.fromEntries(cases.map((each) => [each.id, digestOfCase(each)])),
    files: Object.fromEntries([...entries].sort(([a], [b]) => (a < b ? -1 : 1))),
    code: hasUndeclaredCode ? await digestOfCode(folder) : undefined,
  };
}

/** What differs between the inputs of a report and the project as it is now, in a few words each. `cases` is today's plan. */
export async function changedInputs(inputs: Inputs, cases: Case[], folder: string): Promise<string[]> {
  const changes: string[] = [];
  const planned = new Map(cases.map((each) => [each.id, each]));
  for (const [id, digest] of Object.entries(inputs.cases)) {
    const now = planned.get(id);
    if (!now) changes.push(`the case ${id} is gone`);
    else if (digestOfCase(now) !== digest) changes.push(`the settings of ${id} changed`);
  }
  for (const [path, digest] of Object.entries(inputs.files)) {
    const now = await digestOfPath(resolve(folder, path));
    const isAbsentAsBefore = digest === null && (await digestOfFile(resolve(folder, path))) === null;
    const isSame = now === digest || (await digestsOfText(resolve(folder, path)))?.includes(digest as string);
    if (!isSame && !isAbsentAsBefore) changes.push(`${path} ${now === null ? 'is gone' : 'changed'}`);
  }
  const declaring = new Map(
    cases.filter((each) => each.inputs && each.id in inputs.cases).map((each) => [each.suite, each]),
  );
  for (const each of declaring.values()) {
    const paths = Object.keys(await converterFiles(each)).map((path) => portable(path, folder));
    changes.push(...paths.filter((path) => !(path in inputs.files)).map((path) => `${path} is new`));
  }
  const code = inputs.code && (await digestOfCode(folder));
  if (codeDiffers(code, inputs.code)) changes.push("the project's code changed, and the converter may depend on it");
  return changes;
}

/** The original and the candidate themselves: for a path with `{view}`, the folder that holds the views. */
function locationsOf({ original, candidate }: Case): string[] {
  const holder = candidate.includes('{view}')
    ? dirname(`${candidate.slice(0, candidate.indexOf('{view}'))}x`)
    : candidate;
  return [original, ...(isUrl(candidate) || candidate.startsWith('{out}') ? [] : [holder])].filter(
    (path) => !isUrl(path),
  );
}

async function digestOfPath(path: string): Promise<string | null> {
  if (!(await statOrNothing(path))?.isDirectory()) return digestOfFile(path).catch(() => null);
  const names = await listFiles(path, (name) => /^\.|^(node_modules|reports|baselines|thumbs\.db)$/i.test(name));
  return digestOfData(names.map((name) => name.normalize('NFC')));
}
