import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith } from '../../helpers/project.js';
import { SLOPPY, STATES, shop } from './shop.js';

/** The results of a candidate at 400 px by state, with `rest` for the page at rest. */
async function check(candidate, states = STATES, { original = shop(), flags = [], ...settings } = {}) {
  const suites = { s: { originals: '*.html', candidate: 'site.html', widths: [400], states, ...settings } };
  const cwd = folderWith({ 'fidelity.config.json': { suites }, 'corpus/a.html': original, 'site.html': candidate });
  const { report } = await fidelity(cwd, ['run', '--json', ...flags]);
  return { cwd, report, ...Object.fromEntries(report.results.map((result) => [result.state ?? 'rest', result])) };
}

const only = (name) => ({ [name]: STATES[name] });
const statuses = ({ report }) => report.results.map(({ view, status }) => `${view} ${status}`);

test('a right page scores 0 in each state, which is a view with a name, a width and a state', async () => {
  const { report, menu, scrolled, rest } = await check(shop('', ['<h1>', '<section></section><h1>']));
  expect(report.results.map(({ view, score }) => [view, score])).toEqual(
    ['400', ...Object.keys(STATES).map((name) => `400+${name}`)].map((view) => [view, 0]),
  );
  expect(report.results.flatMap(({ warnings }) => warnings)).toEqual([]);
  expect(menu).toMatchObject({ id: 's/a@400+menu', width: 400, state: 'menu' });
  expect(menu.images.original).toBe('pictures/s/a/400+menu.original.png');
  expect(scrolled.sizes.original).toEqual({ width: 400, height: 800 });
  expect(menu.sizes.original.height).toBeGreaterThan(rest.sizes.original.height);
});

test.each([1, 2])("a page's faults at rest are not listed again in its states, at %s×", async (scale) => {
  expect(statuses(await check(shop(SLOPPY), STATES, { scale }))).toEqual([
    '400 fail',
    ...Object.keys(STATES).map((name) => `400+${name} pass`),
  ]);
});

