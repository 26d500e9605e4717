// Draws recipes with the product's own renderers.
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { atOneScale } from '#harness/pair/scales.js';
import { openSource, sourceAt } from '#renderers/kinds.js';
import { DEFAULT_RENDER_OPTIONS } from '#renderers/options.js';
import { encodePng, pictureOfPng } from '#renderers/picture.js';
import { writeDeck, writeEditedDeck, writePdf } from './documents.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const OPTIONS = {
  ...DEFAULT_RENDER_OPTIONS,
  root: ROOT,
  fonts: [join(ROOT, 'fonts')],
  network: 'local',
  viewportHeight: 320,
};
const WIDTH = 800;

const run = promisify(execFile);
const pngOf = async (picture) => picture.png ?? encodePng(await picture.decode());

/** Draws `pairs` one by one, each side as `{ png, scale, layout }`. */
export class Renderer {
  #originals = new Map();
  #decks = new Map();

  constructor(host, pairs) {
    this.host = host;
    const slides = pairs
      .flatMap(({ original, candidate }) => [original, candidate])
      .filter(({ kind }) => kind === 'slide');
    this.slides = [...new Set(slides.map(({ items }) => JSON.stringify(items)))];
  }

  async render(pair) {
    const key = JSON.stringify(pair.original);
    if (!this.#originals.has(key)) this.#originals.set(key, this.#side(pair.original));
    const [original, candidate] = [await this.#originals.get(key), await this.#side(pair.candidate)];
    const scaled = await atOneScale(...[original, candidate].map(({ picture }) => ({ picture, hasKnownScale: true })));
    const kept = async (picture, { layout }) => ({ png: await pngOf(picture), scale: picture.scale, layout });
    return { original: await kept(scaled.original, original), candidate: await kept(scaled.candidate, candidate) };
  }

  async close() {
    for (const deck of this.#decks.values()) await deck.close();
  }

  async #side({ kind, jpeg, scale = 1, ...recipe }) {
    const draw = { page: this.#page, slide: this.#slide, deck: this.#corpusSlide, pdf: this.#pdf }[kind];
    const side = await draw.call(this, recipe, { width: WIDTH, scale });
    if (!jpeg) return side;
    const saved = await sharp(await pngOf(side.picture))
      .jpeg({ quality: jpeg })
      .toBuffer();
    return { picture: pictureOfPng(await sharp(saved).png().toBuffer(), scale) };
  }

  #page({ path, html }, frame) {
    const file = join(ROOT, path);
    return this.#file(file, frame, { options: { replaced: { [file]: Buffer.from(html) } } });
  }

  /** All slides are in one deck, since LibreOffice takes seconds to start. */
  async #slide({ items }, frame) {
    const deck = await this.#deck('slides', (file) =>
      writeDeck(
        file,
        this.slides.map((slide) => JSON.parse(slide)),
      ),
    );
    return drawn(deck, String(this.slides.indexOf(JSON.stringify(items)) + 1), frame);
  }

  async #corpusSlide({ view, ...recipe }, frame) {
    return drawn(await this.#deck(JSON.stringify(recipe), (file) => writeEditedDeck(file, recipe)), view, frame);
  }

  async #deck(key, write) {
    if (!this.#decks.has(key)) {
      const file = join(await this.host.tempFolder(), 'deck.pptx');
      await write(file);
      this.#decks.set(key, await openSource(sourceAt(file, 'candidate'), OPTIONS, this.host));
    }
    return this.#decks.get(key);
  }

  async #pdf({ path, items, view = '1', poppler }, frame) {
    const folder = await this.host.tempFolder();
    const file = path ? join(ROOT, path) : join(folder, 'page.pdf');
    if (items) await writePdf(file, items);
    if (!poppler) return this.#file(file, frame, { view });

    const [pages, out] = [['-f', view, '-l', view], join(folder, 'page')];
    if (poppler === 'svg') {
      await run('pdftocairo', [...pages, '-svg', file, `${out}.svg`]);
      return this.#file(`${out}.svg`, frame);
    }
    // `shape` draws a hairline as pale as it is thin, where PDFium gives it a whole pixel.
    const look = ['-r', String(96 * frame.scale), '-cropbox', '-thinlinemode', 'shape'];
    await run('pdftoppm', [...pages, ...look, '-png', '-singlefile', file, out]);
    return { picture: pictureOfPng(await readFile(`${out}.png`), frame.scale) };
  }

  async #file(file, frame, { view, options } = {}) {
    const source = await openSource(sourceAt(file, 'candidate'), { ...OPTIONS, ...options }, this.host);
    try {
      return await drawn(source, view ?? source.views[0]?.name ?? String(WIDTH), frame);
    } finally {
      await source.close();
    }
  }
}

async function drawn(source, view, frame) {
  const { picture, layout } = await source.render(view, frame);
  return { picture: pictureOfPng(await pngOf(picture), picture.scale), layout: await layout?.() };
}
