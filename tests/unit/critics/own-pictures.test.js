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

function isSpared(more, { render, shown = [true, true], ...subject } = {}) {
  const all = { ...PLAIN, ...more };
  const folder = folderWith(all);
  const files = Object.fromEntries(Object.entries(all).map(([path, text]) => [join(folder, path), digestOf(text)]));
  const settings = { confined: true, render: { allowOrigins: [], ...render } };
  const pages = { subject: { settings, ...subject }, context: { files }, nameOf: (path) => path };
  const pair = { candidate: { source: { location: join(folder, 'site/index.html') } } };
  const views = shown.map((showsOnlyPictureFiles) => ({ pair, measurement: { showsOnlyPictureFiles } }));
  return showsOnlyOwnPictures(pages, views, (name) => name.endsWith('logo.png'));
}

test("markup, styles, scripts, fonts and the original's own pictures need no visit", async () => {
  expect(await isSpared({ 'site/a.js': 'menu()' })).toBe(true);
});

test.each([
  ['another picture', { 'site/a.png': 'other' }],
  ['a picture that is named as a font', { 'site/body.woff2': '\x89PNG' }],
  ['a view that shows more than files', {}, { shown: [true, false] }],
  ['a view that was not asked', {}, { shown: [undefined] }],
  ['a converter', {}, { convert: ['make'] }],
  ['an allowed origin', {}, { render: { allowOrigins: ['https://example.com'] } }],
])('%s needs one', async (_, files, subject) => {
  expect(await isSpared(files, subject)).toBe(false);
});
