import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { folderWith } from '../../helpers/project.js';
import { helpersFor } from '../judge/projects.js';
import { html, serve } from '../page/helpers.js';
import { shop } from './shop.js';

const shotsIn = ({ folder }, root = 'corpus') =>
  readdirSync(join(folder, root, 'shots/p')).flatMap((name) => /(.*)\.png$/.exec(name)?.[1] ?? []);
const failing = ({ report }) => report.results.filter(({ status }) => status !== 'pass').map(({ view }) => view);

async function captured(page, flags, files = {}) {
  const project = helpersFor(folderWith({ 'page.html': page, 'rebuilt/p/index.html': page, ...files }));
  const { report } = await project.call('capture', 'page.html', '--name', 'p', ...flags.split(' '));
  return { ...project, result: report };
}

describe('by default', () => {
  let project;
  beforeAll(async () => {
    project = await captured(shop(), '--widths 390,900 --holdout-widths 500');
  });

  test('capture finds menus, hover and focus styles, a fixed header and a dark scheme, by role and name', () => {
    expect(project.result.states.toSorted()).toEqual([
      'dark',
      'focus-about-the-harbour',
      'focus-book-a-crossing',
      'focus-day',
      'focus-terms',
      'hover-about-the-harbour',
      'hover-book-a-crossing',
      'menu',
      'open-night',
      'open-terms',
      'scrolled',
    ]);
    expect(project.json('corpus/shots/p/manifest.json')).toMatchObject({
      format: 2,
      states: { menu: { steps: [{ click: 'role=button[name="Open main menu"]' }] }, dark: { colorScheme: 'dark' } },
    });
    expect(shotsIn(project)).toEqual(expect.arrayContaining(['390+menu', '900+hover-book-a-crossing']));
    expect(shotsIn(project, 'holdout').sort()).toEqual(['500', '500+dark', '500+menu', '500+scrolled']);
  });

  test('the page itself passes, guarded and held out, with the same results when they come from the cache', async () => {
    const [first, second] = [await project.call('run', '--guarded'), await project.call('run', '--guarded')];
    expect([first.code, first.report.results.filter(({ score }) => score !== 0)]).toEqual([0, []]);
    expect(first.report.critics.map(({ name, status }) => `${name} ${status}`)).toContain('semantics pass');
    expect(second.report.results).toEqual(first.report.results);
    expect((await project.call('run', '--holdout')).report.holdout).toMatchObject({ views: 4, passed: 4 });
  });

  test('the brief gives the states and the outline', async () => {
    const { stdout } = await project.cli('brief');
    expect(stdout).toContain('- `menu`: `click role=button[name="Open main menu"]`');
    expect(stdout).toMatch(/Headings:\n +h1: Boats every hour\n.*Form fields:\n +Email/s);
  });

  test('a state has a ceiling, which a menu that stops working breaks', async () => {
    expect((await project.cli('ratchet')).code).toBe(0);
    project.write({ 'rebuilt/p/index.html': shop('', ['burger.onclick', 'burger.ondrag']) });
    const gated = await project.call('gate');
    expect([gated.code, failing(gated), gated.report.results.find(({ state }) => state === 'menu').code]).toEqual([
      1,
      ['390+menu'],
      'content-lost',
    ]);
    expect((await project.call('run', '--holdout')).report.holdout).toMatchObject({ passed: 3, overfitted: false });
  });

  test('more widths are held out with the same states', async () => {
    await project.cli('capture', 'page.html', '--name', 'p', '--holdout-only', '--holdout-widths', '450');
    expect(shotsIn(project, 'holdout')).toEqual(expect.arrayContaining(['450', '450+menu', '500+menu']));
  });
});

