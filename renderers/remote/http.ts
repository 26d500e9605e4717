import { FidelityError } from '../../harness/model/errors.js';
import { type Answer, request } from '../../harness/system/http.js';
import { withoutSecretValues } from '../../harness/system/secrets.js';
import { MAX_FILE_BYTES } from '../limits.js';
import { withoutSecrets } from './address.js';

const MAX_REDIRECTS = 8;
const REQUEST_SECONDS = 600;
const SILENCE_SECONDS = 120;
const REDIRECTS = [301, 302, 303, 307, 308];
const RETRY = { times: 3, statuses: [429, 502, 503, 504], maxWait: 120 };

export interface RemoteRequestOptions {
  /** Sent to the URL itself, and never after a redirect. */
  credentials?: Record<string, string>;
  maxBytes?: number;
  /** How long the server may stay silent. */
  silenceSeconds?: number;
  /** Seconds to wait after a 429 that does not say how long. */
  waitAfter429?: number;
  /** Statuses that this service also wants tried again, but for an answer that `isFinal`. */
  alsoRetry?: { statuses: number[]; isFinal(answer: Answer): boolean };
  /** A redirect for which this is true is returned, not followed. */
  stopAt?(target: URL): boolean;
  signal?: AbortSignal;
}

export type { Answer };

/** A GET, tried again where the server asks for a short wait. It returns any status, and throws where none came. */
export async function get(first: string, options: RemoteRequestOptions = {}): Promise<Answer> {
  const { credentials, signal, waitAfter429, maxBytes = MAX_FILE_BYTES, silenceSeconds = SILENCE_SECONDS } = options;
  const { statuses = [], isFinal } = options.alsoRetry ?? {};
  const limits = {
    maxBytes,
    retry: { ...RETRY, statuses: [...RETRY.statuses, ...statuses], isFinal, waitAfter429 },
    seconds: { total: REQUEST_SECONDS, silent: silenceSeconds },
  };
  let url = new URL(first);
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const name = withoutSecrets(url.href);
    if (url.username || url.password) {
      const message = `The address of ${name} holds a user name or password, which Fidelity does not send.`;
      throw new FidelityError('url-invalid', message, { url: name });
    }
    const answer = await request(url, name, { ...limits, signal, headers: hops === 0 ? credentials : {} });
    const { location } = answer.headers;
    if (!REDIRECTS.includes(answer.status) || !location) return answer;
    url = onwardUrl(location, url.href);
    if (options.stopAt?.(url)) return answer;
  }
  throw new FidelityError(
    'redirect-refused',
    `${withoutSecrets(first)} redirects more than ${MAX_REDIRECTS} times. Check the address.`,
    { url: withoutSecrets(first), limit: MAX_REDIRECTS },
  );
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
    new FidelityError('redirect-refused', `${withoutSecrets(from)} pointed to ${cause}, which was not followed.`, {
      url: withoutSecrets(from),
    });
  if (!URL.canParse(link, from)) throw refuse('an address that is no URL');
  const target = new URL(link, from);
  if (withoutSecretValues(link) !== link) throw refuse('an address that holds your token');
  if (target.protocol !== 'https:' && target.protocol !== new URL(from).protocol) {
    throw refuse('an address that is not https');
  }
  return target;
}

function retryAfter({ headers }: Answer): number | undefined {
  const value = headers['retry-after']?.trim();
  if (!value) return undefined;
  const seconds = /^[\d.]+$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
