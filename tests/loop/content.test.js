import { expect, test } from 'vitest';
import { boxesPng } from '../helpers/pictures.js';
import { loopOf, pictureProject } from './projects.js';

const [HEADER, BUTTON, BADGE] = [
  [20, 10, 200, 20],
  [200, 170, 90, 24, '#c33'],
  [250, 10, 30, 12, '#e90'],
];
const banner = (height) => [20, 40, 280, height, '#8cd'];
const note = (y) => [20, y, 160, 30, '#275'];

/** Gives the outcome of each step, taken in turn from `start`. */
async function outcomesOf(start, steps) {
  const original = await boxesPng([HEADER, banner(40), note(90), BUTTON]);
  const files = { 'corpus/a.png': original, 'out/a.png': await boxesPng(start) };
  for (const [index, boxes] of steps.entries()) files[`steps/to-${index}.png`] = await boxesPng(boxes);
  const { attempts } = await loopOf(
    pictureProject({}, files),
    steps.map((_, index) => `cp steps/to-${index}.png out/a.png`),
  );
  return attempts.map(({ kept, reason }) => (kept ? 'kept' : /lost content/.exec(reason)?.[0]));
}

test('deleting a block that is too tall loses content, whether its gap closes or not', async () => {
  const steps = [
    [HEADER, note(40), BUTTON],
    [HEADER, note(90), BUTTON],
    [HEADER, banner(40), note(90), BUTTON],
  ];
  expect(await outcomesOf([HEADER, banner(110), note(160), BUTTON], steps)).toEqual([
    'lost content',
    'lost content',
    'kept',
  ]);
});

test('shrinking what is too large and removing what is surplus are kept while something else is missing', async () => {
  const steps = [
    [HEADER, banner(40), note(90), BADGE],
    [HEADER, banner(40), note(90)],
  ];
  expect(await outcomesOf([HEADER, banner(110), note(160), BADGE], steps)).toEqual(['kept', 'kept']);
});
