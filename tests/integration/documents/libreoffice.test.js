import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { withHost } from '#renderers/host.js';
import { findLibreOffice } from '#renderers/slides/find.js';
import { fidelity, folderWith } from '../../helpers/project.js';
import { colouredPdf, draw, drawOn, FONTS, fileWith, textDeck } from './helpers.js';

const office = await findLibreOffice();
const deck = await textDeck('One', 'Two');

afterEach(() => vi.unstubAllEnvs());

/** A script that runs `lines` on each conversion, and then the real LibreOffice. It counts them in `calls`. */
function wrapper(lines) {
  const script = `#!/bin/sh
here=$(dirname "$0")
if [ "$1" != --version ]; then
  echo >> "$here/calls"
  ${lines}
fi
exec "${office.path}" "$@"`;
  const path = fileWith('soffice', script);
  chmodSync(path, 0o755);
  const log = join(path, '../calls');
  return { path, calls: () => (existsSync(log) ? readFileSync(log).length : 0) };
}

/** Starts the real LibreOffice, and kills the job's process group once it has taken its profile. */
const KILL = `"${office.path}" "$@" &
  profile=$(printf %s "$1" | sed 's|.*file://||')
  until [ -e "$profile/.lock" ] || [ -d "$profile/user/config" ]; do sleep 0.02; done
  kill -9 0`;

test('the version in its settings is the one that it prints', async () => {
  vi.stubEnv('FIDELITY_SOFFICE', wrapper('').path);
  expect((await findLibreOffice()).version).toBe(office.version);
});

test.each(['/no/such/soffice', process.execPath])('the override %s is an error', async (path) => {
  vi.stubEnv('FIDELITY_SOFFICE', path);
  await expect(findLibreOffice()).rejects.toThrow(/FIDELITY_SOFFICE is ".*", which is not a LibreOffice/);
  await expect(draw(fileWith('a.pptx', deck))).rejects.toMatchObject({ name: 'FidelityError' });
});

test('a deck is converted once, however often it is opened, and again for other fonts', async () => {
  const { path, calls } = wrapper('');
  vi.stubEnv('FIDELITY_SOFFICE', path);
  await withHost(async (host) => {
    const [first] = await drawOn(host, fileWith('a.pptx', deck));
    await drawOn(host, fileWith('copy.pptx', deck), { side: 'candidate', scale: 2 });
    await drawOn(
      host,
      fileWith('a.pptx', deck, {
        'a.reference.pdf': await colouredPdf([
          [1, 1, 1],
          [1, 1, 1],
        ]),
      }),
    );
    expect(calls()).toBe(1);
    const [withFonts] = await drawOn(host, fileWith('a.pptx', deck), { fonts: [FONTS] });
    expect([first.warnings.length, withFonts.warnings.length, calls()]).toEqual([1, 0, 2]);
  });
});

test('two decks convert at the same time', async () => {
  const paths = [fileWith('a.pptx', deck), fileWith('b.pptx', await textDeck('Other'))];
  const drawn = await withHost((host) => Promise.all(paths.map((path) => drawOn(host, path))));
  expect(drawn.map(([first]) => first.text)).toEqual(['One', 'Other']);
});

test('one that hangs is ended, and is not the fault of the deck', async () => {
  vi.stubEnv('FIDELITY_SOFFICE', wrapper('sleep 600').path);
  await expect(draw(fileWith('a.pptx', deck), { timeout: 0.1 })).rejects.toMatchObject({
    name: 'FidelityError',
    message: expect.stringMatching(/LibreOffice did not finish within .* Raise "timeout"/),
  });
});

test('doctor refuses one that converts a deck but leaves its chart out', async () => {
  const blank = fileWith('deck.pdf', await colouredPdf([[1, 1, 1]]));
  const { path } = wrapper(`cp "${blank}" deck.pdf; exit`);
  const { code, report } = await fidelity(folderWith(), ['doctor', '--json'], { FIDELITY_SOFFICE: path });
  expect([code, report.findings.find(({ name }) => name === 'LibreOffice').code]).toEqual([2, 'charts-not-drawn']);
});

async function compareWith(soffice) {
  const folder = folderWith({ 'a.pptx': deck });
  const args = ['compare', 'a.pptx', 'a.pptx', '--json', '--no-cache'];
  return fidelity(folder, args, { FIDELITY_SOFFICE: soffice.path });
}

test('killed in mid-job, it is started again and nothing is lost', async () => {
  const soffice = wrapper(`if mkdir "$here/killed" 2>/dev/null; then ${KILL}; fi`);
  const { code, report } = await compareWith(soffice);
  expect([code, ...report.results.map(({ view, score }) => [view, score])]).toEqual([0, ['1', 0], ['2', 0]]);
  expect(soffice.calls()).toBeGreaterThan(1);
});

test('killed every time, it makes an error, never a score', async () => {
  const { code, report } = await compareWith(wrapper(KILL));
  const failed = { status: 'error', score: null, message: expect.stringMatching(/LibreOffice was killed by SIGKILL/) };
  expect({ code, results: report.results }).toMatchObject({ code: 2, results: [failed, failed] });
});
