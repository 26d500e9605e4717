// The machine's own fonts: from fontconfig where programs use it, and otherwise from the system's font folders.
import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { digestOfData } from '../../harness/system/digest.js';
import { listFiles, statOrNothing } from '../../harness/system/files.js';
import { deriveData } from '../pdf/derived.js';
import type { Host, RenderOptions } from '../renderer.js';
import { type FontFaceInfo, facesIn, facesNamed, facesOfFile, fontKey, isDesktopFont } from './faces.js';
import { askFontconfig } from './fontconfig.js';

const COLUMNS = [
  'file',
  'index',
  'fontversion',
  'family',
  'fullname',
  'postscriptname',
  'weight',
  'slant',
  'width',
  'lang',
];

function systemFontFolders(platform: string): string[] {
  const [env, home] = [process.env, homedir()];
  if (platform === 'darwin') return ['/System/Library/Fonts', '/Library/Fonts', join(home, 'Library/Fonts')];
  if (platform === 'win32') {
    const local = env.LOCALAPPDATA ?? join(home, 'AppData/Local');
    return [join(env.WINDIR ?? 'C:\\Windows', 'Fonts'), join(local, 'Microsoft/Windows/Fonts')];
  }
  const data = env.XDG_DATA_HOME ?? join(home, '.local/share');
  return ['/usr/share/fonts', '/usr/local/share/fonts', join(data, 'fonts'), join(home, '.fonts')];
}

/** Changes when a font is installed, removed or upgraded. */
export async function digestOfSystemFonts(platform: string = process.platform): Promise<string> {
  const listing = await askFontconfig(['fc-list', '-f', '%{file|basename} %{fontversion}\n'], platform);
  const fonts =
    listing?.split('\n') ?? (await systemFontFiles(platform)).map(({ file, size }) => `${basename(file)} ${size}`);
  return digestOfData(fonts.sort());
}

export function installedFaces(host: Host, platform: string = process.platform): Promise<FontFaceInfo[]> {
  return host.keep(`installed fonts ${platform}`, async () => {
    const format = `${COLUMNS.map((column) => `%{${column}}`).join('\t')}\n`;
    const listing = await askFontconfig(['fc-list', '-f', format], platform);
    if (listing !== undefined) return facesOfListing(listing);
    const files = await systemFontFiles(platform);
    return deriveData(host, ['installed fonts', files], async () => {
      const faces: FontFaceInfo[] = [];
      // A system holds files that only it can read, and they are not the user's to fix.
      for (const { file } of files) faces.push(...(await facesOfFile(file).catch(() => [])));
      return faces;
    });
  });
}

/** The families that these names stand for, in the `fonts` folders or else on the machine, each with a digest of its files. */
export async function digestsOfFamilies(
  names: string[],
  { fonts }: Pick<RenderOptions, 'fonts'>,
  host: Host,
): Promise<Record<string, string>> {
  if (names.length === 0) return {};
  const [own, installed] = await Promise.all([facesIn(fonts, host), installedFaces(host)]);
  const entries = names.flatMap((name) => {
    const faces = facesNamed(own, name).length > 0 ? own : installed;
    const family = facesNamed(faces, name)[0]?.families[0];
    if (!family) return [];
    return [
      [family, digestOfData([...new Set(facesNamed(faces, family).map(({ stamp }) => stamp))].sort()).slice(0, 16)],
    ];
  });
  return Object.fromEntries(entries.sort());
}

async function systemFontFiles(platform: string): Promise<{ file: string; size: number }[]> {
  const files: string[] = [];
  for (const folder of systemFontFolders(platform)) {
    if (await statOrNothing(folder)) files.push(...(await listFiles(folder)).map((file) => join(folder, file)));
  }
  const fonts = files.filter((file) => isDesktopFont({ file }));
  return Promise.all(fonts.map(async (file) => ({ file, size: (await stat(file)).size })));
}

function facesOfListing(listing: string): FontFaceInfo[] {
  return listing
    .split('\n')
    .sort()
    .map((line) => line.split('\t'))
    .filter((fields) => fields.length === COLUMNS.length)
    .map(([file, index, version, family, fullName, postScriptName, weight, slant, width, languages]) => ({
      file,
      index: Number(index) & 0xffff,
      stamp: `${basename(file)} ${version}`,
      families: family.split(','),
      postScriptName,
      keys: [family, fullName, postScriptName].flatMap((names) => names.split(',').filter(Boolean)).map(fontKey),
      // fontconfig's regular is 80, and its bold 200.
      weight: 200 + 2.5 * (Number(weight) || 80),
      italic: Number(slant) > 0,
      hasNormalWidth: (Number(width) || 100) === 100,
      languages: languages.split('|'),
    }))
    .filter(isDesktopFont);
}
