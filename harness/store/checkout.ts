import { realpath } from 'node:fs/promises';
import { basename, delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import { isInside, statOrNothing } from '../system/files.js';
import { runGit } from '../system/git.js';
import { makeTempFolder } from '../system/reaper.js';

/** A git hook that starts Fidelity sets these, and they would point the checkout at the user's own index. */
const OUTSIDE_HOOKS = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

const NAME = 'base';

const git = (cwd: string, ...args: string[]): Promise<string> => runGit(args, { cwd, env: OUTSIDE_HOOKS });

/** Another commit of the project's repository, in a folder of its own. */
export class Checkout {
  constructor(
    /** The top of the user's work tree, and of this one. */
    readonly home: string,
    readonly root: string,
  ) {}

  /** The same place in this checkout. Whatever is not a path in the work tree stays as it is. */
  pathOf(path: string): string {
    return isAbsolute(path) && isInside(this.home, path) ? join(this.root, relative(this.home, path)) : path;
  }

  /** `npx` puts the work tree's programs on the PATH, and the base must find its own first. */
  get env(): Record<string, string | undefined> {
    const lists = ['PATH', 'NODE_PATH', 'PYTHONPATH'].flatMap((name) => {
      const folders = process.env[name]?.split(delimiter) ?? [];
      const own = folders.map((each) => this.pathOf(each)).filter((each) => !folders.includes(each));
      return own.length > 0 ? [[name, [...own, ...folders].join(delimiter)]] : [];
    });
    return { ...OUTSIDE_HOOKS, ...Object.fromEntries(lists) };
  }
}

/** `folder` lies in the repository. The user's work tree, index and branches are not touched. */
export async function withCheckout<T>(
  folder: string,
  commit: string,
  work: (checkout: Checkout) => Promise<T>,
): Promise<T> {
  const home = await realpath((await git(folder, 'rev-parse', '--show-toplevel')).trim());
  const scratch = await makeTempFolder();
  const root = join(scratch.path, NAME);
  try {
    // The originals come from the work tree, so an old one that Git LFS cannot fetch does no harm.
    const settings = ['-c', `core.hooksPath=${join(scratch.path, 'no-hooks')}`, '-c', 'lfs.skipDownloadErrors=true'];
    await git(home, ...settings, 'worktree', 'add', '--quiet', '--detach', root, commit);
    if (await statOrNothing(join(root, '.gitmodules'))) await git(root, 'submodule', 'update', '--init', '--recursive');
    return await work(new Checkout(home, root));
  } finally {
    await scratch.remove();
    await git(home, 'worktree', 'remove', '--force', root).catch(() => {});
  }
}

/** A killed run leaves its entry behind. `git worktree prune` would also take the user's own, on a disk that is not mounted. */
export async function removeStaleWorktrees(folder: string): Promise<void> {
  for (const [, path] of (await git(folder, 'worktree', 'list', '--porcelain')).matchAll(/^worktree (.*)$/gm)) {
    const isOurs = basename(path) === NAME && /^fidelity-\w{6}$/.test(basename(dirname(path)));
    // Twice, since a run that was killed while it checked out has left the entry locked.
    if (isOurs && !(await statOrNothing(dirname(path))))
      await git(folder, 'worktree', 'remove', '--force', '--force', path).catch(() => {});
  }
}
