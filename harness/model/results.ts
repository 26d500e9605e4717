import type { RunExplanation, ViewExplanation } from './causes.js';
import type { CriticalDefect, Defects } from './defects.js';
import type { Diagnostic, Warned } from './diagnostics.js';
import type { DoubtSummary } from './doubts.js';
import type { Box, Size } from './geometry.js';
import type { ScoreParts } from './matches.js';
import type { MissingFont } from './missing-fonts.js';
import type { Semantics } from './outline.js';
import type { Region } from './regions.js';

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

export interface DrawnText {
  /** From 0 to 1, of the original's text. */
  share: number;
  /** In px of the candidate. The 50 longest. */
  lines: Box[];
}

/** What was found for one view, before anything is judged. */
export interface Measurement extends Partial<Diagnostic>, Warned, ViewExplanation {
  /** `suite/case@view`, or `suite/case` where a fault hit the case before its views were known. */
  id: string;
  suite: string;
  case: string;
  /** Empty where a fault hit the case before its views were known. */
  view: string;
  /** Of a view of a page: its width in px, and the name of its state unless it is at rest. */
  width?: number;
  state?: string;
  /** Null when not measured. */
  score: number | null;
  /** What the score is made of. Absent under the metric `pixelmatch`, and from reports of version 1 of the score. */
  parts?: ScoreParts;
  /** Where there is no score: the candidate's fault is a failure, any other an error. */
  fault?: 'candidate' | 'other';
  /** In px. */
  sizes?: { original: Size; candidate: Size };
  /** Device pixels per px of the pictures. */
  scale?: number;
  /** Worst first, at most 100. */
  regions: ReportedRegion[];
  /** How many regions there are, listed or not. */
  regionCount?: number;
  /** Gravest first, at most 100. Absent where there is no score, and from versions 1 and 2 of the score. */
  criticalDefects?: CriticalDefect[];
  /** From 0 to 1: the share of the original's words that are text in the candidate, where the original knows its words. */
  realText?: number;
  /** Where a candidate that knows its text shows some of the original's as pictures or outlines. */
  drawnText?: DrawnText;
  /** For the critic of pasted pictures: the candidate shows no canvas, frame or large inline picture. */
  showsOnlyPictureFiles?: boolean;
  /** Where the critic `semantics` has set the two outlines against each other. */
  semantics?: Semantics;
  /** In px²: what does not match, and what of the original has no counterpart at all. */
  defectArea?: number;
  lostArea?: number;
  /** Where it is wrong, for the gate and the loop. Absent under the metric `pixelmatch`. */
  defects?: Defects;
  /** The percentage of content that was ignored, and by which rules. */
  ignored?: { share: number; rules: IgnoredPart[] };
  /** Relative to the report's folder. */
  images: { original?: string; candidate?: string; diff?: string };
  /** What drew each side: a program with its version, or a reference. */
  renderers?: { original: string; candidate: string };
  fonts?: { original: string[]; candidate: string[] };
  /** The programs that drew either side, with their versions, and the font families, with digests of their files. */
  drawnWith?: { programs: Record<string, string>; fonts: Record<string, string> };
  /** A picture never came to rest, so the score may differ next time. */
  unstable?: boolean;
  /** The width came from `auto`, so it answers to the pass line and has no ceiling. */
  auto?: boolean;
  /**
   * What a ceiling is bound to. `original` covers the files behind this view, and is absent where it was not rendered.
   * `settings` covers all else that decides its score: metric, tolerances, ignore rules, masks and render options.
   * `files` are the paths that an original page loaded. `original` takes no notice of line ends; where that makes a
   * difference, `originalBytes` does.
   */
  digests?: { original?: string; originalBytes?: string; settings: string; files?: string[] };
}

export interface Result extends Measurement {
  status: Status;
  /** The pass line that applies. */
  pass: number;
  /** Set where the settings let critical defects pass. */
  failOnCriticalDefects?: false;
  /** Set by the gate. */
  ceiling?: number;
  /** Of a regression: what is wrong now and was right before, gravest first. At most 20. */
  newDefects?: ReportedRegion[];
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

export interface CriticResult extends Partial<Diagnostic>, Warned {
  name: string;
  status: Status | 'skipped';
  findings: Finding[];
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
  /** What differs from where the ceilings were recorded, where that kept the gate from going by them. */
  environment: string[];
  loosened: Loosening[];
}

export interface CeilingChange {
  /** Of a view or a case, or `critics/NAME`. */
  id: string;
  /** `confirmed`: the case keeps its ceilings, and they now stand for this environment. */
  change: 'recorded' | 'rerecorded' | 'lowered' | 'raised' | 'known failure' | 'pruned' | 'confirmed';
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

/** How a view differs from its own last result. */
export interface ViewChange {
  /** `incomparable`: that result is of another version of the score, or of other settings. */
  direction: 'worse' | 'better' | 'new' | 'incomparable';
  /** Its score then. */
  before?: number | null;
  /** Now minus before, where both have a score. */
  by?: number;
  /** Of the run that gave that score. */
  startedAt?: string;
  commit?: string;
  /** The candidate as it was then, relative to the report's folder, with its size in px. */
  picture?: Size & { path: string };
}

export interface Changes {
  /** They are since a run that was named, as by `show --against`, and not since each view's last result. */
  sinceNamedRun?: true;
  /** The change in the mean, over the views that have a score now and a comparable one before. */
  mean: number | null;
  /** How many views those are. */
  compared: number;
  /** By id. A view that is as it was is left out. */
  views: Record<string, ViewChange>;
}

/** What `--json` prints, and `report.json` holds. */
export interface Report extends Partial<Diagnostic>, Partial<Warned>, RunExplanation {
  format: 1;
  status: Status;
  /** Of the score. Read it with `scoreVersionOf`. */
  scoreVersion?: number;
  /** Where the pictures are. */
  folder: string;
  /** In a stable order: by suite, case and view. */
  results: Result[];
  /** Absent where no view has an earlier result. */
  changes?: Changes;
  critics?: CriticResult[];
  startedAt?: string;
  seconds?: number;
  commit?: string;
  /** The filters, where the run covered only a part of the corpus. */
  partial?: string[];
  /** Of one shard: which it is, a digest of the plan that all shards share, and how many results it has. */
  shard?: { index: number; count: number; plan: string; views?: number };
  /** Where any view asks for one. */
  missingFonts?: MissingFont[];
  /** Where any original has a doubtful shape. */
  doubts?: DoubtSummary;
  environment?: Environment;
  inputs?: Inputs;
  gate?: GateDetails;
  /** Of `run --guarded` during an attempt: the loop's verdict, and how the work is worse than at the loop's start. */
  attempt?: { kept: boolean; reasons: Diagnostic[]; regressions: Diagnostic[] };
  /** What `ratchet` wrote. */
  ratcheted?: CeilingChange[];
  /** Of a run of the holdout, whose `results` are empty unless they were revealed. */
  holdout?: HoldoutTotals;
}

/** Scores of different versions are never compared. What was stored without a version is of the first. */
export function scoreVersionOf(stored: { scoreVersion?: number }): number {
  return stored.scoreVersion ?? 1;
}

export const EXIT_CODES: Record<Status, number> = { pass: 0, fail: 1, error: 2 };

/** An error outranks a failure, and nothing at all is an error. */
export function worstStatus(statuses: Status[]): Status {
  if (statuses.length === 0 || statuses.includes('error')) return 'error';
  return statuses.includes('fail') ? 'fail' : 'pass';
}
