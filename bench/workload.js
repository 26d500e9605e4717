import { copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, timeFidelity } from './tools.js';

export const WIDTHS = Array.from({ length: 28 }, (_, index) => 320 + 40 * index);
export const WIDTHS_FLAG = ['--widths', WIDTHS.join()];
const MOVE_HEADING = '<style>h1{position:relative;top:4px}</style>';

/** What the rows work on, made in `folder` when first asked for: from a truth set, or else from this repo's pages. */
export class Workload {
  #made = new Map();

  constructor(folder, truth) {
    if (truth && !existsSync(join(truth, 'pairs.json')))
      throw new Error(`${truth} has no pairs.json, so it is no truth set.`);
    this.folder = folder;
    this.truth = truth;
    this.site = truth ? join(truth, 'sites/blog') : join(ROOT, 'corpus/pages/harbour');
  }

  /** The page as it is, a copy that matches, and one whose heading is 4 px too low. */
  pages() {
    return this.#once('pages', (folder) => {
      const [original, matching, moved] = ['original', 'matching', 'moved'].map((name) => {
        cpSync(this.site, join(folder, name), { recursive: true });
        return join(folder, name, 'index.html');
      });
      writeFileSync(moved, readFileSync(moved, 'utf8').replace('</head>', `${MOVE_HEADING}</head>`));
      return { original, matching, moved };
    });
  }

  /** A folder with a screenshot of the page at each width. */
  screenshots() {
    return this.#once('screenshots', async (folder) => {
      const { original } = this.pages();
      for (const { view, original: path } of await this.#draw(original, original))
        copyFileSync(path, join(folder, `${view}.png`));
      return folder;
    });
  }

  /** Two folders of PNG files with the same names. */
  pairs() {
    return this.#once('pairs', async (folder) => {
      const pairs = this.truth ? this.#truthPairs() : await this.#ownPairs();
      const names = pairs.map((_, index) => `p${index}.png`);
      for (const side of ['original', 'candidate']) {
        mkdirSync(join(folder, side));
        for (const [index, pair] of pairs.entries()) copyFileSync(pair[side], join(folder, side, names[index]));
      }
      return { original: join(folder, 'original'), candidate: join(folder, 'candidate'), names };
    });
  }

  /** A new, empty folder. */
  fresh() {
    return this.#once(`work-${this.#made.size}`, (folder) => folder);
  }

  #truthPairs() {
    const pairs = JSON.parse(readFileSync(join(this.truth, 'pairs.json'), 'utf8'));
    return pairs.map(({ original, candidate }) => ({
      original: join(this.truth, original),
      candidate: join(this.truth, candidate),
    }));
  }

  async #ownPairs() {
    const pairs = [];
    for (const name of readdirSync(join(ROOT, 'corpus/pages'))) {
      pairs.push(
        ...(await this.#draw(join(ROOT, 'corpus/pages', name, 'index.html'), join(ROOT, 'site', name, 'index.html'))),
      );
    }
    return pairs;
  }

  async #draw(original, candidate) {
    const out = this.fresh();
    const { report } = await timeFidelity(
      ['compare', original, candidate, ...WIDTHS_FLAG, '--no-cache', '--out', out],
      WIDTHS.length,
    );
    return report.results.map(({ view, images }) => ({
      view,
      original: join(out, images.original),
      candidate: join(out, images.candidate),
    }));
  }

  #once(name, make) {
    if (!this.#made.has(name)) {
      mkdirSync(join(this.folder, name));
      this.#made.set(name, undefined).set(name, make(join(this.folder, name)));
    }
    return this.#made.get(name);
  }
}
