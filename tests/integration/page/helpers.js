import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, onTestFinished } from 'vitest';
import { warned } from '#harness/model/diagnostics.js';
import { createHost } from '#renderers/host.js';
import { openSource, sourceAt } from '#renderers/kinds.js';
import { DEFAULT_RENDER_OPTIONS } from '#renderers/options.js';
import { folderWith, ROOT } from '../../helpers/project.js';

export const [RED, GREEN, BLUE, WHITE] = ['#ff0000', '#00ff00', '#0000ff', '#ffffff'];
export const INTER = readFileSync(join(ROOT, 'corpus/pages/harbour/fonts/inter-400.woff2'));
export const FRAUNCES = readFileSync(join(ROOT, 'corpus/pages/recipe/fonts/fraunces-600.woff2'));

const lifetime = new AbortController();
const scratch = folderWith();
/** One browser for a whole test file. */
export const host = createHost({ scratch, derived: join(scratch, 'derived') }, lifetime.signal);
afterAll(async () => {
  await host.close();
  lifetime.abort();
});

export const html = (body, css = '') => `<!doctype html><style>body{margin:0}${css}</style><body>${body}`;

/** A page whose top left is green where `condition` holds in it, and else red. */
export const asserting = (condition) =>
  html(`<script>(async () => { document.body.style.background = (${condition}) ? 'lime' : 'red' })()</script>`);

export const optionsWith = (options) => ({ ...DEFAULT_RENDER_OPTIONS, network: 'local', ...options });

/** The path of a new `index.html`, given alone or among other files. */
export function pageWith(files) {
  return join(folderWith(typeof files === 'string' ? { 'index.html': files } : files), 'index.html');
}

/** Renders one open source at each width in turn. `at(x, y)` gives a pixel's colour. */
export async function renderAt(location, widths, options = {}) {
  const source = await openSource(sourceAt(location, 'original'), optionsWith(options), host);
  try {
    const shots = [];
    for (const width of widths) {
      const rendering = await source.render(String(width), { width, scale: options.scale ?? 1 });
      const pixels = await rendering.picture.decode();
      const bytes = Buffer.from(pixels.data.buffer, pixels.data.byteOffset, pixels.data.length);
      const at = (x, y) => {
        const start = (y * pixels.width + x) * pixels.channels;
        return `#${bytes.toString('hex', start, start + 3)}`;
      };
      const isSameAs = (other) => pixels.width === other.width && bytes.equals(other.bytes);
      const shot = {
        ...rendering,
        ...warned(rendering.warnings),
        width: pixels.width,
        height: pixels.height,
        at,
        isSameAs,
      };
      // A failed assertion would print every byte.
      shots.push(Object.defineProperty(shot, 'bytes', { value: bytes }));
    }
    return shots;
  } finally {
    await source.close();
  }
}

export async function render(location, { at = 400, ...options } = {}) {
  return (await renderAt(location, [at], options))[0];
}

export const renderPage = (files, options) => render(pageWith(files), options);

/** A server on loopback for one test. A route is a body, or a function of the response. */
export async function serve(routes) {
  const requests = [];
  const types = { css: 'text/css', png: 'image/png', js: 'text/javascript', woff2: 'font/woff2' };
  const server = createServer((request, response) => {
    requests.push(request.url);
    const route = routes[request.url];
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('content-type', types[request.url.split('.').at(-1)] ?? 'text/html');
    if (typeof route === 'function') route(response);
    else response.writeHead(route === undefined ? 404 : 200).end(route);
  });
  server.on('upgrade', (request, socket) => {
    requests.push(request.url);
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  return { origin: `http://127.0.0.1:${server.address().port}`, requests, close };
}
