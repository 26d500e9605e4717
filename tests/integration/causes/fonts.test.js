import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fontkit from '@pdf-lib/fontkit';
import { beforeAll, describe, expect, test } from 'vitest';
import { FONTS, pdfOf } from '../documents/helpers.js';
import { deck, design, inFont, LINES, page, pdf, picture, reportOf } from './font-sources.js';

const fontCauses = ({ causes = [] }) => causes.filter(({ font }) => font);
const total = (causes) => causes.reduce((sum, { cost }) => sum + cost, 0);

describe('a deck that a reference picture shows, in a font that this machine lacks', () => {
  let report;
  const original = async () => ({ '.pptx': await deck('Absent Grotesk'), '.reference/1.png': await picture() });
  beforeAll(async () => {
    const right = "font-family: 'Absent Grotesk'";
    report = await reportOf(await original(), {
      right: page(`text { ${right} }`),
      red: page(`text { ${right}; fill: #b00 }`),
      moved: page(`text { ${right}; translate: 0 40px }`),
      other: inFont('Corpus Sans'),
      none: page(''),
      theme: inFont("'+mj-lt'"),
      undefined: inFont('undefined'),
    });
  }, 120_000);

  test('blames the machine where the candidate asks for it, once for all views', () => {
    const [cause, ...others] = fontCauses(report).filter(({ font }) => font.blame === 'machine');
    expect(others).toEqual([]);
    expect(cause).toMatchObject({
      kind: 'missing-font',
      hint: 'This machine lacks the font "Absent Grotesk", so text is drawn in "Liberation Sans" on 3 slides in 3 decks',
      font: { wanted: 'Absent Grotesk', asked: 'Absent Grotesk', candidate: 'Liberation Sans' },
    });
    expect(cause.font.remedy).toContain('fidelity fonts --install');
    expect(report.breakdown.missingFonts).toBeCloseTo(cause.cost, 2);
  });

  test('costs what the font costs, and counts nothing twice', () => {
    const [right, red, moved] = ['right', 'red', 'moved'].map(report.of);
    expect(total(fontCauses(right)) / right.score).toBeGreaterThan(0.95);
    for (const [view, kind] of [
      [red, 'colour'],
      [moved, 'position'],
    ]) {
      expect(total(view.causes)).toBeLessThan(view.score + 0.05);
      expect(total(view.causes)).toBeGreaterThan(0.98 * view.score);
      expect(total(fontCauses(view))).toBeLessThan(1.05 * right.score);
      expect(view.causes.find((cause) => cause.kind === kind).cost / (view.score - right.score)).toBeCloseTo(1, 1);
    }
  });

  test.each([
    ['other', 'Text that should be in "Absent Grotesk" asks for the font "Corpus Sans"'],
    ['none', `Text that should be in "Absent Grotesk" is in the browser's default font, and is drawn in "`],
    ['theme', `left the theme's heading font "+mj-lt" unresolved, so text that should be in "Absent Grotesk"`],
    ['undefined', `The converter wrote "undefined" for a font's name`],
  ])('blames the converter for %s', (name, hint) => {
    expect(fontCauses(report.of(name))).toMatchObject([
      { kind: 'font-family', hint: expect.stringContaining(hint), font: { blame: 'converter' } },
    ]);
    expect(report.of(name).missingFontCost).toBeUndefined();
  });

  test("says what a theme's font should be, and not to install it", () => {
    const [warning] = report.of('theme').diagnostics;
    expect(warning).toMatchObject({
      code: 'font-unresolved',
      fields: { family: '+mj-lt', wanted: ['Absent Grotesk'] },
    });
    expect(warning.message).toContain('unresolved. It should be "Absent Grotesk".');
    const listed = report.missingFonts.find(({ family }) => family === '+mj-lt');
    expect(listed).toMatchObject({ wanted: ['Absent Grotesk'], remedy: expect.stringContaining('unresolved') });
    expect(warning.message + listed.remedy).not.toMatch(/install/i);
  });

  test('shows the blame and the remedy in the terminal', async () => {
    const { stdout } = await reportOf(await original(), { a: inFont("'Absent Grotesk'") }, ['--all']);
    expect(stdout).toMatch(
      /lacks the font "Absent Grotesk".*\n.*The machine is to blame.*\n.*fidelity fonts --install/,
    );
  });
});

