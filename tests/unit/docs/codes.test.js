import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { CODES } from '#harness/model/codes.js';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const codes = Object.values(CODES).flatMap(Object.keys);

test('each code is listed once', () => {
  expect(codes.filter((code, index) => codes.indexOf(code) !== index)).toEqual([]);
});

test('the product uses every code', () => {
  const source = ['harness', 'renderers']
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(ROOT, folder, name)))
    .filter((path) => path.endsWith('.ts') && path !== join(ROOT, 'harness/model/codes.ts'))
    .map((path) => readFileSync(path, 'utf8'))
    .join('');
  // The loop puts its reason to stop behind this prefix.
  expect(codes.filter((code) => !source.includes(`'${code.replace(/^stopped-on-/, '')}'`))).toEqual([]);
});
