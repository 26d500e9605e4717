// To add a test, drop NAME.original.png and NAME.candidate.png into a folder. Under should-fail, NAME starts with the
// kind of the top region. The pairs are cut from this repo's own pages, and model-labelled.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scorePictures } from '#harness/score/index.js';
import { readPicture } from '#renderers/image/decode.js';

const folderOf = (verdict) => join(import.meta.dirname, 'fixtures', verdict);
const namesIn = (verdict) =>
  readdirSync(folderOf(verdict)).flatMap((file) => /^(.+)\.original\.png$/.exec(file)?.[1] ?? []);

async function scoreOf(verdict, name) {
  const read = async (side) => (await readPicture(join(folderOf(verdict), `${name}.${side}.png`), '#ffffff')).decode();
  return scorePictures(await read('original'), await read('candidate'), { scale: name.endsWith('@2x') ? 2 : 1 });
}

test.each(namesIn('should-match'))('%s matches', async (name) => {
  expect(await scoreOf('should-match', name)).toMatchObject({ score: 0, regions: [] });
});

test.each(namesIn('should-fail'))('%s is a region', async (name) => {
  const { score, regions } = await scoreOf('should-fail', name);
  expect(score).toBeGreaterThan(0);
  expect(regions[0].kind).toBe(name.split('-')[0]);
});
