import { mkdir } from 'node:fs/promises';
import { posix } from 'node:path';
import { isProtected, type Protection } from '../../loop/protection.js';
import { type Change, isBelow, MODES } from '../../loop/repository.js';
import type { Workspace } from '../../loop/workspace.js';
import { type Diagnostic, diagnostic } from '../../model/diagnostics.js';

const MAX_CHANGED_FILES = 2000;
const LISTED_FILES = 100;

/** What the agent's copy holds beyond the last kept commit. */
export interface Work {
  /** The visible tree of that commit, and the same with the allowed changes. */
  from: string;
  tree: string;
  allowed: Change[];
  /** From the project's folder: the first of the changed files, and of the protected ones that it tried to change. */
  files: string[];
  restored: string[];
  /** Why it is not even measured. */
  refusal?: Diagnostic;
}

export async function readWork(workspace: Workspace, tip: string, protection: Protection): Promise<Work> {
  const { repository, hidden } = workspace.home;
  const from = await workspace.visibleTreeOf(tip);
  // An agent may have removed its whole folder.
  await mkdir(workspace.projectIn(workspace.work), { recursive: true });
  const changes = await repository.changes(from, await repository.read(workspace.work));
  const isRefused = ({ path, mode, modeBefore }: Change): boolean =>
    isBelow(hidden, path) ||
    hidden.some((folder) => folder.startsWith(`${path}/`)) ||
    [mode, modeBefore].includes(MODES.submodule) ||
    isProtected(workspace.fromProject(path), protection);
  const allowed = changes.filter((each) => !isRefused(each));
  const namesOf = (some: Change[]): string[] =>
    some.slice(0, LISTED_FILES).map(({ path }) => workspace.fromProject(path));
  return {
    from,
    tree: await repository.withChanges(from, allowed),
    allowed,
    files: namesOf(allowed),
    restored: namesOf(changes.filter(isRefused)),
    refusal: await refusalOf(workspace, allowed, protection),
  };
}

async function refusalOf(
  workspace: Workspace,
  changes: Change[],
  protection: Protection,
): Promise<Diagnostic | undefined> {
  if (changes.length > MAX_CHANGED_FILES) {
    const message = `It changed ${changes.length} files, past the limit of ${MAX_CHANGED_FILES}.`;
    return diagnostic('limit-exceeded', message, { count: changes.length, limit: MAX_CHANGED_FILES });
  }
  for (const change of changes.filter(({ mode }) => mode === MODES.link)) {
    const target = await workspace.home.repository.contentOf(change.blob);
    const path = workspace.fromProject(change.path);
    const staysBelow = !posix.isAbsolute(target) && !target.split('/').includes('..');
    const reached = posix.join(posix.dirname(path), target);
    if (staysBelow && !isProtected(reached, { ...protection, edit: undefined })) continue;
    const message = `${path} is a link to ${target}. A link may lead neither out of its own folder nor to a protected file.`;
    return diagnostic('link-refused', message, { path, target });
  }
  return undefined;
}
