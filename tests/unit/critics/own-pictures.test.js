import { join } from 'node:path';
import { expect, test } from 'vitest';
import { showsOnlyOwnPictures } from '#harness/critics/page/own-pictures.js';
import { digestOf } from '#harness/system/digest.js';
import { folderWith } from '../../helpers/project.js';

const PLAIN = {
  'site/index.html': '<link rel="stylesheet" href="a.css"><p data-id="1">Tides<img src="logo.png">',
  'site/a.css': 'p { font-family: Body }',
  'site/body.woff2': 'wOF2',
  'site/logo.png': 'own',
  'corpus/400.png': 'not served',
};

function isSpared(more, { render, ...subject } = {}) {
  const all = { ...PLAIN, ...more };
  const folder = folderWith(all);
  const files = Object.fromEntries(Object.entries(all).map(([path, text]) => [join(folder, path), digestOf(text)]));
  const settings = { confined: true, render: { allowOrigins: [], ...render } };
  const pages = { subject: { settings, ...subject }, context: { files }, nameOf: (path) => path };
  const side = (path) => ({ source: { location: join(folder, path) } });
  const view = { pair: { original: side('corpus/index.html'), candidate: side('site/index.html') } };
  return showsOnlyOwnPictures(pages, view, (name) => name.endsWith('logo.png'));
}

test("markup, styles, fonts and the original's own pictures need no visit", async () => {
  expect(await isSpared({})).toBe(true);
});

const LINKED = { 'site/index.html': '<script src="a.js" defer></script>', 'corpus/a.js': 'menu()' };

test("nor does a copy of the original's script", async () => {
  expect(await isSpared({ ...LINKED, 'site/a.js': 'menu()' })).toBe(true);
});

test.each([
  ['a script of its own', { ...LINKED, 'site/a.js': 'draw()' }],
  ['a script in a data URL', { 'site/index.html': '<script src="data:,draw()"></script>' }],
  ['another picture', { 'site/a.png': 'other' }],
  ['a picture that is named as a font', { 'site/body.woff2': '\x89PNG' }],
  ['a data URL', { 'site/a.css': 'p { background: url(DATA:image/png;base64,AA) }' }],
  ['an escaped one', { 'site/a.css': 'p { background: url(d\\61 ta:,) }' }],
  ['one with an entity', { 'site/index.html': '<img src="data&colon;,">' }],
  ['a script', { 'site/index.html': '<script>draw()</script>' }],
  ['a handler', { 'site/index.html': '<body onload="draw()">' }],
  ['a frame', { 'site/index.html': '<iframe src="a.html"></iframe>' }],
  ['a redirect', { 'site/index.html': '<meta http-equiv="refresh" content="0; a.html">' }],
  ['a converter', {}, { convert: ['make'] }],
  ['an allowed origin', {}, { render: { allowOrigins: ['https://example.com'] } }],
])('%s needs one', async (_, files, subject) => {
  expect(await isSpared(files, subject)).toBe(false);
});
