import { cp, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, extname, join, relative, resolve } from 'node:path';
import { viewNameOf } from '../../renderers/image/index.js';
import { MANIFEST_NAME } from '../../renderers/image/manifest.js';
import { isUrl, kindOf } from '../../renderers/kinds.js';
import { ascending, drawWidths } from '../judge/held-out-widths.js';
import { readSeal } from '../judge/seal.js';
import type { Project, Settings } from '../plan/case.js';
import { CONFIG_NAME, loadProject, type ProjectOptions, projectOf } from '../plan/config.js';
import { editConfig } from '../plan/edit-config.js';
import { nameOfPage } from '../plan/originals.js';
import { type SettingsInput, type SuiteConfig, settingsSchema } from '../plan/schema.js';
import { fillIn, resolveSettings } from '../plan/settings.js';
import { validated } from '../plan/validate.js';
import { parseWidths, type WidthsSetting } from '../plan/widths.js';
import { widthInName } from '../run/pairing/names.js';
import { FidelityError, messageOf } from '../support/errors.js';
import { listFiles, shown, statOrNothing, withSlashes } from '../support/files.js';
import { makeTempFolder } from '../support/reaper.js';
import { counted } from '../support/text.js';
import { capturePage } from './capture-page.js';
import { compare } from './compare.js';

const DEFAULT_SUITE = 'rebuild';
const DEFAULT_HELD_OUT = 3;
const NEW_SUITE: SuiteConfig = { originals: 'shots/*/', candidate: 'rebuilt/{case}/index.html' };
const FOLDERS_GLOB = /^([^*?[\]{}!]+\/)?\*\/$/;

export interface CaptureOptions
  extends ProjectOptions,
    Pick<SettingsInput, 'widths' | 'viewportHeight' | 'scale' | 'colorScheme' | 'timeout' | 'allowMissingAssets'> {
  /** The case's name. Default: from the page's address. */
  name?: string;
  /** A suite whose originals are folders, one for each page. Default: the first such suite, or a new one. */
  suite?: string;
  /** How many held-out widths are drawn. Default 3. */
  draw?: number;
  /** The held-out widths, instead of drawn ones. */
  holdoutWidths?: WidthsSetting;
  /** Adds held-out widths to a task that exists, once the live page has proved to be the same. */
  holdoutOnly?: boolean;
  /** Replaces a task of this name. */
  force?: boolean;
  signal?: AbortSignal;
}

export interface CaptureResult {
  format: 1;
  /** `suite/case`. */
  id: string;
  folder: string;
  widths: number[];
  /** How many widths are held out. Which ones is not said. */
  heldOut: number;
  fonts: number;
  images: number;
  warnings: string[];
  message: string;
}

interface Task {
  project: Project;
  suite: string;
  config: SuiteConfig;
  name: string;
  visible: string;
  hidden: string;
}

