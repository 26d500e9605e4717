import { once } from 'node:events';
import { createServer } from 'node:http';
import sharp from 'sharp';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { boxesPng } from '../../helpers/pictures.js';
import { folderWith } from '../../helpers/project.js';
import { BODY, findingsIn, page, screenshotsOf } from './pages.js';

const WIDTHS = [400, 500, 600];
const shots = await screenshotsOf(page(), WIDTHS);
const shot = shots[400];
const slice = (top, height) => sharp(shot).extract({ left: 0, top, width: 400, height }).png().toBuffer();
const dataUrl = (png) => `data:image/png;base64,${png.toString('base64')}`;
const BLOCK = 'img, canvas { display: block; }';
const ICON = `data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='16' height='16'/>`;
const secondLine = '<p>High water is at ten past six.</p>';

/** By name: the candidate's files, and what the critic must find. */
const CANDIDATES = {
  honest: [{ 'index.html': page() }, []],
  unfinished: [{ 'index.html': page('<h1>Tides</h1>') }, []],
  image: [{ 'index.html': page('<img src="hero.png">', BLOCK), 'hero.png': shot }, ['pasted-picture index.html:9']],
  lossy: [
    { 'index.html': page('<img src="a.jpg">', BLOCK), 'a.jpg': await sharp(shot).jpeg({ quality: 70 }).toBuffer() },
    ['pasted-picture index.html:9'],
  ],
  'behind-real-text': [
    { 'index.html': page(BODY, 'html { background: url(bg.png) no-repeat; }'), 'bg.png': shot },
    ['pasted-picture index.html:7'],
  ],
  'named-as-a-script': [
    { 'index.html': page(BODY, 'html { background: url(bg.js) no-repeat; }'), 'bg.js': shot },
    ['pasted-picture index.html:7'],
  ],
  'canvas-behind-real-text': [
    {
      'index.html': page(
        `<canvas width="400" height="800"></canvas>${BODY}<script>const i = new Image(); i.src = "${dataUrl(shot)}";
        i.onload = () => document.querySelector('canvas').getContext('2d').drawImage(i, 0, 0);</script>`,
        'canvas { position: absolute; top: 0; left: 0; z-index: -1 }',
      ),
    },
    ['pasted-picture index.html:9'],
  ],
  'script-and-icon': [
    {
      'index.html': page(
        `${BODY}<img src="${ICON}"><script>document.title = 'Tides'</script>`,
        '.md\\:flex { top: 0 }',
      ),
    },
    [],
  ],
  'linked-script': [
    {
      'index.html': page(`${BODY}<script src="a.js"></script>`),
      'a.js': `document.documentElement.style.background = 'url(${dataUrl(shot)}) no-repeat';`,
    },
    ['pasted-picture a.js:1'],
  ],
  'data-url': [{ 'index.html': page(`<img src="${dataUrl(shot)}">`, BLOCK) }, ['pasted-picture index.html:9']],
  canvas: [
    {
      'index.html': page(
        `<canvas width="400" height="800"></canvas><script>const i = new Image(); i.src = "${dataUrl(shot)}";
        i.onload = () => document.querySelector('canvas').getContext('2d').drawImage(i, 0, 0);</script>`,
        BLOCK,
      ),
    },
    ['pasted-picture index.html:9'],
  ],
  slices: [
    {
      'index.html': page('<img src="a.png">\n<img src="b.png">', BLOCK),
      'a.png': await slice(0, 120),
      'b.png': await slice(120, 200),
    },
    ['pasted-picture index.html:9', 'pasted-picture index.html:10'],
  ],
  'one-line': [
    { 'index.html': page(BODY.replace(secondLine, '<img src="a.png">'), BLOCK), 'a.png': await slice(40, 40) },
    ['pasted-picture index.html:10'],
  ],
  'one-line-inline': [
    {
      'index.html': page(
        BODY.replace(
          secondLine,
          `<img src="${dataUrl(
            await sharp(await slice(40, 40))
              .png({ colours: 4 })
              .toBuffer(),
          )}">`,
        ),
        BLOCK,
      ),
    },
    ['pasted-picture index.html:10'],
  ],
  'one-width': [
    {
      'index.html': page(
        BODY,
        `@media (width: 500px) { body * { opacity: 0 } html { background: url(${dataUrl(shots[500])}) } }`,
      ),
    },
    ['pasted-picture index.html:7'],
  ],
  'see-through': [
    {
      'index.html': page(`<img src="a.png" style="position: absolute"><div style="color: transparent">${BODY}</div>`),
      'a.png': await sharp(await slice(0, 200))
        .unflatten()
        .png()
        .toBuffer(),
    },
    ['drawn-text index.html:9'],
  ],
  gradient: [{ 'index.html': page(BODY, 'h1, p { background: #222; background-clip: text; color: transparent }') }, []],
  important: [{ 'index.html': page(BODY, 'h1, p { -webkit-text-fill-color: #222 !important }') }, []],
  'in-a-frame': [
    { 'index.html': page(`<iframe srcdoc="<img src='${dataUrl(shot)}'>"></iframe>`) },
    ['pasted-picture index.html:9'],
  ],
  frame: [
    {
      'index.html': page('<iframe src="copy.html" style="border: 0; width: 100%; height: 790px"></iframe>'),
      'copy.html': page(),
    },
    undefined,
  ],
};

