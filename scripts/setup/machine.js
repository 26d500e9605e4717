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
    winget: 'TheDocumentFoundation.LibreOffice',
  },
  {
    name: 'Poppler',
    purpose: "the PDF converter that this repository's corpus scores",
    isThere: () => runs('pdftocairo', '-v'),
    apt: ['poppler-utils'],
    brew: ['poppler'],
    winget: 'oschwartz10612.Poppler',
  },
  {
    name: 'the Liberation and DejaVu fonts',
    purpose: 'which stand in for Arial, Times and their like',
    isThere: () => hasFont('Liberation Sans') && hasFont('DejaVu Sans'),
    apt: ['fontconfig', 'fonts-liberation', 'fonts-dejavu-core'],
  },
  {
    name: 'the Carlito, Caladea and URW fonts',
    purpose: 'which have the widths of Calibri, Cambria, Century Gothic and other Office fonts',
    isThere: () => ['Carlito', 'Caladea', 'URW Gothic'].every(hasFont),
    apt: ['fonts-crosextra-carlito', 'fonts-crosextra-caladea', 'fonts-urw-base35'],
  },
  {
    name: 'Git',
    purpose: 'for the gate and the loop',
    isThere: () => runs('git', '-v'),
    apt: ['git'],
    brew: ['git'],
    winget: 'Git.Git',
  },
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

/** On Windows, the tests that need Redis, `ps` and a POSIX shell do not run. */
export function programsFor({ tests }, platform = process.platform) {
  return PROGRAMS.filter(({ isForTests }) => !isForTests || (tests && platform !== 'win32'));
}

export async function missingPrograms(flags) {
  const wanted = programsFor(flags);
  const present = await Promise.all(wanted.map(({ isThere }) => isThere()));
  return wanted.filter((_, index) => !present[index]);
}

export function describeSystem() {
  const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  return {
    installer: ['apt-get', 'brew', 'winget'].find((program) => runs(program, '--version')),
    isDebian: /^ID="?debian\b/m.test(release),
    isRoot: process.getuid?.() === 0,
  };
}
