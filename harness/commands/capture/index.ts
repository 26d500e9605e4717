import { copyFile, cp } from 'node:fs/promises';
import { basename, join, relative, resolve } from 'node:path';
import { readPicture } from '../../../renderers/image/decode.js';
import { scaleInName, viewNameOf } from '../../../renderers/image/index.js';
import { MANIFEST_NAME, type Manifest, readManifest } from '../../../renderers/image/manifest.js';
import { kindOf } from '../../../renderers/kinds.js';
import { type Warned, warned } from '../../model/diagnostics.js';
import { FidelityError } from '../../model/errors.js';
import { stateInName, widthInName } from '../../model/view-names.js';
import type { Settings } from '../../plan/case.js';
import { ascending } from '../../plan/held-out-widths.js';
import { type SettingsInput, settingsSchema } from '../../plan/schema.js';
import { fillIn, resolveSettings, settingsForCase } from '../../plan/settings.js';
import { parseWidths, type WidthsSetting } from '../../plan/widths.js';
import { readSeal } from '../../store/seal.js';
import { isUrl, pathOf, shown } from '../../system/files.js';
import { makeTempFolder } from '../../system/reaper.js';
import { redacted, redactedData } from '../../system/secrets.js';
import { counted } from '../../system/text.js';
import { validated } from '../../system/validate.js';
import { compare } from '../compare.js';
import { filesIn, installDraft, widthOfScreenshot } from './files.js';
import { type CapturePlan, capturePage } from './page.js';
import type { FoundState } from './states.js';
import { finishProject, type Task, type TaskOptions, taskOf } from './task.js';
import { drawHeldOut, OUTER_WIDTHS, outerStretches } from './widths.js';

const MAX_HEIGHT = 100_000;
const SETTINGS = [
  'widths',
  'viewportHeight',
  'scale',
  'colorScheme',
  'device',
  'route',
  'waitFor',
  'storageState',
  'headers',
  'timeout',
  'allowMissingAssets',
] as const;

export interface CaptureOptions extends TaskOptions, Pick<SettingsInput, (typeof SETTINGS)[number]> {
  /** Captures only this many px from the top of the page. */
  height?: number;
  /** How many held-out widths are drawn. Default: one for each stretch between breakpoints, and one beyond each end that the page holds at. */
  draw?: number;
  /** The held-out widths, instead of drawn ones. */
  holdoutWidths?: WidthsSetting;
  /** Adds held-out widths to a task that exists, once the live page has proved to be the same. */
  holdoutOnly?: boolean;
  /** False leaves out the states that capture would find. Those of the config are still taken. */
  states?: boolean;
  /** Replaces a task of this name. */
  force?: boolean;
  signal?: AbortSignal;
}

export interface CaptureResult extends Warned {
  format: 1;
  /** `suite/case`. */
  id: string;
  folder: string;
  widths: number[];
  /** The names of the states that have screenshots. */
  states: string[];
  /** How many widths are held out. Which ones is not said. */
  heldOut: number;
  fonts: number;
  images: number;
  message: string;
}

