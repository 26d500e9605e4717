import type { Agreement } from '../critics/index.js';
import type { Code } from '../model/codes.js';
import type { Diagnostic, Warned } from '../model/diagnostics.js';
import type { Box } from '../model/geometry.js';
import type { Status } from '../model/results.js';
import type { ProjectOptions } from '../plan/config.js';
import type { CheckOptions } from '../run/options.js';
import type { Tolerance } from '../score/types.js';

export interface CalibrateOptions extends Omit<CheckOptions, 'cache'>, ProjectOptions {
  filters?: string[];
  /** In how many views of each suite every fault is planted. Default 4. */
  sample?: number;
  /** False leaves out the search for better tolerances, which takes most of the time. */
  search?: boolean;
  /** Stores what the search proposes in the config, and proves that. */
  write?: boolean;
}

/**
 * What the check must do with a fixture: pass it without a region, fail it, fail it although it is small, give a
 * region, or score it below the gutted version of the same view.
 */
export type Expectation = 'match' | 'fail' | 'critical' | 'region' | 'rank';

/** One planted version of one view, or one of the user's own pairs. */
export interface Fixture {
  /** Such as "blank" or "should-match". */
  name: string;
  /** The view that it was planted in, or the user's pair. */
  id: string;
  expects: Expectation;
  score: number;
  regions: number;
  /** How many pieces have one. */
  criticalDefects: number;
  pass: number;
  /** For `rank`: the score of the gutted version. */
  below?: number;
  /** Whether the check did what it must. */
  holds: boolean;
  /** Of one that does not hold. Relative to the report's folder. */
  images?: { original: string; candidate: string; diff: string };
}

/** The settings that the search varies. */
export interface Trial {
  metric: 'content' | 'pixelmatch';
  tolerance: Tolerance;
}

export interface Separation {
  worstAcceptable?: Pick<Fixture, 'name' | 'id' | 'score'>;
  /** Of the gross faults, which the pass line should catch by itself. */
  bestBad?: Pick<Fixture, 'name' | 'id' | 'score'>;
  /** The second score minus the first. */
  margin: number | null;
}

export interface Proposal extends Trial {
  pass: number;
  margin: number;
  /** Whether the config has these values already, or was given them now. */
  state: 'current' | 'proposed' | 'written';
}

/** A view whose two renderings differ. */
export interface FlakyView {
  id: string;
  score: number;
  places: Box[];
  /** Ignore rules that would cover them, as they would stand in the config. */
  rules: object[];
}

export interface Calibration extends Separation, Warned {
  format: 1;
  scoreVersion: number;
  /** `fail`: the check does not hold. `error`: something could not be measured, so nothing is proved. */
  status: Status;
  folder: string;
  /** Unless it passes: that of its first problem, or of what stopped it. */
  code?: Code;
  message: string;
  /** Always empty: a calibration judges the check, and no candidate. */
  results: [];
  /** Why the check does not hold, or could not be proved. */
  problems: string[];
  /** The same, with their codes. */
  problemDiagnostics: Diagnostic[];
  /** How many views were rendered twice, and in how many of them every fault was planted. */
  views: { rendered: number; planted: number };
  unstable: FlakyView[];
  fixtures: Fixture[];
  proposal?: Proposal;
  critics?: Agreement[];
  /** What one run of the corpus costs without the cache. */
  secondsPerCheck?: number;
  plot?: string;
}
