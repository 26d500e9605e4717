import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { digestOf } from '#harness/system/digest.js';
import { listFiles } from '#harness/system/files.js';
import { fetchOriginal } from '#renderers/remote/fetch.js';
import { get, onwardUrl } from '#renderers/remote/http.js';
import { folderWith } from '../../helpers/project.js';
import { figFile, layer, page } from '../figma/designs.js';
import { FIGMA_TOKEN, GOOGLE_TOKEN, serve, useEnvironment } from './services.js';

const FILES = {
  'deck.pptx': 'a deck',
  'deck.pdf': 'its PDF',
  'z.png': 'first',
  'a.png': 'second',
  'page.pptx': '<!DOCTYPE html><p>A preview',
  'app.fig': figFile([page(['Home', 'Cart / empty'].map((name) => layer('FRAME', name, [0, 0, 9, 9])))]),
};

async function setUp() {
  const server = await serve(({ pathname }) => {
    const body = FILES[pathname.slice(1)];
    return body ? { body } : { status: 404 };
  });
  const folder = folderWith();
  const pin = (name) => ({ url: `${server.url}/${name}?signature=private`, sha256: digestOf(FILES[name] ?? '') });
  const fetch = (name, references = [], more = {}) =>
    fetchOriginal({ ...pin(name), reference: references.map(pin), ...more }, join(folder, name));
  return { server, folder, fetch, read: (name) => readFileSync(join(folder, name), 'utf8') };
}

describe('a file by its SHA-256', () => {
  it('is downloaded once, without any token, and again if it changes on disk', async () => {
    const { server, folder, fetch, read } = await setUp();
    useEnvironment({ FIGMA_TOKEN, GOOGLE_ACCESS_TOKEN: GOOGLE_TOKEN });
    await fetch('deck.pptx', ['deck.pdf']);
    await fetch('deck.pptx', ['deck.pdf'], { sha256: digestOf('a deck').toUpperCase() });
    expect(server.requests).toHaveLength(2);
    writeFileSync(join(folder, 'deck.reference.pdf'), 'edited');
    await fetch('deck.pptx', ['deck.pdf']);
    expect([server.requests.length, read('deck.pptx'), read('deck.reference.pdf')]).toEqual([3, 'a deck', 'its PDF']);
    expect(JSON.stringify(server.requests)).not.toContain('secret');
    expect(read('deck.pptx.source')).not.toContain('private');
  });

  it('numbers the pictures of a deck in order, and removes those that are no longer listed', async () => {
    const { folder, fetch, read } = await setUp();
    await fetch('deck.pptx', ['z.png', 'a.png']);
    expect([read('deck.reference/1.png'), read('deck.reference/2.png')]).toEqual(['first', 'second']);
    await fetch('deck.pptx', ['deck.pdf']);
    expect(await listFiles(folder)).toEqual(['deck.pptx', 'deck.pptx.source', 'deck.reference.pdf']);
  });

  it("names a design's pictures after its frames", async () => {
    const { fetch, read } = await setUp();
    await fetch('app.fig', ['z.png', 'a.png']);
    expect([read('app.reference/Home.png'), read('app.reference/Cart - empty.png')]).toEqual(['first', 'second']);
    await expect(fetch('app.fig', ['a.png'])).rejects.toThrow(/1 picture for a design with 2 frames/);
  });

  it.each([
    ['deck.pptx', new RegExp(`deck\\.pptx has the SHA-256 ${digestOf('a deck')}, not 0+, and was not kept`)],
    ['page.pptx', /It is an HTML page/],
    ['gone.pptx', /gone\.pptx could not be downloaded: the server answered 404/],
  ])('keeps nothing where %s is not what was pinned', async (name, message) => {
    const { folder, fetch } = await setUp();
    await expect(fetch(name, [], { sha256: '0'.repeat(64) })).rejects.toThrow(message);
    expect(await listFiles(folder, () => false)).toEqual([]);
  });
});

describe('a request', () => {
  it.each([
    ['plain', { body: Buffer.alloc(2 ** 21) }],
    ['gzip', { body: gzipSync(Buffer.alloc(2 ** 21)), headers: { 'content-encoding': 'gzip' } }],
  ])('stops at the limit of size (%s)', async (_what, reply) => {
    const { url } = await serve(() => reply);
    await expect(get(url, { maxBytes: 2 ** 20 })).rejects.toThrow(/larger than the limit of 1 MiB/);
  });

  it('gives up on a server that falls silent', async () => {
    const { url } = await serve((_url, _headers, response) => void response.write('the start'));
    await expect(get(url, { silenceSeconds: 0.2 })).rejects.toThrow(/sent nothing for 0\.2 s/);
  });

  it('reports a connection that breaks', async () => {
    const { url } = await serve((_url, _headers, response) => void response.write('half', () => response.destroy()));
    await expect(get(url)).rejects.toThrow(/could not be fetched.*Check the network/);
  });

  it('tries a passing fault three more times', async () => {
    const { url, requests } = await serve(() => ({
      status: 503,
      headers: { 'retry-after': new Date(0).toUTCString() },
    }));
    expect([(await get(url)).status, requests.length]).toEqual([503, 4]);
  });

  it('ends a circle of redirects', async () => {
    const { url } = await serve(() => ({ status: 302, headers: { location: '/again' } }));
    await expect(get(url)).rejects.toThrow(/redirects more than 8 times/);
  });

  it.each(['http://example.org/a', 'file:///deck.pptx', 'data:,a'])('does not go on from https to %s', (link) => {
    expect(() => onwardUrl(link, 'https://example.org/')).toThrow(/not https/);
  });
});
