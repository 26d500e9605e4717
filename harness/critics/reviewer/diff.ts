import { copyFile } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { FidelityError } from '../../model/errors.js';
import type { Project } from '../../plan/case.js';
import { isInside, withSlashes } from '../../system/files.js';
import { askGit, runGit } from '../../system/git.js';
import { makeTempFolder } from '../../system/reaper.js';

/** How git is asked for a diff that no setting of the user's changes. */
export const PLAIN_DIFF = ['--no-color', '--no-ext-diff', '--no-textconv', '--src-prefix=a/', '--dst-prefix=b/'];
const MAIN_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];

/** What has changed in the project since `base`, uncommitted and new files included. Examples are no part of it. */
export async function diffOfProject(project: Project, base?: string): Promise<string> {
  const { folder: cwd } = project;
  const start = await startOf(cwd, base);
  const without = [project.holdout, project.corpus, project.reports, project.baselines]
    .filter((path) => isInside(cwd, path))
    .map((path) => `:(exclude,literal)${withSlashes(relative(cwd, path))}`);
  const scratch = await makeTempFolder();
  try {
    const env = { GIT_INDEX_FILE: join(scratch.path, 'index') };
    const index = (await runGit(['rev-parse', '--git-path', 'index'], { cwd })).trim();
    await copyFile(resolve(cwd, index), env.GIT_INDEX_FILE);
    await runGit(['add', '--intent-to-add', '.'], { cwd, env });
    const flags = [...PLAIN_DIFF, '--text', '--relative'];
    return withoutBinaryContent(await runGit(['diff', ...flags, start, '--', '.', ...without], { cwd, env }));
  } finally {
    await scratch.remove();
  }
}

/** Git's own test for binary files would hide any source that .gitattributes names, or that holds one zero byte. */
export function withoutBinaryContent(diff: string): string {
  const files = diff.split(/^(?=diff --git )/m).map((file) => {
    const start = file.indexOf('\n@@ ') + 1;
    const content = file.slice(start).replaceAll('\0', '');
    const undecodable = content.length - content.replaceAll('\ufffd', '').length;
    return start > 0 && undecodable > content.length / 10
      ? `${file.slice(0, start)}Binary file changed\n`
      : file.replaceAll('\0', '');
  });
  return files.join('');
}

async function startOf(cwd: string, base?: string): Promise<string> {
  for (const name of base ? [base] : MAIN_BRANCHES) {
    const commit = await askGit(cwd, ['merge-base', '--end-of-options', name, 'HEAD']);
    if (commit) return commit.trim();
  }
  if (!base && (await isOnlyBranch(cwd))) return 'HEAD';
  throw new FidelityError(
    'base-missing',
    base
      ? `"${base}" is no commit that this branch comes from, so there is no diff to review. Fetch it, or fix "base".`
      : 'This branch comes from no main or master that git has here, so there is no diff to review. ' +
          'Commit the project, fetch the whole history (CI clones are shallow), or set "base".',
    { base },
  );
}

/** Only then is all that is committed known to be the base. A CI checkout lacks the other branches or their history. */
async function isOnlyBranch(cwd: string): Promise<boolean> {
  const [isShallow, branches, own] = await Promise.all([
    askGit(cwd, ['rev-parse', '--is-shallow-repository']),
    askGit(cwd, ['for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes']),
    askGit(cwd, ['symbolic-ref', '--quiet', 'HEAD']),
  ]);
  return isShallow?.trim() === 'false' && own !== undefined && branches === own;
}
