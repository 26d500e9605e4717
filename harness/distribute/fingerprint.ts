import { join } from 'node:path';
import type { LoadedFiles } from '../../renderers/renderer.js';
import type { Inputs } from '../model/results.js';
import type { Case } from '../plan/case.js';
import { converterFiles } from '../run/convert/converter-files.js';
import { digestOfCase } from '../run/digests.js';
import { projectFontsOf } from '../run/environment.js';
import { describeInputs } from '../run/inputs.js';
import { codeDiffers } from '../run/project-code.js';
import { digestOfFile } from '../system/digest.js';
import { isUrl, listFiles, statOrNothing } from '../system/files.js';
import { listed } from '../system/text.js';
import { buildDigest } from '../system/version.js';

/** What machines that share a run must agree on, as far as that is known before anything is drawn. */
export interface Fingerprint extends Inputs {
  build: string;
  fonts: string;
}

export async function fingerprintOf(cases: Case[], folder: string): Promise<Fingerprint> {
  const local = cases.filter(({ remote }) => !remote);
  const files: LoadedFiles = {};
  for (const subject of new Map(cases.map((each) => [each.suite, each])).values()) {
    Object.assign(files, await converterFiles(subject).catch(() => ({})));
  }
  for (const { original } of local) {
    if (isUrl(original) || !(await statOrNothing(original))?.isDirectory()) continue;
    for (const name of await listFiles(original))
      files[join(original, name)] = await digestOfFile(join(original, name));
  }
  return {
    ...(await describeInputs(local, files, folder)),
    cases: Object.fromEntries(cases.map((each) => [each.id, digestOfCase(each)])),
    build: buildDigest(),
    fonts: await projectFontsOf(cases),
  };
}

/** What this machine has that another has not, as in "It has …". */
export function differenceBetween(own: Fingerprint, other: Fingerprint): string | undefined {
  if (own.build !== other.build) return 'another build of Fidelity';
  const differing = (part: 'cases' | 'files'): string[] =>
    Object.keys({ ...own[part], ...other[part] }).filter((key) => own[part][key] !== other[part][key]);
  const [cases, files] = [differing('cases'), differing('files')];
  if (cases.length > 0) return `another config or corpus for ${listed(cases, 3)}`;
  if (files.length > 0) return `another ${listed(files, 3)}`;
  if (own.fonts !== other.fonts) return 'other files in the "fonts" folders';
  return codeDiffers(own.code, other.code) ? "other changes to the project's code" : undefined;
}
