import { execFile } from 'node:child_process';
import { access, constants, readFile, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { FidelityError } from '../../harness/support/errors.js';
import { statOrNothing } from '../../harness/support/files.js';
import { environmentWithoutSecrets } from '../../harness/support/programs.js';

export interface LibreOffice {
  path: string;
  /** Such as "7.4.7". */
  version: string;
}

const MAC_APP = 'Applications/LibreOffice.app/Contents/MacOS/soffice';
const USUAL_PLACES = [`/${MAC_APP}`, join(homedir(), MAC_APP), 'C:\\Program Files\\LibreOffice\\program\\soffice.com'];
/** From the program's folder, on Linux and on macOS. */
const REGISTRIES = ['../share/registry', '../Resources/registry'];

/** `FIDELITY_SOFFICE`, or else the one on the PATH or in its usual place. An override that does not work is an error. */
export async function findLibreOffice(): Promise<LibreOffice | undefined> {
  const override = process.env.FIDELITY_SOFFICE;
  const places = override
    ? [resolve(override), ...onPath(override)]
    : [...onPath('soffice'), ...onPath('libreoffice'), ...USUAL_PLACES];
  for (const path of places) {
    const version = (await isProgram(path)) && (await versionOf(path));
    if (version) return { path, version };
  }
  if (!override) return undefined;
  throw new FidelityError(
    `FIDELITY_SOFFICE is "${override}", which is not a LibreOffice program that runs. Point it at soffice, or unset it.`,
  );
}

/** Linux distributions package Impress apart. Without it, LibreOffice refuses every deck as if it were damaged. */
export async function lacksImpress({ path }: LibreOffice): Promise<boolean> {
  const registry = await registryOf(path);
  return registry !== undefined && !(await statOrNothing(join(registry, 'impress.xcd')));
}

export function libreOfficeInstallCommand(platform: string = process.platform): string {
  if (platform === 'darwin') return 'brew install --cask libreoffice';
  if (platform === 'win32') return 'winget install TheDocumentFoundation.LibreOffice';
  return 'sudo apt-get install libreoffice-impress';
}

export async function requireLibreOffice(deckName: string): Promise<LibreOffice> {
  const found = await findLibreOffice();
  if (found && !(await lacksImpress(found))) return found;
  throw new FidelityError(
    `${deckName} needs LibreOffice Impress, which is not installed. Run "${libreOfficeInstallCommand()}", or set FIDELITY_SOFFICE.`,
  );
}

function onPath(name: string): string[] {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => resolve(folder, name));
}

async function isProgram(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    return (await statOrNothing(path))?.isFile() === true;
  } catch {
    return false;
  }
}

async function registryOf(path: string): Promise<string | undefined> {
  const folder = dirname(await realpath(path));
  for (const registry of REGISTRIES) {
    if (await statOrNothing(join(folder, registry, 'main.xcd'))) return join(folder, registry);
  }
  return undefined;
}

/** Read from its settings, since starting it takes 0.3 s. A wrapper script has none beside it, and is asked. */
async function versionOf(path: string): Promise<string | undefined> {
  const registry = await registryOf(path);
  const settings = registry ? await readFile(join(registry, 'main.xcd'), 'latin1') : '';
  const version = /"ooSetupVersionAboutBox">\s*<value>(\d+\.\d+\.\d+)/.exec(settings)?.[1];
  if (version) return version;
  const asked = promisify(execFile)(path, ['--version'], { timeout: 60_000, env: environmentWithoutSecrets() });
  return /Office\w* (\d+\.\d+\.\d+)/.exec((await asked.catch(() => undefined))?.stdout ?? '')?.[1];
}
