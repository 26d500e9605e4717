import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { listFiles } from '#harness/system/files.js';
import { fetchOriginal } from '#renderers/remote/fetch.js';
import { folderWith } from '../../helpers/project.js';
import { apiNode, exportPng, fileResponse } from '../figma/designs.js';
import { openDesign, viewNames } from '../figma/open.js';
import { FIGMA_TOKEN, KEY, mockFigma, serve, useEnvironment } from './services.js';

const URL_OF_FILE = `https://www.figma.com/design/${KEY}/Shop`;
const numbered = (count) => Array.from({ length: count }, (_, n) => apiNode(`1:${n}`, `F${n}`, [0, 0, 100, 60]));

async function setUp(frames, limits) {
  const figma = await mockFigma(fileResponse(frames), limits);
  const path = join(folderWith(), 'fetched', 'shop.json');
  const reference = join(dirname(path), 'shop.reference');
  return {
    ...figma,
    path,
    reference,
    fetch: (url = URL_OF_FILE, signal = undefined) => fetchOriginal({ url }, path, signal),
    stored: () => readdirSync(reference).sort(),
    /** The ids of each call since the last look, or "file". */
    calls: () => figma.api.requests.splice(0).map(({ url }) => url.searchParams.get('ids') ?? 'file'),
  };
}

async function allStoredText(path) {
  const files = await listFiles(dirname(path), () => false);
  return files.map((file) => readFileSync(join(dirname(path), file), 'latin1')).join('\n');
}

describe('fetching', () => {
  it('takes two requests, pins the version, and then needs neither network nor token', async () => {
    const absoluteRenderBounds = { x: -9, y: -9, width: 118, height: 78 };
    const shadowed = apiNode('2:1', '../icons/home', [0, 0, 100, 60], { absoluteRenderBounds });
    const { fetch, api, pictures, calls, stored, path } = await setUp([...numbered(2), shadowed]);
    await fetch();
    expect(api.requests[1].url.searchParams.get('version')).toBe('4001');
    expect(calls()).toEqual(['file', '1:0,1:1,2:1']);
    expect(stored()).toEqual(['F0.png', 'F1.png', 'icons-home.png']);
    expect(readdirSync(dirname(path)).sort()).toEqual(['shop.json', 'shop.json.source', 'shop.reference']);
    expect(readFileSync(join(dirname(path), 'shop.reference/icons-home.png'))).toEqual(await exportPng(100, 60));

    useEnvironment({ FIGMA_TOKEN: '' });
    await fetch(`https://figma.com/file/${KEY}/Renamed?t=copied-again`);
    expect([calls(), pictures.requests.length]).toEqual([[], 3]);
  });

  it('fetches one node or one page, and drops the pictures of the earlier address', async () => {
    const { fetch, stored, path } = await setUp(numbered(3));
    await fetch(`${URL_OF_FILE}?node-id=0-1`);
    expect(viewNames(await openDesign(path))).toEqual(['F0', 'F1', 'F2']);
    await fetch(`${URL_OF_FILE}?node-id=1-2`);
    expect(stored()).toEqual(['F2.png']);
    await expect(fetch(`${URL_OF_FILE}?node-id=9-9`)).rejects.toThrow(/has no node 9:9/);
    expect(stored()).toEqual(['F2.png']);
  });

  it('asks for the version in the URL', async () => {
    const { fetch, api } = await setUp(numbered(1));
    await fetch(`${URL_OF_FILE}?version-id=77`);
    expect(api.requests.map(({ url }) => url.searchParams.get('version'))).toEqual(['77', '77']);
  });

  it('asks for 200 frames at a time', async () => {
    const frames = numbered(201);
    const { fetch, calls } = await setUp(frames, { blank: frames.map((frame) => frame.id) });
    await fetch();
    expect(calls().map((ids) => ids.split(',').length)).toEqual([1, 200, 1]);
  });

  it('lets runs that start together share one fetch', async () => {
    const { fetch, calls } = await setUp(numbered(1));
    await Promise.all([fetch(), fetch(), fetch()]);
    expect(calls()).toEqual(['file', '1:0']);
  });

  it('makes a null picture an error of its frame alone, and asks again only once its note is deleted', async () => {
    const { fetch, calls, path, reference, limits, stored } = await setUp(numbered(2), { blank: ['1:1'] });
    await fetch();
    await fetch();
    expect(calls()).toEqual(['file', '1:0,1:1']);
    const design = await openDesign(path);
    expect((await design.render('F0')).picture.width).toBe(100);
    await expect(design.render('F1')).rejects.toThrow(/gave no picture of it.*Delete .*F1\.not-rendered\.txt/);

    limits.blank = [];
    rmSync(join(reference, 'F1.not-rendered.txt'));
    await fetch();
    expect([calls(), stored()]).toEqual([['1:1'], ['F0.png', 'F1.png']]);
  });

  it('records the true scale of a picture that Figma shrank', async () => {
    const absoluteRenderBounds = { x: -20, y: -20, width: 8040, height: 8040 };
    const { fetch, path, pictures } = await setUp([
      apiNode('1:1', 'Map', [0, 0, 8000, 8000], { absoluteRenderBounds }),
    ]);
    pictures.intercept = async () => ({ body: await exportPng(8000, 8000, { scale: 0.125 }) });
    await fetch();
    const { picture, warnings } = await (await openDesign(path)).render('Map');
    expect(picture).toMatchObject({ width: 1000, height: 1000, scale: 0.125 });
    expect(warnings[0].message).toMatch(/at only 0\.13×/);
  });

  it('keeps no picture of another shape', async () => {
    const { fetch, path, pictures } = await setUp(numbered(1));
    pictures.intercept = async () => ({ body: await exportPng(100, 100) });
    await fetch();
    await expect((await openDesign(path)).render('F0')).rejects.toThrow(/100 × 100 pixels, which is another shape/);
  });
});

