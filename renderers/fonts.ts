import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { digestOfData, digestOfFile } from '../harness/support/digest.js';
import { FidelityError } from '../harness/support/errors.js';
import { listFiles, shown, statOrNothing } from '../harness/support/files.js';
import type { Host } from './renderer.js';

const FONT_FILE = /\.(ttf|otf|ttc|woff2?)$/i;

/** The font files in the user's `fonts` folders. */
export async function fontFiles(folders: string[]): Promise<string[]> {
  const files: string[] = [];
  for (const folder of folders) {
    if (!(await statOrNothing(folder))?.isDirectory()) {
      throw new FidelityError(
        `The fonts folder ${shown(folder)} does not exist. Create it, or take it out of "fonts".`,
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

/** Changes when a font is installed, removed or upgraded. Empty without fontconfig. */
export async function digestOfSystemFonts(): Promise<string> {
  try {
    const { stdout } = await promisify(execFile)('fc-list', ['-f', '%{file|basename} %{fontversion}\n'], {
      maxBuffer: 2 ** 26,
    });
    return digestOfData(stdout.split('\n').sort());
  } catch {
    return '';
  }
}

/** The environment under which a program that uses fontconfig sees the folders as installed fonts. */
export function fontEnvironment(folders: string[], host: Host): Promise<Record<string, string>> {
  return host.keep(`fontconfig ${JSON.stringify(folders)}`, async (): Promise<Record<string, string>> => {
    if ((await fontFiles(folders)).length === 0) return {};
    const folder = await host.tempFolder();
    const xml = (text: string): string => text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);
    const lines = [
      `<cachedir>${xml(folder)}</cachedir>`,
      ...folders.map((path) => `<dir>${xml(path)}</dir>`),
      `<include ignore_missing="yes">${xml(process.env.FONTCONFIG_FILE ?? '/etc/fonts/fonts.conf')}</include>`,
    ];
    const file = join(folder, 'fonts.conf');
    await writeFile(file, `<?xml version="1.0"?>\n<fontconfig>\n${lines.join('\n')}\n</fontconfig>\n`);
    return { FONTCONFIG_FILE: file };
  });
}
