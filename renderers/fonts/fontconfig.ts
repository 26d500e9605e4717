// fontconfig decides which fonts Linux programs see. Chromium and LibreOffice ignore it on macOS and Windows.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FidelityError } from '../../harness/model/errors.js';
import { digestOfData, digestOfFile } from '../../harness/system/digest.js';
import { findPrograms } from '../../harness/system/find-program.js';
import { askProgram } from '../../harness/system/programs.js';
import { escapeXml } from '../../harness/system/xml.js';
import type { Host } from '../renderer.js';
import { fontFiles } from './folders.js';

export function usesFontconfig(platform: string): boolean {
  return platform !== 'darwin' && platform !== 'win32';
}

/** What one of fontconfig's programs prints. Undefined where it is not installed, or the platform has no use for it. */
export async function askFontconfig(command: string[], platform: string): Promise<string | undefined> {
  if (!usesFontconfig(platform)) return undefined;
  const answer = await askProgram(command);
  if (answer !== undefined || (await findPrograms([command[0]])).length === 0) return answer;
  throw new FidelityError(
    'probe-failed',
    `${command[0]} failed, so the machine's fonts are unknown. Run it to see why.`,
    {
      program: command[0],
    },
  );
}

/** Changes with any rule that can give a name another font. */
export async function digestOfFontRules(): Promise<string> {
  const listing = (await askFontconfig(['fc-conflist'], process.platform)) ?? '';
  // A file that is in force is listed as "+ PATH: DESCRIPTION".
  const files = [...listing.matchAll(/^\+ (.*?): /gm)].map(([, file]) => file);
  return digestOfData(await Promise.all(files.map((file) => digestOfFile(file))));
}

/** The environment under which a program that uses fontconfig sees the folders as installed fonts. */
export function fontEnvironment(folders: string[], host: Host): Promise<Record<string, string>> {
  return host.keep(`fontconfig ${JSON.stringify(folders)}`, async (): Promise<Record<string, string>> => {
    if ((await fontFiles(folders)).length === 0) return {};
    const folder = await host.tempFolder();
    const lines = [
      `<cachedir>${escapeXml(folder)}</cachedir>`,
      ...folders.map((path) => `<dir>${escapeXml(path)}</dir>`),
      `<include ignore_missing="yes">${escapeXml(process.env.FONTCONFIG_FILE ?? '/etc/fonts/fonts.conf')}</include>`,
    ];
    const file = join(folder, 'fonts.conf');
    await writeFile(file, `<?xml version="1.0"?>\n<fontconfig>\n${lines.join('\n')}\n</fontconfig>\n`);
    return { FONTCONFIG_FILE: file };
  });
}
