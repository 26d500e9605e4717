import { copyFile, realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { PLAIN_DIFF } from '../critics/reviewer/diff.js';
import { FidelityError } from '../model/errors.js';
import { shown } from '../system/files.js';
import { askGit, runGit } from '../system/git.js';
import { makeTempFolder } from '../system/reaper.js';

/** One file that differs between two trees. `mode` is that in the second, and 000000 where it is gone. */
export interface Change {
  /** From the repository's top. */
  path: string;
  mode: string;
  blob: string;
  modeBefore: string;
}

/** A folder that holds a tree. Its index lies outside it, so that nothing in the folder has a say. */
export interface TreeFolder {
  folder: string;
  index: string;
  /** A file of ignore rules, besides the folder's own. */
  ignored: string;
}

export const MODES = { gone: '000000', link: '120000', submodule: '160000' };
/** A hook or CI job may have set these, and they would send git to the user's own files. */
export const WITHOUT_GIT_PATHS = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
export const LOOP_AUTHOR = ['-c', 'user.name=Fidelity loop', '-c', 'user.email=loop@fidelity.invalid'];

const SETTINGS = ['sparseCheckout', 'fsmonitor', 'splitIndex', 'untrackedCache', 'ignoreStat', 'safecrlf']
  .map((name) => `core.${name}=false`)
  .concat('submodule.recurse=false', 'core.hooksPath=/dev/null')
  .flatMap((setting) => ['-c', setting]);

/** The user's repository. Only its objects and the loop's branch are written: never its files, index or HEAD. */
export class Repository {
  private constructor(
    readonly top: string,
    private readonly gitFolder: string,
  ) {}

  static async around(folder: string): Promise<Repository> {
    const answer = await askGit(folder, ['rev-parse', '--show-toplevel', '--absolute-git-dir']);
    if (answer === undefined) {
      throw new FidelityError(
        'not-a-repository',
        `The loop keeps its attempts as commits, and ${shown(folder)} is in no git repository. Run "git init" there.`,
        { path: shown(folder) },
      );
    }
    const [top, gitFolder] = answer.trimEnd().split('\n');
    return new Repository(await realpath(top), gitFolder);
  }

  /** Undefined where there is no such commit. */
  async commitOf(name: string): Promise<string | undefined> {
    return (await askGit(this.top, ['rev-parse', '--verify', '--quiet', `${name}^{commit}`]))?.trim();
  }

  treeOf(commit: string): Promise<string> {
    return this.line(['rev-parse', `${commit}^{tree}`]);
  }

  async isCheckedOut(branch: string): Promise<boolean> {
    return (await this.git(['worktree', 'list', '--porcelain'])).split('\n').includes(`branch refs/heads/${branch}`);
  }

  /** The user's files as they are now, committed or not. New files below `without` are left out. */
  snapshot(without: string[]): Promise<string> {
    return this.withIndex(async (env) => {
      const own = resolve(this.top, await this.line(['rev-parse', '--git-path', 'index']));
      // A new repository has none yet.
      await copyFile(own, env.GIT_INDEX_FILE).catch(() => {});
      await this.git(['add', '--update'], { env });
      const added = await this.paths(['ls-files', '-z', '--others', '--exclude-standard'], env);
      const files = added.filter((path) => !path.endsWith('/') && !isBelow(without, path) && !IS_LOCAL.test(path));
      await this.git(['update-index', '--add', '-z', '--stdin'], {
        env,
        input: files.map((path) => `${path}\0`).join(''),
      });
      return this.line(['write-tree'], { env });
    });
  }

  /** What the user's folder holds and a tree lacks: ignored files and folders, and the content of submodules. */
  pathsBeside(tree: string): Promise<string[]> {
    return this.withIndex(async (env) => {
      await this.git(['read-tree', tree], { env });
      const submodules = (await this.paths(['ls-files', '-z', '--stage'], env))
        .filter((entry) => entry.startsWith(MODES.submodule))
        .map((entry) => entry.slice(entry.indexOf('\t') + 1));
      const others = await this.paths(['ls-files', '-z', '--others', '--directory', '--no-empty-directory'], env);
      return [...submodules, ...others.map((path) => path.replace(/\/$/, ''))];
    });
  }

  withoutFolders(tree: string, folders: string[]): Promise<string> {
    return this.withIndex(async (env) => {
      await this.git(['read-tree', tree], { env });
      const hidden = (await this.paths(['ls-files', '-z'], env)).filter((path) => isBelow(folders, path));
      await this.git(['update-index', '--force-remove', '-z', '--stdin'], {
        env,
        input: hidden.map((path) => `${path}\0`).join(''),
      });
      return this.line(['write-tree'], { env });
    });
  }

  withChanges(tree: string, changes: Change[]): Promise<string> {
    return this.withIndex(async (env) => {
      await this.git(['read-tree', tree], { env });
      const input = changes.map(({ mode, blob, path }) => `${mode} ${blob}\t${path}\0`).join('');
      await this.git(['update-index', '-z', '--index-info'], { env, input });
      return this.line(['write-tree'], { env });
    });
  }

  async changes(from: string, to: string): Promise<Change[]> {
    const raw = await this.git(['diff-tree', '-r', '-z', '--no-renames', from, to]);
    return [...raw.matchAll(/:(\d+) (\d+) \w+ (\w+) \w+\0([^\0]*)\0/g)].map(([, modeBefore, mode, blob, path]) => ({
      path,
      mode,
      blob,
      modeBefore,
    }));
  }

  diff(from: string, to: string, ...flags: string[]): Promise<string> {
    return this.git(['diff-tree', '-p', ...PLAIN_DIFF, ...flags, from, to]);
  }

  contentOf(blob: string): Promise<string> {
    return this.git(['cat-file', 'blob', blob]);
  }

  async commit(tree: string, parent: string | undefined, message: string): Promise<string> {
    const hasAuthor = await askGit(this.top, ['-c', 'user.useConfigOnly=true', 'var', 'GIT_COMMITTER_IDENT']);
    const args = ['commit-tree', '--no-gpg-sign', tree, ...(parent ? ['-p', parent] : [])];
    return this.line([...(hasAuthor ? [] : LOOP_AUTHOR), ...args], { input: message });
  }

  /** Fails where the branch is not at `from`, or, without one, where it exists. */
  async moveBranch(branch: string, to: string, from = ''): Promise<void> {
    await this.git(['update-ref', '-m', 'fidelity loop', `refs/heads/${branch}`, to, from]);
  }

  /** The tree that a folder holds now. */
  async read(checkout: TreeFolder): Promise<string> {
    await this.gitIn(checkout, ['add', '--all', '--ignore-errors']).catch((error: unknown) => {
      // A repository that was started inside the folder is no change, and no reason to stop.
      if (!/does not have a commit checked out/.test(String(error))) throw error;
    });
    return (await this.gitIn(checkout, ['write-tree'])).trim();
  }

  /** Makes a folder hold a tree. What git ignores stays. */
  async write(checkout: TreeFolder, tree: string): Promise<void> {
    await this.gitIn(checkout, ['read-tree', '--reset', '-u', tree]);
    await this.gitIn(checkout, ['clean', '-ffdq']);
  }

  private gitIn({ folder, index, ignored }: TreeFolder, args: string[]): Promise<string> {
    const env = { GIT_DIR: this.gitFolder, GIT_WORK_TREE: folder, GIT_INDEX_FILE: index, LC_ALL: 'C' };
    return runGit([...SETTINGS, '-c', `core.excludesFile=${ignored}`, ...args], { cwd: folder, env });
  }

  private git(args: string[], spec: { env?: Record<string, string>; input?: string } = {}): Promise<string> {
    return runGit([...SETTINGS, ...args], { cwd: this.top, ...spec });
  }

  private async line(...call: Parameters<Repository['git']>): Promise<string> {
    return (await this.git(...call)).trim();
  }

  private async paths(args: string[], env: Record<string, string>): Promise<string[]> {
    return (await this.git(args, { env })).split('\0').filter(Boolean);
  }

  private async withIndex<T>(work: (env: { GIT_INDEX_FILE: string }) => Promise<T>): Promise<T> {
    const scratch = await makeTempFolder();
    try {
      return await work({ GIT_INDEX_FILE: join(scratch.path, 'index') });
    } finally {
      await scratch.remove();
    }
  }
}

/** Files that hold secrets. */
export const IS_SECRET = /(^|\/)(\.env(\.(?!example$|sample$)[^/]+)?|\.envrc|\.npmrc|\.netrc)$/;
/** These belong in no commit, even where no ignore rule says so. */
const IS_LOCAL = new RegExp(`(^|/)node_modules(/|$)|${IS_SECRET.source}`);

export function isBelow(folders: string[], path: string): boolean {
  return folders.some((folder) => path === folder || path.startsWith(`${folder}/`));
}
