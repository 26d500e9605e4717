// One font for one name. Left to themselves, LibreOffice, Chromium and PDFium each replace a missing font differently.
import { type Diagnostic, diagnostic } from '../../harness/model/diagnostics.js';
import { FidelityError } from '../../harness/model/errors.js';
import { oneLine } from '../../harness/system/text.js';
import type { Host, RenderOptions } from '../renderer.js';
import { type FontFaceInfo, facesIn, familyOf, fontKey, isDesktopFont } from './faces.js';
import { usesFontconfig } from './fontconfig.js';
import { installedFaces } from './installed.js';
import { knownTwin, TWINS } from './twins.js';

export type FontOptions = Pick<RenderOptions, 'fonts' | 'fontSubstitutes'>;

export interface AvailableFonts {
  /** From the `fonts` folders. */
  own: FontFaceInfo[];
  installed: FontFaceInfo[];
}

export interface Substitute {
  family: string;
  /** Absent where no other font can stand for it. */
  substitute?: string;
  /** It has the same widths, or is the user's own choice. Any other substitute leaves the font missing. */
  isTwin: boolean;
}

/** Their letters are pictures, which LibreOffice translates only while it knows the name. */
const SYMBOL_FONT =
  /^(wingdings|webdings|symbol$|marlett|mt extra|monotype sorts|(itc )?zapf ?dingbats|(open|star)symbol)/i;
const STYLE_WORDS =
  /( (thin|(extra|semi|demi|ultra) ?(light|bold)|light|regular|book|medium|demi|bold|black|heavy|italic))+$/i;
const SANS = ['Liberation Sans', 'Arial', 'DejaVu Sans'];
/** The first whose pattern fits the name gives the fonts to try. */
const FALLBACKS: [RegExp, string[]][] = [
  [/\bmono\b|courier|consol|\bcode\b|menlo|monaco|typewriter/i, ['Liberation Mono', 'Courier New', 'DejaVu Sans Mono']],
  [/verdana/i, ['DejaVu Sans']],
  [/narrow|condensed|impact/i, ['Liberation Sans Narrow', 'Arial Narrow']],
  [/sans|gothic|grotes/i, SANS],
  [
    /serif|slab|times|georgia|cambria|garamond|palatino|antiqua|bookman|century|baskerville|bodoni|didot|constantia|rockwell|playfair|merriweather|\blora\b|mincho|明朝|simsun|宋/i,
    ['Liberation Serif', 'Times New Roman', 'DejaVu Serif'],
  ],
];

export async function availableFonts({ fonts }: FontOptions, host: Host, platform?: string): Promise<AvailableFonts> {
  const [own, installed] = await Promise.all([facesIn(fonts, host), installedFaces(host, platform)]);
  return { own, installed };
}

/** The families that have a twin or a substitute of the user's, whether or not they are missing. */
export function namesWithTwins({ fontSubstitutes = {} }: FontOptions): string[] {
  return [...new Set([...Object.keys(fontSubstitutes), ...TWINS.flatMap(({ standsFor }) => standsFor)])];
}

export function facesOfFamily(faces: FontFaceInfo[], family: string): FontFaceInfo[] {
  return faces.filter(({ families }) => families.some((name) => name.toLowerCase() === family.toLowerCase()));
}

export function isSymbolFont(family: string): boolean {
  return SYMBOL_FONT.test(family);
}

/** "Inter" for "Inter Semibold" and "Inter-Bold". */
export function withoutStyleWords(family: string): string {
  return familyOf(family).replace(STYLE_WORDS, '');
}

export function chosenSubstitute(family: string, { fontSubstitutes = {} }: FontOptions): string | undefined {
  return Object.entries(fontSubstitutes).find(([name]) => fontKey(name) === fontKey(family))?.[1];
}

/** For a missing family: the user's substitute, the same font under another spelling, or its metric-compatible twin. */
export function twinOf(family: string, faces: FontFaceInfo[], options: FontOptions): string | undefined {
  const chosen = chosenSubstitute(family, options);
  if (!chosen) return firstAvailable([family, ...(knownTwin(family)?.families ?? [])], faces);
  const found = firstAvailable([chosen, ...(knownTwin(chosen)?.families ?? [])], faces);
  if (found) return found;
  throw new FidelityError(
    'substitute-missing',
    `"fontSubstitutes" replaces "${oneLine(family)}" with "${oneLine(chosen)}", which is not available either. Install it, or put it in a "fonts" folder as TTF or OTF.`,
    { family, substitute: chosen },
  );
}

/** What stands for each of the families that is not among the faces. */
export function substitutesAmong(faces: FontFaceInfo[], families: string[], options: FontOptions): Substitute[] {
  return families
    .filter((family) => facesOfFamily(faces, family).length === 0)
    .map((family) => {
      const twin = twinOf(family, faces, options);
      if (twin || isSymbolFont(family)) return { family, substitute: twin, isTwin: twin !== undefined };
      const plain = withoutStyleWords(family);
      const alike = FALLBACKS.find(([pattern]) => pattern.test(family))?.[1] ?? [];
      const substitute = twinOf(plain, faces, options) ?? firstAvailable([...alike, ...SANS], faces);
      return { family, substitute, isTwin: false };
    });
}

/** LibreOffice reads no WOFF, and `fonts` folders only through fontconfig. Against an export, only the browser draws. */
export function facesForDeck(
  { own, installed }: AvailableFonts,
  isForLibreOffice: boolean,
  platform: string = process.platform,
): FontFaceInfo[] {
  if (!isForLibreOffice) return [...own, ...installed];
  return usesFontconfig(platform) ? [...own.filter(isDesktopFont), ...installed] : installed;
}

/** What stands for each of a deck's families that LibreOffice cannot get. */
export async function substitutesForDeck(families: string[], options: FontOptions, host: Host): Promise<Substitute[]> {
  return substitutesAmong(facesForDeck(await availableFonts(options, host), true), families, options);
}

/** Reports list the missing fonts by this warning's fields. */
export function missingFontWarning(family: string, substitute?: string): Diagnostic {
  const outcome = substitute ? `${oneLine(substitute)} stands in for it` : 'another font stands in for it';
  return diagnostic('font-missing', `The font "${oneLine(family)}" is not available, so ${outcome}.`, {
    family,
    substitute,
  });
}

function firstAvailable(names: string[], faces: FontFaceInfo[]): string | undefined {
  const families = [...new Set(faces.flatMap((face) => face.families))];
  return names.map((name) => families.find((family) => fontKey(family) === fontKey(name))).find(Boolean);
}
