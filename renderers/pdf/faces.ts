import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { FidelityError, messageOf } from '../../harness/support/errors.js';
import { shown } from '../../harness/support/files.js';
import { fontFiles } from '../fonts.js';

/** Neither PDFium nor LibreOffice reads WOFF. */
const DESKTOP_FONT = /\.(ttf|otf|ttc)$/i;

/** A letter that tells whether a font is made for the language. */
const TELLTALES = { ja: 'の', ko: '한', 'zh-cn': '书', 'zh-tw': '書' };
export type CjkLanguage = keyof typeof TELLTALES;

export interface Face {
  file: string;
  /** Its place in a collection. */
  index: number;
  /** Its family, full and PostScript names, through `fontKey`. */
  keys: string[];
  /** From 100 to 900. */
  weight: number;
  italic: boolean;
  languages: string[];
}

/** Equal for "Open Sans", "OpenSans" and the subset "ABCDEF+OpenSans". */
export function fontKey(name: string): string {
  return withoutSubsetTag(name)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_,-]/g, '');
}

export function withoutSubsetTag(name: string): string {
  return name.replace(/^[A-Z]{6}\+/, '');
}

/** The family in a PostScript name: "Arial" of "Arial-BoldMT" and of "Arial,Italic". */
export function familyOf(postScriptName: string): string {
  const style = /[-,](regular|roman|book|(semi|demi|extra)?bold|italic|oblique|light|medium|black)[a-z]*$/i;
  return withoutSubsetTag(postScriptName)
    .replace(style, '')
    .replace(/(PS)?MT$|PS$/, '');
}

export async function facesIn(folders: string[]): Promise<Face[]> {
  const faces: Face[] = [];
  for (const file of await fontFiles(folders)) if (DESKTOP_FONT.test(file)) faces.push(...(await facesOfFile(file)));
  return faces;
}

async function facesOfFile(file: string): Promise<Face[]> {
  const { create } = await import('fontkitten');
  const bytes = await readFile(file);
  try {
    const parsed = create(bytes);
    return (parsed.isCollection ? parsed.fonts : [parsed]).map((font, index) => ({
      file,
      index,
      keys: [font.familyName, font.getName('preferredFamily'), font.fullName, font.postscriptName]
        .filter((name) => typeof name === 'string')
        .map(fontKey),
      weight: font['OS/2']?.usWeightClass ?? 400,
      italic: font.italicAngle !== 0,
      languages: Object.entries(TELLTALES)
        .filter(([, letter]) => font.hasGlyphForCodePoint(letter.charCodeAt(0)))
        .map(([language]) => language),
    }));
  } catch (error) {
    throw new FidelityError(`The font ${shown(file)} is damaged (${messageOf(error)}). Replace or remove it.`);
  }
}

/** Empty without fontconfig. Synchronous, because PDFium asks in the middle of a call. */
export function installedFaces(): Face[] {
  const format = '%{file}\t%{index}\t%{family},%{fullname},%{postscriptname}\t%{weight}\t%{slant}\t%{lang}\n';
  let listing: string;
  try {
    listing = execFileSync('fc-list', ['-f', format], { encoding: 'utf8', maxBuffer: 2 ** 26, stdio: 'pipe' });
  } catch {
    return [];
  }
  return listing
    .split('\n')
    .sort()
    .map((line) => line.split('\t'))
    .filter((fields) => fields.length === 6 && DESKTOP_FONT.test(fields[0]))
    .map(([file, index, names, weight, slant, languages]) => ({
      file,
      index: Number(index) & 0xffff,
      keys: names.split(',').filter(Boolean).map(fontKey),
      // fontconfig's regular is 80, and its bold 200.
      weight: 200 + 2.5 * (Number(weight) || 80),
      italic: Number(slant) > 0,
      languages: languages.split('|'),
    }));
}

/** The faces that a PDF's font name stands for: the very one, or else its family. */
export function facesNamed(faces: Face[], name: string): Face[] {
  for (const key of [fontKey(name), fontKey(familyOf(name))]) {
    const found = faces.filter((face) => face.keys.includes(key));
    if (found.length > 0) return found;
  }
  return [];
}

export function closestFace(faces: Face[], weight: number, italic: boolean): Face | undefined {
  const gap = (face: Face): number => Math.abs(face.weight - weight) + (face.italic === italic ? 0 : 1000);
  return faces.toSorted((a, b) => gap(a) - gap(b))[0];
}
