import { z } from 'zod';
import {
  CRITICAL_KINDS,
  DEFECT_KINDS,
  type Defects,
  formatPlaces,
  PLACES_PATTERN,
  parsePlaces,
} from '../model/defects.js';
import { SCORE_VERSION } from '../model/matches.js';
import { joinLines } from '../model/places.js';
import { type Measurement, type Result, scoreVersionOf } from '../model/results.js';
import {
  ceilingAbove,
  type Regression,
  realTextPercent,
  regressionOf,
  roundedUp,
  SCORE_MARGIN,
  type Scored,
} from './regression.js';

/** Stored line by line. Added things are told by their sizes, so they stay apart. */
const JOINED_KINDS: string[] = ['differs', ...CRITICAL_KINDS.filter((kind) => kind !== 'added')];

const places = z.string().regex(PLACES_PATTERN, 'Write places such as "word 20,96 64x18; panel 0,0 390x200".');
const raise = z.strictObject({ from: z.number().optional(), reason: z.string() });
const limits = z.strictObject({
  score: z.number().min(0).max(100),
  /** Only version 1 of the score recorded a defect area. */
  area: z.number().min(0).optional(),
  original: z.string().optional(),
  settings: z.string(),
  raised: raise.optional(),
  /** The share of the original's words that were text in the candidate. It may not fall. */
  realText: z.number().min(0).max(1).optional(),
  /** Only version 2 of the score recorded `unsure`. */
  defects: z.partialRecord(z.enum([...DEFECT_KINDS, 'unsure']), places).optional(),
});
const environment = z.strictObject({
  platform: z.string(),
  browser: z.string().optional(),
  libreoffice: z.string().optional(),
  pdfium: z.string().optional(),
  /** The fonts that drew the case, by family. */
  fonts: z.record(z.string(), z.string()).optional(),
  /** Digests of all fonts, used or not. They tell a font that the machine changed from one that a page chose. */
  systemFonts: z.string().optional(),
  projectFonts: z.string(),
  fidelity: z.string(),
});
export const caseFile = z.strictObject({
  format: z.literal(1),
  scoreVersion: z.int().positive().optional(),
  suite: z.string(),
  case: z.string(),
  optional: z.literal(true).optional(),
  environment,
  /** Those that are not the default, so that a change can be named. */
  settings: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
  files: z.record(z.string(), z.string()).optional(),
  views: z.record(z.string(), z.union([limits, z.strictObject({ knownFailure: z.string() })])),
});
export const criticFile = z.strictObject({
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

export function ceilingIn(recorded: CaseCeilings | undefined, view: string): Ceiling | undefined {
  return recorded && Object.hasOwn(recorded.views, view) ? recorded.views[view] : undefined;
}

/** Undefined for a known failure, too. */
export function limitsIn(recorded: CaseCeilings | undefined, view: string): Limits | undefined {
  const ceiling = ceilingIn(recorded, view);
  return isKnownFailure(ceiling) ? undefined : ceiling;
}

export function isOtherVersion(recorded: CaseCeilings): boolean {
  return scoreVersionOf(recorded) !== SCORE_VERSION;
}

export function viewId(caseId: string, view: string): string {
  return view === '' ? caseId : `${caseId}@${view}`;
}

export function shortDigest(digest: string): string {
  return digest.slice(0, 16);
}

/** The ceiling of a view as it is now. */
export function limitsOf({ score, realText, defects, digests }: Measurement): Limits {
  return {
    score: Math.min(100, ceilingAbove(score as number)),
    original: digests?.original && !digests.files ? shortDigest(digests.original) : undefined,
    settings: shortDigest(digests?.settings ?? ''),
    raised: undefined,
    realText,
    defects: defects && Object.keys(defects).length > 0 ? byLine(defects) : undefined,
  };
}

function byLine(defects: Defects): Defects {
  const joined = (text: string): string => formatPlaces(joinLines(parsePlaces(text)));
  return Object.fromEntries(
    Object.entries(defects).map(([kind, text]) => [kind, JOINED_KINDS.includes(kind) ? joined(text) : text]),
  );
}

/** The view as it was when its ceiling was recorded. */
export function recordedView({ score, realText, defects = {} }: Limits): Scored {
  return { score: score - SCORE_MARGIN, realText, defects };
}

export function regressionAgainst(limits: Limits, view: Result): Regression | undefined {
  return view.score === null ? undefined : regressionOf(recordedView(limits), view as Scored);
}

/** Why a view breaks a ceiling of this version of the score, or undefined where it keeps it. */
export function breach(view: Result, ceiling: Ceiling): string | undefined {
  if (isKnownFailure(ceiling)) return undefined;
  if (view.score === null) return `It has no score, and its ceiling is ${ceiling.score}.`;
  const regression = regressionAgainst(ceiling, view);
  return regression && regressionText(regression, view, `its ceiling of ${ceiling.score}`);
}

/** `limit` names what the score is held to. */
export function regressionText({ rule, before }: Regression, view: Result, limit: string): string {
  return {
    'content-lost': 'Content that was there is lost.',
    'wording-wrong': 'Wording that was right is wrong.',
    'critical-defect': 'It has a new critical defect.',
    'real-text-fell': `Real text fell from ${realTextPercent(before)} to ${realTextPercent(view)} of the original's words. Pictures and outlines are no text.`,
    'score-rose': `The score ${roundedUp(view.score as number)} is above ${limit}.`,
    'new-defect': 'It has a new defect, and its score did not fall.',
  }[rule];
}

/** The reason of a raise that `old` did not have yet. An earlier raise does not cover a later one. */
export function newReason(old: Pick<Limits, 'raised'> | undefined, now: Pick<Limits, 'raised'>): string | undefined {
  const isSame = now.raised?.from === old?.raised?.from && now.raised?.reason === old?.raised?.reason;
  return isSame ? undefined : now.raised?.reason;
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
