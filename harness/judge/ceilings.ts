import { rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Project } from '../plan/case.js';
import type { Measurement } from '../run/results.js';
import { FidelityError } from '../support/errors.js';
import { listFiles, safeFileName, shown, statOrNothing } from '../support/files.js';
import { readStored, writeStored } from './stored.js';

const CRITICS_FOLDER = '_critics';

const raise = z.strictObject({ from: z.number().optional(), reason: z.string() });
const limits = z.strictObject({
  score: z.number().min(0).max(100),
  area: z.number().min(0),
  original: z.string().optional(),
  settings: z.string(),
  raised: raise.optional(),
});
const environment = z.strictObject({
  platform: z.string(),
  browser: z.string().optional(),
  libreoffice: z.string().optional(),
  systemFonts: z.string().optional(),
  projectFonts: z.string(),
  fidelity: z.string(),
});
const caseFile = z.strictObject({
  format: z.literal(1),
  suite: z.string(),
  case: z.string(),
  optional: z.literal(true).optional(),
  environment,
  files: z.record(z.string(), z.string()).optional(),
  views: z.record(z.string(), z.union([limits, z.strictObject({ knownFailure: z.string() })])),
});
const criticFile = z.strictObject({
  format: z.literal(1),
  critic: z.string(),
  value: z.number(),
  raised: raise.optional(),
});

/** The most that a view may score and get wrong, and short digests of what that was measured against. */
export type Limits = z.infer<typeof limits>;
export type Ceiling = Limits | { knownFailure: string };
export type CaseEnvironment = z.infer<typeof environment>;
/** `files` are those that an original page loads: which of them one width sees depends on the widths before it. */
export type CaseCeilings = z.infer<typeof caseFile>;
export type CriticCeiling = z.infer<typeof criticFile>;
export type CeilingFile = CaseCeilings | CriticCeiling;

export interface Ceilings {
  /** By `suite/case`. */
  cases: Map<string, CaseCeilings>;
  /** By `suite/case@view`. */
  views: Map<string, Ceiling>;
  critics: Map<string, CriticCeiling>;
}

export function isKnownFailure(ceiling: Ceiling | undefined): ceiling is { knownFailure: string } {
  return ceiling !== undefined && 'knownFailure' in ceiling;
}

export function viewId(caseId: string, view: string): string {
  return view === '' ? caseId : `${caseId}@${view}`;
}

export function shortDigest(digest: string): string {
  return digest.slice(0, 16);
}

/** To two decimals, so that a score never prints as the limit that it broke. */
export function roundedUp(score: number): number {
  return Math.ceil(Number((score * 100).toFixed(6))) / 100;
}

/** Why a view breaks its ceiling, or undefined where it keeps it. */
export function breach({ score, defectArea = 0 }: Measurement, ceiling: Ceiling): string | undefined {
  if (isKnownFailure(ceiling)) return undefined;
  if (score === null) return `It has no score, and its ceiling is ${ceiling.score}.`;
  if (!(score <= ceiling.score)) return `The score ${roundedUp(score)} is above its ceiling of ${ceiling.score}.`;
  if (defectArea <= ceiling.area) return undefined;
  return `The defect area of ${defectArea} px² is above its ceiling of ${ceiling.area} px².`;
}

/** `path` is from the baselines folder. */
export function schemaOfCeilingFile(path: string): z.ZodType<CeilingFile> | undefined {
  if (!path.endsWith('.json')) return undefined;
  return path.startsWith(`${CRITICS_FOLDER}/`) ? criticFile : caseFile;
}

export async function readCeilings({ baselines }: Pick<Project, 'baselines'>): Promise<Ceilings> {
  const files: CeilingFile[] = [];
  for (const path of (await statOrNothing(baselines)) ? await listFiles(baselines) : []) {
    const schema = schemaOfCeilingFile(path);
    const file = schema && (await readStored(join(baselines, path), schema));
    if (!file) continue;
    // A copy under another name would be read beside the file that `ratchet` lowers.
    if (pathOf(file) !== path) {
      const [found, proper] = [path, pathOf(file)].map((each) => shown(join(baselines, each)));
      throw new FidelityError(`${found} holds the ceilings that belong in ${proper}. Move it there, or remove it.`);
    }
    files.push(file);
  }
  return indexCeilings(files);
}

export function indexCeilings(files: CeilingFile[]): Ceilings {
  const ceilings: Ceilings = { cases: new Map(), views: new Map(), critics: new Map() };
  for (const file of files) {
    if ('critic' in file) {
      ceilings.critics.set(file.critic, file);
      continue;
    }
    const id = `${file.suite}/${file.case}`;
    ceilings.cases.set(id, file);
    for (const [view, ceiling] of Object.entries(file.views)) ceilings.views.set(viewId(id, view), ceiling);
  }
  return ceilings;
}

export function writeCeilingFile(baselines: string, file: CeilingFile): Promise<void> {
  return writeStored(join(baselines, pathOf(file)), file, ['files', 'views']);
}

export async function removeCeilingFile(baselines: string, file: CeilingFile): Promise<void> {
  const path = join(baselines, pathOf(file));
  await rm(path, { force: true });
  // It fails, as it should, where the folder holds others.
  await rmdir(dirname(path)).catch(() => {});
}

/** One file for each case, so that branches that improve different cases touch different files. */
function pathOf(file: CeilingFile): string {
  const steps = 'critic' in file ? [file.critic] : [file.suite, ...file.case.split('/')];
  return `${'critic' in file ? `${CRITICS_FOLDER}/` : ''}${steps.map(safeFileName).join('/')}.json`;
}
