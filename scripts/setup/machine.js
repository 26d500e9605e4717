// What this repository needs from the machine, and what is there.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const runs = (program, ...args) => spawnSync(program, args, { stdio: 'ignore' }).error === undefined;

export async function hasChromium() {
  const { findChromium } = await import('../../dist/renderers/page/find.js');
  return (await findChromium()) !== undefined;
}

const slides = (file) => import(`../../dist/renderers/slides/${file}.js`);

/** One that the user chose, or that no package manager of ours can improve, only has to have Impress. */
async function hasLibreOffice({ hasBackports }) {
  const { findLibreOffice, isCurrent, lacksImpress } = await slides('find');
  const found = await findLibreOffice();
  if (!found || (await lacksImpress(found))) return false;
  if (process.env.FIDELITY_SOFFICE) return true;
  return hasBackports ? isCurrent(found) : found.hasMath || !/^(\/usr)?\/bin\//.test(found.path);
}

function hasFont(family) {
  if (process.platform !== 'linux') return true;
  return Boolean(spawnSync('fc-list', [family, 'file'], { encoding: 'utf8' }).stdout);
}

export const PROGRAMS = [
  { name: 'Chromium', purpose: 'which draws pages', isThere: hasChromium, apt: ['chromium-headless-shell'] },
  {
    name: 'LibreOffice',
    purpose: 'which draws decks',
    isThere: hasLibreOffice,
    apt: ['libreoffice-impress', 'libreoffice-math'],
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
    group: 'fonts',
    purpose: 'which stand in for Arial, Times and their like',
    isThere: () => hasFont('Liberation Sans') && hasFont('DejaVu Sans'),
    apt: ['fontconfig', 'fonts-liberation', 'fonts-dejavu-core'],
  },
  {
    name: 'the Carlito, Caladea and URW fonts',
    group: 'fonts',
    purpose: 'which have the widths of Office fonts',
    isThere: () => ['Carlito', 'Caladea', 'URW Gothic'].every(hasFont),
    apt: ['fonts-crosextra-carlito', 'fonts-crosextra-caladea', 'fonts-urw-base35'],
  },
  {
    name: 'the Noto CJK fonts',
    group: 'fonts',
    purpose: 'for Chinese, Japanese and Korean text',
    isThere: () => hasFont(':lang=zh-cn'),
    apt: ['fonts-noto-cjk'],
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
    name: "Debian 12's own LibreOffice 7.4",
    purpose: 'the oldest on which decks are tested',
    isForTests: true,
    isThere: ({ isDebian, hasBackports }) =>
      !(isDebian && hasBackports) || existsSync('/usr/lib/libreoffice/share/registry/impress.xcd'),
    apt: ['libreoffice-impress'],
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

export async function missingPrograms(flags, system) {
  const wanted = programsFor(flags);
  const present = await Promise.all(wanted.map(({ isThere }) => isThere(system)));
  return wanted.filter((_, index) => !present[index]);
}

export async function describeSystem() {
  const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  return {
    installer: ['apt-get', 'brew', 'winget'].find((program) => runs(program, '--version')),
    isDebian: /^ID="?debian\b/m.test(release),
    hasBackports: (await slides('install/advice')).backportsOf(release) !== undefined,
    isRoot: process.getuid?.() === 0,
  };
}
