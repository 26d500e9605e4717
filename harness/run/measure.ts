import type { LoadedFiles } from '../../renderers/renderer.js';
import type { CriticResult, Environment, Measurement } from '../model/results.js';
import type { Case } from '../plan/case.js';
import { type CaseContext, type Inspector, runCase } from './case-run.js';
import { converterFiles } from './convert/converter-files.js';
import { startServer } from './convert/server.js';
import { type Session, type SessionOptions, withSession } from './session.js';
import type { WarmWorkers } from './warm.js';

export interface Progress {
  /** Views that are done, and views that are known so far. */
  done: number;
  total: number;
  /** Cases whose views are not known yet. */
  casesLeft: number;
  /** The view that was finished last. */
  id?: string;
}

export interface MeasureOptions extends SessionOptions {
  /** Where the pictures go. */
  folder: string;
  onProgress?: (progress: Progress) => void;
  inspect?: Inspector;
  warm?: WarmWorkers;
}

export interface Measured {
  /** In the order of the cases, and of their views. */
  measurements: Measurement[];
  /** Every file that was read, by absolute path. */
  files: LoadedFiles;
  environment: Environment;
  /** What the critics of pages found, where they ran on other machines. */
  critics?: CriticResult[];
}

/** Converts, renders and scores on this machine. A case's fault is one of its measurements; only an interruption throws. */
export function measureCases(cases: Case[], options: MeasureOptions): Promise<Measured> {
  const work = (session: Session): Promise<Measured> => measureInSession(cases, session, options);
  return options.warm ? options.warm.withSession(cases, options, work) : withSession(options, work);
}

/** For a caller that keeps its browsers between calls. Servers that a case needs run until the session ends. */
export async function measureInSession(
  cases: Case[],
  session: Session,
  options: Pick<MeasureOptions, 'folder' | 'onProgress' | 'inspect'>,
): Promise<Measured> {
  const progress: Progress = { done: 0, total: 0, casesLeft: cases.length };
  const context: CaseContext = {
    ...sharedContext(session),
    folder: options.folder,
    inspect: options.inspect,
    hasCompany: cases.length >= 2 * session.pool.size,
    onViews(count) {
      progress.total += count;
      progress.casesLeft--;
      options.onProgress?.({ ...progress });
    },
    onView(id) {
      progress.done++;
      options.onProgress?.({ ...progress, id });
    },
  };
  const byCase: Measurement[][] = [];
  const files: LoadedFiles = {};
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < cases.length) {
      session.signal.throwIfAborted();
      const index = next++;
      const recorder = await runCase(cases[index], context);
      byCase[index] = await recorder.measurements();
      Object.assign(files, recorder.files);
    }
  };
  const lanes = await Promise.allSettled(Array.from({ length: session.pool.size }, lane));
  for (const ending of lanes) if (ending.status === 'rejected') throw ending.reason;
  session.signal.throwIfAborted();
  const measurements = byCase.flat();
  return { measurements, files, environment: await session.environment.describe(measurements) };
}

/** A suite's server starts once, and its converter's files are read once, for all the cases that share this. */
export function sharedContext(session: Session): Session & Pick<CaseContext, 'serverOf' | 'converterFilesOf'> {
  return {
    ...session,
    serverOf: oncePerSuite((subject) =>
      startServer(subject.server as NonNullable<Case['server']>, subject, session.signal),
    ),
    converterFilesOf: oncePerSuite(converterFiles),
  };
}

function oncePerSuite<T>(make: (subject: Case) => Promise<T>): (subject: Case) => Promise<T> {
  const made = new Map<string, Promise<T>>();
  return (subject) => {
    if (!made.has(subject.suite)) made.set(subject.suite, make(subject));
    return made.get(subject.suite) as Promise<T>;
  };
}