describe('limits and outages', () => {
  it('splits a batch down to the frame that Figma cannot draw', async () => {
    const { fetch, calls, stored } = await setUp(numbered(4), { tooHeavy: ['1:2'] });
    await fetch();
    expect(calls()).toEqual(['file', '1:0,1:1,1:2,1:3', '1:0,1:1', '1:2,1:3', '1:2', '1:3']);
    expect(stored()).toEqual(['F0.png', 'F1.png', 'F2.not-rendered.txt', 'F3.png']);
  });

  it('stops early in an outage, and blames no frame for it', async () => {
    const frames = numbered(32);
    const { fetch, calls, limits, stored } = await setUp(frames, { tooHeavy: frames.map((frame) => frame.id) });
    await expect(fetch()).rejects.toThrow(/draws no frame, even one at a time \(500/);
    expect(calls().length).toBeLessThanOrEqual(10);
    limits.tooHeavy = [];
    await fetch();
    expect(stored().filter((name) => name.endsWith('.png'))).toHaveLength(32);
  });

  it('waits as long as a short Retry-After says', async () => {
    const { fetch, api, stored } = await setUp(numbered(1));
    const allowedFrom = { time: undefined };
    api.intercept = () => {
      allowedFrom.time ??= Date.now() + 900;
      return Date.now() < allowedFrom.time ? { status: 429, headers: { 'retry-after': '1' } } : undefined;
    };
    await fetch();
    expect([api.requests.length, stored()]).toEqual([3, ['F0.png']]);
  });

  it('can be stopped while it waits', async () => {
    const { fetch, api } = await setUp(numbered(1));
    const stop = new AbortController();
    api.intercept = () => {
      setTimeout(() => stop.abort(), 50);
      return { status: 429, headers: { 'retry-after': '100' } };
    };
    await expect(fetch(URL_OF_FILE, stop.signal)).rejects.toThrow(/abort/i);
  });

  it('gives up on a long Retry-After, and resumes without repeating a request', async () => {
    const { fetch, calls, limits, stored } = await setUp(numbered(4), { requestsLeft: 3, mostIds: 2 });
    await expect(fetch()).rejects.toThrow(/rate limit.*six requests a month.*in 4 days/);
    expect(calls()).toEqual(['file', '1:0,1:1,1:2,1:3', '1:0,1:1', '1:2,1:3']);
    limits.requestsLeft = 1;
    await fetch();
    expect([calls(), stored().length]).toEqual([['1:2,1:3'], 4]);
  });

  it.each([
    ['fails', { status: 500 }, /did not come \(500\)/],
    ['is a page', { body: '<html>Sign in' }, /is not a whole PNG/],
  ])('keeps the link of a download that %s', async (_what, reply, message) => {
    const { fetch, calls, pictures, stored } = await setUp(numbered(2));
    pictures.intercept = (url) => (url.pathname === '/1:1' ? reply : undefined);
    await expect(fetch()).rejects.toThrow(message);
    pictures.intercept = undefined;
    await fetch();
    expect([calls(), stored()]).toEqual([
      ['file', '1:0,1:1'],
      ['F0.png', 'F1.png'],
    ]);
  });

  it('asks again where a kept link has expired', async () => {
    const { fetch, calls, pictures, stored } = await setUp(numbered(1));
    pictures.intercept = () => (pictures.requests.length <= 2 ? { status: 403 } : undefined);
    await expect(fetch()).rejects.toThrow(/403/);
    await fetch();
    expect([calls(), stored()]).toEqual([['file', '1:0', '1:0'], ['F0.png']]);
  });

  it.each([
    [{ status: 404, body: { err: 'Not found' } }, /no such file or version/],
    [{ status: 400, body: { err: 'Request too large' } }, /Request too large.*node-id/],
    [{ body: '<html>Sign in' }, /not JSON/],
    [{ body: { name: 'No document' } }, /not a design/],
  ])('explains %j', async (reply, message) => {
    const { fetch, api, path } = await setUp(numbered(1));
    api.intercept = () => reply;
    await expect(fetch()).rejects.toThrow(message);
    expect(readdirSync(dirname(path))).toEqual([]);
  });
});

describe('the token', () => {
  it.each([
    ['', /Set FIGMA_TOKEN/, 0],
    ['figd_first-half\nsecond-half', /^FIGMA_TOKEN holds a space, a line break/, 0],
    ['figd_expired-token', /refused FIGMA_TOKEN \(403: "Invalid token"\)/, 1],
  ])('is explained where it is %j', async (token, message, requests) => {
    const { fetch, api } = await setUp(numbered(1));
    useEnvironment({ FIGMA_TOKEN: token });
    await expect(fetch()).rejects.toThrow(message);
    expect(api.requests).toHaveLength(requests);
  });

  it('may end in a line break, and reaches neither the host of the pictures nor the disk', async () => {
    const { fetch, pictures, path } = await setUp([apiNode('1:1', `By ${FIGMA_TOKEN}`, [0, 0, 100, 60])]);
    useEnvironment({ FIGMA_TOKEN: `${FIGMA_TOKEN}\r\n` });
    await fetch();
    expect(pictures.requests).toHaveLength(1);
    expect(JSON.stringify(pictures.requests)).not.toContain(FIGMA_TOKEN);
    expect(await allStoredText(path)).not.toMatch(/secret|Signature/);
  });

  it('is hidden where the server echoes it, even at the place where the echo is cut', async () => {
    const { fetch, api } = await setUp(numbered(1));
    api.intercept = () => ({ status: 403, body: { err: `${'x'.repeat(185)} ${FIGMA_TOKEN}` } });
    const { message } = await fetch().catch((error) => error);
    expect(message).toContain('[redacted]');
    expect(message).not.toContain('figd_');
  });

  it('does not follow a redirect, as a header or in the address', async () => {
    const { fetch, api } = await setUp(numbered(1));
    const elsewhere = await serve(() => ({ status: 404 }));
    for (const location of [elsewhere.url, `${elsewhere.url}/?t=${FIGMA_TOKEN}`]) {
      api.intercept = () => ({ status: 302, headers: { location } });
      await expect(fetch()).rejects.toThrow();
    }
    expect(elsewhere.requests).toHaveLength(1);
    expect(JSON.stringify(elsewhere.requests)).not.toContain(FIGMA_TOKEN);
  });
});
