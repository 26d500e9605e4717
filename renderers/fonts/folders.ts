import { join } from 'node:path';
import { FidelityError } from '../../harness/model/errors.js';
import { digestOfData, digestOfFile } from '../../harness/system/digest.js';
import { listFiles, shown, statOrNothing } from '../../harness/system/files.js';

const FONT_FILE = /\.(ttf|otf|ttc|woff2?)$/i;

/** The font files in the user's `fonts` folders. */
export async function fontFiles(folders: string[]): Promise<string[]> {
  const files: string[] = [];
  for (const folder of folders) {
    if (!(await statOrNothing(folder))?.isDirectory()) {
      throw new FidelityError(
        'fonts-folder-missing',
        `The fonts folder ${shown(folder)} does not exist. Create it, or take it out of "fonts".`,
        { path: shown(folder) },
      );
    }
    files.push(...(await listFiles(folder)).filter((file) => FONT_FILE.test(file)).map((file) => join(folder, file)));
  }
  return files;
}

/** Changes with the content of any font in the folders. */
export async function digestOfFonts(folders: string[]): Promise<string> {
  const digests: (string | null)[] = [];
  for (const file of await fontFiles(folders)) digests.push(await digestOfFile(file));
  return digestOfData(digests);
}
