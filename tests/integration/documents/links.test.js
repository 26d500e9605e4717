import { createServer } from 'node:http';
import { pathToFileURL } from 'node:url';
import { unzipSync } from 'fflate';
import { afterAll, expect, test } from 'vitest';
import { boxesPng } from '../../helpers/pictures.js';
import { countPixels, deckOf, draw, edited, fileWith, savedAs } from './helpers.js';

const red = await boxesPng([], { background: '#f00' });
const redPixels = ({ pixels }) => countPixels(pixels, (r, g, b) => r > 240 && g < 20 && b < 20);
const requests = [];
const server = createServer((request, response) => response.end(red, () => requests.push(request.url)));
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
afterAll(() => server.close());
const targets = [`http://127.0.0.1:${server.address().port}/red.png`, pathToFileURL(fileWith('red.png', red)).href];

const embedding = await deckOf((deck) => {
  for (const _ of targets)
    deck.addSlide().addImage({ data: `image/png;base64,${red.toString('base64')}`, x: 1, y: 1, w: 2, h: 2 });
});
const linking = edited(
  embedding,
  Object.fromEntries(
    targets.flatMap((target, index) => [
      [`ppt/slides/slide${index + 1}.xml`, (xml) => xml.replace('r:embed', 'r:link')],
      [
        `ppt/slides/_rels/slide${index + 1}.xml.rels`,
        (xml) => xml.replace(/Target="[^"]*png"/, `Target="${target}" TargetMode="External"`),
      ],
    ]),
  ),
);

async function expectNothingLoaded(path) {
  const views = await draw(path);
  expect(views.map(redPixels)).toEqual([0, 0]);
  expect(views.map(({ warnings }) => warnings)).toEqual(views.map(() => [expect.stringContaining('outside the file')]));
  expect(requests).toEqual([]);
}

test('an embedded picture is drawn', async () => {
  expect(redPixels((await draw(fileWith('a.pptx', embedding)))[0])).toBeGreaterThan(190 * 190);
});

test('a pptx loads neither a URL nor a file', () => expectNothingLoaded(fileWith('a.pptx', linking)));

test('nor does a deck that is embedded in one, which shows its saved picture', async () => {
  const object = (picture) =>
    `<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="50" name="Object"/><p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr><p:xfrm><a:off x="914400" y="914400"/><a:ext cx="1828800" cy="1828800"/></p:xfrm><a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/presentationml/2006/ole"><p:oleObj r:id="inner" progId="PowerPoint.Show.12"><p:embed/>${picture}</p:oleObj></a:graphicData></a:graphic></p:graphicFrame>`;
  const relation =
    '<Relationship Id="inner" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/package" Target="../embeddings/inner.pptx"/>';
  const outer = edited(embedding, {
    'ppt/embeddings/inner.pptx': linking,
    'ppt/slides/slide1.xml': (xml) => xml.replace(/<p:pic>.*<\/p:pic>/s, object),
    'ppt/slides/_rels/slide1.xml.rels': (xml) => xml.replace('</Relationships>', `${relation}$&`),
  });
  expect(redPixels((await draw(fileWith('a.pptx', outer)))[0])).toBeGreaterThan(190 * 190);
  expect(requests).toEqual([]);
});

test('nor does an odp', async () => {
  const left = [...targets];
  const odp = edited(await savedAs('odp', embedding), {
    'content.xml': (xml) => {
      let index = 0;
      return xml.replace(/"Pictures\/[^"]*"/g, () => `"${left[index++]}"`);
    },
  });
  await expectNothingLoaded(fileWith('a.odp', odp));
});

test('nor does an SVG picture in a deck', async () => {
  const images = targets.map((target) => `<image width="9" height="9" xlink:href="${target}"/>`);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="10" height="10">${images.join('')}</svg>`;
  const pictures = Object.keys(unzipSync(embedding)).filter((name) => name.endsWith('.png'));
  const views = await draw(
    fileWith('a.pptx', edited(embedding, Object.fromEntries(pictures.map((name) => [name, Buffer.from(svg)])))),
  );
  expect(views.map(redPixels)).toEqual([0, 0]);
  expect(requests).toEqual([]);
});
