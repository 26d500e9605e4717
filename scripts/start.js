// Runs this repository's own corpus. Its candidates are flawed on purpose, so only "could not measure" is a failure here.
import { spawnSync } from 'node:child_process';

const { status } = spawnSync(process.execPath, ['dist/harness/cli/main.js', 'run', ...process.argv.slice(2)], {
  stdio: 'inherit',
});
if (status === 1) {
  console.error('This corpus is flawed on purpose. In this folder, type "npx fidelity" for "fidelity".');
}
process.exitCode = status === 0 || status === 1 ? 0 : 2;
