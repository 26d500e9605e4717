import { copyFile } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import type { Project } from '../../plan/case.js';
import { FidelityError } from '../../support/errors.js';
import { isInside, withSlashes } from '../../support/files.js';
import { askGit, runGit } from '../../support/git.js';
import { makeTempFolder } from '../../support/reaper.js';

/** How git is asked for a diff that no setting of the user's changes. */
export const PLAIN_DIFF = ['--no-color', '--no-ext-diff', '--no-textconv', '--src-prefix=a/', '--dst-prefix=b/'];
const MAIN_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master', 'HEAD'];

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
    return await runGit(['diff', ...PLAIN_DIFF, '--relative', start, '--', '.', ...without], { cwd, env });
  } finally {
    await scratch.remove();
  }
}

async function startOf(cwd: string, base?: string): Promise<string> {
  for (const name of base ? [base] : MAIN_BRANCHES) {
    const commit = await askGit(cwd, ['merge-base', '--end-of-options', name, 'HEAD']);
    if (commit) return commit.trim();
  }
  throw new FidelityError(
    base
      ? `"${base}" is no commit that this branch comes from, so there is no diff to review. Fetch it, or fix "base".`
      : 'The project has no git commit, so there is no diff to review. Commit it first.',
  );
}
