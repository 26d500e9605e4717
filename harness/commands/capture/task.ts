import { writeFile } from 'node:fs/promises';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { errorCode, FidelityError } from '../../model/errors.js';
import type { Project } from '../../plan/case.js';
import { CONFIG_NAME, loadProject, type ProjectOptions, projectOf } from '../../plan/config.js';
import { editConfig } from '../../plan/edit-config.js';
import { nameOfPage } from '../../plan/originals.js';
import type { SuiteConfig } from '../../plan/schema.js';
import { isUrl, shown, statOrNothing } from '../../system/files.js';

const DEFAULT_SUITE = 'rebuild';
const NEW_SUITE: SuiteConfig = { originals: 'shots/*/', candidate: 'rebuilt/{case}/index.html' };
const FOLDERS_GLOB = /^([^*?[\]{}!]+\/)?\*\/$/;

export interface TaskOptions extends ProjectOptions {
  /** The case's name. Default: from the page's address. */
  name?: string;
  /** A suite whose originals are folders, one for each page. Default: the first such suite, or a new one. */
  suite?: string;
}

/** Where a screenshot task lies in a project. */
export interface Task {
  project: Project;
  suite: string;
  config: SuiteConfig;
  name: string;
  visible: string;
  hidden: string;
}

export async function taskOf(location: string, options: TaskOptions): Promise<Task> {
  const project = await loadProject(options).catch((error: unknown) => {
    if (options.config !== undefined || errorCode(error) !== 'config-missing') throw error;
    return projectOf(resolve(options.cwd ?? '.', CONFIG_NAME), { suites: {} });
  });
  const { suites } = project.config;
  const globOf = ({ originals }: SuiteConfig): string | undefined =>
    [originals].flat().find((glob): glob is string => typeof glob === 'string' && FOLDERS_GLOB.test(glob));
  const suite = options.suite ?? Object.keys(suites).find((name) => globOf(suites[name])) ?? DEFAULT_SUITE;
  const config = Object.hasOwn(suites, suite) ? suites[suite] : NEW_SUITE;
  const glob = globOf(config);
  if (!glob) {
    throw new FidelityError(
      'config-invalid',
      `The originals of suite "${suite}" are not folders, as in "shots/*/". Name another with --suite.`,
      { suite },
    );
  }
  const name = options.name ?? nameOf(location);
  if (!/^[^./\\:*?"<>|@\p{Cc}][^/\\:*?"<>|@\p{Cc}]{0,99}$/u.test(name)) {
    throw new FidelityError('usage', `"${name}" cannot be the name of a folder. Give another with --name.`, { name });
  }
  const [visible, hidden] = [project.corpus, project.holdout].map((root) => join(root, glob.slice(0, -2), name));
  return { project, suite, config, name, visible, hidden };
}

function nameOf(location: string): string {
  const stem = basename(location, extname(location));
  const name = isUrl(location) ? nameOfPage(location) : stem === 'index' ? basename(dirname(location)) : stem;
  return (
    name
      .replace(/[^\p{L}\p{N}._-]+/gu, '-')
      .replace(/^[.-]+|[.-]+$/g, '')
      .slice(0, 100) || 'page'
  );
}

export async function finishProject({ project, suite, config }: Task): Promise<string[]> {
  if (Object.hasOwn(project.config.suites, suite)) return [];
  if (await statOrNothing(project.configFile)) await editConfig(project, [[['suites', suite], config]]);
  else
    await writeFile(project.configFile, `${JSON.stringify({ suites: { [suite]: config } }, null, 2)}\n`, {
      flag: 'wx',
    });
  return [`Added the suite "${suite}" to ${shown(project.configFile)}.`];
}
