import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { listFiles } from '#harness/system/files.js';
import { blocksPng } from '../../helpers/pictures.js';
import { fidelity, folderWith } from '../../helpers/project.js';

it('prints and writes no secret of the environment or of a URL', async () => {
  const leak = [process.execPath, '-e', 'console.error("upload with", process.env.DEPLOY_TOKEN); process.exit(1)'];
  const folder = folderWith({
    'corpus/a.png': await blocksPng(),
    'fidelity.config.json': {
      critics: { tests: { command: leak } },
      suites: {
        converted: { originals: '*.png', convert: leak },
        served: { originals: '*.png', candidate: 'http://me:hush-1@127.0.0.1:1/?key=hush-2' },
      },
    },
  });
  const env = { DEPLOY_TOKEN: 'hush-3', FIDELITY_CACHE: join(folder, 'cache') };
  const printed = [];
  for (const args of [['run', '--all'], ['ratchet', '--json'], ['brief']]) {
    const { stdout, stderr } = await fidelity(folder, args, env);
    printed.push(stdout + stderr);
  }
  const paths = (await listFiles(folder)).filter((path) => path !== 'fidelity.config.json');
  expect(printed[0]).toContain('upload with [redacted]');
  expect(paths).toContain('reports/latest/pictures/converted/a/converter.log');
  expect(printed.join('\n')).not.toContain('hush');
  expect(paths.filter((path) => readFileSync(join(folder, path), 'latin1').includes('hush'))).toEqual([]);
});
