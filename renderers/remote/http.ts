import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, FidelityError, messageOf } from '../../harness/support/errors.js';
import { VERSION } from '../../harness/support/version.js';
import { MAX_FILE_BYTES } from '../limits.js';
import { withoutSecrets } from './address.js';
import { redacted } from './secrets.js';

const MAX_REDIRECTS = 8;
const MAX_RETRIES = 3;
const MAX_WAIT_SECONDS = 120;
const REQUEST_SECONDS = 600;
const SILENCE_SECONDS = 120;
const MAX_ERROR_BYTES = 2 ** 20;
const REDIRECTS = [301, 302, 303, 307, 308];
const PASSING_FAULTS = [429, 502, 503, 504];

export interface RequestOptions {
  /** Sent to the URL itself, and never after a redirect. */
  credentials?: Record<string, string>;
  maxBytes?: number;
  /** How long the server may stay silent. */
  silenceSeconds?: number;
  /** Seconds to wait after a 429 that does not say how long. */
  usualWait?: number;
  /** A redirect for which this is true is returned, not followed. */
  stopAt?(target: URL): boolean;
  signal?: AbortSignal;
}

export interface Answer {
  status: number;
  headers: Headers;
  body: Buffer;
}

/** A GET, tried again where the server asks for a short wait. It returns any status, and throws where none came. */
export async function get(url: string, options: RequestOptions = {}): Promise<Answer> {
  for (let retries = 0; ; retries++) {
    const answer = await followRedirects(url, options);
    if (!PASSING_FAULTS.includes(answer.status) || retries === MAX_RETRIES) return answer;
    const wait = retryAfter(answer) ?? ((answer.status === 429 && options.usualWait) || 2 ** retries);
    if (wait > MAX_WAIT_SECONDS) return answer;
    await sleep(wait * 1000, undefined, { signal: options.signal });
  }
}

/** Undefined where the body is not a JSON object. */
export function jsonOf<T>(answer: Answer): T | undefined {
  try {
    const data = JSON.parse(answer.body.toString());
    return typeof data === 'object' && data !== null ? data : undefined;
  } catch {
    return undefined;
  }
}

/** "in 3 days", or "later" where the server did not say. */
export function whenToRetry(answer: Answer): string {
  const seconds = retryAfter(answer);
  if (!seconds) return 'later';
  if (seconds < 120) return `in ${Math.ceil(seconds)} s`;
  if (seconds < 7200) return `in ${Math.ceil(seconds / 60)} minutes`;
  return seconds < 172_800 ? `in ${Math.ceil(seconds / 3600)} hours` : `in ${Math.ceil(seconds / 86_400)} days`;
}

/** An address that a server gave, checked before anything is sent to it. */
export function onwardUrl(link: string, from: string): URL {
  const refuse = (cause: string): FidelityError =>
    new FidelityError(`${withoutSecrets(from)} pointed to ${cause}, which was not followed.`);
  if (!URL.canParse(link, from)) throw refuse('an address that is no URL');
  const target = new URL(link, from);
  if (redacted(link) !== link) throw refuse('an address that holds your token');
  if (target.protocol !== 'https:' && target.protocol !== new URL(from).protocol) {
    throw refuse('an address that is not https');
  }
  return target;
}

function retryAfter({ headers }: Answer): number | undefined {
  const value = headers.get('retry-after')?.trim();
  if (!value) return undefined;
  const seconds = /^[\d.]+$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

async function followRedirects(first: string, options: RequestOptions): Promise<Answer> {
  let url = first;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const answer = await requestOnce(url, hops === 0 ? options : { ...options, credentials: undefined });
    const location = answer.headers.get('location');
    if (!REDIRECTS.includes(answer.status) || !location) return answer;
    const target = onwardUrl(location, url);
    if (options.stopAt?.(target)) return answer;
    url = target.href;
  }
  throw new FidelityError(`${withoutSecrets(first)} redirects more than ${MAX_REDIRECTS} times. Check the address.`);
}

async function requestOnce(url: string, options: RequestOptions): Promise<Answer> {
  const { credentials, signal, maxBytes = MAX_FILE_BYTES, silenceSeconds = SILENCE_SECONDS } = options;
  const name = withoutSecrets(url);
  if (new URL(url).username || new URL(url).password) {
    throw new FidelityError(`The address of ${name} holds a user name or password, which Fidelity does not send.`);
  }
  const request = new AbortController();
  const giveUp = (seconds: number, cause: string): NodeJS.Timeout =>
    setTimeout(() => request.abort(new FidelityError(`${name} ${cause} ${seconds} s. Try again.`)), seconds * 1000);
  const silence = giveUp(silenceSeconds, 'sent nothing for');
  const deadline = giveUp(REQUEST_SECONDS, 'did not finish within');
  try {
    const response = await fetch(url, {
      headers: { 'user-agent': `fidelity-harness/${VERSION}`, ...credentials },
      redirect: 'manual',
      signal: signal ? AbortSignal.any([signal, request.signal]) : request.signal,
    });
    const body = await readBody(response, response.ok ? maxBytes : MAX_ERROR_BYTES, () => silence.refresh());
    if (!body && response.ok) throw new FidelityError(`${name} is larger than the limit of ${maxBytes / 2 ** 20} MiB.`);
    return { status: response.status, headers: response.headers, body: body ?? Buffer.alloc(0) };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof FidelityError) throw error;
    const cause = (error as Error).cause ?? error;
    throw new FidelityError(
      `${name} could not be fetched (${errorCode(cause) ?? messageOf(cause)}). Check the network and run again.`,
    );
  } finally {
    clearTimeout(silence);
    clearTimeout(deadline);
    request.abort();
  }
}

/** Undefined past the limit, which counts the bytes after any Content-Encoding is undone. */
async function readBody(response: Response, limit: number, onProgress: () => void): Promise<Buffer | undefined> {
  if (Number(response.headers.get('content-length')) > limit) return undefined;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    onProgress();
    size += chunk.length;
    if (size > limit) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
