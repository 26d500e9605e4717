import { join, posix, relative, resolve } from 'node:path';
import { configuredCritics } from '../critics/configured.js';
import type { Project } from '../plan/case.js';
import { planCases } from '../plan/cases.js';
import { matchesGlob, pathFrom } from '../plan/settings.js';
import { sealName } from '../store/seal.js';
import { withSlashes } from '../system/files.js';
import { scriptsOf } from './scripts.js';

/** Tests, and what says which of them run. */
const TESTS = [
  '**/{test,tests,__tests__,__snapshots__,spec,e2e}/**',
  '**/*.{test,spec}.*',
  '**/{test_*.py,*_test.*,conftest.py,pytest.ini,test.js,test.mjs}',
  '**/{vitest,jest,playwright,cypress}.config.*',
];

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
  const { protect = [], edit } = config.loop ?? {};
  const tidy = (glob: string): string => withoutDots(glob.replace(/^!/, ''));
  const local = (path: string): string => withSlashes(relative(folder, path));
  const freed = protect.filter((glob) => glob.startsWith('!')).map(tidy);
  // A benchmark may run the converter itself, which is the very file to work on.
  const underTest = Object.values(config.suites)
    .flatMap(({ convert, server }) => [
      ...(Array.isArray(convert) ? convert : [convert?.module ?? '']),
      ...(server?.command ?? []),
    ])
    .map((word) => resolve(folder, word));
  const isFree = (path: string): boolean =>
    underTest.includes(path) || freed.some((glob) => matchesGlob(local(path), glob));
  for (const { command = [] } of [...commands, ...models]) {
    paths.push(...(await scriptsOf(command, folder)).filter((path) => !isFree(path)));
  }
  return {
    check: [...new Set(paths.map(local))].filter(Boolean),
    protect: protect.filter((glob) => !glob.startsWith('!')).map(tidy),
    freed: [...freed, ...(await candidatesAmongTests(project))],
    edit: edit?.map(withoutDots),
  };
}

/** A case may well be called "test" or "spec", and its candidate is no test for that. */
async function candidatesAmongTests(project: Project): Promise<string[]> {
  const paths = (await planCases(project)).map(({ candidate }) => withSlashes(relative(project.folder, candidate)));
  const homes = paths.map((path) =>
    /^(index\.\w+|.*\{view\}.*)$/.test(posix.basename(path)) ? posix.dirname(path) : path,
  );
  return homes.filter((home, index) => !home.includes('{') && isTest(paths[index]) && home.includes('/'));
}

function isTest(path: string): boolean {
  return TESTS.some((glob) => matchesGlob(path.replace(/^(\.\.\/)+/, ''), glob));
}

export function isProtected(path: string, { check, protect, freed, edit }: Protection): boolean {
  const matches = (glob: string): boolean => path.startsWith(`${glob}/`) || matchesGlob(path, glob);
  // It decides which bytes a file gets when it is checked out.
  if (posix.basename(path) === '.gitattributes') return true;
  // A new rule in .gitignore would carry a changed test runner over to the check.
  if (path.split('/').includes('node_modules') && !freed.some(matches)) return true;
  if ([...check.map((each) => each.replace(/\{(case|view)\}/g, '*')), ...protect].some(matches)) return true;
  // A file in place of a protected file's folder would push it out.
  if (check.some((each) => each.startsWith(`${path}/`))) return true;
  if (edit && !edit.some(matches)) return true;
  return isTest(path) && !freed.some(matches);
}

function withoutDots(glob: string): string {
  return glob.replaceAll('\\', '/').replace(/^\.\/|\/$/g, '');
}
