import { copyFile, mkdir, rm, rmdir } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { withHost } from '../../../renderers/host.js';
import { MANIFEST_NAME } from '../../../renderers/image/manifest.js';
import { openSource, sourceAt } from '../../../renderers/kinds.js';
import { referenceFolder, referencePdf } from '../../../renderers/references.js';
import { FidelityError } from '../../model/errors.js';
import { widthInName } from '../../model/view-names.js';
import { optionsFor } from '../../pair/pair.js';
import type { Case, Project } from '../../plan/case.js';
import { planCases } from '../../plan/cases.js';
import { loadProject, type ProjectOptions } from '../../plan/config.js';
import { type ConfigEdit, editConfig } from '../../plan/edit-config.js';
import {
  ascending,
  drawWidths,
  type HeldOutWidths,
  outerEnds,
  writeHeldOutWidths,
} from '../../plan/held-out-widths.js';
import { type Holdout, planHoldout, takesAnyWidth } from '../../plan/holdout.js';
import { resolveSettings } from '../../plan/settings.js';
import { DEFAULT_WIDTHS } from '../../plan/widths.js';
import { type Ledger, updateLedger } from '../../store/ledger.js';
import { checkSeal, digestOfSeal, readSeal, writeSeal } from '../../store/seal.js';
import { filesBelow } from '../../store/sealed-files.js';
import { digestOfFile } from '../../system/digest.js';
import { isInside, shown, statOrNothing } from '../../system/files.js';
import { counted, listed } from '../../system/text.js';
import { breaksAt } from '../page-breaks.js';
import { keepHoldoutFromAgent } from './guard.js';

export interface RotateOptions extends ProjectOptions {
  /** Draws widths until each suite of pages has this many held out. */
  draw?: number;
}

export interface Rotation {
  format: 1;
  /** The cases that are in the corpus now. */
  moved: string[];
  /** By suite: the spent widths that are in the config now. */
  widths: Record<string, number[]>;
  /** How many new widths are held out. */
  drawn: number;
  /** The digest of the new seal, where the project has one. */
  seal?: string;
  message: string;
}

interface Move {
  from: string;
  to: string;
  /** An asset that other held-out pages may load too is copied. */
  stays: boolean;
}

export async function rotateHoldout(options: RotateOptions = {}): Promise<Rotation> {
  let project = await loadProject(options);
  // The new seal must not bless anything but the rotation.
  await checkSeal(project);
  const visible = await planCases(project);
  const rotation = await updateLedger(project, async (ledger) => {
    keepHoldoutFromAgent(project);
    const holdout = await planHoldout(project, visible);
    const spent = holdout.files.filter(({ id }) => Object.hasOwn(ledger.spentCases, id));
    const moves = (await Promise.all(spent.map((each) => movesOf(each, holdout, ledger, project)))).flat();
    await checkMoves(moves);
    const { widths, published, drawn } = await nextWidths(project, visible, holdout, ledger, options.draw);

    for (const { from, to } of moves) {
      await mkdir(dirname(to), { recursive: true });
      await copyFile(from, to);
    }
    const edits = Object.entries(published).map(([suite, added]) => widthsEdit(project, suite, added));
    if (edits.length > 0) project = await editConfig(project, edits);
    if (drawn > 0 || edits.length > 0) await writeHeldOutWidths(project, widths);
    for (const { from } of moves.filter(({ stays }) => !stays)) await removeUpTo(project.holdout, from);
    if (spent.length + edits.length > 0) ledger.looksBeforeRotation = ledger.looks.length;
    Object.assign(ledger, { spentCases: {}, spentWidths: {} });
    const screenshots = spent.filter(({ original }) =>
      moves.some(({ from }) => dirname(from) === original && widthInName(basename(from).replace(/\.\w+$/, ''))),
    );
    return { moved: spent.map(({ id }) => id), widths: published, drawn, screenshots: screenshots.map(({ id }) => id) };
  });
  const { screenshots, ...done } = rotation;
  const hasChanged = done.moved.length + Object.keys(done.widths).length + done.drawn > 0;
  // Where every held-out file has moved, no holdout is left to seal.
  const seal = hasChanged && (await readSeal(project)) ? digestOfSeal(await writeSeal(project)) : undefined;
  const lacksPages = options.draw !== undefined && !visible.some(takesAnyWidth);
  return { format: 1, ...done, seal, message: messageOfRotation({ ...done, seal }, screenshots, lacksPages) };
}

async function movesOf({ id, original }: Case, { files }: Holdout, ledger: Ledger, project: Project): Promise<Move[]> {
  const isFolder = (await statOrNothing(original))?.isDirectory();
  const home = !isFolder && /^index\.\w+$/.test(basename(original)) ? dirname(original) : original;
  const others = files.filter((each) => !Object.hasOwn(ledger.spentCases, each.id)).map((each) => each.original);
  const ownsFolder = home !== project.holdout && !others.some((other) => isInside(home, other));
  const own = new Set([
    ...(isFolder ? [] : [original]),
    ...(ownsFolder || isFolder ? await filesBelow(home) : []),
    ...(await filesBelow(referenceFolder(original))),
    ...((await statOrNothing(referencePdf(original))) ? [referencePdf(original)] : []),
  ]);
  const loaded = ledger.spentCases[id].map((path) => join(project.holdout, path));
  const assets = loaded.filter((path) => isInside(project.holdout, path) && !own.has(path));
  return [...own, ...assets].map((from) => ({
    from,
    to: join(project.corpus, relative(project.holdout, from)),
    stays: !own.has(from),
  }));
}

