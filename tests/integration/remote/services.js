import { createServer } from 'node:http';
import { onTestFinished, vi } from 'vitest';
import { exportPng } from '../figma/designs.js';

export const FIGMA_TOKEN = 'figd_secret-of-the-tests';
export const GOOGLE_TOKEN = 'ya29.secret-of-the-tests';
export const KEY = 'AbCdEfGh1234567890abcd';
export const DECK_ID = '1deck_ID-0123456789abcdefghij';
export const PPTX_TYPE = 'application/vnd.openxmlformats-officedocument.presentationml.presentation';

/**
 * A local server for one test. `answer(url, headers)` gives `{ status, headers, body }`, and a function in
 * `server.intercept` can answer in its place.
 */
export async function serve(answer) {
  const server = { requests: [], intercept: undefined };
  const http = createServer(async (request, response) => {
    const url = new URL(request.url, server.url);
    server.requests.push({ url, headers: request.headers });
    const reply = (await server.intercept?.(url, request.headers)) ?? (await answer(url, request.headers, response));
    if (!reply) return;
    const { status = 200, headers = {}, body = '' } = reply;
    response
      .writeHead(status, headers)
      .end(typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body));
  });
  await new Promise((resolve) => http.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => http.close().closeAllConnections());
  server.url = `http://127.0.0.1:${http.address().port}`;
  return server;
}

export function useEnvironment(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

/**
 * Figma's REST API and the host of its pictures. `limits` can be changed in mid-test: `requestsLeft` before a 429,
 * `mostIds` in one render before a 400, and the ids that are `blank` (null) or `tooHeavy` (500).
 */
export async function mockFigma(file, given = {}) {
  const limits = { requestsLeft: Infinity, mostIds: Infinity, blank: [], tooHeavy: [], ...given };
  const nodes = new Map();
  const index = (node) => {
    nodes.set(node.id, node);
    for (const child of node.children ?? []) index(child);
  };
  index(file.document);
  const error = (status, err, headers) => ({ status, headers, body: { status, err } });

  const pictures = await serve(async (url) => {
    const node = nodes.get(decodeURIComponent(url.pathname.slice(1)));
    const { width, height } = url.searchParams.has('own') ? node.absoluteBoundingBox : node.absoluteRenderBounds;
    return { body: await exportPng(width, height, { scale: Math.min(1, Math.sqrt(32e6 / (width * height))) }) };
  });

  const render = (ids, query) => {
    if (ids.length > limits.mostIds) return error(400, 'Render timeout, try requesting fewer or smaller images');
    if (ids.some((id) => limits.tooHeavy.includes(id))) return error(500, 'Internal server error');
    const own = query.get('use_absolute_bounds') === 'true' ? '&own' : '';
    const link = (id) => (limits.blank.includes(id) ? null : `${pictures.url}/${id}?Signature=signed${own}`);
    return { body: { err: null, images: Object.fromEntries(ids.map((id) => [id, link(id)])) } };
  };

  const api = await serve(({ pathname, searchParams }, headers) => {
    if (headers['x-figma-token'] !== FIGMA_TOKEN) return error(403, 'Invalid token');
    if (limits.requestsLeft-- <= 0) {
      return error(429, 'Rate limit exceeded', { 'retry-after': '345600', 'x-figma-rate-limit-type': 'low' });
    }
    const ids = searchParams.get('ids')?.split(',');
    const { document, ...about } = { ...file, thumbnailUrl: `${pictures.url}/thumbnail?Signature=signed` };
    if (pathname === `/v1/files/${KEY}`) return { body: { ...about, document } };
    if (pathname === `/v1/images/${KEY}`) return render(ids, searchParams);
    if (pathname !== `/v1/files/${KEY}/nodes`) return error(404, 'Not found');
    const entries = ids.map((id) => [id, nodes.has(id) ? { document: nodes.get(id) } : null]);
    return { body: { ...about, nodes: Object.fromEntries(entries) } };
  });
  useEnvironment({ FIDELITY_FIGMA_API: api.url, FIGMA_TOKEN });
  return { api, pictures, limits };
}

/** Google's export links, Drive's API, and the host that the links redirect to. `files` is `{ pptx, pdf }`. */
export async function mockGoogle(files, { isPublic = true, isLarge = false, token = '' } = {}) {
  const isOwner = (headers) => headers.authorization === `Bearer ${GOOGLE_TOKEN}`;
  const redirect = (location) => ({ status: 307, headers: { location } });
  const error = (code, reason, message) => ({ status: code, body: { error: { code, message, errors: [{ reason }] } } });

  const content = await serve((url) => ({ body: files[url.pathname.slice(1)] }));
  const docs = await serve(({ pathname }, headers) => {
    const [, id, format] = /^\/presentation\/d\/(.+)\/export\/(\w+)$/.exec(pathname) ?? [];
    if (id !== DECK_ID) return { status: 404, body: '<!DOCTYPE html><p>Sorry, the file does not exist.' };
    return redirect(isPublic || isOwner(headers) ? `${content.url}/${format}` : '/ServiceLogin?continue=deck');
  });
  const api = await serve(({ pathname, searchParams }, headers) => {
    if (!isOwner(headers)) return error(401, 'authError', 'Invalid Credentials');
    const link = (format) => `${docs.url}/presentation/d/${DECK_ID}/export/${format}`;
    if (pathname === `/drive/v3/files/${DECK_ID}`) {
      return { body: { exportLinks: { [PPTX_TYPE]: link('pptx'), 'application/pdf': link('pdf') } } };
    }
    if (pathname !== `/drive/v3/files/${DECK_ID}/export`) return error(404, 'notFound', 'File not found');
    if (isLarge) return error(403, 'exportSizeLimitExceeded', 'This file is too large to be exported.');
    return { body: { [PPTX_TYPE]: files.pptx, 'application/pdf': files.pdf }[searchParams.get('mimeType')] };
  });
  useEnvironment({ FIDELITY_GOOGLE_DOCS: docs.url, FIDELITY_GOOGLE_API: api.url, GOOGLE_ACCESS_TOKEN: token });
  return { docs, api, content };
}