export async function capture(page: string, options: CaptureOptions = {}): Promise<CaptureResult> {
  const { cwd = '.', holdoutOnly, signal } = options;
  const location = typeof page !== 'string' ? '' : isUrl(page) ? page : pathOf(page, cwd);
  if (kindOf(location) !== 'page' || (isUrl(page) && !URL.canParse(page))) {
    throw new FidelityError(
      'usage',
      redacted(`"${page}" is not a page. Give a URL with http:// or https://, or an HTML file.`),
    );
  }
  const task = await taskOf(location, options);
  const stored = holdoutOnly ? await readManifest(task.visible) : undefined;
  const settings = settingsOf(task, { ...options, ...stored?.drawnAs });
  const known = { visible: await widthsIn(task.visible), hidden: await widthsIn(task.hidden) };
  checkExisting(task, known.visible.length + (holdoutOnly ? 0 : known.hidden.length) > 0, options);
  const widthsFor = widthsPlan(settings, known, options);
  if (holdoutOnly) await checkUnchanged(location, task, settings, signal);
  const { height, ...shooting } = holdoutOnly ? await shootingOfTask(task) : options;
  const { scale = settings.render.scale, viewportHeight = settings.render.viewportHeight } = shooting;
  // A screen is never taller than the picture of it.
  const render = { ...settings.render, scale, viewportHeight: Math.min(viewportHeight, height ?? Infinity) };

  // Nothing reaches the project until every picture is taken.
  const draft = await makeTempFolder();
  try {
    const [visible, hidden] = ['visible', 'hidden'].map((name) => join(draft.path, name));
    const plan: CapturePlan = {
      widthsFor,
      height,
      signal,
      planned: settings.states ?? [],
      found: holdoutOnly ? await statesOfTask(task, stored) : options.states === false ? [] : 'search',
      drawnAs: drawnAsOf(settings, options),
    };
    const found = await capturePage(location, render, plan, { visible, hidden });
    const { heldOut, states, fonts, images } = found;
    const widths = holdoutOnly ? known.visible : found.visible;
    // Spent screenshots move in with the visible ones, so the two manifests must be the same.
    if (holdoutOnly && heldOut.length > 0 && stored) {
      await copyFile(join(task.visible, MANIFEST_NAME), join(hidden, MANIFEST_NAME));
    }
    const notes = [...(await installDraft({ visible, hidden }, task, !holdoutOnly)), ...(await finishProject(task))];
    const { suite, name, config, project } = task;
    const candidate = fillIn(config.candidate ?? '', { case: name });
    const lines = [
      holdoutOnly
        ? `Added ${counted(heldOut.length, 'held-out width')} to ${suite}/${name}.`
        : `Captured ${suite}/${name} into ${shown(task.visible)}: ${counted(widths.length, 'width')}, its text, its outline, ` +
          `${counted(fonts, 'font')} and ${counted(images, 'image')}. ` +
          `${counted(heldOut.length, 'more width is', 'more widths are')} held out.`,
      !holdoutOnly && states.length > 0 && `Its states: ${states.join(', ')}.`,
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
      states,
      heldOut: heldOut.length,
      fonts,
      images,
      ...redactedData({ ...warned(found.warnings), message }),
    };
  } finally {
    await draft.remove();
  }
}

function settingsOf({ project, config, suite, name }: Task, options: CaptureOptions): Settings {
  const { cwd = '.', height, route, waitFor } = options;
  const given = validated(
    settingsSchema,
    Object.fromEntries(SETTINGS.map((key) => [key, options[key]])),
    () => 'capture',
  );
  if (height !== undefined && !(Number.isInteger(height) && height > 0 && height <= MAX_HEIGHT)) {
    throw new FidelityError('usage', `--height is a whole number of px from 1 to ${MAX_HEIGHT}, not ${height}.`, {
      height,
    });
  }
  const storageState = given.storageState && resolve(cwd, given.storageState);
  // A live page loads from wherever it likes, whatever its rebuild may do.
  const all = resolveSettings([project.config, config, given, { network: 'any', storageState }], project.folder);
  const settings = { ...all, states: settingsForCase(all, suite, name).states };
  // In the config, these speak of the rebuild.
  Object.assign(settings.render, { route, waitFor, viewSelector: undefined, extent: undefined });
  if (settings.widths.fixed.some((width) => !widthInName(String(width)))) {
    throw new FidelityError(
      'usage',
      'A screenshot is at least 200 px wide, since a lower number names a slide. Change --widths.',
    );
  }
  return settings;
}

/** The manifest says so, since a suite may hold light and dark pages, or those of phones and desktops. */
function drawnAsOf({ render }: Settings, options: CaptureOptions): Manifest['drawnAs'] {
  const colorScheme = options.colorScheme ?? (render.colorScheme === 'dark' ? 'dark' : undefined);
  return { ...(colorScheme && { colorScheme }), ...(render.device && { device: render.device }) };
}

/** The states that an earlier capture found, at the widths of their screenshots. */
async function statesOfTask({ visible }: Task, manifest?: Manifest): Promise<FoundState[]> {
  const files = await filesIn(visible);
  return (manifest?.states ?? []).map((state) => ({
    ...state,
    widths: files.flatMap((file) => (stateInName(viewNameOf(file)) === state.name && widthOfScreenshot(file)) || []),
  }));
}

