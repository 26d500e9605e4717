import { readFileSync, readSync } from 'node:fs';
import {
  type CjkLanguage,
  closestFace,
  type FontFaceInfo,
  facesNamed,
  familyOf,
  fontKey,
  isDesktopFont,
} from '../fonts/faces.js';
import { type AvailableFonts, availableFonts, type FontOptions, namesWithTwins, twinOf } from '../fonts/substitutes.js';
import type { Host } from '../renderer.js';
import { allocate, loadWasm, redirect, stringAt, type Wasm, withMemory } from './wasm.js';

/** The fields of FPDF_SYSFONTINFO, in words from its start. */
const FONT_INFO = { version: 0, enumFonts: 2, mapFont: 3, getFontData: 5, getFaceName: 6, length: 9 };
const COLLECTION_TAG = 0x74746366;
const LANGUAGE_OF_CHARSET: Record<number, CjkLanguage> = { 128: 'ja', 129: 'ko', 134: 'zh-cn', 136: 'zh-tw' };

/** The 14 fonts that every PDF reader has, and their usual other names. PDFium carries its own. */
const STANDARD_FONT =
  /^(Arial|Helvetica|Courier( ?New)?|Times( ?New ?Roman)?|Symbol|ZapfDingbats)(PS)?(MT)?[-,]?(Roman|Bold)?(Italic|Oblique)?(MT)?$/i;

/** One PDFium, which knows the user's fonts. */
export interface Engine {
  wasm: Wasm;
  /** The C function that reads a block of the file whose descriptor it is given. */
  readBlock: number;
  hasFont(name: string): boolean;
  /** The family on this machine that stands for a font which a PDF does not embed. */
  localFamily(name: string): string | undefined;
  /** After a trap its memory cannot be trusted. The next document gets a new engine. */
  discard(): void;
}

export async function engineFor(options: FontOptions, host: Host): Promise<Engine> {
  const { own, installed } = await availableFonts(options, host);
  const key = `pdfium ${JSON.stringify([own, options.fontSubstitutes])}`;
  return host.keep(key, (forget) => createEngine({ own: own.filter(isDesktopFont), installed }, options, forget));
}

async function createEngine(fonts: AvailableFonts, options: FontOptions, discard: () => void): Promise<Engine> {
  const { own, installed } = fonts;
  const wasm = await loadWasm();
  const find = (pick: (faces: FontFaceInfo[]) => FontFaceInfo[]): FontFaceInfo[] =>
    pick(own).length > 0 ? pick(own) : pick(installed);
  const named = (name: string): FontFaceInfo[] => {
    if (STANDARD_FONT.test(name)) return facesNamed(own, name);
    const exact = find((faces) => facesNamed(faces, name));
    const twin = exact.length === 0 && twinOf(familyOf(name), [...own, ...installed], options);
    return twin ? find((faces) => facesNamed(faces, twin)) : exact;
  };
  const choose = (name: string, language?: CjkLanguage): FontFaceInfo[] => {
    if (!language || named(name).length > 0) return named(name);
    return find((faces) => faces.filter((face) => face.languages.includes(language)));
  };

  // This build's function table cannot grow, so we take over the slots of a font lookup that nothing else uses.
  const unused = wasm._FPDF_GetDefaultSystemFontInfo() >>> 2;
  const slots = wasm.HEAPU32.slice(unused, unused + FONT_INFO.length);
  announceFonts(wasm, slots, [
    ...[...own, ...installed].flatMap((face) => face.keys),
    ...namesWithTwins(options).map(fontKey),
  ]);
  serveFonts(wasm, slots, choose);
  const readBlock = slots[FONT_INFO.getFaceName];
  redirect(wasm, readBlock, (file, position, address, length) =>
    Number(readSync(file, wasm.HEAPU8, address >>> 0, length, position >>> 0) === length),
  );
  return {
    wasm,
    readBlock,
    discard,
    localFamily: (name) => named(name)[0]?.families[0],
    hasFont: (name) => STANDARD_FONT.test(name) || named(name).length > 0,
  };
}

/** PDFium asks for bold and italic only of families that it has been told about. */
function announceFonts(wasm: Wasm, slots: Uint32Array, names: string[]): void {
  const announce = (_self: number, mapper: number): number => {
    for (const name of [...new Set(names)].filter((key) => /^[!-~]+$/.test(key))) {
      withMemory(wasm, name.length + 1, (address) => {
        wasm.HEAPU8.set(Buffer.from(name), address);
        wasm._FPDF_AddInstalledFont(mapper, address, 0);
      });
    }
    return 0;
  };
  redirect(wasm, slots[FONT_INFO.enumFonts], announce, 0);
}

function serveFonts(
  wasm: Wasm,
  slots: Uint32Array,
  choose: (name: string, language?: CjkLanguage) => FontFaceInfo[],
): void {
  const handed: FontFaceInfo[] = [];
  redirect(wasm, slots[FONT_INFO.mapFont], (_self, weight, italic, charset, _pitch, name, _exact) => {
    const faces = choose(stringAt(wasm, name >>> 0), LANGUAGE_OF_CHARSET[charset]);
    const face = closestFace(faces, weight || 400, italic !== 0);
    return face ? handed.indexOf(face) + 1 || handed.push(face) : 0;
  });
  redirect(wasm, slots[FONT_INFO.getFontData], (_self, handle, table, address, room) => {
    const { file, index } = handed[handle - 1];
    const bytes = readFileSync(file);
    const isCollection = bytes.readUInt32BE(0) === COLLECTION_TAG;
    // PDFium finds a collection's face from how much shorter than the whole it is said to be.
    if (isCollection && table === 0) return bytes.length - bytes.readUInt32BE(12 + 4 * index);
    if (table !== (isCollection ? COLLECTION_TAG : 0)) return 0;
    if (address !== 0) wasm.HEAPU8.set(bytes.subarray(0, room), address >>> 0);
    return bytes.length;
  });
  const info = allocate(wasm, FONT_INFO.length * 4);
  wasm.HEAPU32[(info >>> 2) + FONT_INFO.version] = 1;
  for (const field of [FONT_INFO.enumFonts, FONT_INFO.mapFont, FONT_INFO.getFontData])
    wasm.HEAPU32[(info >>> 2) + field] = slots[field];
  wasm._FPDF_SetSystemFontInfo(info);
}
