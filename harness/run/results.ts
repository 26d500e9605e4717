import type { Region, Size } from '../score/types.js';

export type Status = 'pass' | 'fail' | 'error';

export interface ReportedRegion extends Region {
  /** Of a top region: original, candidate and diff side by side, enlarged. Relative to the report's folder. */
  crop?: string;
}

export interface IgnoredPart {
  /** The rule in a few words, such as "selector .clock". */
  rule: string;
  reason: string;
  /** The percentage of content under it. */
  share: number;
}

/** What was found for one view, before anything is judged. */
export interface Measurement {
  /** `suite/case@view`, or `suite/case` where a fault hit the case before its views were known. */
  id: string;
  suite: string;
  case: string;
  /** Empty where a fault hit the case before its views were known. */
  view: string;
  /** Null when not measured. */
  score: number | null;
  /** Where there is no score: the candidate's fault is a failure, any other an error. */
  fault?: 'candidate' | 'other';
  message?: string;
  warnings: string[];
  /** In px. */
  sizes?: { original: Size; candidate: Size };
  /** Device pixels per px of the pictures. */
  scale?: number;
  /** Worst first, at most 100. */
  regions: ReportedRegion[];
  /** How many regions there are, listed or not. */
  regionCount?: number;
  /** In px²: what does not match, and what of the original has no counterpart at all. */
  defectArea?: number;
  lostArea?: number;
  /** The percentage of content that was ignored, and by which rules. */
  ignored?: { share: number; rules: IgnoredPart[] };
  /** Relative to the report's folder. */
  images: { original?: string; candidate?: string; diff?: string };
  /** What drew each side: a program with its version, or a reference. */
  renderers?: { original: string; candidate: string };
  fonts?: { original: string[]; candidate: string[] };
  /** A picture never came to rest, so the score may differ next time. */
  unstable?: boolean;
  /** The width came from `auto`, so it answers to the pass line and has no ceiling. */
  auto?: boolean;
  /**
   * What a ceiling is bound to. `original` covers the files behind this view, and is absent where it was not rendered.
   * `settings` covers all else that decides its score: metric, tolerances, ignore rules, masks and render options.
   * `files` are the paths that an original page loaded.
   */
  digests?: { original?: string; settings: string; files?: string[] };
}

export interface Result extends Measurement {
  status: Status;
  /** The pass line that applies. */
  pass: number;
  /** Set by the gate. */
  ceiling?: number;
  /** It failed without a score, as it did when the ceilings were recorded. That blocks no merge. */
  knownFailure?: true;
  /** Added by the gate, for a ceiling whose view did not run. */
  obsolete?: true;
}

/** What a run read, as digests that are the same on every machine that holds the same files. */
export interface Inputs {
  /** By case id: its paths, converter and settings. */
  cases: Record<string, string>;
  /** By path from the config's folder. Null for a file that was looked for and absent. A folder's digest covers its names. */
  files: Record<string, string | null>;
  /** The project's code, where a converter or server does not declare its `inputs`. */
  code?: string;
}

/** What besides the inputs can move a score. A program is listed only if the run could need it. */
export interface Environment {
  platform: string;
  browser?: string;
  libreoffice?: string;
  /** Digests of the installed fonts, and of those in the config's `fonts` folders. */
  systemFonts: string;
  projectFonts: string;
  fidelity: string;
}

export interface Finding {
  rule: string;
  file?: string;
  line?: number;
  message: string;
  fix: string;
}

export interface CriticResult {
  name: string;
  status: Status | 'skipped';
  /** Why, for an error or a skip. */
  message?: string;
  findings: Finding[];
  warnings: string[];
  /** Of a critic that measures a number. Lower is better. */
  value?: number;
  ceiling?: number;
  /** How far above the value its ceiling is recorded. Default: 5% of the value. */
  margin?: number;
  seconds: number;
}

/** One way in which a branch asks less of the check than its base did. */
export interface Loosening {
  kind: 'ceiling' | 'tolerance' | 'ignore' | 'example' | 'critic' | 'seal';
  what: string;
  /** The one that was stored with a raised ceiling or an ignore rule. */
  reason?: string;
}

export interface GateDetails {
  /** What differs from the machine that recorded the ceilings that broke. */
  environment: string[];
  /** The status if the breaks that another machine can explain are left out. */
  statusOnAnyMachine: Status;
  loosened: Loosening[];
}

export interface CeilingChange {
  /** Of a view or a case, or `critics/NAME`. */
  id: string;
  /** `confirmed`: the case keeps its ceilings, and they now stand for this environment. */
  change: 'recorded' | 'lowered' | 'raised' | 'known failure' | 'pruned' | 'confirmed';
  from?: number;
  to?: number;
}

export interface HoldoutFigures {
  views: number;
  passed: number;
  /** Views without a score. They are in no mean. */
  unmeasured: number;
  mean: number | null;
  /** Of the visible views of the same suites. */
  visibleMean: number | null;
  gap: number | null;
  overfitted: boolean;
}

export interface HoldoutTotals extends HoldoutFigures {
  /** Since the last rotation, this one included. */
  looks: number;
  suites: Record<string, HoldoutFigures>;
}

/** What `--json` prints, and `report.json` holds. */
export interface Report {
  format: 1;
  status: Status;
  /** Where the pictures are. */
  folder: string;
  message?: string;
  /** In a stable order: by suite, case and view. */
  results: Result[];
  /** Of the run as a whole. */
  warnings?: string[];
  critics?: CriticResult[];
  startedAt?: string;
  seconds?: number;
  commit?: string;
  /** The filters, where the run covered only a part of the corpus. */
  partial?: string[];
  /** Of one shard: which it is, a digest of the plan that all shards share, and how many results it has. */
  shard?: { index: number; count: number; plan: string; views?: number };
  environment?: Environment;
  inputs?: Inputs;
  gate?: GateDetails;
  /** What `ratchet` wrote. */
  ratcheted?: CeilingChange[];
  /** Of a run of the holdout, whose `results` are empty unless they were revealed. */
  holdout?: HoldoutTotals;
}

export const EXIT_CODES: Record<Status, number> = { pass: 0, fail: 1, error: 2 };

/** An error outranks a failure, and nothing at all is an error. */
export function worstStatus(statuses: Status[]): Status {
  if (statuses.length === 0 || statuses.includes('error')) return 'error';
  return statuses.includes('fail') ? 'fail' : 'pass';
}
