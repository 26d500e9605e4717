// Debian's and Ubuntu's packages expect to lie at the root, and to have run their install scripts.
import { cp, mkdir, readdir, readFile, readlink, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { OWN_SOFFICE } from '../../places.js';

/** Where the libraries of the release itself are unpacked. */
export const FALLBACK_LIBRARIES = 'spare';
const OFFICE = 'usr/lib/libreoffice';

/** The fallback libraries come last: the system's get security updates, but may be removed at any time. */
const LAUNCHER = `#!/bin/sh
program=$(dirname "$(readlink -f "$0")")
root=$program/../../../..
lib=lib/$(uname -m)-linux-gnu
export LD_LIBRARY_PATH="$program:$root/usr/$lib:/usr/$lib:/$lib:$root/${FALLBACK_LIBRARIES}/usr/$lib:$root/${FALLBACK_LIBRARIES}/$lib:$root/${FALLBACK_LIBRARIES}/usr/lib"
exec "$program/soffice" "$@"
`;

/** Makes the packages that are unpacked in `root` run from there, also once that folder is moved. */
export async function relocate(root: string): Promise<void> {
  const office = join(root, OFFICE);
  const link = async (path: string, target: string): Promise<void> => {
    await rm(path, { recursive: true, force: true });
    await mkdir(dirname(path), { recursive: true });
    await symlink(relative(dirname(path), join(root, target)), path);
  };
  for (const entry of await readdir(office, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const target = entry.isSymbolicLink() ? await readlink(path) : '';
    if (/^\/.*\/libreoffice\//.test(target)) await link(path, target);
  }
  for (const name of ['fundamentalrc', 'sofficerc']) {
    const file = join(office, 'program', name);
    const settings = await readFile(file, 'utf8');
    await writeFile(
      file,
      settings.replace(/file:\/\/(?=\/(usr\/lib|etc)\/libreoffice)/g, () => `\${ORIGIN}/../../../..`),
    );
  }
  await cp(join(office, 'share/.registry'), join(root, 'etc/libreoffice/registry'), { recursive: true });
  // LibreOffice looks for these beside itself too. The font is OpenSymbol, for bullets and equations.
  await link(join(office, 'share/fonts/truetype'), 'usr/share/fonts/truetype/libreoffice');
  await link(join(office, 'share/liblangtag'), `${FALLBACK_LIBRARIES}/usr/share/liblangtag`);
  await writeFile(join(root, OWN_SOFFICE), LAUNCHER, { mode: 0o755 });
}
