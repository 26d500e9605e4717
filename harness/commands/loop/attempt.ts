import { mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { lastWordsOf, objectionIn, runAgent } from '../../loop/agent.js';
import { drawBreakage } from '../../loop/breakage.js';
import { whileAnswering } from '../../loop/check-requests.js';
import { leaveNotes, promptOf } from '../../loop/prompt.js';
import { type Attempt, standingOf } from '../../loop/state.js';
import { reasonText } from '../../loop/wording.js';
import { type Diagnostic, diagnostic } from '../../model/diagnostics.js';
import { FidelityError } from '../../model/errors.js';
import { SCORE_VERSION } from '../../model/matches.js';
import type { Report } from '../../model/results.js';
import { quoted } from '../../run/convert/converter.js';
import { badEnding, type ProgramResult } from '../../system/programs.js';
import { redacted } from '../../system/secrets.js';
import { listed, oneLine } from '../../system/text.js';
import { answerAgentsCheck } from './agents-check.js';
import { readWork, type Work } from './changes.js';
import { decisionOn, type Running, regressionsIn } from './running.js';

/** A shell's codes for a program that is not there, or cannot be run. */
const NOT_STARTED = [126, 127];
const MOST_REGRESSIONS = 20;

/** Has the agent work on the last commit. */
export async function letAgentWork(loop: Running): Promise<ProgramResult> {
  const { state, workspace } = loop;
  const best = await reportWithFixes(loop);
  const number = state.attempts.length + 1;
  const project = workspace.projectIn(workspace.work);
  await workspace.home.repository.write(workspace.work, await workspace.visibleTreeOf(state.tip));
  await workspace.startHistory(workspace.work);
  await leaveNotes(project, best, state, loop.folder);
  const prompt = promptOf(loop.brief, best, regressionsIn(loop), state);
  const folder = await folderOfAttempt(loop, number);
  await writeFile(join(folder, 'prompt.md'), prompt);
  state.isOpen = true;
  await loop.save();
  const { signal } = loop.checker.settings;
  const seconds = Math.max(1, Math.min(state.budget.attemptMinutes * 60, loop.secondsLeft()));
  const result = await whileAnswering(
    {
      folder: project,
      config: basename(workspace.configIn(workspace.work)),
      answers: join(workspace.folder, 'answers'),
    },
    (request, out, ended) => answerAgentsCheck(loop, request, out, ended),
    () => runAgent(workspace, { command: state.agent, prompt, attempt: number, seconds, signal }),
  );
  await writeFile(join(folder, 'agent.log'), redacted(`${result.stdout}${result.stderr}`));
  signal?.throwIfAborted();
  return result;
}

/** The report of the last commit, with tried fixes where its causes name declarations. */
async function reportWithFixes(loop: Running): Promise<Report> {
  const { state, workspace, checker, best } = loop;
  if (loop.withFixes?.tip === state.tip) return loop.withFixes.report;
  const hasCss = best.causes?.some(({ declarations }) => declarations?.length);
  if (!hasCss || (await checker.project()).config.loop?.fixes === false) return best;
  const started = performance.now();
  const found = await checker.findFixes(await workspace.visibleTreeOf(state.tip), join(workspace.folder, 'fixes'));
  const { folder, results, causes, fixes } = found;
  const report = fixes?.count ? { ...best, folder, results, causes, fixes } : best;
  loop.withFixes = { tip: state.tip, report, seconds: (performance.now() - started) / 1000 };
  return report;
}

/** Judges what the agent's copy holds, and commits it if it is kept. Without `agent`, the attempt was interrupted. */
export async function judgeAttempt(loop: Running, agent?: ProgramResult): Promise<Attempt | undefined> {
  const { state, workspace, checker } = loop;
  const { repository } = workspace.home;
  const [started, number] = [performance.now(), state.attempts.length + 1];
  const work = await readWork(workspace, state.tip, checker.protection);
  const { files, restored } = work;
  const objection = await objectionIn(workspace);
  if (files.length + restored.length === 0 && !objection && (!agent || NOT_STARTED.includes(agent.exitCode ?? 0))) {
    state.isOpen = false;
    if (!agent) return undefined;
    throw new FidelityError(
      'agent-not-started',
      `The agent could not be started. Check its command, which runs in a copy of the project.${quoted(agent.stderr)}`,
      { exitCode: agent.exitCode },
    );
  }
  const folder = await folderOfAttempt(loop, number);
  await writeFile(join(folder, 'change.diff'), await repository.diff(work.from, work.tree));

  const refusal = files.length === 0 ? noChange(work, agent) : work.refusal;
  const report = refusal ? undefined : await checker.check(work.tree, join(folder, 'report'));
  const { kept, reasons } = report ? decisionOn(loop, report) : { kept: false, reasons: [refusal as Diagnostic] };
  const regressions = kept ? regressionsIn(loop, report) : [];
  const broke = report && !kept ? await drawBreakage(reasons, [loop.best, report], folder) : [];
  const attempt: Attempt = {
    ...{ number, kept, reason: reasonText(reasons), code: reasons[0].code, fields: reasons[0].fields, files, restored },
    standing: report && report.status !== 'error' ? standingOf(report) : undefined,
    scoreVersion: SCORE_VERSION,
    regressions: regressions.length > 0 ? regressions.slice(0, MOST_REGRESSIONS) : undefined,
    broke: broke.length > 0 ? broke : undefined,
    agentFailed: files.length === 0 && agent && badEnding(agent) ? true : undefined,
    said: agent ? redacted(lastWordsOf(agent)) : '',
    agentSeconds: Number((agent?.seconds ?? 0).toFixed(2)),
    checkSeconds: Number(((performance.now() - started) / 1000 + (loop.withFixes?.seconds ?? 0)).toFixed(2)),
  };
  if (loop.withFixes) loop.withFixes.seconds = 0;
  const { tip: parent, best: earlier } = state;
  if (kept && report) {
    const subject = oneLine(`Attempt ${number}: change ${listed(files, 2)}`).slice(0, 72);
    const tree = await repository.withChanges(parent, work.allowed);
    attempt.commit = await repository.commit(tree, parent, `${subject}\n\n${attempt.reason}\n`);
    Object.assign(state, { tip: attempt.commit, best: `attempts/${number}/report` });
    if (regressions.length === 0) state.safeTip = attempt.commit;
    loop.best = report;
  }
  Object.assign(state, { attempts: [...state.attempts, attempt], isOpen: false, objection });
  // The state goes first: where the branch lags behind it, the next start moves it on.
  await loop.save();
  if (kept) await repository.moveBranch(state.branch, state.tip, parent);
  const unused = kept ? earlier : `attempts/${number}/report`;
  if (unused.startsWith('attempts/')) await rm(join(loop.folder, unused), { recursive: true, force: true });
  return attempt;
}

function noChange({ restored }: Work, agent?: ProgramResult): Diagnostic {
  const ending = agent && badEnding(agent);
  const failure = ending ? ` The agent ${ending}.${quoted(agent.stderr)}` : '';
  const fields = { exitCode: agent?.exitCode };
  return restored.length > 0
    ? diagnostic('only-protected-files', `It changed only protected files, which were restored.${failure}`, fields)
    : diagnostic('no-change', `It changed no file that git tracks or would track.${failure}`, fields);
}

async function folderOfAttempt(loop: Running, number: number): Promise<string> {
  const folder = join(loop.folder, 'attempts', String(number));
  await mkdir(folder, { recursive: true });
  return folder;
}
