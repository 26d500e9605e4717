import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { ROOT } from '../../helpers/project.js';

export const reportOf = async (cwd, ...args) => (await fidelity(cwd, [...args, '--json'])).report;
export const fixesIn = ({ causes }) => causes.flatMap(({ fix }) => fix ?? []);

/** The files that are named, after `git apply`. It checks that the search itself has left them as they were. */
export function patched(cwd, report, files) {
  const read = () =>
    Object.fromEntries(Object.keys(files).map((name) => [name, readFileSync(join(cwd, name), 'utf8')]));
  expect(read()).toEqual(files);
  execFileSync('git', ['apply', join(report.folder, report.fixes.patch)], { cwd, stdio: 'pipe' });
  return read();
}

export function changed(text, changes) {
  return changes.reduce((whole, [right, wrong]) => {
    if (!whole.includes(right)) throw new Error(`There is no "${right}".`);
    return whole.replace(right, wrong);
  }, text);
}

/** Gives a project some of this one's packages, each under a name. */
export function install(project, packages) {
  for (const [name, own] of Object.entries(packages)) {
    mkdirSync(dirname(join(project, 'node_modules', name)), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', own), join(project, 'node_modules', name), 'junction');
  }
}

export const page = (head, body) => `<!doctype html>\n<meta charset="utf-8">${head}\n${body}\n`;

/** The config of a project whose page comes from Vite, and whose original is corpus/home/index.html. */
export const VITE_PROJECT = {
  widths: [400, 900],
  suites: {
    app: {
      originals: '*/index.html',
      server: {
        command: [process.execPath, join(ROOT, 'node_modules/vite/bin/vite.js'), '--port', '{port}', '--strictPort'],
        url: 'http://localhost:{port}/',
      },
      candidate: 'http://localhost:{port}/',
    },
  },
};
