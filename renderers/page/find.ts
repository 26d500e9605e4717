import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { FidelityError } from '../../harness/model/errors.js';
import { findPrograms } from '../../harness/system/find-program.js';
import { askProgram } from '../../harness/system/programs.js';
import { makeTempFolder } from '../../harness/system/reaper.js';
import { inNaturalOrder } from '../../harness/system/text.js';
import { browserPlaces, playwrightFolder, thisSystem } from '../places.js';
import { installCommand } from './install.js';

export interface Chromium {
  path: string;
  version: string;
}

export const NO_CHROMIUM =
  `Chromium was not found. Install it with "${installCommand()}" ` +
  '(on Debian: "sudo apt-get install chromium-headless-shell"), or set FIDELITY_CHROMIUM to its path.';

const SHELLS = ['chromium-headless-shell', 'chrome-headless-shell'];
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome'];

const versions = new Map<string, Promise<string | undefined>>();
/** The key under which threads that start later are told a version. */
const toldAs = (identity: string): string => `fidelity chromium ${identity}`;

/** The browser that draws pages. Headless shells come first, as they start and capture faster than a whole browser. */
export async function findChromium(): Promise<Chromium | undefined> {
  const chosen = process.env.FIDELITY_CHROMIUM;
  if (chosen) {
    const found = await firstThatRuns([chosen]);
    if (found) return found;
    throw new FidelityError(
      'program-missing',
      `FIDELITY_CHROMIUM is "${chosen}", which is not a Chromium that runs. Correct it, or unset it to search for one.`,
      { chosen },
    );
  }
  return (
    (await firstThatRuns(SHELLS)) ??
    (await firstThatRuns([...(await playwrightShells()), ...BROWSERS, ...browserPlaces(thisSystem())]))
  );
}

/** Playwright's downloads, newest first. A cached run needs the browser's version, and must not load Playwright to ask. */
async function playwrightShells(): Promise<string[]> {
  const home = playwrightFolder(thisSystem());
  const list = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);
  const builds = (await list(home)).filter((name) => name.startsWith('chromium_headless_shell-'));
  const paths: string[] = [];
  for (const build of builds.sort(inNaturalOrder).reverse()) {
    for (const platform of await list(join(home, build))) {
      paths.push(...['chrome-headless-shell', 'headless_shell'].map((name) => join(home, build, platform, name)));
    }
  }
  return paths;
}

async function firstThatRuns(names: string[]): Promise<Chromium | undefined> {
  for (const path of await findPrograms(names)) {
    const identity = `${await realpath(path)} ${(await stat(path)).ctimeMs}`;
    const told = getEnvironmentData(toldAs(identity));
    if (typeof told === 'string') return { path, version: told };
    if (!versions.has(identity)) versions.set(identity, chromiumVersion(path));
    const version = await versions.get(identity);
    if (!version) continue;
    setEnvironmentData(toldAs(identity), version);
    return { path, version };
  }
  return undefined;
}

export async function chromiumVersion(path: string, platform: string = process.platform): Promise<string | undefined> {
  const said = platform === 'win32' ? await askRunning(path).catch(() => '') : await askProgram([path, '--version']);
  return /\b\d+\.\d+\.\d+\.\d+\b/.exec(said ?? '')?.[0];
}

/** On Windows, `--version` prints nothing and opens a window. */
async function askRunning(path: string): Promise<string> {
  const { launch } = await import('./launch.js');
  const folder = await makeTempFolder();
  try {
    const browser = await launch(path, { folder: folder.path, signal: new AbortController().signal });
    await browser.stop();
    return browser.version;
  } finally {
    await folder.remove();
  }
}
