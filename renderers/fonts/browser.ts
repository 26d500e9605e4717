// The fonts that the browser is given by script, which works the same on every platform.
import { readFile } from 'node:fs/promises';
import { FidelityError } from '../../harness/model/errors.js';
import type { Host, RenderOptions } from '../renderer.js';
import { closestFace, type FontFaceInfo, isDesktopFont } from './faces.js';
import { usesFontconfig } from './fontconfig.js';
import {
  type AvailableFonts,
  availableFonts,
  chosenSubstitute,
  type FontOptions,
  facesForDeck,
  facesOfFamily,
  namesWithTwins,
  type Substitute,
  substitutesAmong,
} from './substitutes.js';

/** Every platform's browser has an answer to these, and a page's screenshots show that answer. */
const WEB_SAFE = /^(arial|helvetica|times( new roman)?|courier( new)?)$/i;
/** For these its answer is our twin. For Helvetica it may be Nimbus Sans. */
const TWINNED_BY_BROWSER = /^(arial|times new roman|courier new)$/i;
/** They are sent to every page. */
const MAX_SENT_BYTES = 64 * 2 ** 20;

export interface ScriptedFace {
  family: string;
  weight: number;
  italic: boolean;
  postScriptName: string;
  /** Its place in `files`. Without one, the browser finds it by its PostScript name. */
  file?: number;
}

export interface BrowserFonts {
  substitutes: Substitute[];
  faces: ScriptedFace[];
  /** In base64. */
  files: string[];
}

type Options = FontOptions & Pick<RenderOptions, 'deckFonts'>;

export async function browserFonts(
  options: Options,
  host: Host,
  platform: string = process.platform,
): Promise<BrowserFonts> {
  const available = await availableFonts(options, host, platform);
  const ofFolders = JSON.stringify([platform, available.own.map(({ stamp }) => stamp)]);
  const sent = usesFontconfig(platform) ? onlyAsWoff(available) : available.own;
  const paths = [...new Set(sent.map(({ file }) => file))];
  const key = `browser fonts ${ofFolders} ${JSON.stringify([options.fonts, options.fontSubstitutes, options.deckFonts])}`;
  return {
    ...(await host.keep(key, async () =>
      facesToGive(available, substitutesFor(options, available, platform), sent, paths),
    )),
    files: await host.keep(`font files ${ofFolders}`, () => encoded(paths)),
  };
}

/** Chromium takes no WOFF from fontconfig. A family that LibreOffice can read too is left to those files. */
function onlyAsWoff({ own, installed }: AvailableFonts): FontFaceInfo[] {
  const desktop = [...own.filter(isDesktopFont), ...installed];
  return own.filter(({ families }) => facesOfFamily(desktop, families[0] ?? '').length === 0);
}

function substitutesFor(options: Options, { own, installed }: AvailableFonts, platform: string): Substitute[] {
  const { families = [], isForLibreOffice = false } = options.deckFonts ?? {};
  const isChosen = (family: string): boolean => chosenSubstitute(family, options) !== undefined;
  const isLeftToBrowser = ({ family, isTwin }: Substitute): boolean =>
    !isForLibreOffice && isTwin && TWINNED_BY_BROWSER.test(family) && !isChosen(family);
  const faces = facesForDeck({ own, installed }, isForLibreOffice, platform);
  const ofDeck = substitutesAmong(faces, families, options).filter((each) => !isLeftToBrowser(each));
  // Any other missing font is left to the next in the page's own list.
  const twinned = namesWithTwins(options).filter((family) => isChosen(family) || !WEB_SAFE.test(family));
  const twins = substitutesAmong([...own, ...installed], twinned, options).filter(({ isTwin }) => isTwin);
  return [...new Map([...twins, ...ofDeck].map((each) => [each.family.toLowerCase(), each])).values()];
}

/** `sent` are the faces that the browser cannot find by itself, and `paths` their files. */
function facesToGive(
  { own, installed }: AvailableFonts,
  substitutes: Substitute[],
  sent: FontFaceInfo[],
  paths: string[],
): Omit<BrowserFonts, 'files'> {
  const scripted = (family: string, face: FontFaceInfo, weight = face.weight): ScriptedFace => ({
    family,
    weight,
    italic: face.italic,
    postScriptName: face.postScriptName,
    ...(sent.includes(face) && { file: paths.indexOf(face.file) }),
  });
  const isReplaced = (family: string): boolean => substitutes.some((each) => each.family === family);
  const ofFolders = sent.flatMap((face) =>
    face.families.filter((family) => !isReplaced(family)).map((family) => scripted(family, face)),
  );
  const ofSubstitutes = substitutes.flatMap(({ family, substitute = '' }) => {
    const offered = facesOfFamily(facesOfFamily(own, substitute).length > 0 ? own : installed, substitute);
    return usualStyles(offered).map((face) => scripted(family, face, face.weight >= 600 ? 700 : 400));
  });
  return { substitutes, faces: [...ofFolders, ...ofSubstitutes] };
}

/** Regular, bold, italic and both, as far as the family has them. The browser slants or thickens for the rest. */
function usualStyles(faces: FontFaceInfo[]): FontFaceInfo[] {
  const styles = [false, true].flatMap((italic) =>
    [400, 700].flatMap((weight) => closestFace(faces, weight, italic) ?? []),
  );
  return [...new Set(styles)];
}

async function encoded(paths: string[]): Promise<string[]> {
  const files = await Promise.all(paths.map((path) => readFile(path)));
  if (files.reduce((sum, { length }) => sum + length, 0) <= MAX_SENT_BYTES)
    return files.map((file) => file.toString('base64'));
  throw new FidelityError(
    'limit-exceeded',
    `The "fonts" folders hold more than the limit of ${MAX_SENT_BYTES / 2 ** 20} MiB for this platform. Install the largest fonts instead.`,
    { limit: MAX_SENT_BYTES },
  );
}
