// The fonts that the browser is given by script, which works the same on every platform.
import { readFile } from 'node:fs/promises';
import { FidelityError } from '../../harness/model/errors.js';
import type { Host, RenderOptions } from '../renderer.js';
import { closestFace, type Face } from './faces.js';
import { usesFontconfig } from './fontconfig.js';
import {
  type AvailableFonts,
  availableFonts,
  type FontOptions,
  facesOfFamily,
  namesWithTwins,
  type Substitute,
  substitutesAmong,
  substitutesForDeck,
} from './substitutes.js';

/** Every platform's browser has an answer to these, and a page's screenshots show that answer. */
const WEB_SAFE = /^(arial|helvetica|times( new roman)?|courier( new)?)$/i;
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
  const sent = usesFontconfig(platform) ? [] : available.own;
  const paths = [...new Set(sent.map(({ file }) => file))];
  const key = `browser fonts ${ofFolders} ${JSON.stringify([options.fonts, options.fontSubstitutes, options.deckFonts])}`;
  return {
    ...(await host.keep(key, async () =>
      facesToGive(available, await substitutesFor(options, available, host, platform), sent, paths),
    )),
    files: await host.keep(`font files ${ofFolders}`, () => encoded(paths)),
  };
}

async function substitutesFor(
  options: Options,
  { own, installed }: AvailableFonts,
  host: Host,
  platform: string,
): Promise<Substitute[]> {
  const ofDeck = await substitutesForDeck(options.deckFonts ?? [], options, host, platform);
  const isChosen = (family: string): boolean => Object.hasOwn(options.fontSubstitutes ?? {}, family);
  // Any other missing font is left to the next in the page's own list.
  const twinned = namesWithTwins(options).filter((family) => isChosen(family) || !WEB_SAFE.test(family));
  const twins = substitutesAmong([...own, ...installed], twinned, options).filter(({ isTwin }) => isTwin);
  return [...new Map([...twins, ...ofDeck].map((each) => [each.family.toLowerCase(), each])).values()];
}

/** `sent` are the faces that the browser cannot find by itself, and `paths` their files. */
function facesToGive(
  { own, installed }: AvailableFonts,
  substitutes: Substitute[],
  sent: Face[],
  paths: string[],
): Omit<BrowserFonts, 'files'> {
  const scripted = (family: string, face: Face, weight = face.weight): ScriptedFace => ({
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
function usualStyles(faces: Face[]): Face[] {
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
