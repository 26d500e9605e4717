import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fidelity } from '../../helpers/in-process.js';
import { blocksPng } from '../../helpers/pictures.js';
import { folderWith, writeFiles } from '../../helpers/project.js';

export const CONFIG = { suites: { shots: { originals: 'shots/*.png', candidate: 'out/{case}.png' } } };

export function helpersFor(folder) {
  const text = (path) => readFileSync(join(folder, path), 'utf8');
  return {
    folder,
    text,
    json: (path) => JSON.parse(text(path)),
    write: (files) => writeFiles(folder, files),
    replace: (path, from, to) => writeFileSync(join(folder, path), text(path).replace(from, to)),
    /** Puts one block of a candidate so many px too low. */
    drop: async (name, px) => writeFiles(folder, { [`out/${name}.png`]: await blocksPng(px) }),
    cli: (...args) => fidelity(folder, args),
    call: (...args) => fidelity(folder, [...args, '--json']),
    git: (...args) =>
      execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
        cwd: folder,
        encoding: 'utf8',
        stdio: 'pipe',
      }),
  };
}

/** A project of pictures. `drops` says, for each case, how many px too low a block of its candidate is. */
export async function pictureProject(drops, files = {}) {
  const project = helpersFor(folderWith({ 'fidelity.config.json': CONFIG, '.gitignore': 'reports/\n', ...files }));
  for (const [name, px] of Object.entries(drops)) {
    project.write({ [`corpus/shots/${name}.png`]: await blocksPng() });
    await project.drop(name, px);
  }
  return project;
}

export async function ratcheted(drops, files) {
  const project = await pictureProject(drops, files);
  await project.cli('ratchet');
  return project;
}

export function commitAll(project, message = 'Change') {
  project.git('init', '-qb', 'main');
  project.git('add', '-A');
  project.git('commit', '-qm', message);
}

export const statuses = ({ results }) => Object.fromEntries(results.map(({ id, status }) => [id, status]));

export function page(css = '', body = '') {
  return `<!doctype html><style>body{margin:20px;font:16px sans-serif}nav{height:40px;background:#246}
    button{width:60px;height:40px;border:0;background:#c33;display:block}${css}</style>
    <nav></nav><h1>Harbour times</h1><button></button><p>Boats leave on the hour.</p>${body}`;
}

export function pageProject(suite, files) {
  const pages = { originals: 'pages/*/index.html', candidate: 'site/{case}/index.html', viewportHeight: 300, ...suite };
  return helpersFor(folderWith({ 'fidelity.config.json': { suites: { pages } }, ...files }));
}
