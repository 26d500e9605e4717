// What this repository needs from the machine, and what is there.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const runs = (program, ...args) => spawnSync(program, args, { stdio: 'ignore' }).error === undefined;

export async function hasChromium() {
  const { findChromium } = await import('../../dist/renderers/page/find.js');
  return (await findChromium()) !== undefined;
}

async function hasImpress() {
  const { findLibreOffice, lacksImpress } = await import('../../dist/renderers/slides/find.js');
  const found = await findLibreOffice();
  return found !== undefined && !(await lacksImpress(found));
}

function hasFont(family) {
  if (process.platform !== 'linux') return true;
  return Boolean(spawnSync('fc-list', [family, 'file'], { encoding: 'utf8' }).stdout);
}

export const PROGRAMS = [
  { name: 'Chromium', purpose: 'which draws pages', isThere: hasChromium, apt: ['chromium-headless-shell'] },
  {
    name: 'LibreOffice Impress',
    purpose: 'which draws decks',
    isThere: hasImpress,
    apt: ['libreoffice-impress'],
    brew: ['--cask', 'libreoffice'],
  },
  {
    name: 'Poppler',
    purpose: "the PDF converter that this repository's corpus scores",
    isThere: () => runs('pdftocairo', '-v'),
    apt: ['poppler-utils'],
    brew: ['poppler'],
  },
  {
    name: 'the Liberation and DejaVu fonts',
    purpose: 'which stand in for Arial, Times and their like',
    isThere: () => hasFont('Liberation Sans') && hasFont('DejaVu Sans'),
    apt: ['fontconfig', 'fonts-liberation', 'fonts-dejavu-core'],
  },
  { name: 'Git', purpose: 'for the gate and the loop', isThere: () => runs('git', '-v'), apt: ['git'], brew: ['git'] },
  {
    name: 'Redis',
    purpose: "for the queue's tests",
    isForTests: true,
    isThere: () => runs('redis-server', '-v'),
    apt: ['redis-server'],
    brew: ['redis'],
  },
  {
    name: 'ps',
    purpose: 'with which tests look for processes that were left behind',
    isForTests: true,
    isThere: () => runs('ps', '-p', '1'),
    apt: ['procps'],
  },
];

export async function missingPrograms({ tests }) {
  const wanted = PROGRAMS.filter(({ isForTests }) => tests || !isForTests);
  const present = await Promise.all(wanted.map(({ isThere }) => isThere()));
  return wanted.filter((_, index) => !present[index]);
}

export function describeSystem() {
  const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  return {
    installer: ['apt-get', 'brew'].find((program) => runs(program, '--version')),
    isDebian: /^ID="?debian\b/m.test(release),
    isRoot: process.getuid?.() === 0,
  };
}
