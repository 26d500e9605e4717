import { FidelityError } from '../../harness/support/errors.js';
import { oneLine } from '../../harness/support/text.js';

const TOKEN_NAMES = ['FIGMA_TOKEN', 'GOOGLE_ACCESS_TOKEN'] as const;
/** No real token is shorter, and hiding a shorter word would damage innocent text. */
const MIN_SECRET_LENGTH = 8;

/** The token in the environment, without the line break that a file or a paste leaves around it. */
export function readToken(name: (typeof TOKEN_NAMES)[number]): string | undefined {
  const token = process.env[name]?.trim();
  // fetch would refuse it too, but would quote it.
  if (token && !/^[\x21-\x7e]+$/.test(token)) {
    throw new FidelityError(
      `${name} holds a space, a line break or another character that no token has. Set it again.`,
    );
  }
  return token || undefined;
}

/** Text with every token hidden, in the spellings in which a server may echo it. */
export function redacted(text: string): string {
  return TOKEN_NAMES.flatMap((name) => (process.env[name] ?? '').split(/\s+/))
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .flatMap((secret) => [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)])
    .reduce((hidden, secret) => hidden.replaceAll(secret, '[token]'), text);
}

/** A server's own words, fit for a message. Redacted before they are cut, so that no part of a token is left. */
export function quotedFromServer(text: unknown): string {
  if (typeof text !== 'string' || text.trim() === '') return '';
  return `: "${redacted(oneLine(text.trim())).slice(0, 200)}"`;
}

/** Where a service is, which only the environment can change: a config from a stranger must not redirect a token. */
export function endpoint(variable: string, standard: string): string {
  const address = process.env[variable]?.trim() || standard;
  if (!URL.canParse(address) || !/^https?:\/\//.test(address)) {
    throw new FidelityError(`${variable} is not an http or https URL. Correct it, or unset it.`);
  }
  return address.replace(/\/+$/, '');
}
