// A LibreOffice of Fidelity's own, unpacked from the distribution's backports into the user's data folder.
import { mkdir, rename } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { FidelityError } from '../../../harness/model/errors.js';
import { statOrNothing } from '../../../harness/system/files.js';
import { makeTempFolder } from '../../../harness/system/reaper.js';
import { OWN_SOFFICE, ownLibreOfficeFolder, thisSystem } from '../../places.js';
import type { Host } from '../../renderer.js';
import { bestLibreOffice, CURRENT_VERSION, isCurrent, type LibreOffice, libreOfficeAt } from '../find.js';
import { drawTrialChart } from '../trial.js';
import { backportsOf, libreOfficeInstallCommand } from './advice.js';
import { downloadBackports, runTool } from './apt.js';
import { FALLBACK_LIBRARIES, relocate } from './relocate.js';

/** Does nothing where a current one works. What is there stays until the new one has drawn a slide. */
export async function installLibreOffice(host: Host): Promise<void> {
  if (await works(await bestLibreOffice(), host)) return;
  const backports = backportsOf();
  if (!backports) {
    throw new FidelityError(
      'install-unsupported',
      `Fidelity installs LibreOffice only on Debian 12 and Ubuntu 24.04. Install ${CURRENT_VERSION} or newer with Math yourself, such as by "${libreOfficeInstallCommand()}".`,
    );
  }
  const target = ownLibreOfficeFolder(thisSystem());
  await mkdir(dirname(target), { recursive: true });
  const [downloads, draft] = [await makeTempFolder(), await makeTempFolder(`${target}.draft-`)];
  try {
    const root = join(draft.path, 'new');
    await unpack(
      await downloadBackports(['libreoffice-impress', 'libreoffice-math'], backports, downloads.path, host),
      root,
      host,
    );
    await relocate(root);
    await drawTrialChart(await currentIn(root), host);
    if (await statOrNothing(target)) await rename(target, join(draft.path, 'old'));
    await rename(root, target);
  } finally {
    await Promise.all([downloads.remove(), draft.remove()]);
  }
}

async function works(office: LibreOffice | undefined, host: Host): Promise<boolean> {
  if (!office || !isCurrent(office)) return false;
  return drawTrialChart(office, host).then(
    () => true,
    () => false,
  );
}

/** Of the release's own packages only libraries are of use. Its fonts would be some that the browser does not see. */
async function unpack(packages: string[], root: string, host: Host): Promise<void> {
  await mkdir(join(root, FALLBACK_LIBRARIES), { recursive: true });
  for (const file of packages) {
    const name = basename(file);
    const isBackport = /_.*bpo\d/.test(name);
    if (!isBackport && !name.startsWith('lib')) continue;
    await runTool(['dpkg-deb', '--extract', file, isBackport ? root : join(root, FALLBACK_LIBRARIES)], host);
  }
}

async function currentIn(root: string): Promise<LibreOffice> {
  const office = await libreOfficeAt(join(root, OWN_SOFFICE));
  if (office && isCurrent(office)) return office;
  throw new FidelityError(
    'install-failed',
    `LibreOffice was not installed: the backports have no ${CURRENT_VERSION} or newer with Math. Check that apt's mirror is up to date.`,
    { version: office?.version },
  );
}
