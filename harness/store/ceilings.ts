import { rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { z } from 'zod';
import { type CeilingFile, type Ceilings, caseFile, criticFile, indexCeilings } from '../judge/ceilings.js';
import { FidelityError } from '../model/errors.js';
import type { Project } from '../plan/case.js';
import { listFiles, safeFileName, shown, statOrNothing } from '../system/files.js';
import { readStored, writeStored } from '../system/stored.js';

const CRITICS_FOLDER = '_critics';

/** `path` is from the baselines folder. */
export function schemaOfCeilingFile(path: string): z.ZodType<CeilingFile> | undefined {
  if (!path.endsWith('.json')) return undefined;
  return path.startsWith(`${CRITICS_FOLDER}/`) ? criticFile : caseFile;
}

export async function readCeilings({ baselines }: Pick<Project, 'baselines'>): Promise<Ceilings> {
  const files: CeilingFile[] = [];
  for (const path of (await statOrNothing(baselines)) ? await listFiles(baselines) : []) {
    const schema = schemaOfCeilingFile(path);
    const file = schema && (await readStored(join(baselines, path), schema));
    if (!file) continue;
    // A copy under another name would be read beside the file that `ratchet` lowers.
    if (pathOf(file) !== path) {
      const [found, proper] = [path, pathOf(file)].map((each) => shown(join(baselines, each)));
      throw new FidelityError(
        'ceilings-misplaced',
        `${found} holds the ceilings that belong in ${proper}. Move it there, or remove it.`,
        { found, proper },
      );
    }
    files.push(file);
  }
  return indexCeilings(files);
}

export function writeCeilingFile(baselines: string, file: CeilingFile): Promise<void> {
  return writeStored(join(baselines, pathOf(file)), file, ['files', 'views']);
}

export async function removeCeilingFile(baselines: string, file: CeilingFile): Promise<void> {
  const path = join(baselines, pathOf(file));
  await rm(path, { force: true });
  // It fails, as it should, where the folder holds others.
  await rmdir(dirname(path)).catch(() => {});
}

/** One file for each case, so that branches that improve different cases touch different files. */
function pathOf(file: CeilingFile): string {
  const steps = 'critic' in file ? [file.critic] : [file.suite, ...file.case.split('/')];
  return `${'critic' in file ? `${CRITICS_FOLDER}/` : ''}${steps.map(safeFileName).join('/')}.json`;
}
