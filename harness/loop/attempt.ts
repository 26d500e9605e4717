import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Ceilings } from '../judge/ceilings.js';
import { quoted } from '../run/convert/converter.js';
import type { Report } from '../run/results.js';
import { FidelityError } from '../support/errors.js';
import { badEnding, type ProgramResult } from '../support/programs.js';
import { listed, oneLine } from '../support/text.js';
import { lastWordsOf, objectionIn, runAgent } from './agent.js';
import type { Checker } from './check.js';
import { type Decision, decide } from './decide.js';
import { lostContent } from './lost-content.js';
import { leaveNotes, promptOf } from './prompt.js';
import { isProtected } from './protection.js';
import { type Change, isBelow, MODES } from './repository.js';
import { type Attempt, type LoopState, standingOf } from './state.js';
import type { Workspace } from './workspace.js';

const MAX_CHANGED_FILES = 2000;
const LISTED_FILES = 100;
/** A shell's codes for a program that is not there, or cannot be run. */
const NOT_STARTED = [126, 127];

/** A loop under way. */
export interface Running {
  state: LoopState;
  /** The loop's own folder, under reports/. */
  folder: string;
  workspace: Workspace;
  checker: Checker;
  brief: string;
  ceilings: Ceilings;
  /** The report of the last commit. */
  best: Report;
  secondsLeft(): number;
  save(): Promise<void>;
}

/** Has the agent work on the last commit. */
export async function letAgentWork(loop: Running): Promise<ProgramResult> {
  const { state, workspace, best } = loop;
  const number = state.attempts.length + 1;
  await workspace.home.repository.write(workspace.work, await workspace.visibleTreeOf(state.tip));
  await workspace.startHistory(workspace.work);
  await leaveNotes(workspace.projectIn(workspace.work), best, state, loop.folder);
  const prompt = promptOf(loop.brief, best, state);
  const folder = await folderOfAttempt(loop, number);
  await writeFile(join(folder, 'prompt.md'), prompt);
  state.isOpen = true;
  await loop.save();
  const { signal } = loop.checker.settings;
  const seconds = Math.max(1, Math.min(state.budget.attemptMinutes * 60, loop.secondsLeft()));
  const result = await runAgent(workspace, { command: state.agent, prompt, attempt: number, seconds, signal });
  await writeFile(join(folder, 'agent.log'), `${result.stdout}${result.stderr}`);
  signal?.throwIfAborted();
  return result;
}

/** Judges what the agent's copy holds, and commits it if it is kept. Without `agent`, the attempt was interrupted. */
export async function judgeAttempt(loop: Running, agent?: ProgramResult): Promise<Attempt | undefined> {
  const { state, workspace } = loop;
  const { repository } = workspace.home;
  const [started, number] = [performance.now(), state.attempts.length + 1];
  const visible = await workspace.visibleTreeOf(state.tip);
  // An agent may have removed its whole folder.
  await mkdir(workspace.projectIn(workspace.work), { recursive: true });
  const changes = await repository.changes(visible, await repository.read(workspace.work));
  const objection = await objectionIn(workspace);
  if (changes.length === 0 && !objection && (!agent || NOT_STARTED.includes(agent.exitCode ?? 0))) {
    state.isOpen = false;
    if (!agent) return undefined;
    throw new FidelityError(
      `The agent could not be started. Check its command, which runs in a copy of the project.${quoted(agent.stderr)}`,
    );
  }
  const isRefused = ({ path, mode, modeBefore }: Change): boolean =>
    isBelow(workspace.home.hidden, path) ||
    workspace.home.hidden.some((hidden) => hidden.startsWith(`${path}/`)) ||
    [mode, modeBefore].includes(MODES.submodule) ||
    isProtected(workspace.fromProject(path), loop.checker.protection);
  const [allowed, refused] = [changes.filter((each) => !isRefused(each)), changes.filter(isRefused)];
  const tree = await repository.withChanges(visible, allowed);
  const folder = await folderOfAttempt(loop, number);
  await writeFile(join(folder, 'change.diff'), await repository.diff(visible, tree));

  const unfit = await whyUnfit(loop, allowed, refused, agent);
  const report = unfit ? undefined : await loop.checker.check(tree, join(folder, 'report'));
  const namesOf = (some: Change[]): string[] =>
    some.slice(0, LISTED_FILES).map(({ path }) => workspace.fromProject(path));
  const attempt: Attempt = {
    number,
    ...(report ? await decision(loop, report) : { kept: false, reason: unfit as string }),
    files: namesOf(allowed),
    restored: namesOf(refused),
    standing: report && report.status !== 'error' ? standingOf(report) : undefined,
    agentFailed: allowed.length === 0 && agent && badEnding(agent) ? true : undefined,
    said: agent ? lastWordsOf(agent) : '',
    agentSeconds: Number((agent?.seconds ?? 0).toFixed(2)),
    checkSeconds: Math.round((performance.now() - started) / 10) / 100,
  };
  const { tip: parent, best: earlier } = state;
  if (attempt.kept && report) {
    const message = oneLine(`Attempt ${number}: change ${listed(attempt.files, 2)}`).slice(0, 72);
    attempt.commit = await repository.commit(
      await repository.withChanges(parent, allowed),
      parent,
      `${message}\n\n${attempt.reason}\n`,
    );
    Object.assign(state, { tip: attempt.commit, best: `attempts/${number}/report` });
    loop.best = report;
  }
  Object.assign(state, { attempts: [...state.attempts, attempt], isOpen: false, objection });
  // The state goes first: where the branch lags behind it, the next start moves it on.
  await loop.save();
  if (attempt.kept) await repository.moveBranch(state.branch, state.tip, parent);
  const spare = attempt.kept ? earlier : `attempts/${number}/report`;
  if (spare.startsWith('attempts/')) await rm(join(loop.folder, spare), { recursive: true, force: true });
  return attempt;
}

async function decision({ best, ceilings }: Running, after: Report): Promise<Decision> {
  return decide({ before: best, after, ceilings, lost: await lostContent(best, after) });
}

/** Why an attempt is not worth measuring. */
async function whyUnfit(
  loop: Running,
  allowed: Change[],
  refused: Change[],
  agent?: ProgramResult,
): Promise<string | undefined> {
  if (allowed.length === 0) {
    const ending = agent && badEnding(agent);
    const what =
      refused.length > 0
        ? 'It changed only protected files, which were restored.'
        : 'It changed no file that git tracks or would track.';
    return ending ? `${what} The agent ${ending}.${quoted(agent.stderr)}` : what;
  }
  if (allowed.length > MAX_CHANGED_FILES)
    return `It changed ${allowed.length} files, past the limit of ${MAX_CHANGED_FILES}.`;
  for (const { path, blob } of allowed.filter(({ mode }) => mode === MODES.link)) {
    const target = await loop.workspace.home.repository.contentOf(blob);
    const from = loop.workspace.fromProject(path);
    const staysBelow = !posix.isAbsolute(target) && !target.split('/').includes('..');
    const reached = posix.join(posix.dirname(from), target);
    if (!staysBelow || isProtected(reached, { ...loop.checker.protection, edit: undefined })) {
      return `${from} is a link to ${target}. A link may lead neither out of its own folder nor to a protected file.`;
    }
  }
  return undefined;
}

async function folderOfAttempt(loop: Running, number: number): Promise<string> {
  const folder = join(loop.folder, 'attempts', String(number));
  await mkdir(folder, { recursive: true });
  return folder;
}
