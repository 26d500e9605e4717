import { cp, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { viewNameOf } from '../../renderers/image/index.js';
import { isUrl, kindOf } from '../../renderers/kinds.js';
import { ascending, drawWidths } from '../judge/held-out-widths.js';
import { readSeal } from '../judge/seal.js';
import type { Settings } from '../plan/case.js';
import { type SettingsInput, settingsSchema } from '../plan/schema.js';
import { fillIn, resolveSettings } from '../plan/settings.js';
import { validated } from '../plan/validate.js';
import { parseWidths, type WidthsSetting } from '../plan/widths.js';
import { widthInName } from '../run/pairing/names.js';
import { FidelityError } from '../support/errors.js';
import { listFiles, shown, statOrNothing } from '../support/files.js';
import { makeTempFolder } from '../support/reaper.js';
import { counted } from '../support/text.js';
import { capturePage } from './capture-page.js';
import { finishProject, replaceFolder, type Task, type TaskOptions, taskOf } from './capture-task.js';
import { compare } from './compare.js';

const DEFAULT_HELD_OUT = 3;

export interface CaptureOptions
  extends TaskOptions,
    Pick<SettingsInput, 'widths' | 'viewportHeight' | 'scale' | 'colorScheme' | 'timeout' | 'allowMissingAssets'> {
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
