import { join } from 'node:path';
import type { Diagnostic } from '../model/diagnostics.js';
import { diagnosticOf, errorCode, FidelityError } from '../model/errors.js';
import type { Status } from '../model/results.js';
import type { Project } from '../plan/case.js';
import { planCases } from '../plan/cases.js';
import { loadProject, type ProjectOptions } from '../plan/config.js';
import { readBase } from '../store/base.js';
import { changedSeal } from '../store/loosening.js';
import { brokenSealText, digestOfSeal, inspectSeal, readSeal, sealName, writeSeal } from '../store/seal.js';
import { shown } from '../system/files.js';
import { counted } from '../system/text.js';
import { checkOptions } from './arguments.js';

export interface SealOptions extends ProjectOptions {
  /** Checks the seal, and writes nothing. */
  verify?: boolean;
  /** With `verify`: the digest that the seal must have. Default: `FIDELITY_SEAL`. */
  seal?: string;
  /** With `verify`: a git ref whose seal must not have been rewritten or deleted. */
  base?: string;
  signal?: AbortSignal;
}

export interface SealResult extends Partial<Diagnostic> {
  format: 1;
  /** A broken seal is an `error`: nothing that is measured against it can be trusted. */
  status: Status;
  message: string;
  digest?: string;
  /** What differs from the seal. */
  changes: string[];
}

export async function seal(options: SealOptions = {}): Promise<SealResult> {
  try {
    checkOptions('seal', options);
    const project = await loadProject(options);
    const isVerifying = options.verify || options.seal !== undefined || options.base !== undefined;
    return { format: 1, ...(await (isVerifying ? verify(project, options) : write(project, options))) };
  } catch (error) {
    return { format: 1, status: 'error', ...diagnosticOf(error), changes: [] };
  }
}

async function write(project: Project, { signal }: SealOptions): Promise<Omit<SealResult, 'format'>> {
  // The first run would fetch them into the corpus, and so break the seal.
  for (const { remote, original } of await planCases(project)) {
    if (!remote || remote.sha256) continue;
    await (await import('../../renderers/remote/fetch.js')).fetchOriginal(remote, original, signal);
  }
  // Sealing again is how a merge conflict in the seal is resolved.
  const earlier = await readSeal(project).catch((error: unknown) => {
    if (errorCode(error) === 'newer-format') throw error;
    return undefined;
  });
  const sealed = await writeSeal(project, earlier);
  const digest = digestOfSeal(sealed);
  const files = counted(Object.keys(sealed.files).length, 'file');
  const what = sealed.holdout ? `the config, ${files} and the holdout` : `the config and ${files}`;
  const message =
    `Sealed ${what} in ${shown(join(project.folder, sealName(project)))}.\nDigest: ${digest}\n` +
    'Keep the digest outside the tree, and give it to "run" and "gate" as --seal.';
  return { status: 'pass', message, digest, changes: [] };
}

async function verify(project: Project, options: SealOptions): Promise<Omit<SealResult, 'format'>> {
  const [since] = options.base === undefined ? [] : await changedSeal(await readBase(project, options.base), project);
  if (since) throw new FidelityError('seal-changed', `${since.what} since ${options.base}.`, { base: options.base });
  const check = await inspectSeal(project, options.seal ?? (process.env.FIDELITY_SEAL || undefined));
  if (!check)
    throw new FidelityError('seal-missing', `There is no ${sealName(project)} to verify. "fidelity seal" writes one.`);
  const { digest, changes, lacksHoldout } = check;
  if (changes.length > 0)
    return { status: 'error', code: 'seal-broken', message: brokenSealText(changes), digest, changes };
  const note = lacksHoldout ? ' The holdout is not here, so only the rest was verified.' : '';
  return { status: 'pass', message: `The seal holds.${note}\nDigest: ${digest}`, digest, changes };
}
