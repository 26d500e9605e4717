import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findOwnPairs } from '#harness/calibrate/own-pairs.js';
import { folderWith } from '../../helpers/project.js';

function pairsAmong(names) {
  const folder = folderWith(Object.fromEntries(names.map((name) => [`${name}.png`, ''])));
  return findOwnPairs({ folder, corpus: join(folder, 'corpus') });
}

test('pairs are found under the names that people give them', async () => {
  const names = ['two/first', 'two/second', 'mixed/original', 'mixed/mine', 'logo', 'logo.candidate'];
  const inFolder = ['text-before/original', 'text-before/candidate'];
  const pairs = await pairsAmong([...names, ...inFolder].map((name) => `should-match/${name}`));
  expect(pairs.map(({ id }) => id.split('/')[1])).toEqual(['logo', 'mixed', 'text-before', 'two']);
});

test('a picture without its other half is refused', async () => {
  await expect(pairsAmong(['should-fail/x/original'])).rejects.toMatchObject({
    code: 'fixture-unpaired',
    message: expect.stringContaining('should-fail/x/original.png is in no pair'),
  });
});
