import { resolve } from 'node:path';
import type { Fields } from '../../model/diagnostics.js';
import { FidelityError } from '../../model/errors.js';
import { quoted } from '../../run/convert/converter.js';
import { statOrNothing } from '../../system/files.js';
import { request } from '../../system/http.js';
import { badEnding, runProgram } from '../../system/programs.js';
import { makeTempFolder } from '../../system/reaper.js';
import { redacted } from '../../system/secrets.js';
import { oneLine } from '../../system/text.js';
import { DEFAULT_TIMEOUT, type ModelCritic } from '../configured.js';
import { answerIn } from './completion.js';
import { parseReview, promptFor, type Review } from './review.js';

const MAX_DIFF_BYTES = 400_000;
const MAX_ANSWER_BYTES = 2 ** 24;
const RETRY = { times: 2, statuses: [429, 500, 502, 503, 504, 529], maxWait: 60 };

export async function askModel(critic: ModelCritic, diff: string, cwd: string, signal?: AbortSignal): Promise<Review> {
  if (Buffer.byteLength(diff) > MAX_DIFF_BYTES) {
    throw new FidelityError(
      'limit-exceeded',
      `The diff is larger than the limit of ${MAX_DIFF_BYTES / 1000} kB for one review. Review less at once, or set "base".`,
      { limit: MAX_DIFF_BYTES },
    );
  }
  const prompt = promptFor(critic.rubric, diff);
  const answer = critic.command ? askCommand(critic, prompt, cwd, signal) : askEndpoint(critic, prompt, signal);
  return parseReview(await answer, critic.rubric);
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
      throw new FidelityError(
        'model-failed',
        `"${critic.command?.join(' ')}" ${ending}.${quoted(result.stdout + result.stderr)}`,
      );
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
  const name = `${url.origin}${url.pathname}`;
  const refuse = (problem: string, fields: Fields): never => {
    throw new FidelityError('model-failed', `${name} ${oneLine(redacted(problem)).slice(0, 400)}`, {
      url: name,
      ...fields,
    });
  };
  const seconds = critic.timeout ?? DEFAULT_TIMEOUT;
  const deadline = AbortSignal.timeout(seconds * 1000);
  const { status, body } = await request(url, name, {
    headers: key ? { authorization: `Bearer ${key}` } : {},
    json: { model: critic.model, messages: [{ role: 'user', content: prompt }] },
    retry: RETRY,
    maxBytes: MAX_ANSWER_BYTES,
    signal: interrupted ? AbortSignal.any([interrupted, deadline]) : deadline,
  }).catch((error: unknown) => {
    if (deadline.aborted) refuse(`did not answer within ${seconds} s. Raise the critic's "timeout".`, { seconds });
    if (!(error instanceof FidelityError) || error.code !== 'download-failed') throw error;
    return refuse(`did not answer (${error.fields?.cause}). Check "endpoint".`, { cause: error.fields?.cause });
  });
  if (status === 200)
    return answerIn(`${body}`, prompt) ?? refuse(`gave no whole chat completion: ${body}`, { status });
  const advice = [401, 403].includes(status) ? ' Set FIDELITY_CRITIC_KEY to its key.' : '';
  return refuse(`answered ${status}.${advice} ${body}`, { status });
}
