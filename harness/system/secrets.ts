const HIDDEN = '[redacted]';
/** Hiding a shorter value would damage innocent text, and tell what it is. */
const MIN_LENGTH = 6;
const SECRET_NAME =
  /(TOKEN|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|APIKEY|WEBHOOK|AUTHORIZATION|CONNECTION_?STRING)|(^|_)(KEY|PASS|PW|PAT|AUTH|COOKIE|DSN|JWT|BEARER|SALT)S?($|_)|._PWD$|^FIDELITY_(QUEUE|SEAL)$/i;
/** These name where a secret is, or how it is used. */
const NAME_OF_A_PLACE = /_(FILE|PATH|DIR|SOCK|TYPE|NAME)$|^GIT_CONFIG_KEY_|^TOKENIZERS_/i;
/** Parameters that say which font, design or version is meant. */
const PLAIN_PARAMETERS = /^(family|display|subset|node-id|version-id|v|w|h|width|height)$/;
/** Results are found again by these, and they hold no free text. */
const NAMES_AND_PATHS = new Set('id suite case view views code status kind images crop digests folder'.split(' '));

const registered = new Set<string>();
let compiled: { from: string; pattern?: RegExp } | undefined;

/** Hides a value that came from elsewhere than the environment, such as a header's. */
export function hideSecret(value: string): void {
  registered.add(value);
}

/** Text without the values of secret-looking variables, and without the credentials and queries of URLs. */
export function redacted(text: string): string {
  return redactor()(text);
}

/** A copy of plain data with all of its free text redacted. */
export function redactedData<T>(data: T): T {
  const redact = redactor();
  const copy = (value: unknown): unknown => {
    if (typeof value === 'string') return redact(value);
    if (value === null || typeof value !== 'object') return value;
    if (Array.isArray(value)) return value.map(copy);
    const entries = Object.entries(value);
    return Object.fromEntries(entries.map(([key, each]) => [key, NAMES_AND_PATHS.has(key) ? each : copy(each)]));
  };
  return copy(data) as T;
}

/** For data that must stay whole otherwise, such as a design with links in it. */
export function withoutSecretValues(text: string): string {
  const pattern = secretPattern();
  return pattern ? text.replace(pattern, HIDDEN) : text;
}

function redactor(): (text: string) => string {
  const pattern = secretPattern();
  return (text) => withoutUrlSecrets(pattern ? text.replace(pattern, HIDDEN) : text);
}

function withoutUrlSecrets(text: string): string {
  return text
    .replace(/(?<=:\/\/)[^\s/?#"<>]+@/g, `${HIDDEN}@`)
    .replace(
      /(?<=[\w/}])(\?(?=[^\s"'<>]{0,200}=)|#(?=\w+=)|(?<=:\/\/\S{1,2000})\?)([^\s"'<>]*[^\s"'<>.,;:)])/g,
      (_, mark, query) => mark + withoutValues(query),
    );
}

function withoutValues(query: string): string {
  return query.replace(/[^&#]+/g, (parameter) => {
    const name = /^([^=]+)=(?!=*$)/.exec(parameter)?.[1];
    if (name === undefined) return HIDDEN;
    return PLAIN_PARAMETERS.test(name) ? parameter : `${name}=${HIDDEN}`;
  });
}

function secretPattern(): RegExp | undefined {
  const values = [
    ...registered,
    ...Object.entries(process.env).flatMap(([name, value = '']) => secretsIn(name, value)),
  ];
  const from = values.join('\0');
  if (compiled?.from !== from) {
    const lines = values.flatMap((value) => [value, ...value.split('\n')].map((each) => each.trim()));
    const spellings = lines.filter(({ length }) => length >= MIN_LENGTH).flatMap(spellingsOf);
    const longestFirst = [...new Set(spellings)].sort((a, b) => b.length - a.length);
    const escaped = [HIDDEN, ...longestFirst].map((each) => each.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    compiled = { from, pattern: longestFirst.length > 0 ? new RegExp(escaped.join('|'), 'g') : undefined };
  }
  return compiled.pattern;
}

function secretsIn(name: string, value: string): string[] {
  const password = /:\/\/[^\s/:@]*:([^\s/]+)@/.exec(value)?.[1];
  const isSecret = SECRET_NAME.test(name) && !NAME_OF_A_PLACE.test(name);
  // A scheme such as "Bearer" is printed apart from its token.
  const token = isSecret ? /^\w+ (\S+)$/.exec(value)?.[1] : undefined;
  return [isSecret ? value : undefined, token, password].filter((each) => each !== undefined);
}

/** As a program or a server may echo it. */
function spellingsOf(secret: string): string[] {
  const base64 = Buffer.from(secret).toString('base64').replace(/=+$/, '');
  return [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1), base64];
}
