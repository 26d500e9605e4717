// A user's mistake gets a code of its own, and a message that names what is wrong: never `internal` or `system`.
import { PDFDocument } from 'pdf-lib';
import { expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { blocksPng } from '../../helpers/pictures.js';
import { folderWith } from '../../helpers/project.js';

const library = await import('#harness/index.js');
const pdf = await PDFDocument.create();
for (const x of [10, 50]) pdf.addPage([240, 150]).drawRectangle({ x, y: 100, width: 75, height: 30 });
const png = await blocksPng();
const config = (suite) => ({
  'fidelity.config.json': { suites: { s: { originals: '*.png', candidate: 'out/{case}.png', ...suite } } },
});
const FILES = {
  ...config(),
  'corpus/a.png': png,
  'out/a.png': png,
  'a.png': png,
  'a.html': '<p>Hello</p>',
  'two.pdf': await pdf.save(),
  'notes.txt': 'text',
};
const converter = (script) => config({ candidate: '{out}', convert: [process.execPath, '-e', script, '{out}'] });
const causeOf = (report) => (report.code ? report : report.results[0]);

test.each([
  ['compare a.html two.pdf', {}, 2, 'view-selector-needed', /a\.html is one page.*two\.pdf has 2 views.*viewSelector/],
  ['compare two.pdf a.html', {}, 1, 'view-selector-needed', /a\.html is one page.*2 views.*viewSelector/],
  ['compare file://a.png/ a.png', {}, 2, 'url-invalid', /file:\/\/a\.png.*Give its path/],
  ['compare a.png localhost:3000', {}, 2, 'url-invalid', /Write http:\/\/localhost:3000/],
  [`compare ${'x'.repeat(300)}.png a.png`, {}, 2, 'limit-exceeded', /x\.png: its name is too long/],
  [
    'compare huge.svg a.png',
    { 'huge.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="1e9" height="1e9"/>' },
    2,
    'limit-exceeded',
    /huge\.svg is 1000000000 × 1000000000 pixels/,
  ],
  ['run', config({ originals: 'https://exa mple' }), 2, 'url-invalid', /exa mple" in suite "s"/],
  ['run', config({ originals: '{1..100000}.png' }), 2, 'config-invalid', /\{1\.\.100000\}\.png/],
  ['run', config({ originals: 'a.png/*' }), 2, 'file-exists', /corpus\/a\.png: .* is a file/],
  ['run', converter('fs.rmdirSync(p = process.argv[1]); fs.writeFileSync(p, "x")'), 1, 'converter-failed', /a folder/],
  ['gate', { baselines: '' }, 2, 'file-exists', /baselines: .* is a file/],
  ['holdout status', { holdout: '' }, 2, 'file-exists', /holdout: .* is a file/],
  ['init notes.txt/app', {}, 2, 'file-exists', /notes\.txt\/app.* is a file/],
  ['init', { '.gitignore/x': '' }, 2, 'not-a-file', /\.gitignore: it is a folder/],
  ['seal', { 'fidelity.seal.json/x': '' }, 2, 'not-a-file', /fidelity\.seal\.json: it is a folder/],
  ['trend --reports notes.txt', {}, 2, 'file-exists', /notes\.txt.* is a file/],
  ['trend', { 'reports/history.json/x': '' }, 2, 'not-a-file', /history\.json: it is a folder/],
  ['show out', { 'out/report.json/x': '' }, 2, 'report-missing', /out holds no report\.json/],
])('%#: "%s" is explained', async (line, files, exitCode, code, message) => {
  const done = await fidelity(folderWith({ ...FILES, ...files }), [...line.split(' '), '--json']);
  expect([done.code, causeOf(done.report)]).toMatchObject([
    exitCode,
    { code, message: expect.stringMatching(message) },
  ]);
});

test('a page with an old Promise polyfill is scored', async () => {
  const body = '<script>delete Promise.allSettled</script><p>Two</p><p>adults</p>';
  const folder = folderWith({ 'a.html': body, 'b.html': body.replace('adults', 'infants') });
  const { report } = await fidelity(folder, ['compare', 'a.html', 'b.html', '--widths', '320', '--json']);
  expect(report.results).toMatchObject([{ status: 'fail', score: expect.any(Number) }]);
});

const cwd = folderWith(FILES);

test.each([
  ['compare', ['a.png', 'a.png', null], 'usage', /options as an object/],
  ['compare', ['a.png', 'a.png', { cwd, out: 1 }], 'value-invalid', /"out" should be text/],
  ['compare', ['a.png', 'a.png', { cwd, signal: new AbortController() }], 'value-invalid', /"signal".*signal/],
  ['compare', ['a\0.png', 'a.png', { cwd }], 'usage', /each a path or a URL/],
  ['run', ['s'], 'usage', /options as an object/],
  ['run', [{ cwd, filters: 's' }], 'value-invalid', /Did you mean \["s"\]/],
  ['run', [{ config: { suites: {} } }], 'value-invalid', /"config" should be text/],
  ['gate', [{ cwd, base: 'main', allowLoosening: 'false' }], 'value-invalid', /"allowLoosening" should be true or/],
  ['ratchet', [{ cwd, raise: 's', reason: 1 }], 'value-invalid', /"reason" should be text/],
  ['calibrate', [{ cwd, onProgress: true }], 'value-invalid', /"onProgress".*function/],
  ['seal', [{ cwd, seal: 1 }], 'value-invalid', /"seal" should be text/],
  ['merge', ['shard-1', { cwd }], 'usage', /a list/],
  ['loop', [{ cwd, agent: ['claude', '-p'] }], 'value-invalid', /"agent" should be text/],
])('%#: %s reports a wrong argument', async (name, args, code, message) => {
  expect(await library[name](...args)).toMatchObject({
    status: 'error',
    code,
    message: expect.stringMatching(message),
  });
});

const pixels = (width, height) => ({ width, height, channels: 3, data: new Uint8Array(width * height * 3) });

test.each([
  ['capture', [undefined, { cwd }], 'usage', /is not a page/],
  ['inspect', [], 'value-invalid', /"view" is missing/],
  ['inspect', [{ cwd, view: 's/a', area: { x: 0, y: 0 } }], 'value-invalid', /"area.width" is missing/],
  ['show', [{ report: {} }], 'value-invalid', /"report" should be text/],
  ['stopHook', [{ cwd, agent: 'claude' }], 'value-invalid', /"event" is missing/],
  ['watch', [{ cwd }], 'value-invalid', /"onReport"/],
  ['trend', [{ cwd, reports: 'notes.txt' }], 'file-exists', /notes\.txt/],
  ['scorePictures', ['a.png', 'b.png'], 'usage', /For files, use compare/],
  ['scorePictures', [pixels(2, 2), { ...pixels(2, 2), width: 9 }], 'usage', /the candidate/],
  ['scorePictures', [pixels(2, 2), pixels(2, 2), { scale: 0 }], 'usage', /"scale"/],
  ['scorePictures', [pixels(40_000, 1), pixels(1, 40_000)], 'limit-exceeded', /40000 × 40000/],
])('%#: %s throws a FidelityError', async (name, args, code, message) => {
  const error = await (async () => library[name](...args))().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(library.FidelityError);
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
});
