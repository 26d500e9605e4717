import type { LoadedFiles } from '../../../renderers/renderer.js';
import type { CriticResult, Environment, Measurement } from '../../model/results.js';
import type { Case } from '../../plan/case.js';
import type { SettingsInput } from '../../plan/schema.js';
import type { Fingerprint } from '../fingerprint.js';

// Each run has a BullMQ queue of its own, which a worker joins only once it has checked that it holds the same inputs.
// No command and no path to run travels: a job names a case, and the worker plans that from its own config.

export const PREFIX = 'fidelity';
/** A set of the ids of runs. */
export const RUNS = `${PREFIX}:runs`;
export const BEAT_SECONDS = 1;
/** A run or a worker that has been silent for this long is gone. */
export const SILENCE_SECONDS = 15;
/** Whatever a killed process leaves in Redis expires after this long. */
export const KEEP_SECONDS = 3600;

export function keysOf(run: string): Record<'all' | 'offer' | 'workers' | 'barred' | 'pictures', string> {
  const base = `${PREFIX}:${run}`;
  return {
    all: `${base}:*`,
    /** An `Offer`, for as long as the run lives. */
    offer: `${base}:offer`,
    /** A hash of `Heartbeat` by worker. */
    workers: `${base}:workers`,
    /** A hash, by worker, of why the run turned it away. */
    barred: `${base}:barred`,
    /** With a delivery's id appended: a hash of bytes by path in the report's folder. */
    pictures: `${base}:pictures:`,
  };
}

/** The settings that a run may choose for its workers. None of them names a file or an origin. */
export const SHARED_SETTINGS = {
  widths: true,
  pass: true,
  failOnCriticalDefects: true,
  maxRegions: true,
  metric: true,
  threshold: true,
} as const;

export interface Offer {
  filters: string[];
  overrides: SettingsInput;
  cache: boolean;
  guarded?: boolean;
  fingerprint: Fingerprint;
}

export interface Heartbeat {
  /** Counts up, so that no two machines' clocks are compared. */
  beat: number;
  /** How many jobs it takes at once. */
  slots: number;
  /** Why it does not take part. */
  refusal?: string;
}

export interface QueueTask {
  case: string;
  part?: Case['part'];
}

export interface Delivery {
  id: string;
  worker: string;
  measurements: Measurement[];
  /** What it read, by path from the config's folder. */
  files: LoadedFiles;
  environment: Environment;
  pictures: string[];
  /** Of the critics that look at pages. */
  critics: CriticResult[];
}
