import { readFile, stat } from 'node:fs/promises';
import { FidelityError, messageOf } from '../../harness/model/errors.js';
import { digestOf } from '../../harness/system/digest.js';
import { shown } from '../../harness/system/files.js';
import type { Host } from '../renderer.js';
import { fontFiles } from './folders.js';

const NORMAL_WIDTH = 5;

/** A letter that tells whether a font is made for the language. */
const TELLTALES = { ja: 'の', ko: '한', 'zh-cn': '书', 'zh-tw': '書' };
export type CjkLanguage = keyof typeof TELLTALES;

export interface FontFaceInfo {
  file: string;
  /** Its place in a collection. */
  index: number;
  /** Changes with the file, and is the same on another machine. */
  stamp: string;
  /** The names that a page or deck can ask for it by. */
  families: string[];
  postScriptName: string;
  /** Its family, full and PostScript names, through `fontKey`. */
  keys: string[];
  /** From 100 to 900. */
  weight: number;
  italic: boolean;
  hasNormalWidth: boolean;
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

/** The faces in the user's `fonts` folders. */
export async function facesIn(folders: string[], host: Host): Promise<FontFaceInfo[]> {
  const files = await fontFiles(folders);
  const stamps = await Promise.all(files.map(async (file) => [file, (await stat(file)).ctimeMs]));
  return host.keep(`faces ${JSON.stringify(stamps)}`, async () => {
    const faces: FontFaceInfo[] = [];
    for (const file of files) faces.push(...(await facesOfFile(file)));
    return faces;
  });
}

export async function facesOfFile(file: string): Promise<FontFaceInfo[]> {
  const { create } = await import('fontkitten');
  const bytes = await readFile(file);
  try {
    const [parsed, stamp] = [create(bytes), digestOf(bytes)];
    return (parsed.isCollection ? parsed.fonts : [parsed]).map((font, index) => {
      const families = [font.getName('preferredFamily'), font.familyName].filter((name) => typeof name === 'string');
      return {
        file,
        index,
        stamp,
        families: [...new Set(families)],
        postScriptName: font.postscriptName ?? '',
        keys: [...families, font.fullName, font.postscriptName].filter((name) => typeof name === 'string').map(fontKey),
        weight: font['OS/2']?.usWeightClass ?? 400,
        italic: font.italicAngle !== 0,
        hasNormalWidth: (font['OS/2']?.usWidthClass ?? NORMAL_WIDTH) === NORMAL_WIDTH,
        languages: Object.entries(TELLTALES)
          .filter(([, letter]) => font.hasGlyphForCodePoint(letter.charCodeAt(0)))
          .map(([language]) => language),
      };
    });
  } catch (error) {
    throw new FidelityError(
      'font-damaged',
      `The font ${shown(file)} is damaged (${messageOf(error)}). Replace or remove it.`,
      { path: shown(file) },
    );
  }
}

/** Neither PDFium nor LibreOffice reads WOFF. */
export function isDesktopFont({ file }: Pick<FontFaceInfo, 'file'>): boolean {
  return /\.(ttf|otf|ttc)$/i.test(file);
}

/** The faces that a PDF's font name stands for: the very one, or else its family. */
export function facesNamed(faces: FontFaceInfo[], name: string): FontFaceInfo[] {
  for (const key of [fontKey(name), fontKey(familyOf(name))]) {
    const found = faces.filter((face) => face.keys.includes(key));
    if (found.length > 0) return found;
  }
  return [];
}

export function closestFace(faces: FontFaceInfo[], weight: number, italic: boolean): FontFaceInfo | undefined {
  const gap = (face: FontFaceInfo): number =>
    Math.abs(face.weight - weight) + (face.italic === italic ? 0 : 1000) + (face.hasNormalWidth ? 0 : 2000);
  return faces.toSorted((a, b) => gap(a) - gap(b))[0];
}
