import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { fidelity } from '../../helpers/in-process.js';
import { blocksPng } from '../../helpers/pictures.js';
import { folderWith, ROOT, writeFiles } from '../../helpers/project.js';

export function git(cwd, ...args) {
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...author, ...args], { cwd, encoding: 'utf8' }).trim();
}

export function committed(folder) {
  git(folder, 'init', '-q');
  git(folder, 'add', '.');
  git(folder, 'commit', '-qm', 'Start');
  return folder;
}

/** The example's page with its five defects. */
export function pageProject(files = {}) {
  const folder = folderWith();
  cpSync(join(ROOT, 'examples/loop'), folder, { recursive: true });
  writeFiles(folder, { '.gitignore': 'reports\n', ...files });
  return committed(folder);
}

const drops = Object.fromEntries(
  await Promise.all([0, 4, 5, 12, 24].map(async (drop) => [drop, await blocksPng(drop)])),
);
export const pictureWith = (drop) => drops[drop];

/** Two pictures whose block is 12 px too low. `cp steps/4.png out/a.png` is an agent that gets closer. */
export function pictureFiles(config = {}, files = {}) {
  return {
    'fidelity.config.json': {
      suites: { shots: { originals: '*.png', candidate: 'out/{case}.png' } },
      pass: 0.1,
      ...config,
    },
    '.gitignore': 'reports\nnode_modules\n.env\n',
    'corpus/a.png': drops[0],
    'corpus/b.png': drops[0],
    'out/a.png': drops[12],
    'out/b.png': drops[12],
    ...Object.fromEntries(Object.entries(drops).map(([drop, png]) => [`steps/${drop}.png`, png])),
    ...files,
  };
}

export const pictureProject = (config, files) => committed(folderWith(pictureFiles(config, files)));
export const SOLVE = 'cp steps/0.png out/a.png; cp steps/0.png out/b.png';

/** An agent that runs one shell command in each attempt. */
export function scripted(...steps) {
  return `case $FIDELITY_ATTEMPT in ${steps.map((step, index) => `${index + 1}) ${step};;`).join(' ')} esac`;
}

/** Runs one attempt for each step. */
export async function loopOf(folder, steps, env) {
  const budget = ['--attempts', steps.length, '--stall', 99].map(String);
  const { code, report, stderr } = await fidelity(
    folder,
    ['loop', '--json', '--agent', scripted(...steps), ...budget],
    env,
  );
  return { stderr, ...report, code, kinds: report.flags.map(({ kind }) => kind) };
}
