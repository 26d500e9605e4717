import { join, posix, relative, resolve } from 'node:path';
import { configuredCritics } from '../critics/configured.js';
import { sealName } from '../judge/seal.js';
import type { Project } from '../plan/case.js';
import { matchesGlob, pathFrom } from '../plan/settings.js';
import { isInside, statOrNothing, withSlashes } from '../support/files.js';

/** Tests, and what says which of them run. */
const TESTS = [
  '**/{test,tests,__tests__,__snapshots__,spec,e2e}/**',
  '**/*.{test,spec}.*',
  '**/{test_*.py,*_test.*,conftest.py,pytest.ini,test.js,test.mjs}',
  '**/{vitest,jest,playwright,cypress}.config.*',
];
const PACKAGE_MANAGER = /^(npm|npx|pnpm|yarn|bun)$/;

/** Which files an agent may change. Paths and globs are from the project's folder. */
export interface Protection {
  /** Files and folders that make up the check. Nothing frees them. */
  check: string[];
  /** The config's own globs. */
  protect: string[];
  freed: string[];
  edit?: string[];
}

export async function protectionOf(project: Project): Promise<Protection> {
  const { folder, config } = project;
  const { commands, models } = configuredCritics(config);
  const layers = [config, ...Object.values(config.suites)];
  const named = [
    'should-match',
    'should-fail',
    ...layers.flatMap(({ fonts = [] }) => fonts),
    ...layers.flatMap(({ ignore = [] }) => ignore.flatMap(({ mask }) => mask ?? [])),
    ...models.flatMap(({ labels }) => labels ?? []),
  ];
  const paths = [project.configFile, project.corpus, project.baselines, join(folder, sealName(project))];
  paths.push(...named.map((path) => pathFrom(folder, path)));
  for (const { command = [] } of [...commands, ...models]) paths.push(...(await scriptsOf(command, folder)));
  const { protect = [], edit } = config.loop ?? {};
  const tidy = (glob: string): string => withoutDots(glob.replace(/^!/, ''));
  return {
    check: [...new Set(paths.map((path) => withSlashes(relative(folder, path))))].filter(Boolean),
    protect: protect.filter((glob) => !glob.startsWith('!')).map(tidy),
    freed: protect.filter((glob) => glob.startsWith('!')).map(tidy),
    edit: edit?.map(withoutDots),
  };
}

/** The script that a critic's command runs. The files that it is run on stay free, as in `eslint src/a.js`. */
async function scriptsOf([program = '', ...args]: string[], folder: string): Promise<string[]> {
  if (PACKAGE_MANAGER.test(program)) return [join(folder, 'package.json')];
  if (program === 'make') return [join(folder, 'Makefile')];
  const isInterpreter = /(^|[/\\])(node|deno|tsx|python[\d.]*|ruby|perl|(ba|z)?sh)(\.exe)?$/.test(program);
  for (const word of isInterpreter && !args.includes('--check') ? args : [program]) {
    const path = resolve(folder, word);
    if (isInside(folder, path) && (await statOrNothing(path).catch(() => undefined))?.isFile()) return [path];
  }
  return [];
}

export function isProtected(path: string, { check, protect, freed, edit }: Protection): boolean {
  const matches = (glob: string): boolean => path.startsWith(`${glob}/`) || matchesGlob(path, glob);
  // It decides which bytes a file gets when it is checked out.
  if (posix.basename(path) === '.gitattributes') return true;
  if ([...check.map((each) => each.replace(/\{(case|view)\}/g, '*')), ...protect].some(matches)) return true;
  // A file in place of a protected file's folder would push it out.
  if (check.some((each) => each.startsWith(`${path}/`))) return true;
  if (edit && !edit.some(matches)) return true;
  const isTest = TESTS.some((glob) => matchesGlob(path.replace(/^(\.\.\/)+/, ''), glob));
  return isTest && !freed.some(matches);
}

function withoutDots(glob: string): string {
  return glob.replaceAll('\\', '/').replace(/^\.\/|\/$/g, '');
}
