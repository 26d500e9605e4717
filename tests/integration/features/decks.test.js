import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { inspect } from '#harness/index.js';
import { feedbackOf } from '#harness/loop/feedback.js';
import { checkText } from '#harness/mcp/check-text.js';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith } from '../../helpers/project.js';
import { deckWith, paragraph, run, shape, solid } from '../documents/drawingml.js';
import { FONTS } from '../documents/helpers.js';

const THEMED = `<p:style><a:lnRef idx="0"/><a:fillRef idx="1"><a:schemeClr val="accent1"/></a:fillRef>
  <a:effectRef idx="0"/><a:fontRef idx="minor"/></p:style>`;
const meanOf = ({ results }) => results.reduce((sum, { score }) => sum + score, 0) / results.length;
const page = (content) => `<!doctype html><body style="margin:0;width:960px;height:540px">${content.join('')}`;
const at = ([x, y, width, height]) => `position:absolute;left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
const config = (more) => ({
  fonts: [FONTS],
  suites: { decks: { originals: '*.pptx', candidate: 'out/{case}-{view}.html' } },
  ...more,
});

describe('a converter that forgets fills from the theme', () => {
  const boxes = [0, 1, 2, 3, 4].map((index) => [40 + 180 * index, 60 + 70 * index, 120 + 10 * index, 110]);
  const isThemed = (index) => index % 2 === 1;
  const slide = boxes.map((box, index) =>
    shape(`Card ${index}`, box, isThemed(index) ? { style: THEMED } : { paint: solid('C2410C') }),
  );
  const drawn = page(
    boxes.map((box, index) => (isThemed(index) ? '' : `<div style="${at(box)};background:#c2410c"></div>`)),
  );
  let folder;
  let report;
  beforeAll(async () => {
    const deck = await deckWith([slide.join('')]);
    const secret = await deckWith([shape('Star', boxes[0], { paint: solid('C2410C'), preset: 'star5' })]);
    folder = folderWith({
      'fidelity.config.json': config(),
      ...{ 'corpus/a.pptx': deck, 'corpus/b.pptx': deck, 'holdout/c.pptx': secret },
      ...{ 'out/a-1.html': drawn, 'out/b-1.html': drawn, 'out/c-1.html': drawn },
    });
    ({ report } = await fidelity(folder, ['run', '--json']));
  });

  test('has one cause, which names the feature and costs the whole mean', () => {
    expect(report.causes).toMatchObject([
      {
        kind: 'missing',
        feature: 'p:style/a:fillRef',
        hint: 'Shapes that take their fill from the theme (p:style/a:fillRef) are not drawn',
        evidence: { with: { wrong: 4, all: 4 }, without: { wrong: 0, all: 6 } },
      },
    ]);
    expect(report.causes[0].cost).toBeCloseTo(meanOf(report), 1);
    expect(report.results[0].causes).toMatchObject([{ feature: 'p:style/a:fillRef' }]);
    expect(report.results[0]).not.toHaveProperty('samples');
  });

  test('is shown the source, what it resolves to, and where that comes from', async () => {
    const { stdout } = await fidelity(folder, ['show', '--format', 'text']);
    expect(stdout).toContain(
      '4 of 4 with it are missing, and 0 of 6 without. First: "Card 3" in a.pptx, ppt/slides/slide1.xml',
    );
    expect(stdout).toContain('<a:fillRef idx="1"><a:schemeClr val="accent1"/></a:fillRef>');
    expect(stdout).toContain('It resolves to a:solidFill #4472c4, and comes from the theme: ppt/theme/theme1.xml');
    expect(stdout).toMatch(/p:style\/a:fillRef +│ +4 │ +2 │ +0 │ +\d/);
    expect(readFileSync(join(folder, 'reports/latest/index.html'), 'utf8')).toContain('"support":{"head":["feature"');
  });

  test('has hints that name shapes, and a support table', () => {
    expect(report.results[0].regions.map(({ hint }) => hint)).toEqual([
      expect.stringContaining('shape "Card 3"'),
      expect.stringContaining('shape "Card 1"'),
    ]);
    const row = (name) => report.features.find(({ feature }) => feature === name);
    expect(report.features[0]).toEqual({
      suite: 'decks',
      feature: 'p:style/a:fillRef',
      shapes: 4,
      files: 2,
      right: 0,
      cost: report.causes[0].cost,
    });
    expect(row('a:solidFill')).toMatchObject({ shapes: 10, right: 6, cost: 0 });
  });

  test('leads the prompt and the check with that cause', () => {
    expect(feedbackOf(report, 7000).match(/Causes, costliest first|Critical defects/g)).toEqual([
      'Causes, costliest first',
      'Critical defects',
    ]);
    expect(checkText(report, new Map()).text).toMatch(/## Causes[\s\S]+## Critical defects/);
    const [cause] = report.causes;
    const examples = cause.examples.toReversed();
    const { text } = checkText({ ...report, causes: [{ ...cause, examples }] }, new Map());
    expect(text).toMatch(/points, decks\/b@1 and 1 more view\).* in b\.pptx/);
  });

  test('gets the same from shards, and nothing of the holdout', async () => {
    for (const index of [1, 2]) await fidelity(folder, ['run', '--shard', `${index}/2`, '--out', `shard-${index}`]);
    const { report: merged } = await fidelity(folder, ['merge', 'shard-1', 'shard-2', '--json', '--out', 'merged']);
    expect([merged.causes, merged.features]).toEqual([report.causes, report.features]);
    expect(merged.results.map(({ causes, samples }) => [causes, samples])).toEqual(
      report.results.map(({ causes }) => [causes, undefined]),
    );

    const held = await fidelity(folder, ['run', '--holdout', '--json']);
    expect(held.report.holdout.views).toBe(1);
    expect(held.report).not.toHaveProperty('features');
    expect(held.stdout + JSON.stringify(report)).not.toContain('star5');
  });

  test('can inspect a shape by its name', async () => {
    const { original, source } = await inspect({ cwd: folder, view: 'decks/a@1', shape: 'Card 1' });
    expect(original.box).toEqual({ x: 219, y: 129, width: 131, height: 111 });
    expect(source).toMatchObject({ name: 'Card 1', file: 'a.pptx', part: 'ppt/slides/slide1.xml' });
    expect(source.excerpt).toMatch(/^<p:sp>.*name="Card 1".*<\/p:style><\/p:sp>$/);
    expect(source.features).toContainEqual(
      expect.objectContaining({ name: 'p:style/a:fillRef', value: 'a:solidFill #4472c4' }),
    );
    await expect(inspect({ cwd: folder, view: 'decks/a@1', shape: 'card1' })).rejects.toMatchObject({
      code: 'shape-unmatched',
      message: 'The original of decks/a@1 has no shape "card1". Did you mean "Card 1"?',
    });
  });
});

describe('text, against what a page computed', () => {
  const WORDS = ['Harbour lights', 'Winter garden', 'Paper boats', 'Slow rivers', 'Open windows', 'Early trains'];
  const BODY = '<a:bodyPr lIns="0" tIns="0" rIns="0" bIns="0"/>';
  const boxOf = (index) => [40 + 460 * (index % 2), 30 + 165 * (index >> 1), 420, 140];

  /** The first three texts have the feature. `css` is what the converter makes of it. */
  async function checked({ ofRun = '', ofParagraph = '', font = 'Corpus Sans', line = 48 }, css = '') {
    const texts = WORDS.map((words, index) => {
      const [own, properties] = index < 3 ? [ofRun, ofParagraph] : ['', ''];
      const text = paragraph(
        properties,
        run(words, `sz="3000" ${own}`, `${solid('000000')}<a:latin typeface="${font}"/>`),
      );
      return shape(`Text ${index}`, boxOf(index), { body: BODY, text });
    });
    const drawn = WORDS.map(
      (words, index) =>
        `<div style="${at(boxOf(index))};font:40px/${line}px '${font}';${index < 3 ? css : ''}">${words}</div>`,
    );
    const files = { 'corpus/a.pptx': await deckWith([texts.join('')]), 'out/a-1.html': page(drawn) };
    return (await fidelity(folderWith({ ...files, 'fidelity.config.json': config() }), ['run', '--json'])).report;
  }

  test.each([
    [{ ofRun: 'cap="all"' }, '', 'Runs that are set in capitals (a:rPr@cap: all) are not in capitals'],
    [{ ofRun: 'b="1"' }, '', 'Runs in bold (a:rPr@b) are too light'],
    [{ ofRun: 'i="1"' }, '', 'Runs in italics (a:rPr@i) are upright'],
    [{ ofRun: 'u="sng"' }, '', /^Runs that are underlined \(a:rPr@u: sng\) differ in an underline/],
    [{ ofRun: 'spc="300"' }, '', /^Runs with letter spacing \(a:rPr@spc\) are 1\d% too narrow$/],
    [
      { ofParagraph: '<a:pPr algn="r"/>' },
      '',
      /^Paragraphs that are aligned \(a:pPr@algn: r\) are .* px too far left$/,
    ],
    [
      { ofParagraph: '<a:pPr><a:lnSpc><a:spcPct val="70000"/></a:lnSpc></a:pPr>' },
      'line-height:33.6px',
      /^Texts with a line spacing \(a:lnSpc: under 100%\) have their first baseline 0\.1\d em too low$/,
    ],
  ])('%j', async (feature, css, hint) => {
    const report = await checked(feature, css);
    expect(report.causes[0].hint).toMatch(hint);
    expect(report.causes[0].evidence).toEqual({ with: { wrong: 3, all: 3 }, without: { wrong: 0, all: 3 } });
    expect(report.causes[0].cost).toBeGreaterThan(0.8 * meanOf(report));
  });

  test.each([
    ['font-family:Arial', ['font-family']],
    ['font-family:Arial;color:#b00', ['colour', 'font-family']],
    ['font:54px/54px Arial', ['font-family', 'font-size']],
  ])('a wider font is one cause, and hides no other: %s', async (css, kinds) => {
    const report = await checked({ font: 'Calibri', line: 60 }, css);
    const large = report.causes.filter(({ cost }) => cost > 0.05 * meanOf(report));
    expect(large.map(({ kind }) => kind).sort()).toEqual(kinds);
  });

  test('a view that is right counts in the support table', async () => {
    const report = await checked({ ofRun: 'cap="all"' }, 'text-transform:uppercase');
    expect(report.causes.filter(({ feature }) => feature)).toEqual([]);
    expect(report.features.find(({ feature }) => feature === 'a:rPr@cap')).toMatchObject({
      shapes: 3,
      right: 3,
      cost: 0,
    });
  });
});

test("a shape that is out of place has its example's box where the candidate drew it", async () => {
  const [wanted, found] = [60, 220].map((y) => [100, y, 700, 300]);
  const files = {
    'corpus/a.pptx': await deckWith([shape('Card', wanted, { paint: solid('C2410C') })]),
    'out/a-1.html': page([`<div style="${at(found)};background:#c2410c"></div>`]),
  };
  const { report } = await fidelity(folderWith({ ...files, 'fidelity.config.json': config() }), ['run', '--json']);
  const [{ box, candidateBox }] = report.causes[0].examples;
  expect(box.y).toBeCloseTo(60, -1);
  expect(candidateBox).toEqual({ x: 100, y: 220, width: 700, height: 300 });
});

test('white text on a fill that is not drawn is put down to the fill', async () => {
  const [bands, white] = [
    [40, 200, 360].map((y) => [40, y, 600, 120]),
    `${solid('FFFFFF')}<a:latin typeface="Corpus Sans"/>`,
  ];
  const shapes = bands.flatMap((box, index) => [
    shape(`Band ${index}`, box, { style: THEMED }),
    shape(`Label ${index}`, box, { text: paragraph(run('Light on dark', 'sz="3000"', white)) }),
    shape(`Mark ${index}`, [700, box[1], 80, 80], { paint: solid('C2410C') }),
  ]);
  const drawn = bands.map(
    (box) =>
      `<div style="${at(box)};color:#fff;font:40px 'Corpus Sans'">Light on dark</div><div style="${at([700, box[1], 80, 80])};background:#c2410c"></div>`,
  );
  const files = { 'corpus/a.pptx': await deckWith([shapes.join('')]), 'out/a-1.html': page(drawn) };
  const { report } = await fidelity(folderWith({ ...files, 'fidelity.config.json': config() }), ['run', '--json']);
  expect(report.causes.map(({ feature }) => feature)).toEqual(['p:style/a:fillRef']);
});

test('a circle that is drawn as a square is not missing, and one that is not drawn is', async () => {
  const boxes = [0, 1, 2].map((index) => [60 + 280 * index, 160, 134, 134]);
  const circles = boxes.map((box, index) => shape(`Step ${index}`, box, { paint: solid('1F2937'), preset: 'ellipse' }));
  const deck = await deckWith([circles.join(''), circles[1]]);
  const squares = page(boxes.map((box) => `<div style="${at(box)};background:#1f2937"></div>`));
  const files = { 'corpus/a.pptx': deck, 'out/a-1.html': squares, 'out/a-2.html': page(['<p>Steps</p>']) };
  const { report } = await fidelity(folderWith({ 'fidelity.config.json': config(), ...files }), ['run', '--json']);
  const saysMissing = ({ causes, regions }) =>
    [causes, regions].map((all) => all.some(({ kind }) => kind === 'missing'));
  expect(report.results.map(({ status }) => status)).toEqual(['fail', 'fail']);
  expect(report.results.map(saysMissing)).toEqual([
    [false, false],
    [true, true],
  ]);
});
