// Rendered pairs on disk, a folder for each, so that a change to the score needs no rendering.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quickPng } from '#harness/explain/png.js';
import { digestOfData } from '#harness/system/digest.js';

const SIDES = ['original', 'candidate'];

export class KeptPairs {
  constructor(folder) {
    this.folder = folder;
  }

  /** A pair whose row or page has been edited since is not there. */
  has(pair) {
    return SIDES.every(
      (side) =>
        existsSync(this.#file(pair, `${side}.json`)) && this.#facts(pair, side).recipe === digestOfData(pair[side]),
    );
  }

  read(pair) {
    const sideOf = (side) => ({ ...this.#facts(pair, side), png: readFileSync(this.#file(pair, `${side}.png`)) });
    return { original: sideOf('original'), candidate: sideOf('candidate') };
  }

  write(pair, rendered) {
    mkdirSync(join(this.folder, pair.name), { recursive: true });
    for (const side of SIDES) {
      const { png, ...facts } = rendered[side];
      writeFileSync(this.#file(pair, `${side}.png`), png);
      writeFileSync(this.#file(pair, `${side}.json`), JSON.stringify({ ...facts, recipe: digestOfData(pair[side]) }));
    }
  }

  writeLabel(pair) {
    writeFileSync(this.#file(pair, 'label.json'), JSON.stringify({ group: pair.group, ...pair.label }));
  }

  /** Without a `diff`, removes that of an earlier miss. */
  writeDiff(pair, mode, diff) {
    const file = this.#file(pair, `diff-${mode}.png`);
    if (diff) writeFileSync(file, quickPng(diff));
    else rmSync(file, { force: true });
  }

  #facts(pair, side) {
    return JSON.parse(readFileSync(this.#file(pair, `${side}.json`), 'utf8'));
  }

  #file(pair, name) {
    return join(this.folder, pair.name, name);
  }
}