test("a design's missing font is the top cause, and so is a wrong one", async () => {
  const original = { '.json': design('Absent Grotesk'), '.reference/Home.png': await picture() };
  const report = await reportOf(original, { right: inFont("'Absent Grotesk', serif"), other: inFont('Corpus Sans') });
  expect(report.of('right').causes[0]).toMatchObject({ kind: 'missing-font', source: { node: '2:1' } });
  expect(report.of('other').causes[0]).toMatchObject({ kind: 'font-family', font: { blame: 'converter' } });
});

test('a deck that LibreOffice draws is compared by what drew each side', async () => {
  const original = { '.pptx': await deck('Absent Grotesk') };
  const brought = page(
    "@font-face { font-family: 'Absent Grotesk'; src: local('Corpus Sans Regular'), local('CorpusSans-Regular') } text { font-family: 'Absent Grotesk' }",
  );
  const report = await reportOf(original, { same: inFont("'Absent Grotesk'"), brought });
  expect(fontCauses(report.of('same'))).toEqual([]);
  expect(fontCauses(report.of('brought'))).toMatchObject([
    { kind: 'missing-font', font: { wanted: 'Absent Grotesk', original: 'Liberation Sans' } },
  ]);
});

test('a deck as the candidate is blamed by what it asks for', async () => {
  const original = { '.pptx': await deck('Absent Serif'), '.reference/1.png': await picture() };
  const asking = async (family) => ({ extension: 'pptx', bytes: await deck(family) });
  const report = await reportOf(original, { right: await asking('Absent Serif'), other: await asking('Cambria') });
  expect(['right', 'other'].map((name) => fontCauses(report.of(name))[0].font)).toMatchObject([
    { blame: 'machine', asked: 'Absent Serif', candidate: 'Liberation Serif' },
    { blame: 'converter', asked: 'Cambria' },
  ]);
});

test('a PDF as the candidate is named by its font', async () => {
  const report = await reportOf(
    { '.pptx': await deck('Corpus Sans') },
    { a: { extension: 'pdf', bytes: await pdf() } },
  );
  expect(fontCauses(report)).toMatchObject([
    { wanted: 'Corpus Sans', found: 'Helvetica', font: { blame: 'converter' } },
  ]);
});

test('between two pages, a font and a size are causes of their own', async () => {
  const text = (css) =>
    `<!doctype html><style>p { font: 24px Arial; ${css} }</style><p>Ferries run regularly again from the north pier`;
  const report = await reportOf({ '.html': text('') }, { a: text("font: 30px 'Corpus Sans'") });
  expect(report.causes.slice(0, 2).toSorted((a, b) => a.kind.localeCompare(b.kind))).toMatchObject([
    {
      kind: 'font-family',
      found: 'Corpus Sans',
      wanted: 'Arial',
      font: { blame: 'converter' },
      declarations: [{ line: 1, selector: 'p' }],
    },
    { kind: 'font-size', found: '30px', wanted: '24px' },
  ]);
});

test('a picture as the candidate blames the machine only where the original was drawn without its font', async () => {
  const candidates = { a: { extension: 'png', bytes: await picture() } };
  const lacking = await reportOf({ '.pptx': await deck('Absent Serif') }, candidates);
  expect(fontCauses(lacking)).toMatchObject([{ kind: 'missing-font', font: { original: 'Liberation Serif' } }]);
  const whole = await reportOf({ '.pptx': await deck('Corpus Sans') }, candidates);
  expect([whole.of('a').score > 2, fontCauses(whole)]).toEqual([true, []]);
});

test('a font that the original embeds is for the converter to bring', async () => {
  const embedding = await pdfOf(async (document) => {
    document.registerFontkit(fontkit);
    const font = await document.embedFont(readFileSync(join(FONTS, 'CorpusSans-Regular.ttf')), { customName: 'Brand' });
    const sheet = document.addPage([720, 405]);
    for (const [line, text] of LINES.entries()) sheet.drawText(text, { x: 72, y: 315 - 72 * line, size: 36, font });
  });
  expect(fontCauses(await reportOf({ '.pdf': embedding }, { a: inFont('Brand, serif') }))).toMatchObject([
    { hint: expect.stringContaining('The original embeds the font "Brand"'), font: { blame: 'converter' } },
  ]);
});
