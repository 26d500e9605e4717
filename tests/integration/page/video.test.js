import { beforeAll, expect, test } from 'vitest';
import { sourceAt } from '#renderers/kinds.js';
import { visitPage } from '#renderers/page/visit.js';
import { boxesPng } from '../../helpers/pictures.js';
import { BLUE, host, html, optionsWith, pageWith, renderPage, serve, WHITE } from './helpers.js';

const FIRST_FRAME = /^#[0-3].[c-f].[0-3].$/;
const CSS = 'video{float:left;width:20px;height:20px}';
const files = {};

/** Runs in a page, and gives the bytes of a video that begins green and turns red. */
async function record() {
  const context = document.querySelector('canvas').getContext('2d');
  const recorder = new MediaRecorder(context.canvas.captureStream(), { mimeType: 'video/webm;codecs=vp8' });
  const recorded = new Promise((resolve) => recorder.addEventListener('dataavailable', resolve));
  let colour = 'lime';
  recorder.onstart = () => setTimeout(() => (colour = 'red'), 100);
  recorder.start();
  for (let reds = 0; reds < 20; reds += colour === 'red') {
    Object.assign(context, { fillStyle: colour }).fillRect(0, 0, 64, 64);
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
  recorder.stop();
  return [...new Uint8Array(await (await recorded).data.arrayBuffer())];
}

beforeAll(async () => {
  const studio = sourceAt(pageWith(html('<canvas width=64 height=64></canvas>')), 'original');
  const video = await visitPage(studio, optionsWith(), host, { width: 100, scale: 1 }, ({ tab }) =>
    tab.run('isolated', record),
  );
  files['a.webm'] = Uint8Array.from(video);
  files['poster.png'] = await boxesPng([], { width: 64, height: 64, background: 'blue' });
});

test('playing videos are put back to their first frame', async () => {
  // The load lasts until they are red. A frame is seldom dropped, so there are many of them.
  const { origin } = await serve({
    '/late.png': (response) => setTimeout(() => response.end(files['poster.png']), 400),
  });
  const page = html(`${'<video src=a.webm autoplay muted></video>'.repeat(20)}<img src=${origin}/late.png>`, CSS);
  const shot = await renderPage({ ...files, 'index.html': page }, { allowOrigins: [origin] });
  for (let x = 10; x < 400; x += 20) expect(shot.at(x, 10)).toMatch(FIRST_FRAME);
  expect(shot.unstable).toBeUndefined();
});

test.each([0, 5000])('a video that does not play shows at %i px down what a visitor sees', async (top) => {
  const videos = ['', 'poster=poster.png', 'preload=none', 'hidden'].map((own) => `<video src=a.webm ${own}></video>`);
  const page = html(`<div style="height:${top}px"></div>${videos.join('')}`, CSS);
  const shot = await renderPage({ ...files, 'index.html': page });
  expect([10, 30, 50, 70].map((x) => shot.at(x, top + 10))).toEqual([
    expect.stringMatching(FIRST_FRAME),
    BLUE,
    WHITE,
    WHITE,
  ]);
  expect(shot.unstable).toBeUndefined();
});
