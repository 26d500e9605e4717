// The score on a page in which nothing is where it was: the text is 3% larger, so every paragraph wraps otherwise.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pixelmatch from 'pixelmatch';
import sharp from 'sharp';
import { scorePictures } from '../dist/harness/index.js';
import { timeFidelity } from './tools.js';

const [WIDTH, HEIGHT] = [1280, 5000];
const WORDS = `the ferry leaves harbour at seven and calls on each island before noon when weather allows passengers may
bring bicycles but must book them a day ahead tickets cost less in winter timetable changes with spring tide crew will
help you board quay office opens early for freight parcels visitors`.split(/\s+/);

function pageOf(size) {
  let seed = 1;
  const word = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return WORDS[seed % WORDS.length];
  };
  const words = (count) => Array.from({ length: count }, word).join(' ');
  const card = () => `<div><h3>${words(2)}</h3>${words(18)}</div>`;
  const section = () =>
    `<h2>${words(5)}</h2><p>${words(70)}</p><p>${words(45)}</p><nav>${card()}${card()}${card()}</nav>`;
  return `<!doctype html><meta name="viewport" content="width=device-width"><style>
    body { width: 860px; height: ${HEIGHT}px; margin: 0 auto; font: ${size}px/1.6 sans-serif; color: #212529 }
    main { height: 100%; overflow: hidden }
    nav { display: flex; gap: 24px }
    div { flex: 1; padding: 0 20px 20px; border: 1px solid #ccd; border-radius: 8px; background: #f4f6fa }
  </style><main>${Array.from({ length: 9 }, section).join('')}</main>`;
}

async function draw(load) {
  const folder = load.fresh();
  const pages = [17, 17.5].map((size) => {
    writeFileSync(join(folder, `${size}.html`), pageOf(size));
    return join(folder, `${size}.html`);
  });
  const out = load.fresh();
  const { report } = await timeFidelity(['compare', ...pages, '--widths', `${WIDTH}`, '--no-cache', '--out', out], 1);
  const { original, candidate } = report.results[0].images;
  return Promise.all(
    [original, candidate].map(async (file) => {
      const area = { left: 0, top: 0, width: WIDTH, height: HEIGHT };
      const data = await sharp(join(out, file)).extract(area).ensureAlpha().raw().toBuffer();
      return { data, width: WIDTH, height: HEIGHT, channels: 4 };
    }),
  );
}

/** The median, after one run that lets the compiler warm up. */
function secondsOf(runs, work) {
  const times = Array.from({ length: runs + 1 }, () => {
    const started = performance.now();
    work();
    return (performance.now() - started) / 1000;
  });
  return times.slice(1).sort((a, b) => a - b)[runs >> 1];
}

export async function reflow(load, { runs }) {
  const [a, b] = await draw(load);
  const tall = [a, b].map((page) => ({ ...page, height: 10 * HEIGHT, data: Buffer.concat(Array(10).fill(page.data)) }));
  const scoreOf = (original, candidate) => {
    const { score } = scorePictures(original, candidate);
    if (!(score > 2 && score < 30)) throw new Error(`The reflowed page scores ${score}, so it was not matched.`);
  };
  const ours = secondsOf(runs, () => scoreOf(a, b));
  const peer = secondsOf(runs, () => pixelmatch(a.data, b.data, undefined, WIDTH, HEIGHT));
  const tenfold = secondsOf(runs, () => scoreOf(...tall));
  const s = (seconds) => `${seconds.toFixed(2)} s`;
  return [
    {
      work: `The score alone, on a reflowed page of ${WIDTH} × ${HEIGHT} px`,
      ours: s(ours),
      beside: `pixelmatch ${s(peer)}`,
      ratio: ours / peer,
      unit: 'the time',
      most: 3,
    },
    {
      work: 'The same, ten times as high',
      ours: s(tenfold),
      beside: `one page ${s(ours)}`,
      ratio: tenfold / ours,
      unit: 'the time',
      most: 12,
    },
  ];
}
