import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { expectPicture, follow, runHook, shell } from '../../helpers/markdown.js';
import { BIN, folderWith, ROOT } from '../../helpers/project.js';

const TUTORIAL_MS = 600_000;

/** A project with links where npm would install. tests/package/ tests the real thing. */
function newProject() {
  const folder = folderWith({ 'package.json': { private: true } });
  const modules = join(folder, 'node_modules');
  mkdirSync(join(modules, '.bin'), { recursive: true });
  symlinkSync(BIN, join(modules, '.bin/fidelity'));
  symlinkSync(ROOT, join(modules, 'fidelity-harness'));
  for (const name of ['adm-zip', '@xmldom']) symlinkSync(join(ROOT, 'node_modules', name), join(modules, name));
  return folder;
}

/** The top of a view's original, candidate and diff, side by side under their names. */
async function sideBySide(view, width, height) {
  const [gap, top] = [12, 36];
  const layers = ['original', 'candidate', 'diff'].map(async (side, index) => {
    const left = gap + index * (width + gap);
    const picture = sharp(readFileSync(`${view}.${side}.png`)).resize(width, height, { position: 'top' });
    return [
      { input: { text: { text: side, font: 'sans 16', rgba: true } }, left, top: gap },
      { input: await picture.toBuffer(), left, top },
    ];
  });
  const create = { width: 3 * width + 4 * gap, height: top + height + gap, channels: 3, background: '#dfe3e8' };
  return sharp({ create }).composite((await Promise.all(layers)).flat());
}

function expectFalling(reports) {
  const totals = reports.map(({ results }) => results.reduce((sum, { score }) => sum + score, 0));
  for (const [index, total] of totals.slice(1).entries()) expect(total).toBeLessThan(totals[index]);
}

test("the README's command prints what the README shows", async () => {
  const folder = newProject();
  const view = join(folder, 'reports/compare/pictures/compare/original/390');
  await follow('README.md', { folder, section: 'Compare two pages' });
  await expectPicture('compare.png', await sideBySide(view, 390, 430));
});

test(
  "the importer's score falls with each cause, and the gate catches a regression",
  async () => {
    const folder = newProject();
    const slide = (number) => () =>
      sideBySide(join(folder, `reports/latest/pictures/slides/bikes/${number}`), 400, 225);
    const pictures = { 'importer-theme.png': slide(1), 'importer-anchor.png': slide(1), 'importer-gate.png': slide(3) };
    const reports = await follow('docs/tutorials/pptx-importer.md', { folder, pictures });

    const runs = reports.slice(0, 4);
    expect(runs.map(({ causes }) => causes?.[0]?.feature)).toEqual([
      'a:schemeClr',
      'a:bodyPr@anchor',
      'a:rPr@b',
      undefined,
    ]);
    expectFalling(runs);
    // On slide 2 only the text is wrong, and the cards that it moved on keep their colour.
    expect(runs[0].results[1].regions.map(({ kind }) => kind)).toEqual(['moved', 'changed']);
    expect(await shell(folder, 'git ls-files node_modules')).toBe('');

    expect(reports.slice(3).map(({ status }) => status)).toEqual(['pass', 'pass', 'fail', 'pass']);
    expect(reports.at(-2).results.map(({ code }) => code)).toContain('content-lost');
  },
  TUTORIAL_MS,
);

test(
  'a captured page is rebuilt by its causes, and the stop hook refuses until it passes',
  async () => {
    const folder = newProject();
    const pictures = {
      'rebuild-capture.png': () =>
        sharp(join(folder, 'corpus/shots/bikes/768.png')).resize(768, 340, { position: 'top' }),
      'rebuild-crop.png': (crops) => sharp(crops, { join: { shim: 12, background: '#ffffff' } }),
    };
    const reports = await follow('docs/tutorials/rebuild-a-page.md', { folder, pictures });

    expect(reports.map(({ status }) => status)).toEqual(['fail', 'fail', 'fail', 'pass']);
    expectFalling(reports.slice(1));
    expect(await runHook(folder, 'Stop')).toEqual({});
  },
  TUTORIAL_MS,
);
