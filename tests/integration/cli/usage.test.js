import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { blocksPng } from '../../helpers/pictures.js';
import { folderWith, fidelity as spawned } from '../../helpers/project.js';

const SUITE = '"s": { "originals": "*.png", "candidate": "out/{case}.png" }';

test.each([
  [['run', '--worker', '2'], /unknown option '--worker'.*Did you mean --workers/],
  [['gaet'], /Did you mean gate/],
  [['run', '--pass', 'two'], /Give a number/],
  [['run', 'pages'], /No case matches "pages"/],
  [['run', '--reveal'], /goes with --holdout/],
  [['run', '-c', 'other.json'], /other\.json does not exist/],
])('%j is wrong usage, in JSON too', async (args, message) => {
  const folder = folderWith({ 'fidelity.config.json': `{ "suites": { ${SUITE} } }`, 'corpus/a.png': '' });
  const { code, report } = await fidelity(join(folder, 'corpus'), [...args, '--json']);
  expect([code, report]).toMatchObject([2, { format: 1, status: 'error', message: expect.stringMatching(message) }]);
});

test.each([
  [['a.png', 'a.png'], 0],
  [['a.png', 'b.png'], 1],
  [['gone.png', 'b.png'], 2],
  [['a.png'], 2],
])('the real process gives for %j what other tests see in their own: exit %i', async (files, code) => {
  const folder = folderWith({ 'a.png': await blocksPng(), 'b.png': await blocksPng(40) });
  const untimed = ({ stdout, ...rest }) => ({ ...rest, stdout: stdout.replace(/[\d.]+ s\b/g, '') });
  const real = await spawned(folder, ['compare', ...files]);
  expect(real.code).toBe(code);
  expect(untimed(await fidelity(folder, ['compare', ...files]))).toEqual(untimed(real));
});
