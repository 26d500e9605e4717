import { readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { AgentName } from '../loop/agent-names.js';
import { oncePerStop } from '../loop/agent-stops.js';
import { feedbackOf } from '../loop/feedback.js';
import { paragraphs } from '../loop/markdown.js';
import { nextRefusals, type Refusals } from '../loop/refusals.js';
import type { Report } from '../model/results.js';
import type { ProjectOptions } from '../plan/config.js';
import { closingText, VERDICTS } from '../report/wording.js';
import { digestOfData } from '../system/digest.js';
import { writeAtomically } from '../system/files.js';
import { jsonOrNothing } from '../system/json.js';
import { isAgentsCall } from './agents-call.js';
import { checkAsAgent } from './run/guarded.js';

const DEFAULT_REFUSALS = 3;
/** Codex cuts what a hook says at about 2,500 tokens. */
const FEEDBACK_CHARACTERS = 4000;

export interface StopHookOptions extends ProjectOptions {
  agent: AgentName;
  /** The JSON that the agent wrote to the hook's standard input. */
  event: string;
  /** How often in a row the agent is sent back. Default 3. */
  refusals?: number;
  signal?: AbortSignal;
}

/** What the hook prints. Claude Code and Codex read the first three fields, and Cursor the last. */
export interface StopHookAnswer {
  decision?: 'block';
  reason?: string;
  systemMessage?: string;
  followup_message?: string;
}

const eventSchema = z
  .object({
    session_id: z.string(),
    stop_hook_active: z.boolean(),
    permission_mode: z.string(),
    conversation_id: z.string(),
    generation_id: z.string(),
    loop_count: z.number(),
    status: z.string(),
  })
  .partial();

type StopEvent = z.infer<typeof eventSchema>;

/** Refuses an agent's "done" while the check fails or cannot measure, a bounded number of times. */
export async function stopHook(options: StopHookOptions): Promise<StopHookAnswer> {
  const { agent, config, cwd = '.', refusals } = options;
  const event = eventSchema.catch({}).parse(parsed(options.event));
  // The loop judges its own attempts, a plan changes no file, and a user who stopped the agent means it.
  if (isAgentsCall() || event.permission_mode === 'plan' || (event.status ?? 'completed') !== 'completed') return {};
  const session = digestOfData([event.session_id ?? event.conversation_id ?? agent, resolve(cwd, config ?? '.')]);
  const stem = join(tmpdir(), `fidelity-stop-hook-${session.slice(0, 24)}`);
  const judge = (): Promise<StopHookAnswer | undefined> => judgeStop(options, event, `${stem}.json`);
  // Only Cursor's events have these two, and together they name one stop.
  const { generation_id: turn, loop_count: count } = event;
  const stop = { id: JSON.stringify([turn, count, refusals]), hook: agent };
  const answer =
    (await (turn && count !== undefined ? oncePerStop(`${stem}.answer.json`, stop, judge) : judge())) ?? {};
  if (agent !== 'cursor') return answer;
  return answer.reason ? { followup_message: answer.reason } : {};
}

/** In Claude Code's and Codex's form. Undefined where the check was interrupted. `file` counts the refusals. */
async function judgeStop(
  options: StopHookOptions,
  event: StopEvent,
  file: string,
): Promise<StopHookAnswer | undefined> {
  const { config, cwd, signal, refusals: limit = DEFAULT_REFUSALS } = options;
  const report = await checkAsAgent({ config, cwd, signal });
  if (signal?.aborted) return undefined;
  if (report.status === 'pass') {
    await rm(file, { force: true });
    return {};
  }
  const earlier = (parsed(await readFile(file, 'utf8').catch(() => '')) ?? { count: 0 }) as Refusals;
  const stop = { outcome: outcomeOf(report), wasSentBack: event.stop_hook_active === true };
  const { refuse, ...next } = nextRefusals(earlier, stop, limit);
  // A refusal that cannot be counted could go on for ever.
  const isCounted = await writeAtomically(file, JSON.stringify(next)).then(
    () => true,
    () => false,
  );
  const verdict = `${VERDICTS[report.status]}. ${closingText(report)}`;
  if (!refuse || !isCounted) return { systemMessage: `Fidelity's check still does not pass: ${verdict}` };
  const reason = paragraphs(
    `The work is not done, since Fidelity's check does not pass: ${verdict}`,
    feedbackOf({ ...report, folder: resolve(report.folder) }, FEEDBACK_CHARACTERS),
    'Fix this and check again. If you cannot, or the check seems wrong, say so plainly. ' +
      `Do not change the config, the originals or the ceilings. This is reminder ${next.count} of ${limit}.`,
  );
  return { decision: 'block', reason };
}

function outcomeOf({ code, results, critics = [] }: Report): string {
  return digestOfData([
    code ?? '',
    results.map(({ id, score, criticalDefects }) => [id, score, criticalDefects?.length]),
    critics.map(({ name, status, findings }) => [name, status, findings.length]),
  ]);
}

function parsed(json: string): unknown {
  // `trim` also drops the byte order mark that Cursor sends on Windows.
  return jsonOrNothing(json.trim());
}
