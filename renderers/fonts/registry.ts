// Open fonts from the npm registry, through the user's own npm, so that its registry, proxy and sign-in apply.

import { writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { FidelityError } from '../../harness/model/errors.js';
import { listFiles } from '../../harness/system/files.js';
import { jsonOrNothing } from '../../harness/system/json.js';
import { badEnding } from '../../harness/system/programs.js';
import { redacted } from '../../harness/system/secrets.js';
import { oneLine } from '../../harness/system/text.js';
import type { Host } from '../renderer.js';
import { type FontFaceInfo, facesOfFile, fontKey } from './faces.js';
import { isSymbolFont, withoutStyleWords } from './substitutes.js';
import { knownTwin } from './twins.js';

/** It has each of Google's fonts as whole TTF files, with the font's licence. Fontsource has only WOFF subsets. */
const SCOPE = '@expo-google-fonts';
const LICENCE_FILE = 'LICENSE_FONT';
const OPEN_LICENCE = /\b(OFL|Apache|UFL)\b/i;
/** A name is a stranger's text. Only words of these letters reach npm, so it can be no flag, path, version or URL. */
const PLAIN_NAME = /^[a-z0-9]{1,40}([ -][a-z0-9]{1,40}){0,7}$/i;
const PLAIN_VERSION = /^\d{1,9}\.\d{1,9}\.\d{1,9}$/;
const PLAIN_FONT_FILE = /^[a-z0-9][\w-]{0,99}\.(ttf|otf)$/i;
const MAX_BYTES = 256 * 2 ** 20;
const MAX_FILES = 200;
const SECONDS = { view: 120, pack: 900 };

export interface FontPackage {
  name: string;
  version: string;
  /** The family that it should hold: the one that was asked for, that without its style words, or its twin. */
  family: string;
}

export interface FetchedFont {
  /** Their files have the names that they have in the package. */
  faces: FontFaceInfo[];
  licenceFile: string;
}

interface NpmAnswer {
  version?: string;
  license?: string;
  error?: { code?: string; summary?: string };
}

/** The packages that could hold a family or its twin, in the order of preference. */
export function packagesFor(wanted: string): Omit<FontPackage, 'version'>[] {
  if (isSymbolFont(wanted)) return [];
  // PDFs write "IBM Plex Sans" as "IBMPlexSans".
  const spaced = wanted.replace(/(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ');
  const families = knownTwin(wanted)?.families ?? [wanted, spaced].flatMap((name) => [name, withoutStyleWords(name)]);
  return [...new Set(families)]
    .filter((family) => PLAIN_NAME.test(family))
    .map((family) => ({ name: `${SCOPE}/${family.toLowerCase().replaceAll(' ', '-')}`, family }));
}

/** Undefined where the registry has no open font of that name. npm reads its settings from `cwd`. */
export async function findFontPackage(wanted: string, cwd: string, host: Host): Promise<FontPackage | undefined> {
  for (const { name, family } of packagesFor(wanted)) {
    const answer = await host.keep(`npm view ${name}`, () => npm('view', name, ['version', 'license'], cwd, host));
    const { version = '', license = '' } = answer ?? {};
    if (PLAIN_VERSION.test(version) && OPEN_LICENCE.test(license)) return { name, version, family };
  }
  return undefined;
}

/** Into a temporary folder. Throws unless the package has a licence, and fonts that call themselves by its family. */
export async function fetchFontPackage(
  { name, version, family }: FontPackage,
  cwd: string,
  host: Host,
): Promise<FetchedFont> {
  const [spec, downloads, folder] = [`${name}@${version}`, await host.tempFolder(), await host.tempFolder()];
  const refusal = (cause: string): FidelityError =>
    new FidelityError('font-package-invalid', `${spec} ${cause}, so it was not installed. Get the font elsewhere.`, {
      package: name,
    });
  await npm('pack', spec, ['--pack-destination', downloads], cwd, host);
  const [archive] = await listFiles(downloads);
  if (!archive) throw refusal('has no archive in the registry');
  const files = await filesIn(join(downloads, archive)).catch((error: Error) => {
    throw refusal(`cannot be unpacked (${oneLine(error.message)})`);
  });
  if (!files.has(LICENCE_FILE)) throw refusal('has no licence for its fonts');
  const faces: FontFaceInfo[] = [];
  for (const [file, content] of files) {
    await writeFile(join(folder, file), content);
    if (file === LICENCE_FILE) continue;
    const found = await facesOfFile(join(folder, file)).catch(() => {
      throw refusal(`holds a damaged font, ${file}`);
    });
    const isOfFamily = (own: string): boolean =>
      [own, withoutStyleWords(own)].some((each) => fontKey(each) === fontKey(family));
    faces.push(...found.filter(({ families }) => families.some(isOfFamily)));
  }
  if (faces.length === 0) throw refusal(`holds no font that calls itself "${family}"`);
  return { faces, licenceFile: join(folder, LICENCE_FILE) };
}

/** The fonts and their licence, by file name. No path in the archive is used. */
async function filesIn(file: string): Promise<Map<string, Buffer>> {
  const { list } = await import('tar');
  const files = new Map<string, Buffer>();
  let [bytes, count] = [0, 0];
  const isTooLarge = (): boolean => bytes > MAX_BYTES || count > MAX_FILES;
  await list({
    file,
    strict: true,
    onReadEntry(entry) {
      const name = posix.basename(entry.path);
      if (entry.type !== 'File' || !(name === LICENCE_FILE || PLAIN_FONT_FILE.test(name))) return;
      [bytes, count] = [bytes + entry.size, count + 1];
      if (isTooLarge()) return;
      const chunks: Buffer[] = [];
      entry.on('data', (chunk) => chunks.push(chunk)).on('end', () => files.set(name, Buffer.concat(chunks)));
    },
  });
  if (isTooLarge()) throw new Error(`it is over the limit of ${MAX_FILES} fonts or ${MAX_BYTES / 2 ** 20} MiB`);
  return files;
}

/** What npm answers. Undefined where the registry has no such package. */
async function npm(
  verb: keyof typeof SECONDS,
  spec: string,
  args: string[],
  cwd: string,
  host: Host,
): Promise<NpmAnswer | undefined> {
  const command = ['npm', verb, spec, ...args, '--json', '--ignore-scripts', '--no-update-notifier'];
  const result = await host.run({ command, cwd, timeout: SECONDS[verb], keepBytes: 2 ** 20 });
  host.signal.throwIfAborted();
  const [ending, answer] = [badEnding(result, SECONDS[verb]), jsonOrNothing(result.stdout) as NpmAnswer | undefined];
  if (!ending) return answer;
  if (answer?.error?.code === 'E404') return undefined;
  const said = oneLine(redacted(answer?.error?.summary ?? result.stderr.trim())).slice(0, 300);
  throw new FidelityError(
    'download-failed',
    `"npm ${verb} ${spec}" ${ending}. Check the network and npm's registry, and run this again. It said: ${said}`,
    { package: spec },
  );
}
