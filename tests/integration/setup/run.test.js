import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

const RUN = new URL('../../../scripts/setup/run.js', import.meta.url).href;

function step(exitCode) {
  const program = `console.log('fetch' + 'ing'); console.error('no ' + 'space'); process.exitCode = ${exitCode}`;
  const script = `import { runQuietly } from '${RUN}';
    try { runQuietly([process.execPath, '-e', ${JSON.stringify(program)}]); } catch (error) { console.error(error.message); }`;
  const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });
  return stdout + stderr;
}

test("a step's output is shown only when it fails, and then in its order", () => {
  expect(step(0)).toBe('');
  expect(step(1)).toMatch(/failed\. It said:\nfetching\nno space\n$/);
});
