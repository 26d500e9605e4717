import { basename, join, relative } from 'node:path';
import { z } from 'zod';
import { FidelityError } from '../model/errors.js';
import type { Project } from '../plan/case.js';
import { digestOfData } from '../system/digest.js';
import { shown, withSlashes } from '../system/files.js';
import { digestsByLineEnd } from '../system/line-ends.js';
import { readStored, writeStored } from '../system/stored.js';
import { heldOutFiles, visibleFiles } from './sealed-files.js';

const FILES_AT_ONCE = 16;
const MOST_LISTED = 50;

const digests = z.record(z.string(), z.string());
export const sealSchema = z.strictObject({
  format: z.literal(1),
  config: digests,
  files: digests,
  /** One digest for all of it, so that the seal gives no name away. */
  holdout: z.string().optional(),
});

export type Seal = z.infer<typeof sealSchema>;

export interface SealCheck {
  digest: string;
  /** What differs from the seal, in a few words each. */
  changes: string[];
  /** A sealed holdout is absent, so it could not be verified. */
  lacksHoldout: boolean;
}

/** `fidelity.seal.json` beside `fidelity.config.json`, so that two configs in one folder have a seal each. */
export function sealName({ configFile }: Project): string {
  return `${basename(configFile).replace(/(\.config)?\.jsonc?$/, '')}.seal.json`;
}

export function readSeal(project: Project): Promise<Seal | undefined> {
  return readStored(join(project.folder, sealName(project)), sealSchema);
}

export function digestOfSeal(seal: Seal): string {
  return digestOfData(seal);
}

/** Seals the project as it is now. Without its holdout, a tree keeps the holdout of `earlier`. */
export async function writeSeal(project: Project, earlier?: Seal): Promise<Seal> {
  const [now] = await sealsOf(project);
  const seal = { ...now, holdout: now.holdout ?? earlier?.holdout };
  await writeStored(join(project.folder, sealName(project)), seal, ['config', 'files']);
  return seal;
}

/** Undefined where there is no seal. `expected` is a digest that is held outside the tree. */
export async function inspectSeal(project: Project, expected?: string): Promise<SealCheck | undefined> {
  const wanted = expected
    ?.trim()
    .toLowerCase()
    .replace(/^sha256:/, '');
  if (wanted !== undefined && !/^[0-9a-f]{64}$/.test(wanted)) {
    throw new FidelityError('usage', 'The digest of a seal has 64 hex digits. "fidelity seal --verify" prints it.');
  }
  const [seal, name] = [await readSeal(project), shown(join(project.folder, sealName(project)))];
  if (!seal && wanted)
    throw new FidelityError('seal-missing', `A seal is expected, but ${name} was deleted. Bring it back.`, {
      path: name,
    });
  if (!seal) return undefined;
  const digest = digestOfSeal(seal);
  if (wanted && wanted !== digest) {
    throw new FidelityError(
      'seal-changed',
      `The seal ${name} was rewritten: its digest is not the one that was given. Bring it back, or review what changed.`,
      { path: name },
    );
  }
  const variants = await sealsOf(project);
  const [now] = variants;
  const isAsSealed = (path: string): boolean => variants.some(({ files }) => files[path] === seal.files[path]);
  const files = Object.entries(now.files).map(([path, is]) => [path, isAsSealed(path) ? seal.files[path] : is]);
  const config = basename(project.configFile);
  const changes = [
    ...differences(seal.config, now.config, (key) => `"${key}" in ${config}`),
    ...differences(seal.files, Object.fromEntries(files), (path) => path),
    ...(now.holdout && variants.every(({ holdout }) => holdout !== seal.holdout) ? ['the holdout changed'] : []),
  ];
  return { digest, changes, lacksHoldout: seal.holdout !== undefined && now.holdout === undefined };
}

/** Throws with the list of what changed. A project without a seal passes, unless one is expected. */
export async function checkSeal(project: Project, expected = process.env.FIDELITY_SEAL || undefined): Promise<void> {
  const { changes = [] } = (await inspectSeal(project, expected)) ?? {};
  if (changes.length > 0) throw new FidelityError('seal-broken', brokenSealText(changes));
}

export function brokenSealText(changes: string[]): string {
  const more = changes.length > MOST_LISTED ? [`and ${changes.length - MOST_LISTED} more`] : [];
  const lines = [...changes.slice(0, MOST_LISTED), ...more].map((change) => `  ${change}`);
  return ['The seal is broken:', ...lines, 'Undo that. If it is meant, a person runs "fidelity seal" again.'].join(
    '\n',
  );
}

function differences(
  was: Record<string, string>,
  now: Record<string, string>,
  nameOf: (key: string) => string,
): string[] {
  return Object.keys({ ...was, ...now }).flatMap((key) => {
    if (!Object.hasOwn(now, key)) return `${nameOf(key)} is gone`;
    if (!Object.hasOwn(was, key)) return `${nameOf(key)} is new`;
    return was[key] === now[key] ? [] : `${nameOf(key)} changed`;
  });
}

/** One for each kind of line end, since a seal may hold digests of files as they were checked out. The first is written. */
async function sealsOf(project: Project): Promise<Seal[]> {
  const hidden = await digestsOf(await heldOutFiles(project), project.holdout);
  const visible = await digestsOf(await visibleFiles(project), project.folder);
  const config = digestsOfConfig(project);
  return [0, 1, 2].map((variant) => {
    const table = (entries: [string, string[]][]): Seal['files'] =>
      Object.fromEntries(entries.map(([path, digests]) => [path, digests[variant]]));
    return {
      format: 1,
      config,
      files: table(visible),
      holdout: hidden.length > 0 ? digestOfData(table(hidden)) : undefined,
    };
  });
}

/** One digest for each setting, so that a change can be named, and comments and layout are free. */
function digestsOfConfig({ config }: Project): Seal['config'] {
  const { suites, $schema: _schema, ...top } = config;
  const ofSuites = Object.entries(suites).flatMap(([name, suite]) =>
    Object.entries(suite).map(([key, value]) => [`suites.${name}.${key}`, value] as const),
  );
  return Object.fromEntries([...Object.entries(top), ...ofSuites].map(([key, value]) => [key, digestOfData(value)]));
}

async function digestsOf(paths: string[], folder: string): Promise<[string, string[]][]> {
  const entries: [string, string[]][] = [];
  for (let start = 0; start < paths.length; start += FILES_AT_ONCE) {
    const some = paths.slice(start, start + FILES_AT_ONCE);
    for (const [index, digest] of (await Promise.all(some.map(digestsByLineEnd))).entries()) {
      if (digest) entries.push([withSlashes(relative(folder, some[index])).normalize('NFC'), digest]);
    }
  }
  return entries;
}
