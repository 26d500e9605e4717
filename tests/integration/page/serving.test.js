import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openGateway } from '#renderers/page/server.js';
import { SITE_ORIGIN, Site } from '#renderers/page/site.js';
import { boxesPng } from '../../helpers/pictures.js';
import { folderWith } from '../../helpers/project.js';
import {
  asserting,
  GREEN,
  html,
  optionsWith,
  pageWith,
  RED,
  render,
  renderAt,
  renderPage,
  serve,
  WHITE,
} from './helpers.js';

const LIME = 'body{background:lime}';
const isServed = (path) => `(await fetch(${JSON.stringify(path)})).ok`;

describe('local files', () => {
  test('are served over HTTP from the folder of the page, so absolute paths and modules work', async () => {
    const shot = await renderPage({
      'index.html': html('<script type="module" src="/js/main.js"></script>'),
      'js/main.js': 'import colour from "./colour.js"; document.body.style.background = colour',
      'js/colour.js': 'export default "lime"',
    });
    expect(shot.at(5, 5)).toBe(GREEN);
    expect(shot.warnings).toEqual([]);
    expect(Object.keys(shot.loaded)).toHaveLength(3);
  });

  test('nothing outside the root is served, by .. or by symlink, nor are dotfiles', async () => {
    const refused = ['../outside.txt', '/..%2foutside.txt', '/%2e%2e/outside.txt', 'link.txt', 'up/outside.txt'];
    refused.push('.env', '.git/config', 'sub/.hidden', '%2eenv', 'alias.txt');
    const folder = folderWith({
      'outside.txt': 'x',
      'site/index.html': asserting(
        `${['plain.txt', 'inner.txt'].map(isServed).join(' && ')} && !(${refused.map(isServed).join(' || ')})`,
      ),
      ...Object.fromEntries(['plain.txt', '.env', '.git/config', 'sub/.hidden'].map((name) => [`site/${name}`, 'x'])),
    });
    const links = { 'link.txt': '../outside.txt', up: '..', 'alias.txt': '.env', 'inner.txt': 'plain.txt' };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, 'site', name));
    expect((await render(join(folder, 'site/index.html'))).at(5, 5)).toBe(GREEN);
  });

  test('"root" lets a page load from above its folder, and the message without it says so', async () => {
    const folder = folderWith({ 'shared.css': LIME, 'a/index.html': html('<link rel=stylesheet href=../shared.css>') });
    const page = join(folder, 'a/index.html');
    expect((await render(page, { root: folder })).at(5, 5)).toBe(GREEN);
    await expect(render(page)).rejects.toThrow(/404 for shared\.css.*set "root"/);
  });

  test('hidden folders are not served even inside the root', async () => {
    const folder = folderWith({ 'holdout/a.txt': 'x', 'index.html': asserting(`!${isServed('holdout/a.txt')}`) });
    const shot = await render(join(folder, 'index.html'), { hiddenFolders: [join(folder, 'holdout')] });
    expect(shot.at(5, 5)).toBe(GREEN);
  });

  test('names with spaces, accents, # and %, below a dotted folder', async () => {
    const name = '.work/café #1 [a]/50% page?.HTML';
    const folder = folderWith({
      [name]: html('<link rel=stylesheet href="my stylé.css">'),
      '.work/café #1 [a]/my stylé.css': LIME,
    });
    expect((await render(join(folder, name))).at(5, 5)).toBe(GREEN);
  });

  test('a page with no charset is read as UTF-8', async () => {
    expect((await renderPage(asserting('"é".length === 1'))).at(5, 5)).toBe(GREEN);
  });

  test('a page that sends the browser on is captured where it ends', async () => {
    for (const start of ['<meta http-equiv=refresh content="0;b.html">', '<script>location="b.html"</script>']) {
      expect((await renderPage({ 'index.html': html(start), 'b.html': html('', LIME) })).at(5, 5)).toBe(GREEN);
    }
  });

  test('storage does not carry over from one load to the next', async () => {
    const page = asserting('!localStorage.seen && !document.cookie && (localStorage.seen = document.cookie = "a=1")');
    for (let load = 0; load < 2; load++) expect((await renderPage(page)).at(5, 5)).toBe(GREEN);
  });
});

