import { FidelityError } from '../../harness/model/errors.js';
import { redacted } from '../../harness/system/secrets.js';
import { oneLine } from '../../harness/system/text.js';

/** The token in the environment, without the line break that a file or a paste leaves around it. */
export function readToken(name: 'FIGMA_TOKEN' | 'GOOGLE_ACCESS_TOKEN'): string | undefined {
  const token = process.env[name]?.trim();
  // fetch would refuse it too, but would quote it.
  if (token && !/^[\x21-\x7e]+$/.test(token)) {
    throw new FidelityError(
      'token-invalid',
      `${name} holds a space, a line break or another character that no token has. Set it again.`,
      { name },
    );
  }
  return token || undefined;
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
    throw new FidelityError('url-invalid', `${variable} is not an http or https URL. Correct it, or unset it.`, {
      variable,
    });
  }
  return address.replace(/\/+$/, '');
}
