import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith, writeFiles } from '../../helpers/project.js';
import { randomFrom } from '../../unit/score/scenes.js';
import { FONTS, pageWith } from './pages.js';

/** Dimmed, as a photo behind white text is. Its light and dark patches lie across the words. */
async function photoOf(seed) {
  const random = randomFrom(seed);
  const grain = (columns, lightest, kernel) => {
    const raw = { width: columns, height: (columns * 3) / 4, channels: 1 };
    const levels = Uint8Array.from({ length: raw.width * raw.height }, () => random(lightest));
    return sharp(levels, { raw }).resize(480, 360, { kernel }).png().toBuffer();
  };
  const [patches, detail] = [await grain(8, 115, 'nearest'), await grain(80, 40, 'cubic')];
  return sharp(patches)
    .blur(1)
    .composite([{ input: detail, blend: 'add' }])
    .png()
    .toBuffer();
}

const HERO = `<nav>Ferries</nav><header><h1>Harbour ferry times for the winter months</h1>
  <h2>Boats leave from 150 yards up the north quay</h2></header>`;
const masthead = (css = '', edit = ['', '']) =>
  pageWith(
    `body { margin: 0 } nav { position: absolute; inset: 0 0 auto; height: 56px; background: #fff }
    header { height: 360px; background: url(photo.png); color: #fff }
    h1, h2 { position: relative; margin: 0; color: inherit }
    h1 { padding: 80px 24px 0; font: bold 48px/56px Inter } h2 { padding: 16px 24px; font: 24px Inter } ${css}`,
    ['<h1>Harbour ferry</h1>', HERO.replace(...edit)],
  );
const OTHER_PHOTO = 'header { background: url(other.png) }';

describe.each([1, 3, 4])('against a screenshot of text on photo %d', (seed) => {
  const folder = folderWith(FONTS);
  const compare = async (...sides) =>
    (await fidelity(folder, ['compare', ...sides, '--widths', 480, '--viewport-height', 420, '--json'])).report;
  const resultOf = async (...changes) => {
    writeFiles(folder, { 'draft.html': masthead(...changes) });
    return (await compare('hero', 'draft.html')).results[0];
  };
  const claimsAboutText = ({ regions }) => regions.filter(({ isText }) => isText).map(({ hint }) => hint);

  beforeAll(async () => {
    const photos = { 'photo.png': await photoOf(seed), 'other.png': await photoOf(99) };
    writeFiles(folder, { ...photos, 'hero.html': masthead() });
    const { folder: out, results } = await compare('hero.html', 'hero.html');
    writeFiles(folder, { 'hero/480.png': readFileSync(join(folder, out, results[0].images.original)) });
  });

  test.each([
    ['top: 4px', '4 px too low'],
    ['left: 6px', '6 px too far right'],
  ])('text that moved by %s has not changed', async (css, words) => {
    const { regions } = await resultOf(`h1, h2 { ${css} }`);
    expect(regions.map(({ kind, hint }) => [kind, hint])).toEqual([['moved', expect.stringContaining(words)]]);
  });

  test.each([
    ['a plain colour', 'header { background: #444 }'],
    ['another photo', OTHER_PHOTO],
  ])('the same text on %s is not blamed', async (_, css) => {
    const result = await resultOf(css);
    expect([result.status, claimsAboutText(result)]).toEqual(['fail', []]);
  });

  test('words that are added on another photo are named, and no others', async () => {
    const result = await resultOf(OTHER_PHOTO, ['quay', 'quay every Sunday']);
    expect(claimsAboutText(result)).toEqual([expect.stringMatching(/"every Sunday" .*is not in the original/)]);
  });

  test('a wrong digit is critical', async () => {
    const { status, criticalDefects } = await resultOf('', ['150', '180']);
    expect([status, criticalDefects]).toEqual(['fail', [expect.objectContaining({ kind: 'wording' })]]);
  });
});