describe('the network', () => {
  const red = () => boxesPng([], { width: 50, height: 50, background: 'red' });

  test('"local" blocks pictures, fetches, frames, sockets and workers of other origins', async () => {
    const { origin, requests } = await serve({ '/a.png': await red() });
    const shot = await renderPage({
      'index.html':
        html(`<div style="height:50px;background:url(${origin}/a.png)"></div><iframe src="${origin}/frame"></iframe>
        <script>fetch('${origin}/fetch').catch(() => {}); new WebSocket('${origin.replace('http', 'ws')}/socket');
        navigator.sendBeacon('${origin}/beacon'); new Worker('worker.js')</script>`),
      'worker.js': `fetch('${origin}/worker').catch(() => {})`,
    });
    expect(requests).toEqual([]);
    expect(shot.at(5, 5)).toBe(WHITE);
    expect(shot.warnings).toContain(`"network": "local" blocked requests to ${origin}.`);
  });

  test('"allowOrigins" opens one origin, and not the one that it redirects to', async () => {
    const other = await serve({ '/b.png': await red() });
    const open = await serve({
      '/a.png': await red(),
      '/b.png': (response) => response.writeHead(302, { location: `${other.origin}/b.png` }).end(),
    });
    const page = html(`<img src="${open.origin}/a.png"><img src="${open.origin}/b.png">`);
    const shot = await renderPage(page, { allowOrigins: [open.origin] });
    expect(shot.at(5, 5)).toBe(RED);
    expect(other.requests).toEqual([]);
  });

  test('an outside request is scored with a warning, and says that files alone do not decide the picture', async () => {
    const { origin } = await serve({ '/a.png': await red() });
    const shot = await renderPage(html(`<img src="${origin}/a.png">`), { network: 'any' });
    expect(shot.at(5, 5)).toBe(RED);
    expect(shot.warnings).toEqual([expect.stringContaining(`made requests to ${origin}`)]);
    expect([shot.volatile, Object.keys(shot.loaded).length]).toEqual([true, 1]);
  });

  test.each(['any', 'local'])('a URL is loaded with its own assets, with "network": "%s"', async (network) => {
    const { origin } = await serve({ '/a?b=1': html('<link rel=stylesheet href=s.css>'), '/s.css': LIME });
    const shot = await render(`${origin}/a?b=1`, { network });
    expect([shot.at(5, 5), shot.warnings, shot.loaded]).toEqual([GREEN, [], undefined]);
  });

  test('a URL that answers with an error, or not at all, has no picture', async () => {
    const { origin, close } = await serve({ '/500': (response) => response.writeHead(500).end('<h1>Sorry</h1>') });
    await expect(render(`${origin}/500`)).rejects.toThrow(/did not load \(500/);
    await expect(render(`${origin}/none`)).rejects.toThrow(/did not load \(404/);
    close();
    await expect(render(`${origin}/`)).rejects.toThrow(/CONNECTION_REFUSED.*its server runs/);
  });
});

test('monospace is the font that Chromium itself takes, and not that of Playwright', async () => {
  const [generic, named] = await Promise.all(
    ['monospace', 'Courier New'].map((font) => renderPage(html('Ferry 12', `body{font:16px ${font}}`))),
  );
  expect(generic.isSameAs(named)).toBe(true);
});

test('the port that serves a page gives nothing to another program', async () => {
  const page = pageWith('<p>Private');
  const gateway = await openGateway();
  gateway.serve(new Site(page, optionsWith()), async () => {});
  onTestFinished(gateway.close);
  const statusWith = async (password) => {
    const headers = password ? { 'proxy-authorization': `Basic ${btoa(`fidelity:${password}`)}` } : {};
    const [response] = await once(
      get({ host: '127.0.0.1', port: gateway.port, path: `${SITE_ORIGIN}/`, headers }),
      'response',
    );
    return response.resume().statusCode;
  };
  expect(await Promise.all([undefined, 'guess', gateway.credentials.password].map(statusWith))).toEqual([
    407, 407, 200,
  ]);
});

test("a local page's https requests go through the user's proxy, but not to a host in no_proxy", async () => {
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('https_proxy', `http://127.0.0.1:${proxy.address().port}`);
  vi.stubEnv('no_proxy', 'direct.invalid');
  onTestFinished(() => proxy.close() && vi.unstubAllEnvs());
  await renderPage(html('<img src="https://cdn.invalid/a.png"><img src="https://direct.invalid/a.png">'), {
    network: 'any',
  });
  expect([...new Set(tunnels)]).toEqual(['cdn.invalid:443']);
});

test('the mouse is over nothing, not even the top left corner', async () => {
  const page = pageWith(html('<div style="height: 50px"></div>', 'div:hover { background: red }'));
  expect((await renderAt(page, [400, 500, 300])).map((shot) => shot.at(5, 5))).toEqual([WHITE, WHITE, WHITE]);
});