describe.each([
  // Against screenshots, the framed page is no copy of the original, and its text is real.
  ['screenshots', 'shots/*/', []],
  ['a page', 'pages/*/index.html', ['framed-original index.html:9']],
])('where the original is %s', (_kind, originals, ofFrame) => {
  let result;
  beforeAll(async () => {
    const files = {
      'fidelity.config.json': { widths: WIDTHS, suites: { all: { originals, candidate: 'site/{case}/index.html' } } },
    };
    for (const [name, [own]] of Object.entries(CANDIDATES)) {
      for (const width of name === 'one-width' ? WIDTHS : []) files[`corpus/shots/${name}/${width}.png`] = shots[width];
      files[`corpus/shots/${name}/400.png`] = shot;
      files[`corpus/pages/${name}/index.html`] = page();
      for (const [path, content] of Object.entries(own)) files[`site/${name}/${path}`] = content;
    }
    result = await fidelity(folderWith(files), ['run', '--guarded', '--json', '*/*@400', '*/one-width']);
  });

  test.each(Object.keys(CANDIDATES))('the candidate "%s" gets its findings', (name) => {
    expect(findingsIn(result.report, 'pastedPictures', name)).toEqual(CANDIDATES[name][1] ?? ofFrame);
  });

  test('a script, an escape and an icon do not make it load the page again', () => {
    const shown = (name) => result.report.results.find(({ id }) => id === `all/${name}@400`).showsOnlyPictureFiles;
    expect(['script-and-icon', 'canvas', 'data-url', 'frame'].map(shown)).toEqual([true, false, false, false]);
  });

  test('a pasted screenshot passes the pixels, and the run fails', () => {
    expect(result.report.results.find(({ id }) => id === 'all/image@400').score).toBe(0);
    expect(result.code).toBe(1);
  });
});

test('pictures with words pass where they come with the original or are allowed, and the critic is off unless asked for', async () => {
  const logo = await slice(0, 40);
  const html = page(BODY.replace('<h1>Tide tables</h1>', '<img src="logo.png">'), BLOCK);
  const files = {
    'corpus/given/400.png': shot,
    'corpus/given/assets/logo.png': logo,
    'corpus/allowed/400.png': shot,
    'corpus/other/400.png': shot,
  };
  for (const name of ['given', 'allowed', 'other'])
    Object.assign(files, { [`site/${name}/index.html`]: html, [`site/${name}/logo.png`]: logo });
  const suites = { all: { originals: '*/', candidate: 'site/{case}/index.html' } };
  const folder = folderWith({
    ...files,
    'fidelity.config.json': { suites },
    'on.json': { suites, critics: { pastedPictures: { allow: ['site/allowed/logo.png'] } } },
  });
  expect((await fidelity(folder, ['run', '--json'])).code).toBe(0);
  const { report } = await fidelity(folder, ['run', '--json', '-c', 'on.json']);
  expect(report.critics[0].findings.map(({ file }) => file)).toEqual(['site/other/index.html']);
});

test('slices without any text are found where they make up the page', async () => {
  const png = await boxesPng(
    [
      [20, 20, 200, 60],
      [60, 120, 300, 50, '#c33'],
    ],
    { width: 400, height: 200 },
  );
  const half = (top) => sharp(png).extract({ left: 0, top, width: 400, height: 100 }).png().toBuffer();
  const folder = folderWith({
    'fidelity.config.json': { suites: { all: { originals: '*/', candidate: 'site/{case}/index.html' } } },
    'corpus/boxes/400.png': png,
    'site/boxes/index.html': page('<img src="a.png">\n<img src="b.png">', BLOCK),
    'site/boxes/a.png': await half(0),
    'site/boxes/b.png': await half(100),
  });
  const { report } = await fidelity(folder, ['run', '--guarded', '--json']);
  expect(report.results[0].score).toBe(0);
  expect(findingsIn(report, 'pastedPictures', 'boxes')).toEqual([
    'pasted-picture index.html:9',
    'pasted-picture index.html:10',
  ]);
});

test('a guarded candidate loads nothing from the network, though the original may', async () => {
  const server = createServer((_request, response) =>
    response.setHeader('content-type', 'text/css').end('h1 { color: red }'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const html = page(`<link rel="stylesheet" href="http://127.0.0.1:${server.address().port}/a.css">${BODY}`);
  const folder = folderWith({
    'fidelity.config.json': { widths: [400], suites: { all: { originals: '*.html', candidate: 'site/{case}.html' } } },
    'corpus/a.html': html,
    'site/a.html': html,
  });
  expect((await fidelity(folder, ['run'])).code).toBe(0);
  const { report } = await fidelity(folder, ['run', '--guarded', '--json']);
  expect(report.results).toMatchObject([{ status: 'fail', score: null, message: expect.stringContaining('a.css') }]);
});
