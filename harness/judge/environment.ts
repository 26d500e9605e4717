import { SCORE_VERSION } from '../model/matches.js';
import { type Environment, type Measurement, scoreVersionOf } from '../model/results.js';
import { type CaseCeilings, type CaseEnvironment, isOtherVersion, shortDigest } from './ceilings.js';

/** How the place where ceilings were recorded differs from another, in a few words each. */
export interface EnvironmentChanges {
  /** In what drew the case, or in the score itself. Scores from the two places cannot be compared. */
  certain: string[];
  /** In what may move a score. They count only once a ceiling breaks. */
  possible: string[];
}

const PROGRAMS = { browser: 'the browser', libreoffice: 'LibreOffice', pdfium: 'PDFium' } as const;
const FONT_DIGEST_LENGTH = 8;

/** Only what drew this case, so that a new browser excuses no picture file, and an unused font nothing. */
export function environmentOf(views: Measurement[], run: Environment, projectFonts: string): CaseEnvironment {
  const programs: Record<string, string> = Object.assign({}, ...views.map(({ drawnWith }) => drawnWith?.programs));
  const fonts = views
    .filter(({ auto }) => !auto)
    .flatMap(({ drawnWith }) => Object.entries(drawnWith?.fonts ?? {}))
    .map(([family, digest]) => [family, digest.slice(0, FONT_DIGEST_LENGTH)])
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    platform: run.platform,
    browser: programs.Chromium,
    libreoffice: programs.LibreOffice,
    pdfium: programs.PDFium,
    fonts: fonts.length > 0 ? Object.fromEntries(fonts) : undefined,
    systemFonts: (Object.keys(programs).length > 0 && shortDigest(run.systemFonts)) || undefined,
    projectFonts: shortDigest(projectFonts),
    fidelity: run.fidelity,
  };
}

/** Where `now` covers only a part of the case, a font that it lacks may still draw the rest. */
export function environmentChanges(recorded: CaseCeilings, now: CaseEnvironment, isWhole = true): EnvironmentChanges {
  if (isOtherVersion(recorded)) {
    const versions = `version ${scoreVersionOf(recorded)} then, ${SCORE_VERSION} now`;
    return { certain: [`the score (${versions})`], possible: [] };
  }
  const was = recorded.environment;
  const changed = (part: 'platform' | 'fidelity' | keyof typeof PROGRAMS, name: string): string[] =>
    was[part] && now[part] && was[part] !== now[part] ? [`${name} (${was[part]} then, ${now[part]} now)`] : [];
  const parts = Object.keys(PROGRAMS) as (keyof typeof PROGRAMS)[];
  const platform = changed('platform', 'the platform');
  const isDrawn = parts.some((part) => now[part]);
  return {
    certain: [
      ...(isDrawn ? platform : []),
      ...parts.flatMap((part) => changed(part, PROGRAMS[part])),
      ...changedFonts(was, now, isWhole),
    ],
    possible: [...(isDrawn ? [] : platform), ...changed('fidelity', 'Fidelity')],
  };
}

export function hasOtherFonts(was: CaseEnvironment, now: CaseEnvironment): boolean {
  const hasBoth = was.systemFonts !== undefined && now.systemFonts !== undefined;
  return was.projectFonts !== now.projectFonts || (hasBoth && was.systemFonts !== now.systemFonts);
}

function changedFonts(was: CaseEnvironment, now: CaseEnvironment, isWhole: boolean): string[] {
  const [before, after] = [was, now].map(({ fonts = {} }) => new Map(Object.entries(fonts)));
  // Among the same fonts, the choice of another one is the candidate's own doing.
  const isMachine = hasOtherFonts(was, now);
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((family) => {
    const font = (how: string): string => `the font "${family}" (${how})`;
    if (!before.has(family)) return isMachine ? font('used now, and not then') : [];
    if (!after.has(family)) return isMachine && isWhole ? font('used then, and not now') : [];
    return before.get(family) === after.get(family) ? [] : font('other files');
  });
}

/** Whether two sets of ceilings were recorded alike, so that their figures can be compared. */
export function areAlike(a: CaseCeilings, b: CaseCeilings): boolean {
  if (scoreVersionOf(a) !== scoreVersionOf(b)) return false;
  const { certain, possible } = environmentChanges({ ...a, scoreVersion: SCORE_VERSION }, b.environment);
  return certain.length + possible.length === 0;
}
