import { beforeAll, expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith } from '../../helpers/project.js';
import { FONTS, pageWith } from './pages.js';

const CASES = {
  moved: [pageWith('.btn { translate: 0 4px }'), 'a.btn', 'a.btn is 4 px too low'],
  recoloured: [pageWith('h1 { color: #c0392b }'), 'h1', 'the text colour of h1 is #c0392b, should be #212529'],
  repainted: [
    pageWith('.banner { background: #d781c3 }'),
    'div.banner',
    'the background of div.banner is #d781c3, should be #81c3d7',
  ],
  narrow: [pageWith('.banner { margin-right: 30px }'), 'div.banner', 'div.banner is 30 px too narrow'],
  reworded: [pageWith('', ['pounds', 'crowns']), 'p.fare', 'p.fare says "crowns.", should say "pounds."'],
  hidden: [pageWith('h1 { color: transparent }'), 'h1', 'the text "Harbour ferry" is missing'],
  tall: [
    pageWith('.banner { height: 76px }'),
    'div.banner',
    'div.banner is 16 px too tall, which pushes what follows 16 px down',
  ],
  gap: [pageWith('.lead { margin-top: 40px }'), 'p.lead', 'the gap between h1 and p.lead is 24 px too large'],
};

let results;
beforeAll(async () => {
  const pages = Object.entries(CASES).flatMap(([name, [page]]) => [
    [`corpus/${name}.html`, pageWith()],
    [`site/${name}.html`, page],
  ]);
  const suites = { pages: { originals: '*.html', candidate: 'site/{case}.html', widths: [480], root: '.' } };
  const folder = folderWith({ ...FONTS, ...Object.fromEntries(pages), 'fidelity.config.json': { suites } });
  ({ results } = (await fidelity(folder, ['run', '--json'])).report);
});

test.each(Object.entries(CASES))('%s is one region, which names the element', (name, [, selector, hint]) => {
  const { regions, lostArea } = results.find(({ id }) => id === `pages/${name}@480`);
  expect(regions).toMatchObject([{ selector, hint: expect.stringContaining(hint) }]);
  expect(lostArea > 0).toBe(name === 'hidden');
});
