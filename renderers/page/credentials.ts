import { readFileSync } from 'node:fs';
import type { BrowserContextOptions } from 'playwright-core';
import { errorCode, FidelityError } from '../../harness/model/errors.js';
import { shown } from '../../harness/system/files.js';
import { hideSecret } from '../../harness/system/secrets.js';
import { decodeText } from '../../harness/system/text.js';
import type { Credentials } from '../renderer.js';

/** As Playwright's `context.storageState()` writes it. */
type StorageState = Exclude<BrowserContextOptions['storageState'], string | undefined>;

/** A shorter stored value is a preference such as "denied", and hiding that word would damage messages. */
const LEAST_TOKEN_LENGTH = 12;

/** No message quotes the file, as a JSON parser's would. */
export function readStorageState(path: string): StorageState {
  const refuse = (cause: string): never => {
    const advice = 'Make one with "npx playwright codegen --save-storage=FILE URL".';
    const message = `The storage state ${shown(path)} ${cause}. ${advice}`;
    throw new FidelityError('storage-state-invalid', message, { path: shown(path) });
  };
  let state: Partial<StorageState> | null;
  try {
    state = JSON.parse(decodeText(readFileSync(path)));
  } catch (error) {
    return refuse(errorCode(error) === 'ENOENT' ? 'does not exist' : 'cannot be read as JSON');
  }
  const arePairs = (list: unknown): boolean =>
    Array.isArray(list) && list.every((each) => typeof each?.name === 'string' && typeof each.value === 'string');
  const { cookies = [], origins = [] } = state ?? {};
  const hasOrigins = Array.isArray(origins) && origins.every((each) => arePairs(each?.localStorage));
  if (!(state?.cookies || state?.origins) || !arePairs(cookies) || !hasOrigins) {
    refuse('does not hold "cookies" and "origins" as Playwright writes them');
  }
  return { cookies, origins };
}

/** With each `${NAME}` taken from the environment. */
export function headerValue(name: string, template: string): string {
  const value = template.replace(/\$\{(\w+)\}/g, (_, variable: string) => {
    if (process.env[variable]) return process.env[variable].trim();
    const message = `The header "${name}" needs the environment variable ${variable}, which is not set.`;
    throw new FidelityError('header-invalid', message, { name, variable });
  });
  if (!/\p{Cc}/u.test(value)) return value;
  throw new FidelityError('header-invalid', `The value of the header "${name}" holds a line break.`, { name });
}

/** Keeps them out of reports, where a page or a server repeats them. */
export function hideCredentials({ storageState, headers = {} }: Credentials): void {
  try {
    for (const [name, template] of Object.entries(headers)) {
      const value = headerValue(name, template);
      for (const part of value.split(/[\s;=]+/)) if (part.length >= LEAST_TOKEN_LENGTH) hideSecret(part);
      hideSecret(value);
    }
    const { cookies = [], origins = [] } = storageState ? readStorageState(storageState) : {};
    for (const { value } of [...cookies, ...origins.flatMap(({ localStorage }) => localStorage)]) {
      // A stored value is often JSON with a token in it.
      for (const part of value.split('"')) if (part.length >= LEAST_TOKEN_LENGTH) hideSecret(part);
    }
  } catch (error) {
    // The page that needs them fails with this, and then nothing is sent. Other suites can still run.
    if (!(error instanceof FidelityError)) throw error;
  }
}
