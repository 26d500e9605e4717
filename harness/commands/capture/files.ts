import { copyFile, mkdir, mkdtemp, readFile, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { viewNameOf } from '../../../renderers/image/index.js';
import { kindOf } from '../../../renderers/kinds.js';
import { widthInName } from '../../model/view-names.js';
import { digestOfFile } from '../../system/digest.js';
import { listFiles, shown, statOrNothing } from '../../system/files.js';

/** The digests of all that captures wrote for a task. It has no names, which would tell the held-out widths. */
const RECORD = '.fidelity-capture';
const WORDS_FILE = /^words\/\d+(\+[^/]+)?(@[\d.]+x)?\.json$/;
const WRITTEN = /^(assets\/|tiles\/|words\/|\d+(\+[^/]+)?(@[\d.]+x)?\.png$|(text|assets|outline)\.md$|manifest\.json$)/;

export interface Folders {
  visible: string;
  hidden: string;
}

export function widthOfScreenshot(file: string): number | undefined {
  return (!file.includes('/') && kindOf(file) === 'image' && widthInName(viewNameOf(file))) || undefined;
}

export async function filesIn(folder: string): Promise<string[]> {
  return (await statOrNothing(folder)) ? listFiles(folder) : [];
}

/**
 * Copies a draft into the task's folders. With `replaces`, what earlier captures wrote goes first. Any other file stays,
 * or is set aside where it is in the way. Gives a note for each folder in which that happened.
 */
export async function installDraft(draft: Folders, task: Folders, replaces: boolean): Promise<string[]> {
  const recordPath = join(task.visible, RECORD);
  const ours = new Set((await readFile(recordPath, 'utf8').catch(() => '')).split(/\s+/).filter(Boolean));
  const written = new Set(replaces ? [] : ours);
  const notes: string[] = [];
  for (const side of ['visible', 'hidden'] as const) {
    const [folder, files] = [task[side], await filesIn(draft[side])];
    const digests = new Map<string, string | null>();
    for (const file of files) digests.set(file, await digestOfFile(join(draft[side], file)));
    let aside: string | undefined;
    for (const file of await filesIn(folder)) {
      const path = join(folder, file);
      const digest = await digestOfFile(path);
      // Beside new screenshots, an old one would ask for another page.
      const isInTheWay =
        digests.has(file) || (replaces && (widthOfScreenshot(file) !== undefined || WORDS_FILE.test(file)));
      const isOurs = ours.has(digest as string) && WRITTEN.test(file);
      if (digest === digests.get(file) || (isOurs && (replaces || isInTheWay))) await removeFile(folder, path);
      else if (isInTheWay) {
        aside ??= await mkdtemp(join(folder, '.replaced-'));
        await mkdir(dirname(join(aside, file)), { recursive: true });
        await rename(path, join(aside, file));
      }
    }
    if (aside) notes.push(`Files that were in the way, and that capture has no record of, are now in ${shown(aside)}.`);
    for (const [file, digest] of digests) {
      await mkdir(dirname(join(folder, file)), { recursive: true });
      await copyFile(join(draft[side], file), join(folder, file));
      written.add(digest as string);
    }
    if (files.length === 0 && side === 'hidden') await rmdir(folder).catch(() => {});
  }
  await writeFile(recordPath, `${[...written].sort().join('\n')}\n`);
  return notes;
}

/** With the folders below `root` that this leaves empty. */
async function removeFile(root: string, path: string): Promise<void> {
  await rm(path);
  for (let folder = dirname(path); folder !== root; folder = dirname(folder)) await rmdir(folder).catch(() => {});
}
