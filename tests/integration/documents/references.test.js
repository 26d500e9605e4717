import { basename, dirname, join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { withHost } from '#renderers/host.js';
import { encodePng } from '#renderers/picture.js';
import { boxesPng } from '../../helpers/pictures.js';
import { colourAt, colouredPdf, draw, drawOn, FONTS, fileWith, openOn, pdfOf, textDeck } from './helpers.js';

const [RED, GREEN, BLUE] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const three = await textDeck('One', 'Two', 'Three');
const secondHidden = await textDeck('One', '(Two)', 'Three');
const picture = (background, width = 1280, height = 720) => boxesPng([], { width, height, background });
const colours = (views) => views.map(({ name, pixels }) => `${name} ${colourAt(pixels, 5, 5)}`);

async function pictures(names) {
  const contents = await Promise.all(['#f00', '#0f0', '#00f'].map((colour) => picture(colour)));
  return Object.fromEntries(names.map((name, index) => [`a.reference/${name}`, contents[index % 3]]));
}

test("a reference PDF replaces the original's slides, at the deck's size", async () => {
  const path = fileWith('a.pptx', three, { 'a.reference.pdf': await colouredPdf([RED, GREEN, BLUE], [1440, 810]) });
  const views = await draw(path);
  expect(colours(views)).toEqual(['1 #ff0000', '2 #00ff00', '3 #0000ff']);
  expect(views[0]).toMatchObject({ renderer: 'a.reference.pdf', picture: { width: 960, height: 540 } });
  const digest = expect.stringMatching(/^[0-9a-f]{64}$/);
  const reference = join(dirname(path), 'a.reference');
  expect(views[0].loaded).toEqual({ [path]: digest, [`${reference}.pdf`]: digest, [reference]: null });
});

test("a candidate's reference is not looked at", async () => {
  const path = fileWith('a.pptx', three, { 'a.reference.pdf': await colouredPdf([RED, GREEN, BLUE]) });
  const [first] = await draw(path, { side: 'candidate', fonts: [FONTS] });
  expect([first.text, colourAt(first.pixels, 5, 5)]).toEqual(['One', '#ffffff']);
});

test.each([
  [['1.png', '2.png', '3.png']],
  [['Slide1.PNG', 'Slide2.PNG', 'Slide3.PNG', '.DS_Store']],
  [['q3-2024.001.png', 'q3-2024.002.png', 'q3-2024.003.png']],
  [['Folie0@2x.png', 'Folie1@2x.png', 'Folie2@2x.png']],
])('pictures named %j are the slides, and fix the scale', async (names) => {
  const views = await draw(fileWith('a.pptx', three, await pictures(names)));
  expect(colours(views)).toEqual(['1 #ff0000', '2 #00ff00', '3 #0000ff']);
  expect(views[2]).toMatchObject({
    renderer: `a.reference/${names[2]}`,
    frame: { width: 960, height: 540, scale: 4 / 3 },
    picture: { width: 1280, scale: 4 / 3 },
  });
});

test('JPEGs are ordered by number, not by letter', async () => {
  const numbers = Array.from({ length: 10 }, (_, index) => index + 1);
  const jpegs = await Promise.all(
    numbers.map(async (n) => [
      `a.reference/Slide${n}.JPG`,
      await sharp(await picture('#888', n * 160, n * 90))
        .jpeg()
        .toBuffer(),
    ]),
  );
  const views = await draw(fileWith('a.pptx', await textDeck(...numbers.map(String)), Object.fromEntries(jpegs)));
  expect(views.map(({ frame }) => Math.round(frame.scale * 6))).toEqual(numbers);
});

test.each([
  ['a PDF', async () => ({ 'a.reference.pdf': await colouredPdf([RED, GREEN]) })],
  ["pictures with PowerPoint's numbers", () => pictures(['1.png', '3.png'])],
  ['pictures counted through', () => pictures(['1.png', '2.png'])],
])('%s without the hidden slide keeps the numbers, and skips that slide aloud', async (_, reference) => {
  const path = fileWith('a.pptx', secondHidden, await reference());
  const views = await draw(path);
  expect(colours(views)).toEqual(['1 #ff0000', '3 #00ff00']);
  expect(views[0].warnings).toEqual([expect.stringMatching(/leaves out the hidden slide 2, which is not scored/)]);
  expect(await withHost(async (host) => (await openOn(host, path)).skipped)).toEqual(['2']);
});

test('a reference of some slides is matched by content, and the stand-in draws the rest', async () => {
  const deck = await textDeck('Ferry times', '(Draft)', 'Fares for children', 'Lost property');
  const pdf = (...texts) =>
    pdfOf((document) => {
      for (const text of texts) document.addPage([720, 405]).drawText(text, { x: 79, y: 288, size: 28 });
    });
  const drawers = (views) => views.map(({ renderer }) => renderer.replace(/LibreOffice.*/, ''));
  await withHost(async (host) => {
    const drawn = async (reference) => drawOn(host, fileWith('a.pptx', deck, reference));
    const some = await drawn({ 'a.reference.pdf': await pdf('Fares for children') });
    expect(drawers(some)).toEqual(['', '', 'a.reference.pdf', '']);
    expect(Object.keys(some[0].loaded).map((path) => basename(path))).toContain('a.reference.pdf');
    const asManyAsVisible = await drawn({ 'a.reference.pdf': await pdf('Ferry times', '(Draft)', 'Lost property') });
    expect(drawers(asManyAsVisible)).toEqual(['a.reference.pdf', 'a.reference.pdf', '', 'a.reference.pdf']);
    const misnumbered = await drawn({ 'a.reference/1.png': await encodePng(some[3].pixels) });
    expect(drawers(misnumbered)).toEqual(['', '', '', 'a.reference/1.png']);
    await expect(drawn({ 'a.reference.pdf': await colouredPdf([RED]) })).rejects.toThrow(
      /page 1 looks like none of them/,
    );
  });
});

test.each([
  ['long', () => pictures(['1.png', '2.png', '3.png', '4.png']), /has 4 pictures, but/],
  ['empty', () => ({ 'a.reference/notes.txt': 'x' }), /has 0 p/],
  ['numbered with a gap', () => pictures(['1.png', '2.png', '4.png']), /are numbered 1, 2 and 4/],
  ['doubled', () => pictures(['1.png', 'Slide1.png', '3.png']), /are numbered 1, 1 and 3/],
  ['unnumbered', () => pictures(['1.png', '2.png', 'cover.png']), /cover\.png has no slide number/],
  ['on paper', async () => ({ 'a.reference.pdf': await colouredPdf([RED, RED, RED], [792, 612]) }), /not the shape/],
  [
    '4:3',
    async () => ({ ...(await pictures(['1.png', '2.png'])), 'a.reference/3.png': await picture('#fff', 960, 720) }),
    /3\.png is 960 × 720, which is not the shape/,
  ],
  ['truncated', () => ({ 'a.reference.pdf': '%PDF-1.7\n1 0 obj' }), /a\.reference\.pdf is truncated/],
  ['there twice', async () => ({ ...(await pictures(['1.png'])), 'a.reference.pdf': 'x' }), /has two references/],
])('a reference that is %s is an error', async (_, reference, message) => {
  await expect(draw(fileWith('a.pptx', three, await reference()))).rejects.toThrow(message);
});
