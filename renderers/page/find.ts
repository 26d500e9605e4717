import { execFile } from 'node:child_process';
import { constants } from 'node:fs';
import { access, readdir, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { FidelityError } from '../../harness/support/errors.js';
import { environmentWithoutSecrets } from '../../harness/support/programs.js';
import { inNaturalOrder } from '../../harness/support/text.js';

export interface Chromium {
  path: string;
  version: string;
}

export const NO_CHROMIUM =
  'Chromium was not found. Install it with "npx playwright-core install chromium-headless-shell" ' +
  '(on Debian: "sudo apt-get install chromium-headless-shell"), or set FIDELITY_CHROMIUM to its path.';

const SHELLS = ['chromium-headless-shell', 'chrome-headless-shell'];
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome'];
const MAC_BROWSERS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
];

const versions = new Map<string, Promise<string | undefined>>();
/** The key under which threads that start later are told a version. */
const toldAs = (identity: string): string => `fidelity chromium ${identity}`;

/** The browser that draws pages. Headless shells come first, as they start and capture faster than a whole browser. */
export async function findChromium(): Promise<Chromium | undefined> {
  const chosen = process.env.FIDELITY_CHROMIUM;
  if (chosen) {
    const found = await firstThatRuns(basename(chosen) === chosen ? onPath([chosen]) : [resolve(chosen)]);
    if (found) return found;
    throw new FidelityError(
      `FIDELITY_CHROMIUM is "${chosen}", which is not a Chromium that runs. Correct it, or unset it to search for one.`,
    );
  }
  return (
    (await firstThatRuns(onPath(SHELLS))) ??
    (await firstThatRuns([...(await playwrightShells()), ...onPath(BROWSERS), ...MAC_BROWSERS]))
  );
}

function onPath(names: string[]): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => resolve(folder, name)));
}

/** Playwright's downloads, newest first. */
async function playwrightShells(): Promise<string[]> {
  const caches =
    process.platform === 'darwin'
      ? join(homedir(), 'Library/Caches')
      : process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  const home = process.env.PLAYWRIGHT_BROWSERS_PATH || join(caches, 'ms-playwright');
  const list = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);
  const builds = (await list(home)).filter((name) => name.startsWith('chromium_headless_shell-'));
  const paths: string[] = [];
  for (const build of builds.sort(inNaturalOrder).reverse()) {
    for (const platform of await list(join(home, build))) {
      paths.push(...['chrome-headless-shell', 'headless_shell'].map((name) => resolve(home, build, platform, name)));
    }
  }
  return paths;
}

async function firstThatRuns(paths: string[]): Promise<Chromium | undefined> {
  for (const path of paths) {
    const identity = await identityOf(path).catch(() => undefined);
    if (!identity) continue;
    const told = getEnvironmentData(toldAs(identity));
    if (typeof told === 'string') return { path, version: told };
    if (!versions.has(identity)) versions.set(identity, versionOf(path));
    const version = await versions.get(identity);
    if (!version) continue;
    setEnvironmentData(toldAs(identity), version);
    return { path, version };
  }
  return undefined;
}

async function identityOf(path: string): Promise<string> {
  await access(path, constants.X_OK);
  return `${await realpath(path)} ${(await stat(path)).ctimeMs}`;
}

async function versionOf(path: string): Promise<string | undefined> {
  try {
    const { stdout } = await promisify(execFile)(path, ['--version'], {
      timeout: 60_000,
      env: environmentWithoutSecrets(),
    });
    return /\b\d+\.\d+\.\d+\.\d+\b/.exec(stdout)?.[0];
  } catch {
    return undefined;
  }
}
