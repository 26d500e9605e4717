import { join } from 'node:path';
import { expect, test } from 'vitest';
import { headerValue, readStorageState } from '../../../renderers/page/credentials.ts';
import { fitsPhones, layoutWidthOf } from '../../../renderers/page/phone.ts';
import { folderWith } from '../../helpers/project.js';

test.each([
  ['width=device-width, initial-scale=1', 390, true],
  ['WIDTH = Device-Width; user-scalable=no', 390, true],
  ['initial-scale=0.5', 780, true],
  ['width=1024', 1024, false],
  ['min-width=device-width', 980, false],
  ['', 980, false],
])('the viewport tag "%s"', (tag, width, fits) => {
  expect([layoutWidthOf(tag, 390), fitsPhones(tag)]).toEqual([width, fits]);
});

test('a storage state is read as editors save it, and a bad one is refused without being quoted', () => {
  const state = JSON.stringify({ cookies: [{ name: 'a', value: 'b' }] });
  const folder = folderWith({
    bom: `\ufeff${state}\r\n`,
    wide: Buffer.from(`\ufeff${state}`, 'utf16le'),
    cut: '{"token-1',
    other: '[]',
  });
  for (const name of ['bom', 'wide']) expect(readStorageState(join(folder, name)).cookies).toHaveLength(1);
  expect(() => readStorageState(join(folder, 'cut'))).toThrow(/cut cannot be read as JSON\. Make/);
  expect(() => readStorageState(join(folder, 'other'))).toThrow(/does not hold "cookies"/);
  expect(() => readStorageState(join(folder, 'none'))).toThrow(/does not exist/);
});

test('a header is refused where its variable is not set, or it would start another', () => {
  expect(() => headerValue('A', ['$', '{NOT_SET_ANYWHERE}'].join(''))).toThrow(/NOT_SET_ANYWHERE, which is not set/);
  expect(() => headerValue('A', 'b\r\nC: d')).toThrow(/line break/);
});
