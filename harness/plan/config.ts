import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { FidelityError } from '../model/errors.js';
import { shown, statOrNothing } from '../system/files.js';
import { parseJsonc } from '../system/jsonc.js';
import { decodeText } from '../system/text.js';
import { validated } from '../system/validate.js';
import type { Project } from './case.js';
import { type Config, configSchema } from './schema.js';

export const CONFIG_NAME = 'fidelity.config.json';
const MAX_CONFIG_BYTES = 4 * 2 ** 20;

export interface ProjectOptions {
  /** The config file. Default: `fidelity.config.json` in `cwd` or the nearest folder above it. */
  config?: string;
  /** Default: the working folder. */
  cwd?: string;
}

export async function loadProject({ config, cwd = '.' }: ProjectOptions = {}): Promise<Project> {
  const configFile = config ? resolve(cwd, config) : await findConfig(resolve(cwd));
  const stats = await statOrNothing(configFile);
  if (stats?.isDirectory()) return loadProject({ config: join(configFile, CONFIG_NAME) });
  if (!stats)
    throw new FidelityError('config-missing', `${shown(configFile)} does not exist. "fidelity init" writes a config.`, {
      path: shown(configFile),
    });
  if (stats.size > MAX_CONFIG_BYTES)
    throw new FidelityError('limit-exceeded', `${shown(configFile)} is larger than the limit of 4 MiB.`, {
      path: shown(configFile),
    });
  return projectOf(configFile, parseConfig(decodeText(await readFile(configFile)), shown(configFile)));
}

/** Whether a config is named, or lies in the working folder or above it. */
export async function hasConfig({ config, cwd = '.' }: ProjectOptions): Promise<boolean> {
  return Boolean(config ?? (await findConfig(resolve(cwd)).catch(() => undefined)));
}

/** `name` is how messages call the file. */
export function parseConfig(text: string, name: string): Config {
  const { value, placeOf } = parseJsonc(text, name);
  return validated(configSchema, value, placeOf);
}

export function projectOf(configFile: string, config: Config): Project {
  const folder = dirname(configFile);
  return {
    folder,
    configFile,
    config,
    corpus: join(folder, 'corpus'),
    holdout: resolve(folder, process.env.FIDELITY_HOLDOUT || config.holdout || 'holdout'),
    baselines: join(folder, 'baselines'),
    reports: join(folder, 'reports'),
  };
}

async function findConfig(start: string): Promise<string> {
  for (let folder = start; ; folder = dirname(folder)) {
    if (await statOrNothing(join(folder, CONFIG_NAME))) return join(folder, CONFIG_NAME);
    if (folder === dirname(folder)) break;
  }
  throw new FidelityError(
    'config-missing',
    `There is no ${CONFIG_NAME} in ${start} or above it. "fidelity init" writes one; "fidelity compare" needs none.`,
  );
}
