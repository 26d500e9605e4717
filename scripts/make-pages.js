// Draws the pictures of the page corpus, and takes the screenshots in corpus/shots/. Run `npm run build` first.
import { mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { withHost } from '#renderers/host.js';
import { DEFAULT_RENDER_OPTIONS } from '#renderers/options.js';
import { pageRenderer } from '#renderers/page/index.js';

/** What site/nursery has yet to get right. */
const NURSERY_AS_DESIGNED = '.basket { border-radius: 18px } .lead { margin: 10px 0 32px }';

let seed = 7;
function random(low, high) {
  seed = (seed * 48271) % 2147483647;
  return low + (seed / 2147483647) * (high - low);
}
const repeat = (length, draw) => Array.from({ length }, (_, index) => draw(index)).join('');
const circle = (x, y, r, fill, more = '') => `<circle cx="${x}" cy="${y}" r="${r}" fill="${fill}" ${more}/>`;

function sky() {
  const ridge = (top, fill) =>
    `<path fill="${fill}" d="M0 520${repeat(13, (step) => `L${step * 60} ${top + random(-35, 35)}`)}V520Z"/>`;
  return `<linearGradient id="dusk" x2="0" y2="1"><stop stop-color="#111a45"/><stop offset=".6" stop-color="#473a7d"/>
    <stop offset=".85" stop-color="#e08a6b"/></linearGradient><filter id="haze"><feGaussianBlur stdDeviation="26"/></filter>
    <rect width="720" height="520" fill="url(#dusk)"/><path d="M40 380 700 -20" stroke="#b9b4f5" stroke-width="70" opacity=".35" filter="url(#haze)"/>
    ${repeat(260, () => circle(random(0, 720), random(0, 370), random(0.4, 1.6), '#fff', `opacity="${random(0.4, 1)}"`))}
    ${ridge(400, '#2a2550')}${circle(520, 420, 42, '#d9dcf0')}<path d="M478 420h84v60h-84z" fill="#a9aecb"/>
    <path d="M514 379h14v41h-14z" fill="#2a2550"/>${ridge(470, '#12142e')}`;
}

function soup() {
  const leaf = (x, y) =>
    `<ellipse rx="15" ry="7" fill="#3f7d3a" transform="translate(${x} ${y}) rotate(${random(0, 180)})"/>`;
  const bowl = (x, y, r) =>
    circle(x + 8, y + 10, r, '#0003') +
    circle(x, y, r, '#fbf7ee') +
    circle(x, y, r * 0.82, '#cf4a26') +
    circle(
      x,
      y,
      r * 0.4,
      'none',
      'stroke="#f3c9a0" stroke-width="6" stroke-dasharray="140 50" stroke-linecap="round"',
    ) +
    repeat(30, () => circle(x + random(-r, r) / 2, y + random(-r, r) / 2, random(1, 2.2), '#5a2412')) +
    repeat(4, () => leaf(x + random(-25, 25), y + random(-25, 25)));
  const tomato = (x, y) =>
    circle(x, y, 30, '#d8321f') + circle(x - 9, y - 10, 7, '#fff5') + circle(x + 2, y, 6, '#3f7d3a');
  return `<rect width="940" height="380" fill="#dfe7e4"/>${repeat(16, (stripe) => `<path d="M${stripe * 64} 0h18v380h-18z" fill="#9db8b8"/>`)}
    ${bowl(300, 200, 160)}${bowl(690, 130, 120)}${tomato(560, 310)}${tomato(635, 325)}${tomato(70, 80)}${tomato(860, 300)}`;
}

function plant(wall, leaves, breadth) {
  const leaf = (index) => {
    const [angle, length] = [-62 + (124 * index) / (leaves - 1), random(100, 160)];
    return `<g transform="translate(180 205) rotate(${angle})"><path d="M0 0Q${breadth} ${-length * 0.7} 0 ${-length}Q${-breadth} ${-length * 0.7} 0 0"
      fill="hsl(${random(115, 150)},40%,${random(25, 42)}%)"/><path d="M0 0V${12 - length}" stroke="#fff5"/></g>`;
  };
  return `<rect width="360" height="300" fill="${wall}"/><path d="M0 258h360v42H0z" fill="#0001"/>${repeat(leaves, leaf)}
    <path d="M138 200h84l-10 76h-64z" fill="#c4704b"/><path d="M133 196h94v16h-94z" fill="#d68660"/>`;
}

async function save(svg, width, height, name, folders) {
  const source = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${svg}</svg>`;
  const webp = await sharp(Buffer.from(source)).webp({ quality: 80 }).toBuffer();
  for (const folder of folders) writeFileSync(`${folder}/${name}.webp`, webp);
}

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
await save(sky(), 720, 520, 'sky', ['corpus/pages/observatory', 'site/observatory']);
await save(soup(), 940, 380, 'soup', ['corpus/pages/recipe', 'site/recipe']);
const plants = [plant('#e9dfd0', 6, 55), plant('#d9e4e8', 8, 18), plant('#f0dcd8', 7, 42), plant('#e2e8d2', 15, 14)];
for (const [index, svg] of plants.entries()) await save(svg, 360, 300, `plant-${index + 1}`, ['site/nursery']);

await withHost(async (host) => {
  const source = { kind: 'page', location: resolve('site/nursery/index.html'), side: 'original' };
  const page = await pageRenderer.open(source, { ...DEFAULT_RENDER_OPTIONS, css: NURSERY_AS_DESIGNED }, host);
  mkdirSync('corpus/shots/nursery', { recursive: true });
  for (const width of [390, 768, 1280]) {
    const { picture } = await page.render(String(width), { width, scale: 1 });
    await sharp(picture.png).png({ compressionLevel: 9 }).toFile(`corpus/shots/nursery/${width}.png`);
  }
  await page.close();
});