async function widthsIn(folder: string): Promise<number[]> {
  return ascending((await filesIn(folder)).flatMap((file) => widthOfScreenshot(file) ?? []));
}

/** More screenshots for a task are taken as the first were. */
async function shootingOfTask({ visible }: Task): Promise<Pick<CaptureOptions, 'height' | 'scale' | 'viewportHeight'>> {
  const { viewportHeight, extent } = (await readManifest(visible)) ?? {};
  const path = join(
    visible,
    (await filesIn(visible)).find((file) => widthOfScreenshot(file) && !stateInName(viewNameOf(file))) as string,
  );
  const scale = scaleInName(path) ?? 1;
  const height = extent === 'top' ? Math.round((await readPicture(path, '#ffffff')).height / scale) : undefined;
  return { viewportHeight, scale, height };
}

function checkExisting({ visible, suite, name }: Task, exists: boolean, { holdoutOnly, force }: CaptureOptions): void {
  if (holdoutOnly && !exists)
    throw new FidelityError('capture-missing', `${shown(visible)} holds no screenshots to add to. Check --name.`, {
      path: shown(visible),
    });
  if (exists && !holdoutOnly && !force) {
    throw new FidelityError(
      'capture-exists',
      `${suite}/${name} exists. Give another --name, replace it with --force, or add to it with --holdout-only.`,
      { suite, name },
    );
  }
}

/** Refuses what it can before the page is loaded. The rest depends on the page's breakpoints. */
function widthsPlan(
  { widths: { fixed, auto }, states = [] }: Settings,
  known: { visible: number[]; hidden: number[] },
  { widths, holdoutOnly, holdoutWidths, draw }: CaptureOptions,
): CapturePlan['widthsFor'] {
  const named = holdoutWidths === undefined ? undefined : parseWidths(holdoutWidths).fixed;
  const chosen = holdoutOnly ? known.visible : [...fixed, ...states.flatMap((state) => state.widths ?? [])];
  const unfit = named?.find((width) => chosen.includes(width) || !widthInName(String(width)));
  if (unfit)
    throw new FidelityError('usage', `${unfit} px cannot be held out: it is a visible width, or below 200.`, { unfit });
  return async (page, breakpoints) => {
    const sides = breakpoints.flatMap((at) => [at - 1, at]);
    const added = holdoutOnly || (widths !== undefined && !auto) ? [] : [...sides, ...OUTER_WIDTHS];
    const visible = ascending([...chosen, ...added.filter((width) => !named?.includes(width))]);
    const outer = named || draw === 0 ? [] : await outerStretches(page, visible, breakpoints);
    const heldOut = named ?? drawHeldOut(visible, { breakpoints, outer }, holdoutOnly ? known.hidden : [], draw);
    return { visible: holdoutOnly ? [] : visible, heldOut };
  };
}

/** Pictures of a page that has changed since would ask for two different pages. */
async function checkUnchanged(location: string, task: Task, { render }: Settings, signal?: AbortSignal): Promise<void> {
  const scratch = await makeTempFolder();
  const { fonts, colorScheme, device, route, waitFor, credentials, timeout, allowMissingAssets } = render;
  const options = {
    out: join(scratch.path, 'out'),
    cache: false,
    signal,
    maxRegions: 0,
    fonts,
    colorScheme,
    device,
    route,
    waitFor,
    ...credentials,
    timeout,
    allowMissingAssets,
  };
  const { status, results, message } = await copyAtRest(task, join(scratch.path, task.name))
    .then((shots) => compare(shots, location, options))
    .finally(scratch.remove);
  if (status === 'pass') return;
  const why = results.find(({ score }) => score === null)?.message ?? message;
  throw new FidelityError(
    'capture-outdated',
    why ?? `The live page no longer looks like ${shown(task.visible)}. Capture it anew with --force.`,
    { path: shown(task.visible) },
  );
}

/** The screenshots without those of states, whose steps a comparison would take in the live page with no guard. */
async function copyAtRest({ visible }: Task, folder: string): Promise<string> {
  const isKept = (path: string): boolean =>
    !['assets', 'tiles'].includes(relative(visible, path)) && !stateInName(viewNameOf(basename(path)));
  await cp(visible, folder, { recursive: true, filter: isKept });
  return folder;
}
