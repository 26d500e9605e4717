// A state is a view like any other.
import { expect, test } from 'vitest';
import { inspect } from '#harness/index.js';
import { blocksPng } from '../../helpers/pictures.js';
import { folderWith } from '../../helpers/project.js';
import { commitAll, helpersFor } from '../judge/projects.js';
import { html } from '../page/helpers.js';
import { SLOPPY, STATES, shop } from './shop.js';

const configWith = (states, widths = [400]) => ({
  'fidelity.config.json': { suites: { s: { originals: '*.html', candidate: 'site.html', widths, states } } },
});
const projectWith = (states, candidate, files) =>
  helpersFor(
    folderWith({
      ...configWith(states),
      '.gitignore': 'reports',
      'corpus/a.html': shop(),
      'site.html': candidate,
      ...files,
    }),
  );
const scoresOf = ({ report }) => report.results.map(({ view, score, defects }) => [view, score, defects]);
const { menu, hover, dark, scrolled, footer } = STATES;

test('one worker, two workers, shards and a filter all give the same scores', async () => {
  const project = projectWith(
    { hover, footer, menu, dark, scrolled },
    shop(SLOPPY, ['#5521b5', '#8b5cf6'], ['Lost property', 'Lost']),
  );
  const whole = scoresOf(await project.call('run', '--no-cache', '--workers', '1'));
  expect(whole.filter(([, score]) => score > 2).map(([view]) => view)).toEqual(['400', '400+hover', '400+menu']);
  expect(scoresOf(await project.call('run', '--no-cache', '--workers', '2'))).toEqual(whole);
  for (const part of [1, 2]) await project.cli('run', '--shard', `${part}/2`, '--out', `part-${part}`);
  expect(scoresOf(await project.call('merge', 'part-1', 'part-2'))).toEqual(whole);
  expect(scoresOf(await project.call('run', 's/a@*+menu'))).toEqual([whole[3]]);
  const { hints } = await inspect({ cwd: project.folder, view: 's/a@400+hover' });
  expect(hints[0]).toContain('should be #5521b5');
});

test('the cache notices other steps, and the gate a state that was changed or dropped', async () => {
  const project = projectWith({ hover, menu }, shop('', ['.foot:hover', '.none']));
  await project.cli('ratchet');
  commitAll(project);
  project.write(configWith({ hover: footer }));
  expect((await project.call('run')).report.results.map(({ status }) => status)).toEqual(['pass', 'fail']);
  const { code, report } = await project.call('gate', '--base', 'main');
  expect([code > 0, report.gate.loosened.map(({ what }) => what)]).toEqual([
    true,
    expect.arrayContaining(['Suite "s": the state "hover" changed', 'Suite "s": the state "menu" was dropped']),
  ]);
});

test('a state is held out at the widths between its own', async () => {
  const project = projectWith({}, shop(), {
    ...configWith({ dark, menu: { ...menu, widths: [360, 600] } }, [360, 900]),
    'holdout/widths.json': { widths: { s: [500, 800] } },
  });
  const { report } = await project.call('run', '--holdout', '--reveal');
  expect(report.results.map(({ view }) => view)).toEqual(['500', '500+dark', '500+menu', '800', '800+dark']);
});

test('new held-out widths stay out of where the original overflows', async () => {
  const page = html('<p style="width: 1000px">Boats every hour');
  const project = projectWith({}, page, { ...configWith({}, [1100]), 'corpus/a.html': page });
  await project.cli('holdout', 'rotate', '--draw', '4');
  expect(Math.min(...project.json('holdout/widths.json').widths.s)).toBeGreaterThan(1100);
});

test.each([
  [{ menu: { steps: [{ clik: 'a' }] } }, /Did you mean "click"/],
  [{ menu: { steps: [{ click: 'a', hover: 'b' }] } }, /exactly one of "click"/],
  [{ menu: { steps: [{ fill: 'input' }] } }, /"fill" and "value" go together/],
  [{ menu: { steps: [{ scroll: '300px' }] } }, /px as a number/],
  [{ menu: {} }, /needs "steps" or a "colorScheme"/],
  [{ 'a/b': dark }, /The name of a state/],
])('the states %j are refused', async (states, message) => {
  const { code, report } = await projectWith(states, '').call('run');
  expect([code, report.message]).toEqual([2, expect.stringMatching(message)]);
});

test('a state in a suite of pictures is an error, and not left out', async () => {
  const suites = { s: { originals: '*.png', candidate: 'corpus/{case}.png' } };
  const files = { 'fidelity.config.json': { states: { dark }, suites }, 'corpus/a.png': await blocksPng() };
  const { code, report } = await helpersFor(folderWith(files)).call('run');
  expect([code, report.results[0].code]).toEqual([2, 'states-unusable']);
});

test('the gate lets a dead state come to life, though it is not right yet', async () => {
  const dead = shop('', ['.book:hover', '.none'], ['burger.onclick', 'burger.ondrag']);
  const project = projectWith({ hover, menu }, dead);
  await project.cli('ratchet');
  project.write({ 'site.html': shop('', ['#5521b5', '#15803d'], ['Lost property', 'Lost luggage']) });
  const { report } = await project.call('gate');
  expect(report.results.map(({ status, score }) => [status, score > 2])).toEqual([
    ['pass', false],
    ['pass', true],
    ['pass', true],
  ]);
});

test.each([
  ['has no links', ['Timetable'], ['<a href=/times>', '<a style="color: #00e; text-decoration: underline">']],
  ['is dead, which its view says', [], ['burger.onclick', 'burger.ondrag']],
  [
    'hides the rest from screen readers',
    [],
    ['links.hidden = !links.hidden', 'links.hidden = false; form.ariaHidden = true'],
  ],
])('in a menu that %s, the semantics critic finds %j', async (_, names, edit) => {
  const { report } = await projectWith({ menu }, shop('', edit)).call('run', '--guarded');
  const { findings } = report.critics.find(({ name }) => name === 'semantics');
  expect(findings.map(({ message }) => /"(.*)"/.exec(message)[1])).toEqual(names);
});
