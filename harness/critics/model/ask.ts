import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { quoted } from '../../run/convert/converter.js';
import { FidelityError, messageOf } from '../../support/errors.js';
import { statOrNothing } from '../../support/files.js';
import { badEnding, runProgram } from '../../support/programs.js';
import { makeTempFolder } from '../../support/reaper.js';
import { oneLine } from '../../support/text.js';
import { DEFAULT_TIMEOUT, type ModelCritic } from '../configured.js';
import { parseVerdict, promptFor, type Verdict } from './verdict.js';

const MAX_DIFF_BYTES = 400_000;
const MAX_RETRIES = 2;
const MAX_WAIT_SECONDS = 60;

export async function askModel(critic: ModelCritic, diff: string, cwd: string, signal?: AbortSignal): Promise<Verdict> {
  if (Buffer.byteLength(diff) > MAX_DIFF_BYTES) {
    throw new FidelityError(
      `The diff is larger than the limit of ${MAX_DIFF_BYTES / 1000} kB for one review. Review less at once, or set "base".`,
    );
  }
  const prompt = promptFor(critic.rubric, diff);
  const answer = critic.command ? askCommand(critic, prompt, cwd, signal) : askEndpoint(critic, prompt, signal);
  return parseVerdict(await answer, critic.rubric);
}

/** It runs in an empty folder, so that a coding agent finds no project notes and no code besides the diff. */
async function askCommand(critic: ModelCritic, input: string, project: string, signal?: AbortSignal): Promise<string> {
  const { timeout = DEFAULT_TIMEOUT } = critic;
  const command = await Promise.all((critic.command as string[]).map((word) => asProjectFile(word, project)));
  const empty = await makeTempFolder();
  try {
    const result = await runProgram({ command, cwd: empty.path, input, timeout, keepBytes: 2 ** 20 }, signal);
    const ending = badEnding(result, timeout);
    if (ending)
      throw new FidelityError(`"${critic.command?.join(' ')}" ${ending}.${quoted(result.stdout + result.stderr)}`);
    return result.stdout;
  } finally {
    await empty.remove();
  }
}

async function asProjectFile(word: string, project: string): Promise<string> {
  const path = resolve(project, word);
  return (await statOrNothing(path).catch(() => undefined))?.isFile() ? path : word;
}

async function askEndpoint(critic: ModelCritic, prompt: string, interrupted?: AbortSignal): Promise<string> {
  const url = new URL(critic.endpoint as string);
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, '/chat/completions');
  const key = process.env.FIDELITY_CRITIC_KEY?.trim();
  const refuse = (problem: string): never => {
    const safe = key ? problem.replaceAll(key, '[key]') : problem;
    throw new FidelityError(`${url.origin}${url.pathname} ${oneLine(safe).slice(0, 400)}`);
  };
  const deadline = AbortSignal.timeout((critic.timeout ?? DEFAULT_TIMEOUT) * 1000);
  const signal = interrupted ? AbortSignal.any([interrupted, deadline]) : deadline;
  const request: RequestInit = {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ model: critic.model, messages: [{ role: 'user', content: prompt }] }),
    redirect: 'error',
    signal,
  };
  for (let retries = 0; ; retries++) {
    const [{ ok, status, headers }, body] = await fetch(url, request)
      .then(async (response) => [response, await response.text()] as const)
      .catch((error: Error) => refuse(`did not answer (${messageOf(error.cause ?? error)}). Check "endpoint".`));
    if (ok) return contentOf(body) ?? refuse(`gave no whole chat completion: ${body}`);
    const wait = Number(headers.get('retry-after') ?? 2 ** retries);
    if ((status !== 429 && status < 500) || retries === MAX_RETRIES || !(wait <= MAX_WAIT_SECONDS)) {
      refuse(`answered ${status}.${[401, 403].includes(status) ? ' Set FIDELITY_CRITIC_KEY to its key.' : ''} ${body}`);
    }
    await sleep(wait * 1000, undefined, { signal });
  }
}

function contentOf(body: string): string | undefined {
  try {
    const [{ message, finish_reason: reason }] = JSON.parse(body).choices;
    return typeof message.content === 'string' && reason !== 'length' ? message.content : undefined;
  } catch {
    return undefined;
  }
}
