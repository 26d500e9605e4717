import { randomBytes } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { referenceFolder } from '../../renderers/references.js';
import type { LoadedFiles } from '../../renderers/renderer.js';
import { FidelityError } from '../model/errors.js';
import type { Measurement } from '../model/results.js';
import { type CasePairs, isQuickToList, listPairs } from '../pair/case-pairs.js';
import { faultOf, type Pair } from '../pair/pair.js';
import type { Case } from '../plan/case.js';
import { fillIn, matchesGlob, rulesForView } from '../plan/settings.js';
import { digestOfData } from '../system/digest.js';
import { statOrNothing } from '../system/files.js';
import { listed } from '../system/text.js';
import { batchesOf } from './batches.js';
import { FileDigests } from './cache/file-digests.js';
import { CacheStore } from './cache/store.js';
import { type CacheScope, ViewCache } from './cache/views.js';
import { convert, digestOfTree } from './convert/conversion.js';
import type { StartedServer } from './convert/server.js';
import { picturesOf } from './pictures.js';
import { Recorder } from './recorder.js';
import type { Session } from './session.js';
import { unmeasured } from './unmeasured.js';

export interface CaseContext extends Session {
  /** The report's folder. */
  folder: string;
  /** Whether other cases can keep the rest of the pool busy. */
  hasCompany: boolean;
  serverOf(subject: Case): Promise<StartedServer>;
  converterFilesOf(subject: Case): Promise<LoadedFiles>;
  onViews(count: number): void;
  onView(id: string): void;
  inspect?: Inspector;
}

/** Looks at a measured case while its converter's output and its server still exist. `{out}` and `{port}` are filled in. */
export type Inspector = (subject: Case, measurements: Measurement[], context: InspectedContext) => Promise<void>;

export interface InspectedContext extends CaseContext {
  /** What the case read, apart from a converter's output. */
  files: LoadedFiles;
}

interface Made {
  /** The case with `{out}` and `{port}` filled in. */
  subject: Case;
  out?: string;
  failure?: string;
}

/** Takes one case from its converter to its measurements. Every view gets exactly one, unless the run is interrupted. */
export async function runCase(subject: Case, context: CaseContext): Promise<Recorder> {
  const recorder = new Recorder(subject, context.onView);
  const folder = subject.convert && join(context.scratch, `c${randomBytes(6).toString('hex')}`);
  try {
    const made = await measureCase(subject, folder, recorder, context);
    if (made && context.inspect) {
      const measurements = await recorder.measurements();
      await context.inspect(made.subject, measurements, { ...context, files: recorder.files });
    }
  } finally {
    if (folder) await rm(folder, { recursive: true, force: true }).catch(() => {});
  }
  return recorder;
}

async function measureCase(
  subject: Case,
  folder: string | undefined,
  recorder: Recorder,
  context: CaseContext,
): Promise<Made | undefined> {
  let made: Made | undefined;
  try {
    await fetchIfRemote(subject, context.signal);
    if (subject.convert || subject.server) recorder.read(await context.converterFilesOf(subject));
    if (folder) await mkdir(folder);
    made = await makeCandidate(subject, folder, context);
    recorder.out = made.out;
    const views = narrowed(await surveyOf(made, context), subject);
    recorder.expect(views);
    context.onViews(views.length);
    for (const view of views) if ('fault' in view) recorder.add(view.view, unmeasured(view));
    await measurePairs(
      views.filter((view): view is Pair => !('fault' in view)),
      made,
      recorder,
      context,
    );
  } catch (error) {
    context.signal.throwIfAborted();
    if (!recorder.knowsViews) context.onViews(1);
    recorder.failRest(unmeasured(faultOf(error)));
  }
  return made;
}

export async function fetchIfRemote({ problem, remote, original }: Case, signal?: AbortSignal): Promise<void> {
  if (problem) throw new FidelityError('original-unusable', problem);
  if (remote) await (await import('../../renderers/remote/fetch.js')).fetchOriginal(remote, original, signal);
}