describe.each([
  ['otherwise right', ''],
  ['that is also wrong at rest', SLOPPY],
])('in a page %s', (_, css) => {
  test.each([
    ['menu', 'is dead', ['burger.onclick', 'burger.ondrag'], /nothing changes .* shows "Timetable Fares/],
    ['menu', 'lacks an item', ['<li><a href=/help>Lost property</a>', ''], /Lost property/],
    ['menu', 'covers the page', ['#links {', '#links { position: absolute; inset: 56px 16px auto;'], /./],
    ['dialog', 'is dead', ['note.showModal()', '0'], /nothing changes .* shows "Terms of travel/],
    ['dialog', 'has another word', ['Dogs ride', 'Cats ride'], /says "Cats", should say "Dogs"/],
    ['tabs', 'show another fare', ['18 euros', '19 euros'], /says "19", should say "18"/],
    ['tabs', 'do not mark the chosen one', ['each.ariaSelected = each === tab', '0'], /./],
    ['error', 'is never shown', ["'Enter a valid address'", "''"], /Enter a valid address/],
    ['error', 'is not red', ['.error { color: #c00', '.error { color: #222'], /is #222222, should be #cc0000/],
    ['dark', 'is not there', ['scheme: dark', 'scheme: none'], /nothing changes .* from #ffffff to #15181c/],
    ['dark', 'leaves one link unreadable', ['.foot { color: #aaa }', '.foot { color: #15181c }'], /About the harbour/],
    ['hover', 'is lost', ['.book:hover', '.none'], /nothing changes .* in a\.book.* from #6c2bd9 to #5521b5/],
    ['hover', 'has another colour', ['#5521b5', '#8b5cf6'], /is #8b5cf6, should be #5521b5/],
    ['footer', 'is lost below the first screen', ['.foot:hover', '.none'], /nothing changes .* to #c2410c/],
    [
      'scrolled',
      'takes the header away',
      ['position: fixed', 'position: absolute'],
      /only scrolls past .* shows "Harbour Ferries/,
    ],
  ])('%s %s', async (name, _what, edit, hint) => {
    const { report, [name]: result } = await check(shop(css, edit), only(name));
    expect(result.status).toBe('fail');
    expect(result.regions.map((region) => region.hint).join('\n')).toMatch(hint);
    const { hint: said, examples } = report.causes.find(({ kind }) => kind === 'state');
    expect(said).toContain(`In the state "${name}"`);
    expect([examples[0].box.width, examples[0].candidateBox.width]).toEqual([expect.any(Number), expect.any(Number)]);
  });
});

test.each([
  ['a shadow', 'box-shadow: 0 4px 12px #0005', ''],
  ['a ring', 'box-shadow: 0 0 0 4px #cabffd', 'box-shadow: 0 0 0 4px #86efac'],
  ['a lift of 2 px', 'translate: 0 -2px', ''],
  ['a darker border beside the right fill', 'border-color: #888; background: #fafafa', 'background: #fafafa'],
  ['no style at all', '', 'background: #ddd'],
])('a hover that should have %s fails with another', async (_, wanted, found) => {
  const page = (style) =>
    shop(`.book, .book:hover { background: #fff; color: #222; border: 1px solid #ddd } a.book:hover { ${style} }`);
  const { hover, rest } = await check(page(found), only('hover'), { original: page(wanted) });
  expect([rest.score, hover.status]).toEqual([0, 'fail']);
});

test('a menu that is a picture of its words fails a guarded check', async () => {
  const states = only('menu');
  const { cwd, report, menu } = await check(shop(), states);
  const picture = await sharp(join(cwd, report.folder, menu.images.original))
    .extract({ left: 16, top: 56, width: 368, height: 88 })
    .png()
    .toBuffer();
  const pasted = shop('#links { padding: 0 } #links img { display: block }').replace(
    /<li>.*property<\/a>/,
    `<img src="data:image/png;base64,${picture.toString('base64')}">`,
  );
  const { critics } = (await check(pasted, states, { flags: ['--guarded'] })).report;
  expect(critics.find(({ name }) => name === 'pastedPictures').status).toBe('fail');
});

test('a box that stays white in the dark is a critical defect', async () => {
  const { dark } = await check(shop('', ['dark) {', 'dark) { form { background: #fff }']), only('dark'));
  expect(dark.criticalDefects[0]).toMatchObject({
    kind: 'changed',
    hint: expect.stringContaining('is #ffffff, should be #15181c'),
  });
});

test('a menu that is always open fails its state too', async () => {
  const { menu } = await check(
    shop('', ['id=links hidden', 'id=links'], ['links.hidden = !links.hidden', '0']),
    only('menu'),
  );
  expect(menu.status).toBe('fail');
});

test('a link that scrolls the page shows that screen, and a dead one fails', async () => {
  const original = shop('', ['href=/book', 'href=#end'], ['<footer>', '<footer id=end>']);
  const states = { jump: { steps: [{ click: 'text=Book a crossing' }] } };
  const [right, dead] = [
    await check(original, states, { original }),
    await check(original.replace('id=end', ''), states, { original }),
  ];
  expect([right.jump.score, right.jump.sizes.original.height, dead.jump.status]).toEqual([0, 800, 'fail']);
});

test('a page that scrolls in a pane is scrolled there', async () => {
  const original = shop(
    'html { overflow: hidden } body { box-sizing: border-box; height: 100vh; overflow: auto; position: relative }',
  );
  const { scrolled } = await check(original.replace('position: fixed', 'position: absolute'), only('scrolled'), {
    original,
  });
  expect(scrolled.regions[0].hint).toMatch(/shows "Harbour Ferries/);
});

test('what a rule ignores is ignored in the states of its view', async () => {
  const ignore = [{ selector: '.book', views: [400], reason: 'It is being redesigned.' }];
  const { hover } = await check(shop('', ['.book:hover', '.none']), only('hover'), { ignore });
  expect([hover.score, hover.diagnostics[0].code]).toEqual([0, 'state-changes-nothing']);
});

describe('a step that cannot be taken', () => {
  const unnamed = shop('', [' aria-label="Open main menu"', '']);

  test('fails the view of a candidate that lacks its target, and says which', async () => {
    const { menu, rest } = await check(unnamed, only('menu'));
    expect(menu).toMatchObject({
      status: 'fail',
      score: null,
      code: 'state-target-missing',
      fields: { state: 'menu', step: 1 },
    });
    expect([menu.message, rest.status]).toEqual([
      expect.stringContaining('click role=button[name="Open main menu"]'),
      'pass',
    ]);
  });

  test('fails the view of a candidate whose target is covered', async () => {
    const covered = shop('header::after { content: ""; position: absolute; inset: 0 }');
    expect((await check(covered, only('menu'), { timeout: 9 })).menu).toMatchObject({
      status: 'fail',
      code: 'state-step-failed',
    });
  });

  test('is an error in the original', async () => {
    expect((await check(shop(), only('menu'), { original: unnamed })).menu).toMatchObject({
      status: 'error',
      code: 'state-target-missing',
    });
  });

  test.each([
    [{ click: 'role=button[' }, 'selector-invalid'],
    [{ press: 'Entr' }, 'state-step-failed'],
  ])('is an error for %j', async (step, code) => {
    expect((await check(shop(), { slip: { steps: [step] } })).slip).toMatchObject({ status: 'error', code });
  });
});

test('a state has its own widths and cases', async () => {
  const states = { menu: { ...STATES.menu, widths: [360] }, other: { ...STATES.dark, cases: 'b' } };
  expect(statuses(await check(shop(), states, { widths: [800] }))).toEqual(['360+menu pass', '800 pass']);
});
