import { execFile } from 'node:child_process';
import { basename } from 'node:path';
import { type CeilingFile, type Ceilings, indexCeilings } from '../judge/ceilings.js';
import { FidelityError } from '../model/errors.js';
import type { Project } from '../plan/case.js';
import { parseConfig } from '../plan/config.js';
import type { Config } from '../plan/schema.js';
import { isClutter, shown } from '../system/files.js';
import { askGit } from '../system/git.js';
import { parseStored } from '../system/stored.js';
import { decodeText } from '../system/text.js';
import { schemaOfCeilingFile } from './ceilings.js';
import { removeStaleWorktrees } from './checkout.js';
import { type Seal, sealName, sealSchema } from './seal.js';

/** The check as it was where a branch left a git ref. */
export interface Base {
  ref: string;
  commit: string;
  /** Absent where the project did not exist yet. */
  config?: Config;
  ceilings: Ceilings;
  seal?: Seal;
}

export async function readBase(project: Project, ref: string): Promise<Base> {
  const { folder } = project;
  const commit = await commitOf(folder, ref);
  await removeStaleWorktrees(folder);
  const [configName, seal] = [basename(project.configFile), sealName(project)];
  const listing = await askGit(folder, [
    '--literal-pathspecs',
    'ls-tree',
    '-rz',
    commit,
    '--',
    configName,
    seal,
    'baselines',
  ]);
  if (listing === undefined)
    throw new FidelityError('base-missing', `git cannot list the files of "${ref}". Fetch it, and run again.`, { ref });
  const entries = [...listing.matchAll(/\d+ blob (\w+)\t([^\0]+)\0/g)].map(([, blob, path]) => ({ blob, path }));
  const texts = await readBlobs(
    folder,
    entries.map(({ blob }) => blob),
  );
  const base: Omit<Base, 'ceilings'> = { ref, commit };
  const files: CeilingFile[] = [];
  for (const [index, { path }] of entries.entries()) {
    const [text, name] = [texts[index], `${ref}:${path}`];
    const schema = path.split('/').some(isClutter) ? undefined : schemaOfCeilingFile(path.slice('baselines/'.length));
    if (path === configName) base.config = parseConfig(text, name);
    else if (path === seal) base.seal = parseStored(text, name, sealSchema);
    else if (schema) files.push(parseStored(text, name, schema));
  }
  return { ...base, ceilings: indexCeilings(files) };
}

/** What the ref has gained since the branch left it is not the branch's doing, so their common ancestor counts. */
async function commitOf(folder: string, ref: string): Promise<string> {
  if ((await askGit(folder, ['rev-parse', '--git-dir'])) === undefined) {
    throw new FidelityError('not-a-repository', `--base needs git, but ${shown(folder)} is not in a git repository.`, {
      path: shown(folder),
    });
  }
  const commit = (
    await askGit(folder, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`])
  )?.trim();
  if (!commit) {
    throw new FidelityError(
      'base-missing',
      `--base "${ref}" is not a commit here. Check its name, or fetch it: CI clones are shallow.`,
      { ref },
    );
  }
  return (await askGit(folder, ['merge-base', commit, 'HEAD']))?.trim() || commit;
}

function readBlobs(cwd: string, blobs: string[]): Promise<string[]> {
  return new Promise((resolve, reject) => {
    const child = execFile(
      'git',
      ['cat-file', '--batch'],
      { cwd, encoding: 'buffer', maxBuffer: 2 ** 30 },
      (error, out) => {
        if (error) return reject(error);
        let at = 0;
        const next = (): string => {
          const start = out.indexOf('\n', at) + 1;
          const end = start + Number(out.toString('latin1', at, start).split(' ')[2]);
          at = end + 1;
          return decodeText(out.subarray(start, end));
        };
        resolve(blobs.map(next));
      },
    );
    child.stdin?.on('error', () => {}).end(blobs.map((blob) => `${blob}\n`).join(''));
  });
}

/** The tracked files below `paths` that the work tree has changed or lost since the base, from the project's folder. */
export async function changedSince(
  { folder }: Project,
  { commit, ref }: Base,
  paths: string[],
): Promise<{ path: string; isGone: boolean }[]> {
  const flags = ['--name-status', '--no-renames', '--diff-filter=DMT', '--relative', '-z'];
  const diff = await askGit(folder, ['--literal-pathspecs', 'diff', ...flags, commit, '--', ...paths]);
  if (diff === undefined)
    throw new FidelityError('base-missing', `git cannot compare the work tree with "${ref}".`, { ref });
  return [...diff.matchAll(/(\w)\0([^\0]+)\0/g)].map(([, status, path]) => ({ path, isGone: status === 'D' }));
}

export function textAtBase({ folder }: Project, { commit }: Base, path: string): Promise<string | undefined> {
  return askGit(folder, ['show', `${commit}:./${path}`]);
}
