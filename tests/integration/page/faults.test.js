import { describe, expect, test } from 'vitest';
import { html, INTER, pageWith, render, renderAt, renderPage, serve } from './helpers.js';

const face = (src) => `@font-face{font-family:Lora;src:${src}}body{font-family:Lora,serif}`;
const linked = (css, files) => ({
  'index.html': html('<link rel=stylesheet href=style.css>Hello'),
  'style.css': css,
  ...files,
});

describe('no picture, unless "allowMissingAssets" is set', () => {
  test.each([
    [
      'a missing font',
      linked(face('url(fonts/lora.woff2)')),
      /The font "Lora" did not load \(404 for fonts\/lora\.woff2 in .*style\.css\)/,
    ],
    [
      'a damaged font',
      linked(face('url(a.woff2)'), { 'a.woff2': INTER.subarray(0, 900) }),
      /"Lora".*a\.woff2 is damaged/,
    ],
    [
      'a damaged font in a data URL',
      linked(face('url(data:font/woff2;base64,AAAA)')),
      /"Lora".*a data: URL is damaged/,
    ],
    [
      'a font that a script loads',
      html(
        'Hello<script>new FontFace("A", "url(a.woff2)").load().then((f) => document.fonts.add(f), () => {})</script>',
      ),
      /font.*404 for a\.woff2/,
    ],
    [
      'a font in a frame',
      {
        ...linked(face('url(a.woff2)')),
        'index.html': html('<iframe src=b.html></iframe>'),
        'b.html': linked('')['index.html'],
      },
      /"Lora".*404 for a\.woff2/,
    ],
    [
      'a missing stylesheet',
      html('<link rel=stylesheet href=css/gone.css>'),
      /stylesheet did not load \(404 for css\/gone\.css/,
    ],
    ['a missing import', linked('@import "gone.css";'), /404 for gone\.css in .*style\.css/],
    [
      'a stylesheet that fails its integrity check',
      { 'index.html': html(`<link rel=stylesheet href=a.css integrity="sha256-${'A'.repeat(43)}=">`), 'a.css': 'a{}' },
      /stylesheet did not load.*a\.css/,
    ],
  ])('%s', async (_name, files, message) => {
    const page = pageWith(files);
    await expect(render(page)).rejects.toMatchObject({ name: 'SourceFault', message: expect.stringMatching(message) });
    expect((await render(page, { allowMissingAssets: true })).warnings).toContainEqual(expect.stringMatching(message));
  });

  test('a stylesheet that "network" blocks, or that is served as something else', async () => {
    const { origin } = await serve({
      '/a.css': 'a{}',
      '/fallback': '<h1>App</h1>',
      '/page': html('<link rel=stylesheet href=fallback>'),
    });
    const linking = (path) => html(`<link rel=stylesheet href=${origin}${path}>`);
    await expect(renderPage(linking('/a.css'))).rejects.toThrow(/"local" blocks .*a\.css.*"allowOrigins"/);
    await expect(render(`${origin}/page`)).rejects.toThrow(/served as text\/html/);
  });

  test('a font that only a later width needs', async () => {
    const page = pageWith(linked(`${face('url(a.woff2)')}@media(min-width:500px){body{font-family:serif}}`));
    await expect(renderAt(page, [900])).resolves.toHaveLength(1);
    await expect(renderAt(page, [900, 400])).rejects.toThrow(/"Lora" did not load/);
  });
});

describe('a picture with a warning', () => {
  test.each([
    ['a missing image', html('<img src=gone.png>'), /image is broken: 404 for gone\.png/],
    [
      'a damaged image',
      { 'index.html': html('<img src=a.png>'), 'a.png': 'no picture' },
      /a\.png cannot be read as a picture/,
    ],
    ['a missing background', html('', 'body{background:url(gone.png)}'), /image is broken: 404 for gone\.png/],
    [
      'a script error',
      html('Hello<script>missing()</script>'),
      /script threw an error: ReferenceError: missing is not defined/,
    ],
    [
      'a rejected promise',
      html('Hello<script>Promise.reject(new Error("no"))</script>'),
      /script threw an error: Error: no/,
    ],
    ['a missing script', html('Hello<script src=gone.js></script>'), /request failed: 404 for gone\.js/],
    [
      'a font that does not exist',
      html('Hello', 'body{font-family:"No Such Font",serif}'),
      /"No Such Font" is not available, so \w.* stands in for it/,
    ],
    [
      'a font that lacks a character',
      {
        ...linked(face('url(a.woff2)'), { 'a.woff2': INTER }),
        'index.html': html('<link rel=stylesheet href=style.css>Hello Привет'),
      },
      /"Lora" lacks some characters/,
    ],
  ])('%s', async (_name, files, message) => {
    expect((await renderPage(files)).warnings).toEqual([expect.stringMatching(message)]);
  });
});

describe('no fault', () => {
  test.each([
    ['a second source that loads', linked(face('url(gone.woff2),url(a.woff2)'), { 'a.woff2': INTER })],
    [
      'a missing font that nothing uses',
      linked(`@font-face{font-family:B;src:url(gone.woff2)}${face('url(a.woff2)')}`, { 'a.woff2': INTER }),
    ],
  ])('%s', async (_name, files) => {
    expect(await renderPage(files)).toMatchObject({ fonts: ['Lora'], warnings: [] });
  });
});
