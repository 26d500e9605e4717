// Pages of real text, set in the repo's fonts and drawn without a browser.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { create } from 'fontkitten';
import sharp from 'sharp';
import { WORD } from '#harness/model/layout.js';
import { randomFrom } from './scenes.js';

const load = (path) => create(readFileSync(join(import.meta.dirname, '../../..', path)));
const FONTS = {
  sans: load('fonts/CorpusSans-Regular.ttf'),
  bold: load('fonts/CorpusSans-Bold.ttf'),
  sister: load('corpus/pages/recipe/fonts/dm-sans-400.woff2'),
  serif: load('corpus/pages/recipe/fonts/fraunces-600.woff2'),
  cjk: load('fonts/CorpusCJK-Regular.ttf'),
  hebrew: load('fonts/CorpusHebrew-Regular.ttf'),
};
const ENGLISH =
  `the ferry leaves harbour at seven and calls on each island before noon when weather allows passengers may
bring bicycles but must book them a day ahead tickets cost less in winter timetable changes with spring tide
crew will help you board quay office opens early for freight parcels visitors`.split(/\s+/);
const LETTERS = {
  cjk: '书从以借免到可和図图天层开志意持放料早时晚書本杂来楼欢每注涨潮無申籍者藏表誌证请读费迎间阅雑館馆鳥',
  hebrew: 'אבגדהוזחטיכלמנסעפצקרשת',
};
export const WIDTH = 440;

/** `count` words of a script, which are the same for the same seed. */
export function prose(seed, count, script = 'sans') {
  const random = randomFrom(seed);
  const letters = LETTERS[script];
  const word = (length) => Array.from({ length }, () => letters[random(letters.length)]).join('');
  const words = Array.from({ length: count }, () => (letters ? word(2 + random(4)) : ENGLISH[random(ENGLISH.length)]));
  return words.join(script === 'cjk' ? '' : ' ');
}

/**
 * Sets blocks under each other. A block has `text`, and may have `font`, `size`, `colour`, `leading`, `width`, `gap`
 * above it, and `dx` and `dy`, which move it alone. One that `isHidden` keeps its room, and one that is `unseen` is in
 * the layout but not drawn. One with `top` is outside the flow.
 */
export async function typeset(blocks, { height = 330, ground = '#ffffff' } = {}) {
  const [paths, texts] = [[], []];
  let bottom = 12;
  for (const block of blocks) {
    const {
      text,
      font = 'sans',
      size = 15,
      colour = '#212529',
      leading = 1.5,
      width = 340,
      gap = 16,
      dx = 0,
      dy = 0,
    } = block;
    const face = FONTS[font];
    const scale = size / face.unitsPerEm;
    const glyphsOf = (letters) => [...letters].map((letter) => face.glyphForCodePoint(letter.codePointAt(0)));
    const widthOf = (letters) => scale * glyphsOf(letters).reduce((sum, glyph) => sum + glyph.advanceWidth, 0);
    const lines = [''];
    for (const word of font === 'cjk' ? text : text.split(/(?<= )/)) {
      if (widthOf(lines.at(-1) + word.trimEnd()) > width) lines.push(word);
      else lines[lines.length - 1] += word;
    }
    const top = block.top ?? bottom + gap;
    if (block.top === undefined) bottom = top + lines.length * leading * size;
    for (const [row, line] of block.isHidden ? [] : lines.map((each) => each.trimEnd()).entries()) {
      const isMirrored = font === 'hebrew';
      let x = 40 + dx + (isMirrored ? 340 - widthOf(line) : 0);
      const baseline = Math.round(top + dy + row * leading * size + size);
      const box = { y: baseline - size, height: 1.3 * size };
      const words = [...line.matchAll(WORD)].map(({ 0: word, index }) => ({
        ...box,
        x: x + widthOf(isMirrored ? line.slice(index + word.length) : line.slice(0, index)),
        width: widthOf(word),
        text: word,
      }));
      texts.push({ ...box, x, width: widthOf(line), text: line, words });
      for (const glyph of block.unseen ? [] : glyphsOf(isMirrored ? [...line].reverse() : line)) {
        paths.push(
          `<path fill="${colour}" transform="matrix(${scale} 0 0 ${-scale} ${x} ${baseline})" d="${glyph.path.toSVG()}"/>`,
        );
        x += scale * glyph.advanceWidth;
      }
    }
  }
  const svg = `<svg width="${WIDTH}" height="${height}"><rect width="100%" height="100%" fill="${ground}"/>${paths.join('')}</svg>`;
  const data = await sharp(Buffer.from(svg)).removeAlpha().raw().toBuffer();
  return { width: WIDTH, height, channels: 3, data, layout: { elements: [], texts } };
}
