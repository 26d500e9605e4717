import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PDFDocument, rgb } from 'pdf-lib';
import PptxGenJS from 'pptxgenjs';
import { expect, it } from 'vitest';
import { digestOf } from '#harness/system/digest.js';
import { listFiles } from '#harness/system/files.js';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith } from '../../helpers/project.js';
import { apiNode, exportPng, fileResponse } from '../figma/designs.js';
import { DECK_ID, GOOGLE_TOKEN, KEY, mockFigma, mockGoogle, serve, useEnvironment } from './services.js';

// Prints its environment, so that a token which reached it would reach the report.
const CONVERTER = `const [ready, out] = process.argv.slice(2);
console.log(JSON.stringify(process.env));
require('node:fs').writeFileSync('environment.txt', JSON.stringify(process.env));
require('node:fs').cpSync(ready, out, { recursive: true });`;

async function oneSlideDeck() {
  const deck = new PptxGenJS();
  deck.addSlide();
  const pdf = await PDFDocument.create();
  pdf.addPage([720, 405]).drawRectangle({ x: 90, y: 90, width: 300, height: 120, color: rgb(0.1, 0.3, 0.7) });
  return { pptx: await deck.write({ outputType: 'nodebuffer' }), pdf: Buffer.from(await pdf.save()) };
}

it('fetches each kind into the corpus, leaks no token, and then runs offline', async () => {
  const deck = await oneSlideDeck();
  const figma = await mockFigma(fileResponse([apiNode('1:2', 'Home', [0, 0, 100, 60])]));
  const google = await mockGoogle(deck, { isPublic: false, token: GOOGLE_TOKEN });
  const files = await serve(() => ({ body: deck.pdf }));
  const suite = (originals, ready) => ({ originals, convert: [process.execPath, 'copy.cjs', ready, '{out}'] });
  const suites = {
    decks: suite('decks/*.gslides', 'ready/deck'),
    papers: suite({ url: `${files.url}/paper.pdf`, sha256: digestOf(deck.pdf) }, 'ready/deck'),
    screens: suite({ url: `https://www.figma.com/design/${KEY}/Shop`, name: 'shop' }, 'ready/screens'),
  };
  const folder = folderWith({
    'fidelity.config.json': { suites },
    'copy.cjs': CONVERTER,
    'corpus/decks/plan.gslides': { doc_id: DECK_ID },
    'ready/deck/deck.pdf': deck.pdf,
    'ready/screens/Home.png': await exportPng(100, 60),
  });
  const scores = ({ report }) => report.results.map(({ id, score, message }) => [id, message ?? score]);
  const expected = [
    ['decks/plan@1', 0],
    ['papers/paper@1', 0],
    ['screens/shop@Home', 0],
  ];

  const first = await fidelity(folder, ['run', '--json']);
  expect(scores(first)).toEqual(expected);
  const written = (await listFiles(folder, () => false)).map((file) => readFileSync(join(folder, file), 'latin1'));
  expect(readFileSync(join(folder, 'environment.txt'), 'utf8')).toContain('PATH');
  expect([first.stdout, first.stderr, ...written].filter((text) => text.includes('secret-of-the-tests'))).toEqual([]);

  const servers = [figma.api, figma.pictures, google.api, google.docs, files];
  for (const server of servers) server.requests.length = 0;
  useEnvironment({ FIGMA_TOKEN: '', GOOGLE_ACCESS_TOKEN: '' });
  expect(scores(await fidelity(folder, ['run', '--json', '--no-cache']))).toEqual(expected);
  expect(servers.flatMap((server) => server.requests)).toEqual([]);
});

it('cannot measure a private deck', async () => {
  await mockGoogle({}, { isPublic: false });
  const folder = folderWith({ 'out.png': await exportPng(100, 60) });
  const url = `https://docs.google.com/presentation/d/${DECK_ID}/edit`;
  const { code, report } = await fidelity(folder, ['compare', url, 'out.png', '--json']);
  expect(code).toBe(2);
  expect(report.results).toMatchObject([{ status: 'error', score: null, message: expect.stringContaining('sign in') }]);
});
