import { copyFile, mkdir, readdir, readFile, realpath, symlink } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { FidelityError } from '../model/errors.js';
import type { Config } from '../plan/schema.js';
import { quoted } from '../run/convert/converter.js';
import { isInside, statOrNothing } from '../system/files.js';
import { runGit } from '../system/git.js';
import { digestsByLineEnd } from '../system/line-ends.js';
import { badEnding, runProgram } from '../system/programs.js';
import { decodeText } from '../system/text.js';
import type { Checkout } from './checkout.js';

const TIMEOUT_SECONDS = 1800;
const INSTALL: Record<string, string[]> = {
  'package-lock.json': ['npm', 'ci', '--include=dev', '--no-audit', '--no-fund'],
  'npm-shrinkwrap.json': ['npm', 'ci', '--include=dev', '--no-audit', '--no-fund'],
  'pnpm-lock.yaml': ['pnpm', 'install', '--frozen-lockfile'],
  'yarn.lock': ['yarn', 'install', '--frozen-lockfile'],
  'bun.lock': ['bun', 'install', '--frozen-lockfile'],
};

export interface BuildOptions {
  /** Takes the place of both installing and building. */
  prepare?: string[];
  signal?: AbortSignal;
}

/** Gives the checkout the packages that its own commit asks for, and runs its build. `folder` is the project's, in it. */
export async function buildBase(
  checkout: Checkout,
  folder: string,
  config: Config,
  options: BuildOptions,
): Promise<void> {
  const run = async (command: string[], cwd: string): Promise<void> => {
    const result = await runProgram({ command, cwd, env: checkout.env, timeout: TIMEOUT_SECONDS }, options.signal);
    options.signal?.throwIfAborted();
    const ending = badEnding(result, TIMEOUT_SECONDS);
    if (!ending) return;
    const advice = '"gate.prepare" in the config says how to install and build it.';
    const message = `"${command.join(' ')}" ${ending}. ${advice}${quoted(result.stdout + result.stderr)}`;
    throw new FidelityError('base-build-failed', message, { command });
  };
  if (options.prepare) return run(options.prepare, folder);

  const manifests = await runGit(['ls-files', '-z', '--', ':(glob)**/package.json'], {
    cwd: checkout.root,
    env: checkout.env,
  });
  const packages = manifests.split('\0').flatMap((path) => (path ? dirname(join(checkout.root, path)) : []));
  const installed: string[] = [];
  for (const place of new Set([checkout.root, ...packages.sort(), folder])) {
    if (installed.some((each) => isInside(each, place)) && !(await lockFileIn(place))) continue;
    const home = join(checkout.home, relative(checkout.root, place));
    const hasModules = await statOrNothing(join(home, 'node_modules'));
    const install = (hasModules || isInside(place, folder)) && (await installCommand(place, home));
    if (install) {
      await run(install, place);
      installed.push(place);
    } else if (hasModules) await linkModules(join(home, 'node_modules'), join(place, 'node_modules'), checkout);
  }
  if (config.loop?.prepare) return run(config.loop.prepare, folder);
  const nearest = packages.filter((each) => isInside(each, folder)).at(-1);
  if (nearest && (await manifestIn(nearest)).scripts?.build) await run(['npm', 'run', 'build'], nearest);
}

async function lockFileIn(folder: string): Promise<string | undefined> {
  for (const name of Object.keys(INSTALL)) if (await statOrNothing(join(folder, name))) return name;
  return undefined;
}

/** Undefined where the work tree's packages are the very ones that the base asks for. */
async function installCommand(place: string, home: string): Promise<string[] | undefined> {
  const lockFile = await lockFileIn(place);
  const askedFor = async (folder: string): Promise<unknown> => {
    if (lockFile) return (await digestsByLineEnd(join(folder, lockFile)))?.[0];
    const { dependencies, devDependencies } = await manifestIn(folder);
    return JSON.stringify({ ...dependencies, ...devDependencies });
  };
  const wanted = await askedFor(place);
  if (wanted === '{}' || wanted === (await askedFor(home))) return undefined;
  return lockFile ? INSTALL[lockFile] : ['npm', 'install', '--include=dev', '--no-audit', '--no-fund'];
}

type Manifest = Partial<Record<'scripts' | 'dependencies' | 'devDependencies', Record<string, string>>>;

async function manifestIn(folder: string): Promise<Manifest> {
  const path = join(folder, 'package.json');
  return (await statOrNothing(path)) ? JSON.parse(decodeText(await readFile(path))) : {};
}

/** Package by package: a workspace's link leads back into the work tree, and would measure the branch as its own base. */
async function linkModules(from: string, to: string, checkout: Checkout): Promise<void> {
  await mkdir(to, { recursive: true });
  for (const entry of await readdir(from, { withFileTypes: true })) {
    const [source, link] = [join(from, entry.name), join(to, entry.name)];
    const isGroup = entry.isDirectory() && (entry.name.startsWith('@') || entry.name === '.bin');
    if (isGroup) await linkModules(source, link, checkout);
    // Other dot folders are caches, which the base's build must not share. Packages may also be committed.
    if (isGroup || entry.name.startsWith('.') || (await statOrNothing(link))) continue;
    if (entry.isFile()) await copyFile(source, link);
    else if (await statOrNothing(source)) {
      const target = await realpath(source);
      const isOwnCode = !relative(checkout.home, target).split(sep).includes('node_modules');
      await symlink(isOwnCode ? checkout.pathOf(target) : target, link, 'junction');
    }
  }
}
