import sharp from 'sharp';
import { expect, test } from 'vitest';
import { defectsOf } from '../../../harness/explain/defects.js';
import { lossesOf } from '../../../harness/loop/losses.js';
import { scorePictures } from '../../../harness/score/index.js';
import { boxesPng } from '../../helpers/pictures.js';
import { folderWith } from '../../helpers/project.js';
import { reportOf } from './reports.js';

const [HEADER, BUTTON, BADGE] = [
  [20, 10, 200, 20],
  [200, 170, 90, 24, '#c33'],
  [250, 10, 30, 12, '#e90'],
];
const banner = (height) => [20, 40, 280, height, '#8cd'];
const note = (y) => [20, y, 160, 30, '#275'];
const ORIGINAL = [HEADER, banner(40), note(90), BUTTON];
const TOO_TALL = [HEADER, banner(110), note(160), BUTTON];

async function measured(boxes, defects) {
  const pngs = await Promise.all([ORIGINAL, boxes].map((each) => boxesPng(each)));
  const raws = await Promise.all(pngs.map((png) => sharp(png).raw().toBuffer({ resolveWithObject: true })));
  const { score, matches } = scorePictures(...raws.map(({ data, info }) => ({ data, ...info })));
  const view = { score, defects: { ...defectsOf(matches), ...defects }, images: { candidate: 'a.png' } };
  return reportOf({ a: view }, { folder: folderWith({ 'a.png': pngs[1] }) });
}

const losesContent = async (before, after) => ((await lossesOf(before, after)).get('s/a') ?? []).length > 0;

test.each([
  ['deleting a block that is too tall, and closing its gap', TOO_TALL, [HEADER, note(40), BUTTON], true],
  ['deleting it, and leaving the gap that the original has', TOO_TALL, [HEADER, note(90), BUTTON], true],
  ['fixing one block, and deleting another', TOO_TALL, [HEADER, banner(40), note(90)], true],
  ['shrinking it', TOO_TALL, ORIGINAL, false],
  [
    'shrinking it while something else is missing',
    [HEADER, banner(110), note(160), BADGE],
    [HEADER, banner(40), note(90), BADGE],
    false,
  ],
  [
    'removing what is surplus while something else is missing',
    [HEADER, banner(40), note(90), BADGE],
    [HEADER, banner(40), note(90)],
    false,
  ],
])('%s', async (_name, before, after, isLoss) => {
  expect(await losesContent(await measured(before), await measured(after))).toBe(isLoss);
});

test('a match that goes while its piece stays is no loss', async () => {
  const after = await measured([HEADER, banner(40), note(94), BUTTON], { lost: 'panel 200,170 90x24' });
  expect(await losesContent(await measured(ORIGINAL), after)).toBe(false);
});