export async function capture(page: string, options: CaptureOptions = {}): Promise<CaptureResult> {
  const { cwd = '.', holdoutOnly, signal } = options;
  const location = isUrl(page) ? page : resolve(cwd, page);
  if (kindOf(location) !== 'page' || (isUrl(page) && !URL.canParse(page))) {
    throw new FidelityError(`"${page}" is not a page. Give a URL with http:// or https://, or an HTML file.`);
  }
  const task = await taskOf(location, options);
  const settings = settingsOf(task, options);
  const known = { visible: await widthsIn(task.visible), hidden: await widthsIn(task.hidden) };
  checkExisting(task, known.visible.length + known.hidden.length > 0, options);
  const widths = holdoutOnly ? known.visible : settings.widths.fixed;
  const heldOut = heldOutWidths(widths, holdoutOnly ? known.hidden : [], options);
  if (holdoutOnly) await checkUnchanged(location, task, settings, signal);

  // Nothing reaches the project until every picture is taken.
  const draft = await makeTempFolder();
  try {
    const [visible, hidden] = ['visible', 'hidden'].map((name) => join(draft.path, name));
    const wanted = { visible: holdoutOnly ? [] : widths, heldOut };
    const found = await capturePage(location, settings.render, wanted, { visible, hidden }, signal);
    if (!holdoutOnly) {
      await replaceFolder(task.visible, visible);
      await rm(task.hidden, { recursive: true, force: true });
    }
    if (heldOut.length > 0) await cp(hidden, task.hidden, { recursive: true });
    const notes = await finishProject(task, options);
    const { suite, name, config, project } = task;
    const candidate = fillIn(config.candidate ?? '', { case: name });
    const lines = [
      holdoutOnly
        ? `Added ${counted(heldOut.length, 'held-out width')} to ${suite}/${name}.`
        : `Captured ${suite}/${name} into ${shown(task.visible)}: ${counted(widths.length, 'width')}, its text, ` +
          `${counted(found.fonts, 'font')} and ${counted(found.images, 'image')}. ` +
          `${counted(heldOut.length, 'more width is', 'more widths are')} held out.`,
      ...notes,
      !holdoutOnly && candidate && `Build the page at ${candidate}, and check it with "fidelity run ${suite}/${name}".`,
      (await readSeal(project)) && 'The examples changed, so run "fidelity seal" again.',
    ];
    const message = lines.filter(Boolean).join('\n');
    return {
      format: 1,
      id: `${suite}/${name}`,
      folder: shown(task.visible),
      widths,
      heldOut: heldOut.length,
      ...found,
      message,
    };
  } finally {
    await draft.remove();
  }
}

async function taskOf(location: string, options: CaptureOptions): Promise<Task> {
  const project = await loadProject(options).catch((error: unknown) => {
    if (options.config !== undefined || !messageOf(error).startsWith(`There is no ${CONFIG_NAME}`)) throw error;
    return projectOf(resolve(options.cwd ?? '.', CONFIG_NAME), { suites: {} });
  });
  const { suites } = project.config;
  const globOf = ({ originals }: SuiteConfig): string | undefined =>
    [originals].flat().find((glob): glob is string => typeof glob === 'string' && FOLDERS_GLOB.test(glob));
  const suite = options.suite ?? Object.keys(suites).find((name) => globOf(suites[name])) ?? DEFAULT_SUITE;
  const config = Object.hasOwn(suites, suite) ? suites[suite] : NEW_SUITE;
  const glob = globOf(config);
  if (!glob) {
    throw new FidelityError(
      `The originals of suite "${suite}" are not folders, as in "shots/*/". Name another with --suite.`,
    );
  }
  const name = options.name ?? nameOf(location);
  if (!/^[^./\\:*?"<>|@\p{Cc}][^/\\:*?"<>|@\p{Cc}]{0,99}$/u.test(name)) {
    throw new FidelityError(`"${name}" cannot be the name of a folder. Give another with --name.`);
  }
  const [visible, hidden] = [project.corpus, project.holdout].map((root) => join(root, glob.slice(0, -2), name));
  return { project, suite, config, name, visible, hidden };
}

function nameOf(location: string): string {
  const stem = basename(location, extname(location));
  const name = isUrl(location) ? nameOfPage(location) : stem === 'index' ? basename(dirname(location)) : stem;
  return (
    name
      .replace(/[^\p{L}\p{N}._-]+/gu, '-')
      .replace(/^[.-]+|[.-]+$/g, '')
      .slice(0, 100) || 'page'
  );
}

function settingsOf({ project, config }: Task, options: CaptureOptions): Settings {
  const { widths, viewportHeight, scale, colorScheme, timeout, allowMissingAssets } = options;
  const given = validated(
    settingsSchema,
    { widths, viewportHeight, scale, colorScheme, timeout, allowMissingAssets },
    () => 'capture',
  );
  // A live page loads from wherever it likes, whatever its rebuild may do.
  const settings = resolveSettings([project.config, config, given, { network: 'any' }], project.folder);
  if (settings.widths.fixed.some((width) => !widthInName(String(width)))) {
    throw new FidelityError(
      'A screenshot is at least 200 px wide, since a lower number names a slide. Change --widths.',
    );
  }
  return settings;
}

