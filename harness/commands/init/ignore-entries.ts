import { appendFile, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { isClutter, readText, statOrNothing } from '../../system/files.js';

/** What Fidelity writes into reports/. */
const OUR_REPORTS = ['latest*', 'previous', 'compare*', 'tests', 'calibrat*', 'holdout*', 'loop*', 'history.json*'];

/** Keeps reports and downloads out of git. Returns whether any entry was missing. */
export async function addIgnoreEntries(folder: string): Promise<boolean> {
  const file = join(folder, '.gitignore');
  const text = (await statOrNothing(file)) ? await readText(file) : '';
  const bare = (entry: string): string => entry.trim().replace(/^\/|\/\*{0,2}$/g, '');
  const present = new Set(text.split('\n').map(bare));
  // A project's first .gitignore must not let `git add .` take its packages.
  const packages = text === '' && (await statOrNothing(join(folder, 'node_modules'))) ? ['node_modules'] : [];
  const wanted = [...packages, ...(present.has('reports') ? [] : await reportEntries(folder)), '/corpus/downloads/'];
  const missing = wanted.filter((entry) => !present.has(bare(entry)));
  if (missing.length === 0) return false;
  const lines = [...(text === '' || text.endsWith('\n') ? [] : ['']), '# Fidelity', ...missing, ''];
  await appendFile(file, lines.join(text.includes('\r\n') ? '\r\n' : '\n'));
  return true;
}

/** A project may have a reports/ of its own, which git must go on seeing. */
async function reportEntries(folder: string): Promise<string[]> {
  const names = await readdir(join(folder, 'reports')).catch(() => []);
  const isShared = names.some((name) => !isClutter(name) && !picomatch.isMatch(name, OUR_REPORTS));
  return isShared ? OUR_REPORTS.map((name) => `/reports/${name}`) : ['/reports/'];
}
