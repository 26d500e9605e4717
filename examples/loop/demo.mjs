// Copies this example into a git repository of its own, and runs the loop there. It needs no key.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), 'fidelity-example-'));
cpSync(here('.'), cwd, { recursive: true });
execFileSync('git', ['init', '--quiet'], { cwd });
console.error(`The project is in ${cwd}`);
const args = [here('../../dist/harness/cli/main.js'), 'loop', '--agent', 'node agent.mjs', ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, args, { cwd, stdio: 'inherit' }).status ?? 2;
