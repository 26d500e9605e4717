import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith } from '../../helpers/project.js';
import { asserting, GREEN, html, pageWith, RED, render, renderPage, serve } from './helpers.js';

const TAG = '<meta name=viewport content="width=device-width">';
const LIME = html('Account', 'body{background:lime}');

test('an index.html is opened as its folder, or at a route', async () => {
  const app = (path) =>
    pageWith({ 'index.html': asserting(`location.href.endsWith('localhost${path}')`), 'about.html': LIME });
  expect((await render(app('/'))).at(5, 5)).toBe(GREEN);
  expect((await render(app('/shop/3?a=1'), { route: '/shop/3?a=1' })).at(5, 5)).toBe(GREEN);
  expect((await render(app('/'), { route: '/about' })).at(5, 50)).toBe(GREEN);
});

test.each([
  ['<div id=root></div><script type=module src=/base/app.js></script>', /is blank.*404 for base\/app\.js.*base path/],
  ['<p>Loading…</p><script src=app.js></script>', /empty shell.*404 for app\.js/],
  ['<div id=root></div><script>start()</script>', /is blank, and its script threw "ReferenceError/],
])('%s has no picture', async (body, message) => {
  await expect(renderPage(html(body))).rejects.toMatchObject({
    code: 'page-blank',
    message: expect.stringMatching(message),
  });
});

test('a sign-in page has no picture, and headers that pass it go to no other origin', async () => {
  const seen = [];
  const other = await serve({ '/a.png': (response) => response.end(String(seen.push(response.req.headers['x-key']))) });
  const { origin } = await serve({
    '/account': (response) =>
      response.req.headers['x-key'] === 'open'
        ? response.end(`${LIME}<img src=${other.origin}/a.png><img src=/away>`)
        : response.writeHead(302, { location: '/users/new?secret=1' }).end(),
    '/away': (response) => response.writeHead(302, { location: `${other.origin}/a.png` }).end(),
    '/users/new?secret=1': html('<input type=password>'),
  });
  await expect(render(`${origin}/account`)).rejects.toMatchObject({
    code: 'sign-in-required',
    fields: { to: `${origin}/users/new` },
  });
  const shot = await render(`${origin}/account`, { network: 'any', credentials: { headers: { 'X-Key': 'open' } } });
  expect([shot.at(399, 500), seen]).toEqual([GREEN, [undefined, undefined]]);
});

test('a storage state signs in, and neither it nor a header reaches a file or the terminal', async () => {
  const SECRETS = ['cookie-3f9a7c1e55', 'stored-8b2d4e6f01', 'header-5c7e9a1b33'];
  const { origin } = await serve({
    '/': (response) => {
      const { cookie, 'x-key': key } = response.req.headers;
      if (cookie !== `id=${SECRETS[0]}` || key !== `Key ${SECRETS[2]}`) return response.writeHead(401).end();
      response.end(
        `${LIME}<script>if (localStorage.token) throw new Error([document.cookie, localStorage.token, '${key}'])</script>`,
      );
    },
  });
  const folder = folderWith({
    'a.html': LIME,
    'state.json': {
      cookies: [{ name: 'id', value: SECRETS[0], domain: '127.0.0.1', path: '/', expires: -1, sameSite: 'Lax' }],
      origins: [{ origin, localStorage: [{ name: 'token', value: SECRETS[1] }] }],
    },
  });
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the setting's own syntax.
  const flags = ['--widths', '600', '--storage-state', 'state.json', '--header', 'X-Key: Key ${OURS}', '--json'];
  const env = { OURS: SECRETS[2], FIDELITY_CACHE: join(folder, 'cache') };
  const { code, stdout, stderr, report } = await fidelity(folder, ['compare', `${origin}/`, 'a.html', ...flags], env);
  expect([code, report.results[0].warnings]).toEqual([0, [expect.stringMatching(/(\[redacted\].*){3}/)]]);
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  const written = files
    .filter(({ name }) => name !== 'state.json')
    .map((each) => readFileSync(join(each.parentPath, each.name)));
  expect([stdout, stderr, ...written].join()).not.toMatch(new RegExp(SECRETS.join('|')));
});

test('a storage state is not served to the page', async () => {
  const location = pageWith({
    'index.html': asserting('!(await fetch("state.json")).ok'),
    'state.json': { cookies: [] },
  });
  const credentials = { storageState: join(location, '../state.json') };
  expect((await render(location, { credentials })).at(5, 5)).toBe(GREEN);
});

test('a phone has touch and no hover, and shrinks a page that has no viewport tag', async () => {
  const css =
    'div{width:490px;height:490px;background:red}@media(hover:none) and (pointer:coarse){div{background:lime}}';
  const [fitted, shrunk] = [
    await renderPage(html(`${TAG}<div>`, css), { device: 'phone' }),
    await renderPage(html('<div>', css), { device: 'phone' }),
  ];
  expect([fitted.at(399, 480), shrunk.width, shrunk.height, shrunk.at(198, 198), shrunk.at(202, 5)]).toEqual([
    GREEN,
    400,
    800,
    GREEN,
    '#ffffff',
  ]);
  expect((await renderPage(html('<div>', css))).at(5, 5)).toBe(RED);
});

test("a candidate that lacks its original's viewport tag fails at phone widths only", async () => {
  const folder = folderWith({ 'a.html': html(`${TAG}Hello`), 'b.html': html('Hello') });
  const { code, report } = await fidelity(folder, ['compare', 'a.html', 'b.html', '--widths', '390,768', '--json']);
  expect([code, report.results]).toMatchObject([1, [{ score: null, code: 'viewport-tag-missing' }, { score: 0 }]]);
});
