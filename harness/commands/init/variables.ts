import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CONFIG_NAME } from '../../plan/config.js';
import { decodeText } from '../../system/text.js';

const VARIABLES = `
  FIDELITY_ATTEMPT FIDELITY_CACHE FIDELITY_CACHE_MB FIDELITY_CHROMIUM FIDELITY_CRITIC_KEY FIDELITY_FIGMA_API
  FIDELITY_GOOGLE_API FIDELITY_GOOGLE_DOCS FIDELITY_HOLDOUT FIDELITY_SEAL FIDELITY_SOFFICE
  FIGMA_TOKEN GOOGLE_ACCESS_TOKEN
  HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy NODE_EXTRA_CA_CERTS
  PLAYWRIGHT_BROWSERS_PATH LD_LIBRARY_PATH NODE_OPTIONS NODE_PATH
  FONTCONFIG_FILE FONTCONFIG_PATH XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME
  LOCALAPPDATA ProgramFiles ProgramFiles(x86) WINDIR`;

/** The environment variables that the check of the project in `folder` reads, with those that its config names. */
export async function variablesOfCheck(folder: string): Promise<string[]> {
  const config = await readFile(join(folder, CONFIG_NAME)).then(decodeText, () => '');
  const named = [...config.matchAll(/\$\{(\w+)\}/g)].map(([, name]) => name);
  return [...new Set([...VARIABLES.trim().split(/\s+/), ...named])];
}
