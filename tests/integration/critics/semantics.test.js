import { expect, test } from 'vitest';
import { folderWith } from '../../helpers/project.js';
import { helpersFor } from '../judge/projects.js';

const CSS = `<!doctype html><style>body * { all: unset; display: block; height: 30px; font: 16px/30px Arial }
  body .far { position: absolute; left: -999px } body .icon { width: 30px; background: #246 }</style><body>`;
const PARTS = {
  heading: ['<h1>Tide tables</h1>', '<div>Tide tables</div>'],
  link: ['<a href=/fares>Fares</a>', '<a>Fares</a>'],
  button: ['<button>Book</button>', '<div onclick="">Book</div>'],
  field: ['<input aria-label=Email>', '<div></div>'],
  image: ['<span class=icon role=img aria-label="A ferry"></span>', '<span class=icon></span>'],
};
const pageOf = (pick) =>
  CSS +
  Object.entries(PARTS)
    .map(([role, ways]) => pick(role, ways))
    .join('');
const ORIGINAL = pageOf((_, [right]) => right);

async function check(candidate, { critics, flags = ['--guarded'] } = {}) {
  const suites = { s: { originals: '*.html', candidate: 'site.html', widths: [300, 400] } };
  const files = { 'fidelity.config.json': { suites, critics }, 'corpus/a.html': ORIGINAL, 'site.html': candidate };
  const { code, report } = await helpersFor(folderWith(files)).call('run', ...flags);
  return { code, report, critic: report.critics?.find(({ name }) => name === 'semantics') };
}

test('a page of divs that looks the same fails a guarded check, with each item named once', async () => {
  const { code, report, critic } = await check(pageOf((_, [, plain]) => plain));
  expect([code, ...report.results.map(({ score }) => score)]).toEqual([1, 0, 0]);
  expect(critic.findings.map(({ rule }) => rule)).toEqual([
    'not-a-heading',
    'not-a-link',
    'not-a-button',
    'not-a-field',
    'not-an-image',
  ]);
  expect(critic.findings[0]).toEqual({
    rule: 'not-a-heading',
    file: 'site.html',
    message: '"Tide tables" at 8, 8 of s/a@300 is a heading in the original, and not in the candidate.',
    fix: 'Make it an <h1>.',
  });
});

test('roles in other markup pass, and so does an image that is described in other words', async () => {
  const other = ORIGINAL.replace(/<h1>(.*)<\/h1>/, '<div role=heading aria-level=2>$1</div>').replace(
    'A ferry',
    'Boat',
  );
  expect((await check(other)).critic.status).toBe('pass');
});

test('a heading that is hidden beside a div does not count', async () => {
  const { critic } = await check(
    pageOf((role, [right, plain]) => (role === 'heading' ? `<h1 class=far>Tide tables</h1>${plain}` : right)),
  );
  expect(critic.findings.map(({ rule }) => rule)).toEqual(['not-a-heading']);
});

test('it is off in a plain check, and the config can turn it on, off, or give its name to a command', async () => {
  const divs = pageOf((_, [, plain]) => plain);
  expect((await check(divs, { flags: [] })).code).toBe(0);
  expect((await check(divs, { flags: [], critics: { semantics: true } })).code).toBe(1);
  expect((await check(divs, { critics: { semantics: false } })).code).toBe(0);
  expect((await check(divs, { critics: { semantics: { command: ['true'] } } })).critic.status).toBe('pass');
});
