import { join } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import kiwi from 'kiwi-schema';
import { describe, expect, it } from 'vitest';
import { SourceFault } from '#harness/model/errors.js';
import { readFrames } from '#renderers/figma/design.js';
import { TooLarge, unpack } from '#renderers/figma/unpack.js';
import { folderWith } from '../../helpers/project.js';
import { apiNode, bareFig, exportPng, figFile, fileResponse, layer, page, zstdFrame } from './designs.js';
import { designWith, openDesign, viewNames } from './open.js';

const BOX = [0, 0, 100, 60];
const PAGES = [
  page([
    layer('FRAME', 'Home', BOX, { id: 2, children: [layer('FRAME', 'Nested', BOX)] }),
    layer('TEXT', 'Loose text', BOX),
    layer('FRAME', 'Group', BOX, { resizeToFit: true }),
    layer('FRAME', 'Hidden', BOX, { visible: false }),
    layer('SECTION', 'Drafts', BOX, { children: [layer('FRAME', 'In a section', BOX)] }),
  ]),
  page([layer('SYMBOL', 'Button', BOX)]),
  page([layer('SYMBOL', 'From a library', BOX)], { internalOnly: true }),
];

describe('listing frames', () => {
  const zstd = (data) => zstdFrame([data.subarray(0, 50), data.subarray(50)]);
  it.each([
    ['zip, deflate', {}],
    ['zip, zstd', { pack: zstd }],
    ['bare, deflate', { zip: false }],
    ['bare, zstd', { zip: false, pack: zstd }],
  ])('reads a .fig (%s)', async (_form, options) => {
    const design = await designWith(figFile(PAGES, options));
    expect(viewNames(design)).toEqual(['Home', 'In a section', 'Button']);
    expect(design.views[0].frame).toMatchObject({ width: 100, height: 60, scale: 1, viewportHeight: 60 });
  });

  it('unpacks compressed zstd blocks', () => {
    const packed = Buffer.from('28b52ffd6484028500004861206672616d652c2001007859952358bcfe00', 'hex');
    expect(Buffer.from(unpack(packed, 900)).toString()).toBe('a frame, '.repeat(100));
    expect(() => unpack(packed, 899)).toThrow(TooLarge);
  });

  const home = apiNode('1:2', 'Home', BOX);
  const text = apiNode('1:3', 'Label', BOX, { type: 'TEXT' });
  const section = { type: 'SECTION', children: [apiNode('1:4', 'Set', BOX, { type: 'COMPONENT_SET' })] };
  const file = fileResponse([home, text, section, apiNode('1:5', 'Hidden', BOX, { visible: false })]);
  it.each([
    ['a whole file', file, ['Home', 'Set']],
    ['a page', { nodes: { '0:1': { document: file.document.children[0] } } }, ['Home', 'Set']],
    [
      'nodes of any type',
      { nodes: { '1:2': { document: home }, '1:3': { document: text }, '9:9': null } },
      ['Home', 'Label'],
    ],
    ['one node', home, ['Home']],
  ])('reads the response for %s', async (_what, response, names) => {
    expect(viewNames(await designWith(response))).toEqual(names);
  });
});

describe('bad files', () => {
  const whole = figFile(PAGES, { zip: false });
  const nested = Array.from({ length: 40 }, (_, n) => `struct S${n} { S${n + 1} a; S${n + 1} b; }`).join(' ');
  const endless = kiwi.parseSchema(`${nested} struct S40 {} message Message { S0 nodeChanges = 1; }`);
  it.each([
    ['empty.fig', Buffer.alloc(0), /empty\.fig is empty/],
    ['cut.fig', whole.subarray(0, -20), /cut\.fig is truncated or damaged/],
    ['cut-zip.fig', figFile(PAGES).subarray(0, 300), /cut-zip\.fig is truncated or damaged/],
    ['cut-zstd.fig', bareFig(null, zstdFrame([Buffer.alloc(9), 5]).subarray(0, 16)), /zstd data ends early/],
    ['deck.fig', zipSync({ 'ppt/a.xml': Buffer.from('<a/>') }), /a zip archive without canvas\.fig/],
    ['paper.fig', Buffer.from('%PDF-1.7'), /not a Figma file: it is a PDF/],
    ['board.fig', Buffer.from('fig-jam.0000'), /FigJam/],
    ['blank.fig', figFile([page([layer('TEXT', 'Loose', BOX)])]), /has no visible frame/],
    ['bomb.fig', bareFig(null, zstdFrame(Array(5000).fill(131_072))), /unpacks to more than the limit of 512 MiB/],
    ['endless.fig', bareFig(endless, deflateRawSync(Buffer.from([1, 0]))), /nest without end/],
    ['cut.json', '{"document": {', /cut\.json is truncated or damaged/],
    ['login.json', '<!doctype html><p>Sign in', /is not JSON: it is an HTML page/],
    ['error.json', { status: 403, err: 'Invalid token' }, /holds the error "Invalid token"/],
    ['package.json', { name: 'x' }, /is not a design from Figma's API/],
    ['null.json', 'null', /is not a design from Figma's API/],
    ['shallow.json', fileResponse([{ type: 'FRAME', name: 'A' }]), /no "absoluteBoundingBox" for the frame "A"/],
    ['many.json', fileResponse(Array(10_001).fill(apiNode('1:1', 'A', BOX))), /10,001 frames, past the limit/],
  ])('names what is wrong with %s', async (name, content, message) => {
    const error = await openDesign(join(folderWith({ [name]: content }), name)).catch((fault) => fault);
    expect(error).toBeInstanceOf(SourceFault);
    expect(error.message).toMatch(message);
  });

  it('stops inflating at the limit', () => {
    expect(() => unpack(deflateRawSync(Buffer.alloc(2 ** 20)), 2 ** 19)).toThrow(TooLarge);
  });

  it('gives frames or a fault, whichever byte of the data is damaged', async () => {
    const property = fc.asyncProperty(fc.nat(), fc.nat(255), async (at, value) => {
      const pack = (data) => deflateRawSync(data.with(at % data.length, value));
      const outcome = await readFrames(figFile(PAGES, { zip: false, pack }), 'a.fig').catch((error) => error);
      expect(Array.isArray(outcome) || outcome instanceof SourceFault).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it('refuses a design as the candidate', async () => {
    const opening = designWith(whole, { 'Home.png': await exportPng(100, 60) }, { side: 'candidate' });
    await expect(opening).rejects.toThrow(/cannot be a candidate.*Export its frames as PNG/);
  });
});
