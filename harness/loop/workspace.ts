import { constants } from 'node:fs';
import { copyFile, lstat, mkdir, readdir, readlink, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, posix, relative, resolve } from 'node:path';
import { FidelityError } from '../model/errors.js';
import type { Project } from '../plan/case.js';
import { isInside, shown, statOrNothing, withSlashes } from '../system/files.js';
import { runGit } from '../system/git.js';
import { IS_SECRET, isBelow, LOOP_AUTHOR, Repository, type TreeFolder, WITHOUT_GIT_PATHS } from './repository.js';

/** In the agent's copy: what the loop hands it, and where it may object. Neither is part of an attempt. */
export const NOTES_FOLDER = '.fidelity';
export const OBJECTION_FILE = 'OBJECTION.md';
/** Holds the agent's `fidelity`. It lies in the copy, for agents whose login shell drops it from `PATH`. */
export const BIN_FOLDER = `${NOTES_FOLDER}/bin`;

/** Where a project lies in its repository. Paths are from the top. */
export interface Home {
  repository: Repository;
  /** Empty where the project is the whole repository. */
  prefix: string;
  /** Undefined where it lies outside. */
  holdout?: string;
  reports: string;
  /** The folders that no copy gets. */
  hidden: string[];
}

export async function homeOf(project: Project): Promise<Home> {
  const repository = await Repository.around(project.folder);
  const prefix = withSlashes(relative(repository.top, await realpath(project.folder)));
  const fromTop = (path: string): string => posix.join(prefix, withSlashes(relative(project.folder, path)));
  const real = await realpath(project.holdout).catch(() => undefined);
  // The folder may be a link to another place in the repository.
  const holdouts = [real ? withSlashes(relative(repository.top, real)) : [], fromTop(project.holdout)]
    .flat()
    .filter((path) => !path.startsWith('../') && !isAbsolute(path));
  const reports = fromTop(project.reports);
  const isPlain = holdouts[0] === fromTop(project.holdout);
  return { repository, prefix, holdout: isPlain ? holdouts[0] : undefined, reports, hidden: [...holdouts, reports] };
}

/**
 * Two copies of the repository, outside it. The agent works in one. The check runs in the other, which is made from
 * git's objects alone, so that nothing that the agent did to its own tools, dependencies or `.git` has any effect.
 */
export class Workspace {
  readonly work: TreeFolder;
  readonly check: TreeFolder;

  constructor(
    readonly home: Home,
    private readonly project: Project,
    readonly folder: string,
  ) {
    const checkout = (name: string): TreeFolder => ({
      folder: join(folder, name),
      index: join(folder, `${name}.index`),
      ignored: join(folder, `${name}.ignored`),
    });
    [this.work, this.check] = [checkout('work'), checkout('check')];
  }

  /** The project's folder in a copy. */
  projectIn({ folder }: TreeFolder): string {
    return join(folder, this.home.prefix);
  }

  configIn(checkout: TreeFolder): string {
    return join(this.projectIn(checkout), basename(this.project.configFile));
  }

  /** A path from the repository's top, as a path from the project's folder. */
  fromProject(path: string): string {
    return posix.relative(`/${this.home.prefix}`, `/${path}`);
  }

  visibleTreeOf(commit: string): Promise<string> {
    return this.home.repository.withoutFolders(commit, this.home.hidden);
  }

  /** Makes a copy anew from a commit, with what git ignores in the user's folder, such as node_modules. */
  async create(checkout: TreeFolder, commit: string, start: string): Promise<void> {
    const { repository, prefix, hidden, reports } = this.home;
    for (const path of [checkout.folder, checkout.index]) await rm(path, { recursive: true, force: true });
    await mkdir(checkout.folder);
    const beside = (await repository.pathsBeside(start)).filter((path) => !isBelow(hidden, path));
    const own = [NOTES_FOLDER, OBJECTION_FILE].map((name) => posix.join(prefix, name));
    const rules = [...beside, ...own, reports].map((path) => `/${path.replace(/[\\*?[\n ]/g, '\\$&')}`);
    await writeFile(checkout.ignored, [...rules, 'node_modules', '.DS_Store', ''].join('\n'));
    await repository.write(checkout, await this.visibleTreeOf(commit));
    if (!(await statOrNothing(this.configIn(checkout)))) {
      throw new FidelityError(
        'config-ignored',
        `git ignores ${shown(this.project.configFile)}, so the loop has nothing to commit to. Run "git init" beside it.`,
        { path: shown(this.project.configFile) },
      );
    }
    for (const path of beside.filter((each) => !own.includes(each))) await this.copy(path, checkout, true);
    await this.startHistory(checkout);
  }

  /** Gives a copy a repository of its own, with one commit and none of the user's. */
  async startHistory({ folder, ignored }: TreeFolder): Promise<void> {
    await rm(join(folder, '.git'), { recursive: true, force: true });
    const git = (...args: string[]): Promise<string> =>
      runGit(
        ['-c', 'core.hooksPath=/dev/null', '-c', 'core.compression=0', '-c', 'gc.auto=0', ...LOOP_AUTHOR, ...args],
        {
          cwd: folder,
          env: WITHOUT_GIT_PATHS,
        },
      );
    await git('init', '--quiet', '--template=');
    await mkdir(join(folder, '.git/info'), { recursive: true });
    await copyFile(ignored, join(folder, '.git/info/exclude'));
    await git('add', '--all');
    await git('commit', '--quiet', '--no-gpg-sign', '--allow-empty', '-m', 'The best attempt so far');
  }

  /** Copies a path of the user's repository. Nothing in the copy links back to the user's files. */
  private async copy(path: string, checkout: TreeFolder, isListed = false): Promise<void> {
    const { repository, hidden } = this.home;
    if (isBelow(hidden, path) || IS_SECRET.test(path) || posix.basename(path) === '.git') return;
    const [from, to] = [join(repository.top, path), join(checkout.folder, path)];
    let stats = await lstat(from).catch(() => undefined);
    if (isListed) await mkdir(dirname(to), { recursive: true });
    if (stats?.isSymbolicLink()) {
      const target = resolve(dirname(from), await readlink(from));
      const inCopy = isInside(repository.top, target) && join(checkout.folder, relative(repository.top, target));
      if (inCopy) return symlink(relative(dirname(to), inCopy), to);
      // A linked node_modules is copied as a folder. A link inside one, as to a system's Python, stays a link.
      if (!isListed) return symlink(target, to);
      stats = await statOrNothing(from);
    }
    if (stats?.isFile()) return copyFile(from, to, constants.COPYFILE_FICLONE);
    if (!stats?.isDirectory()) return;
    await mkdir(to, { recursive: true });
    await Promise.all((await readdir(from)).map((name) => this.copy(`${path}/${name}`, checkout)));
  }
}
