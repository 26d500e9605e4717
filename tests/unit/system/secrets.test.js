import { afterEach, expect, it, vi } from 'vitest';
import { hideSecret, redacted, redactedData } from '#harness/system/secrets.js';

afterEach(() => vi.unstubAllEnvs());

it.each([
  'GITHUB_TOKEN',
  'AWS_SECRET_ACCESS_KEY',
  'OPENAI_API_KEY',
  'DB_PASSWORD',
  'PGPASSWORD',
  'MYSQL_PWD',
  'npm_config__authToken',
  'SENTRY_DSN',
  'SLACK_WEBHOOK_URL',
  'FIDELITY_QUEUE',
])('hides the value of %s, however it is spelled', (name) => {
  const value = 's3/cr"t+x';
  vi.stubEnv(name, `${value}\n`);
  const spellings = [value, encodeURIComponent(value), JSON.stringify(value).slice(1, -1), btoa(value)];
  expect(redacted(spellings.join(' '))).toBe('[redacted] [redacted] [redacted] [redacted]');
});

it.each(['GIT_AUTHOR_NAME', 'SSH_AUTH_SOCK', 'PWD', 'KEYBOARD', 'TOKEN_FILE'])('leaves the value of %s', (name) => {
  vi.stubEnv(name, 'innocent');
  expect(redacted('innocent')).toBe('innocent');
});

it('hides each line of a key, the password in any variable, and what it was told to', () => {
  vi.stubEnv('DEPLOY_KEY', 'first-line\nsecond-line');
  vi.stubEnv('DATABASE_URL', 'postgres://app:hunter22@db/app');
  hideSecret('from-a-header');
  expect(redacted('second-line hunter22 from-a-header')).toBe('[redacted] [redacted] [redacted]');
});

it.each([
  ['https://me:p@ss@example.com/a did not load.', 'https://[redacted]@example.com/a did not load.'],
  ['(404 for http://example.com/a?sig=abc&v=3).', '(404 for http://example.com/a?sig=[redacted]&v=3).'],
  ['api/data?key=abc, and more', 'api/data?key=[redacted], and more'],
  ['"https://example.com/?abcdef"', '"https://example.com/?[redacted]"'],
  ['https://example.com/?YWJjZA==', 'https://example.com/?[redacted]'],
  ['http://localhost:{port}/#access_token=abc', 'http://localhost:{port}/#access_token=[redacted]'],
  ['Did you mean "a"? See pages/a@390, a?.b or div#main.', 'Did you mean "a"? See pages/a@390, a?.b or div#main.'],
])('redacts %s, and a second time changes nothing', (text, safe) => {
  expect([redacted(text), redacted(safe)]).toEqual([safe, safe]);
});

it('keeps the names and paths by which a result is found', () => {
  vi.stubEnv('DB_PASSWORD', 'harbour');
  const names = { id: 'pages/harbour@390', images: { diff: 'pictures/pages/harbour/390.diff.png' }, score: 1 };
  expect(redactedData({ ...names, regions: [{ hint: 'says harbour' }] })).toEqual({
    ...names,
    regions: [{ hint: 'says [redacted]' }],
  });
});