async function checkMoves(moves: Move[]): Promise<void> {
  for (const { from, to } of moves) {
    const there = await digestOfFile(to);
    if (there === null || there === (await digestOfFile(from))) continue;
    const advice = basename(to) === MANIFEST_NAME ? 'Make the two agree' : 'Rename one';
    throw new FidelityError(
      'file-exists',
      `${shown(from)} would replace ${shown(to)}, which differs. ${advice}; nothing was moved.`,
      { path: shown(from), other: shown(to) },
    );
  }
}

async function nextWidths(
  project: Project,
  visible: Case[],
  holdout: Holdout,
  ledger: Ledger,
  least = 0,
): Promise<Pick<Rotation, 'drawn'> & { widths: HeldOutWidths; published: Rotation['widths'] }> {
  const widths = { ...holdout.widths };
  const published: Rotation['widths'] = {};
  let drawn = 0;
  const pageSuites = [...visible, ...holdout.files].filter(takesAnyWidth).map(({ suite }) => suite);
  for (const suite of new Set(pageSuites)) {
    const keys = [...new Set([suite, ...Object.keys(widths).filter((key) => key.startsWith(`${suite}/`))])];
    const spent = ascending(keys.flatMap((key) => ledger.spentWidths[key] ?? []));
    const { fixed } = resolveSettings([project.config, project.config.suites[suite]], project.folder).widths;
    const added = spent.filter((width) => !fixed.includes(width));
    if (added.length > 0) published[suite] = added;
    if (spent.length > 0) ledger.retiredWidths[suite] = ascending([...(ledger.retiredWidths[suite] ?? []), ...spent]);
    for (const key of keys) {
      const before = widths[key] ?? [];
      const kept = before.filter((width) => !spent.includes(width));
      const count = Math.max(before.length, key === suite ? least : 0) - kept.length;
      if (count === 0) continue;
      const known = [...(ledger.retiredWidths[suite] ?? []), ...keys.flatMap((each) => widths[each] ?? [])];
      const pages = visible.filter((each) => takesAnyWidth(each) && [each.suite, each.id].includes(key));
      widths[key] = ascending([...kept, ...drawWidths(count, fixed, known, await soundEnds(pages, fixed))]);
      drawn += count;
    }
  }
  return { widths, published, drawn };
}

/** The widths beyond the visible ones at which every original holds together. */
function soundEnds(pages: Case[], visible: number[]): Promise<number[]> {
  return withHost(async (host) => {
    const ends = new Set(outerEnds(visible));
    for (const { original, settings } of pages) {
      const source = sourceAt(original, 'original');
      const page = await openSource(source, optionsFor({ source }, settings), host);
      for (const end of ends) {
        const known = end < visible[0] ? visible[0] : visible[visible.length - 1];
        if (await breaksAt(page, [end, Math.round((end + known) / 2)], known)) ends.delete(end);
      }
      await page.close();
    }
    return [...ends];
  });
}

function widthsEdit({ config }: Project, suite: string, added: number[]): ConfigEdit {
  const given = [config.suites[suite].widths ?? config.widths ?? []].flat();
  const hasFixed = given.some((part) => /\d/.test(String(part)));
  const parts = [...(hasFixed ? [] : DEFAULT_WIDTHS), ...given, ...added];
  const value = parts.every((part) => typeof part === 'number') ? ascending(parts) : parts;
  return [['suites', suite, 'widths'], value];
}

/** Removes a file, and the folders that this leaves empty. */
async function removeUpTo(root: string, file: string): Promise<void> {
  await rm(file, { force: true });
  for (let folder = dirname(file); folder !== root; folder = dirname(folder)) await rmdir(folder).catch(() => {});
}

function messageOfRotation(
  { moved, widths, drawn, seal }: Omit<Rotation, 'format' | 'message'>,
  screenshots: string[],
  lacksPages: boolean,
): string {
  const hasNewViews = moved.length + Object.keys(widths).length > 0;
  return [
    moved.length > 0 && `Moved into the corpus: ${listed(moved, 20)}.`,
    ...Object.entries(widths).map(([suite, list]) => `Added to the widths of "${suite}": ${list.join(', ')}.`),
    drawn > 0 && `Drew ${counted(drawn, 'new held-out width')}.`,
    !hasNewViews && drawn === 0 && 'Nothing is spent, so nothing changed.',
    (screenshots.length > 0 || lacksPages) &&
      `New held-out widths need the live page, and ${listed(screenshots) || 'this project'} has screenshots alone. ` +
        'Run "fidelity capture URL --name NAME --holdout-only".',
    moved.length > screenshots.length && 'Put new originals into the holdout in place of those that moved.',
    seal && `The seal was renewed. Its digest is now ${seal}`,
    hasNewViews && 'Run "fidelity ratchet" to give the new views their ceilings.',
  ]
    .filter(Boolean)
    .join('\n');
}