test('capture follows no link, submits no form and sends nothing', async () => {
  const opens = 'aria-expanded=false style="display: block; margin: 9px"';
  const { origin, requests } = await serve({
    '/': html(`<a href=/link ${opens}>Link</a><form action=/form><button ${opens}>Send</button></form>
      <button ${opens} onclick="location = '/script'">Leave</button>
      <button ${opens} onclick="document.forms[0].submit()">Submit</button>
      <button ${opens} onclick="fetch('/write', { method: 'POST' }).catch(() => {}); more.hidden = false">Order</button>
      <details><summary>Why "sea" air?</summary>It is salty.</details><p id=more hidden>Thank you`),
  });
  const project = helpersFor(folderWith());
  const { report } = await project.call('capture', `${origin}/`, '--name', 'p', '--widths', '400', '--draw', '0');
  const more = await project.call('capture', `${origin}/`, '--name', 'p', '--holdout-only', '--holdout-widths', '500');
  expect([more.code, shotsIn(project, 'holdout')]).toEqual([0, expect.arrayContaining(['500+open-order'])]);
  expect([...new Set(requests)].filter((path) => path !== '/favicon.ico')).toEqual(['/']);
  expect(report.states.filter((name) => name.startsWith('open'))).toEqual(['open-why-sea-air', 'open-order']);
});

test("a link is found without its icon's description, and a long accordion is cut short", async () => {
  const items = Array.from({ length: 9 }, (_, at) => `<details><summary>Question ${at}</summary>Answer</details>`).join(
    '',
  );
  const page = (alt) =>
    html(
      `<a href=/><svg role=img aria-label="${alt}" width=9 height=9></svg> Get it (free)</a>${items}`,
      'a:hover { color: red }',
    );
  const project = await captured(page('Arrow icon'), '--widths 400 --draw 0', { 'rebuilt/p/index.html': page('') });
  expect(project.result.states.filter((name) => name.startsWith('open'))).toHaveLength(6);
  expect(project.result.states).toContain('hover-get-it-free');
  expect(failing(await project.call('run'))).toEqual([]);
});

test('a dark capture in a light suite is checked in the dark', async () => {
  const suites = { rebuild: { originals: 'shots/*/', candidate: 'rebuilt/{case}/index.html' } };
  const project = await captured(shop(), '--widths 400 --draw 0 --no-states --color-scheme dark', {
    'fidelity.config.json': { suites },
  });
  expect((await project.call('run')).report.results.map(({ view, score }) => [view, score])).toEqual([['400', 0]]);
});

test("the config's states are captured too, and one without a screenshot is an error", async () => {
  const config = (states) => ({
    'fidelity.config.json': {
      suites: { rebuild: { originals: 'shots/*/', candidate: 'rebuilt/{case}/index.html', states } },
    },
  });
  const typed = { steps: [{ fill: 'role=textbox', value: 'hunter2' }], widths: [360] };
  const project = await captured(shop(), '--widths 400 --draw 0 --no-states', config({ typed }));
  expect([shotsIn(project).sort(), project.json('corpus/shots/p/manifest.json').format]).toEqual([
    ['360', '360+typed', '400'],
    1,
  ]);
  project.write(config({ typed, night: { colorScheme: 'dark' } }));
  const { code, report } = await project.call('run');
  expect([code, ...report.results.map((result) => `${result.view} ${result.code}`)]).toEqual([
    2,
    '360 undefined',
    '360+night state-screenshot-missing',
    '360+typed undefined',
    '400 undefined',
  ]);
});

test('no width is held out below the visible ones where the header then covers the title', async () => {
  const bar =
    'header { position: fixed; inset: 0 0 auto; background: #eee; font: 16px/30px Arial } i { display: inline-block; width: 160px } h1 { margin: 0; padding-top: 40px }';
  const narrowest = async (css) => {
    const project = await captured(
      html('<header><i>Harbour</i><i>Menu</i></header><h1>Boats</h1>', bar + css),
      '--widths 320,600 --no-states',
    );
    return Math.min(...shotsIn(project, 'holdout').map(Number));
  };
  expect(await narrowest('')).toBeGreaterThan(320);
  expect(await narrowest('i { width: 90px }')).toBeLessThan(320);
});