async function makeCandidate(subject: Case, folder: string | undefined, context: CaseContext): Promise<Made> {
  const server = subject.server && (await context.serverOf(subject));
  const conversion = folder && !server?.failure ? await convertInto(folder, subject, context) : undefined;
  const values = { ...(server && { port: server.port }), ...(conversion && { out: conversion.out }) };
  const { root } = subject.settings.render;
  // A page in a subfolder of the output may load from all of it.
  const render = { ...subject.settings.render, root: root ? fillIn(root, values) : conversion?.out };
  return {
    subject: { ...subject, candidate: fillIn(subject.candidate, values), settings: { ...subject.settings, render } },
    out: conversion?.out,
    failure: server?.failure ?? conversion?.failure,
  };
}

async function convertInto(folder: string, subject: Case, context: CaseContext): ReturnType<typeof convert> {
  const { cacheFolder, signal, environment } = context;
  const cache =
    cacheFolder && subject.inputs
      ? {
          store: new CacheStore(cacheFolder),
          inputs: await context.converterFilesOf(subject),
          environment: await environment.digestFor([], subject.settings.render.fonts),
        }
      : undefined;
  const conversion = await convert(subject, { folder, signal, cache });
  if (conversion.log !== '') {
    await mkdir(join(context.folder, picturesOf(subject)), { recursive: true });
    await writeFile(join(context.folder, picturesOf(subject), 'converter.log'), conversion.log);
  }
  return conversion;
}

function surveyOf({ subject, out, failure }: Made, { host, pool }: CaseContext): Promise<CasePairs> {
  return isQuickToList(subject) && !out
    ? listPairs(subject, host, failure)
    : pool.listPairs({ type: 'listPairs', subject, failure });
}

function narrowed(views: CasePairs, { only, part, id }: Case): CasePairs {
  const named = views.filter(({ view }) => !only || view === '' || only.some((glob) => matchesGlob(view, glob)));
  if (named.length === 0) {
    throw new FidelityError(
      'view-missing',
      `${id} has no view "${only?.join('" or "')}". Its views are ${listed(
        views.map(({ view }) => view),
        12,
      )}.`,
      { id },
    );
  }
  // A fault of the whole case belongs to every part, or a part would look complete without its views.
  if (!part || named[0].view === '') return named;
  const [start, end] = [part.from, part.to].map((share) => Math.round((share * named.length) / part.of));
  return named.slice(start, end);
}

async function measurePairs(pairs: Pair[], made: Made, recorder: Recorder, context: CaseContext): Promise<void> {
  if (pairs.length === 0) return;
  const { subject } = made;
  const { pool, folder } = context;
  const cache = await cacheScopeOf(pairs, made, context);
  const finished = cache && new ViewCache(cache, subject, folder);
  const misses: Pair[] = [];
  for (const pair of pairs) {
    const hit = await finished?.read(pair);
    if (hit) recorder.add(pair.view, hit);
    else misses.push(pair);
  }
  const jobs = batchesOf(misses, context.hasCompany ? 1 : pool.size).map((batch) =>
    pool.measure({ type: 'measure', subject, ...batch, folder, cache }, (index, outcome) =>
      recorder.add(batch.pairs[index].view, outcome),
    ),
  );
  await Promise.all(jobs);
}

async function cacheScopeOf(
  pairs: Pair[],
  { subject, out }: Made,
  context: CaseContext,
): Promise<CacheScope | undefined> {
  const kinds = [...new Set(pairs.flatMap((pair) => [pair.original.source.kind, pair.candidate.source.kind]))];
  const environment = await context.environment.digestFor(kinds, subject.settings.render.fonts);
  if (!context.cacheFolder) return undefined;
  const digests = new FileDigests();
  const masks = new Set(
    pairs.flatMap(({ view }) => rulesForView(subject.settings.ignore, view).flatMap((rule) => rule.mask ?? [])),
  );
  const maskDigests = await Promise.all([...masks].map((mask) => digests.of(mask)));
  // An export that is added later can take the place of what was loaded.
  const reference = referenceFolder(subject.original);
  const exports = (await statOrNothing(reference))?.isDirectory() && (await digestOfTree(reference));
  return {
    folder: context.cacheFolder,
    environment: digestOfData([environment, maskDigests, exports]),
    out: out === undefined ? undefined : { folder: out, digest: await digestOfTree(out) },
  };
}