async function widthsIn(folder: string): Promise<number[]> {
  const files = (await statOrNothing(folder)) ? await listFiles(folder) : [];
  return ascending(files.flatMap((file) => (kindOf(file) === 'image' && widthInName(viewNameOf(file))) || []));
}

function checkExisting({ visible, suite, name }: Task, exists: boolean, { holdoutOnly, force }: CaptureOptions): void {
  if (holdoutOnly && !exists)
    throw new FidelityError(`${shown(visible)} holds no screenshots to add to. Check --name.`);
  if (exists && !holdoutOnly && !force) {
    throw new FidelityError(
      `${suite}/${name} exists. Give another --name, replace it with --force, or add to it with --holdout-only.`,
    );
  }
}

function heldOutWidths(visible: number[], hidden: number[], { holdoutWidths, draw }: CaptureOptions): number[] {
  if (holdoutWidths === undefined) return drawWidths(draw ?? DEFAULT_HELD_OUT, visible, hidden);
  const { fixed } = parseWidths(holdoutWidths);
  const unfit = fixed.find((width) => visible.includes(width) || !widthInName(String(width)));
  if (unfit) throw new FidelityError(`${unfit} px cannot be held out: it is a visible width, or below 200.`);
  return fixed;
}

/** Pictures of a page that has changed since would ask for two different pages. */
async function checkUnchanged(location: string, task: Task, { render }: Settings, signal?: AbortSignal): Promise<void> {
  const out = await makeTempFolder();
  const { fonts, colorScheme, timeout, allowMissingAssets } = render;
  const options = {
    out: out.path,
    cache: false,
    signal,
    maxRegions: 0,
    fonts,
    colorScheme,
    timeout,
    allowMissingAssets,
  };
  const { status, results, message } = await compare(task.visible, location, options).finally(out.remove);
  if (status === 'pass') return;
  const why = results.find(({ score }) => score === null)?.message ?? message;
  throw new FidelityError(
    why ?? `The live page no longer looks like ${shown(task.visible)}. Capture it anew with --force.`,
  );
}

async function replaceFolder(folder: string, draft: string): Promise<void> {
  const beside = join(dirname(folder), `.${basename(folder)}.pending`);
  await mkdir(dirname(folder), { recursive: true });
  await rm(beside, { recursive: true, force: true });
  await cp(draft, beside, { recursive: true });
  if (await statOrNothing(folder)) {
    // Only what a capture writes is replaced. The user's own notes stay.
    const isOurs = (path: string): boolean =>
      /^(assets(\/|$)|\d+(@[\d.]+x)?\.\w+$|text\.md$)/.test(path) || path === MANIFEST_NAME;
    await cp(folder, beside, { recursive: true, filter: (path) => !isOurs(withSlashes(relative(folder, path))) });
    await rm(folder, { recursive: true });
  }
  await rename(beside, folder);
}

async function finishProject({ project, suite, config }: Task, { colorScheme }: CaptureOptions): Promise<string[]> {
  const name = shown(project.configFile);
  if (Object.hasOwn(project.config.suites, suite)) {
    const differs = colorScheme && colorScheme !== (config.colorScheme ?? project.config.colorScheme ?? 'light');
    return differs
      ? [`Set "colorScheme": "${colorScheme}" in suite "${suite}", so that the rebuild is drawn alike.`]
      : [];
  }
  const added = { ...config, ...(colorScheme && { colorScheme }) };
  if (await statOrNothing(project.configFile)) await editConfig(project, [[['suites', suite], added]]);
  else
    await writeFile(project.configFile, `${JSON.stringify({ suites: { [suite]: added } }, null, 2)}\n`, { flag: 'wx' });
  return [`Added the suite "${suite}" to ${name}.`];
}
