import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(ROOT, 'dist/harness/cli/main.js');

const folders = [];
afterAll(() => {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
});

/** Writes `{ 'a/b.txt': content }` below a folder. Plain objects are written as JSON. */
export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    const isData = typeof content !== 'string' && !(content instanceof Uint8Array);
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), isData ? JSON.stringify(content, null, 2) : content);
  }
}

/** A new folder with these files, removed when the test file ends. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'test-')));
  folders.push(folder);
  writeFiles(folder, files);
  return folder;
}

/** Starts the CLI. `done` gives its exit code, its output and, with --json, the parsed report. */
export function startFidelity(cwd, args, env = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd, env: { ...process.env, NO_COLOR: '1', ...env } });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  const closed = new Promise((resolve) => child.on('close', resolve));
  const hasJson = () => args.includes('--json') && output.stdout !== '';
  const done = closed.then((code) => ({ code, ...output, report: hasJson() ? JSON.parse(output.stdout) : undefined }));
  return { child, output, done };
}

export function fidelity(cwd, args, env) {
  return startFidelity(cwd, args, env).done;
}
