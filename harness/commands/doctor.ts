import { fontFiles } from '../../renderers/fonts/folders.js';
import { availableFonts, substitutesAmong } from '../../renderers/fonts/substitutes.js';
import { kindOf } from '../../renderers/kinds.js';
import { browserFor } from '../../renderers/page/browser.js';
import { findChromium } from '../../renderers/page/find.js';
import { installCommand } from '../../renderers/page/install.js';
import { engineFor } from '../../renderers/pdf/engine.js';
import { loadSharp } from '../../renderers/picture.js';
import type { Host, SourceKind } from '../../renderers/renderer.js';
import { CURRENT_VERSION, findLibreOffice, isCurrent, lacksImpress } from '../../renderers/slides/find.js';
import { libreOfficeInstallCommand } from '../../renderers/slides/install/advice.js';
import type { Code } from '../model/codes.js';
import { diagnosticOf, FidelityError } from '../model/errors.js';
import type { MissingFont } from '../model/missing-fonts.js';
import type { Case } from '../plan/case.js';
import { planCases } from '../plan/cases.js';
import { hasConfig, loadProject, type ProjectOptions } from '../plan/config.js';
import { withSession } from '../run/session.js';
import { shown } from '../system/files.js';
import { findPrograms } from '../system/find-program.js';
import { counted } from '../system/text.js';
import { installedVersion } from '../system/version.js';
import { type FontListing, listFonts, missingAmong } from './fonts/listing.js';

export interface DoctorOptions extends ProjectOptions {
  /** First gives Debian 12 or Ubuntu 24.04 a current LibreOffice, in the user's data folder, unless one works. */
  install?: boolean;
  signal?: AbortSignal;
}

export interface Requirement {
  name: string;
  /** What cannot be done without it. */
  purpose: string;
  isThere: boolean;
  /** Whether this project uses it. Without a config, every renderer counts as needed. */
  isNeeded: boolean;
  /** Its version and place, or what is wrong. */
  detail: string;
  /** Where it is not there: `not-found`, or the code of what went wrong. `outdated` where it works, but a newer one is better. */
  code?: Code;
  /** The command that installs it, or else what to do. */
  remedy?: string;
}

export interface Checkup {
  format: 1;
  /** `error` where something that is needed is missing. */
  status: 'pass' | 'error';
  findings: Requirement[];
  /** Of the corpus's decks, PDFs and designs. They move scores, but stop no run. */
  missingFonts: MissingFont[];
  /** The cases whose fonts are unknown, since the original did not open. */
  unread: FontListing['unread'];
}

interface Check extends Omit<Requirement, 'isThere' | 'detail'> {
  /** Gives the detail. Undefined or an exception where it is not there. */
  probe(): Promise<string | Pick<Requirement, 'detail' | 'code' | 'remedy'> | undefined>;
}

export async function doctor(options: DoctorOptions = {}): Promise<Checkup> {
  const cases = (await hasConfig(options)) ? await casesOf(options) : undefined;
  const [findings, { fonts, unread }] = await withSession(
    { cache: false, signal: options.signal },
    async ({ host }) => {
      if (options.install) await (await import('../../renderers/slides/install/index.js')).installLibreOffice(host);
      const checks = [
        ...rendererChecks(host, cases),
        ...otherChecks(),
        ...projectChecks(cases ?? []),
        ...substituteChecks(host, cases ?? []),
      ];
      return Promise.all([Promise.all(checks.map(examine)), listFonts(cases ?? [], host)]);
    },
  );
  const isReady = findings.every(({ isThere, isNeeded }) => isThere || !isNeeded);
  return { format: 1, status: isReady ? 'pass' : 'error', findings, missingFonts: missingAmong(fonts), unread };
}

async function casesOf(options: ProjectOptions): Promise<Case[]> {
  return planCases(await loadProject(options));
}

async function examine({ probe, remedy, ...check }: Check): Promise<Requirement> {
  try {
    const found = await probe();
    return found
      ? { ...check, isThere: true, ...(typeof found === 'string' ? { detail: found } : found) }
      : { ...check, isThere: false, detail: 'not found', code: 'not-found', remedy };
  } catch (error) {
    const { code, message } = diagnosticOf(error);
    return { ...check, isThere: false, detail: message, code, remedy };
  }
}

/** Each is started, since a program that is there may still lack a library. */
function rendererChecks(host: Host, cases: Case[] | undefined): Check[] {
  // A converter's folder most often holds pages.
  const kinds = new Set(cases?.flatMap(({ original, candidate }) => [kindOf(original), kindOf(candidate) ?? 'page']));
  const uses = (kind: SourceKind): boolean => !cases || kinds.has(kind);
  return [
    {
      name: 'sharp',
      purpose: 'pictures and Figma exports',
      isNeeded: true,
      remedy: 'npm install --include=optional sharp',
      probe: async () => `${installedVersion('sharp')}, with libvips ${(await loadSharp()).versions.vips}`,
    },
    {
      name: 'Chromium',
      purpose: 'HTML, SVG and URLs',
      isNeeded: uses('page'),
      remedy: installCommand(),
      async probe() {
        const found = await findChromium();
        if (found) await browserFor(host, []);
        return found && `${found.version} at ${found.path}`;
      },
    },
    {
      name: 'PDFium',
      purpose: 'PDFs, decks and Google Slides',
      isNeeded: uses('pdf') || uses('slides'),
      remedy: 'npm install',
      probe: () => engineFor({ fonts: [] }, host).then(() => `@hyzyla/pdfium ${installedVersion('@hyzyla/pdfium')}`),
    },
    libreOfficeCheck(host, uses('slides')),
  ];
}

function libreOfficeCheck(host: Host, isNeeded: boolean): Check {
  const command = libreOfficeInstallCommand();
  const install = process.getuid?.() === 0 ? command.replace(/^sudo /, '') : command;
  const remedy = process.env.FIDELITY_SOFFICE ? `Unset FIDELITY_SOFFICE, and run: ${install}` : install;
  return {
    name: 'LibreOffice',
    purpose: 'decks (PowerPoint and .odp)',
    isNeeded,
    remedy,
    async probe() {
      const found = await findLibreOffice();
      if (!found) return undefined;
      if (await lacksImpress(found))
        throw new FidelityError('program-missing', `${found.path} is installed without Impress`, { path: found.path });
      if (isNeeded) await (await import('../../renderers/slides/trial.js')).drawTrialChart(found, host);
      const detail = `${found.version} at ${found.path}${isNeeded ? ', and it draws charts' : ''}`;
      if (isCurrent(found)) return detail;
      const lacks = [
        !isCurrent({ ...found, hasMath: true }) && `it is older than ${CURRENT_VERSION}`,
        !found.hasMath && 'its Math module, which draws equations, was not found',
      ].filter(Boolean);
      const cost = 'Shapes that it is known to draw wrongly get "reference-doubtful", and their look is not checked.';
      return { detail: `${detail}. But ${lacks.join(', and ')}. ${cost}`, code: 'outdated', remedy };
    },
  };
}

function otherChecks(): Check[] {
  const token = (name: string, purpose: string, remedy: string): Check => ({
    name,
    purpose,
    isNeeded: false,
    remedy,
    probe: async () => (process.env[name]?.trim() ? 'is set' : undefined),
  });
  return [
    {
      name: 'Git',
      purpose: 'gate --base and loop',
      isNeeded: false,
      remedy: process.platform === 'darwin' ? 'brew install git' : 'sudo apt-get install git',
      probe: () => findProgram('git', '.'),
    },
    token('FIGMA_TOKEN', 'fetching from Figma', 'export FIGMA_TOKEN=<a personal access token>'),
    token(
      'GOOGLE_ACCESS_TOKEN',
      'fetching private Google Slides',
      'export GOOGLE_ACCESS_TOKEN=$(gcloud auth print-access-token)',
    ),
  ];
}

/** The programs and font folders that the config names. */
function projectChecks(cases: Case[]): Check[] {
  const checks = new Map<string, Check>();
  for (const { suite, convert, server, cwd, settings } of cases) {
    for (const [program] of [convert, server?.command].filter((command) => Array.isArray(command))) {
      if (checks.has(program)) continue;
      checks.set(program, {
        name: program,
        purpose: `the suite "${suite}"`,
        isNeeded: true,
        remedy: 'Install it, or correct its name in the config.',
        probe: () => findProgram(program, cwd),
      });
    }
    for (const folder of settings.render.fonts) {
      if (checks.has(folder)) continue;
      checks.set(folder, {
        name: `${shown(folder)}/`,
        purpose: '"fonts" in the config',
        isNeeded: true,
        remedy: 'Create the folder, or correct "fonts".',
        probe: async () => counted((await fontFiles([folder])).length, 'font file'),
      });
    }
  }
  return [...checks.values()];
}

/** A run stops at a substitute that is missing too. */
function substituteChecks(host: Host, cases: Case[]): Check[] {
  const bySuite = new Map(cases.map(({ suite, settings }) => [suite, settings.render]));
  const chosen = [...bySuite.values()].filter(({ fontSubstitutes }) => fontSubstitutes);
  if (chosen.length === 0) return [];
  const probe = async (): Promise<string> => {
    for (const options of chosen) {
      const { own, installed } = await availableFonts(options, host);
      substitutesAmong([...own, ...installed], Object.keys(options.fontSubstitutes ?? {}), options);
    }
    return 'all are available';
  };
  return [{ name: 'Substitutes', purpose: '"fontSubstitutes" in the config', isNeeded: true, probe }];
}

async function findProgram(name: string, cwd: string): Promise<string | undefined> {
  return (await findPrograms([name], cwd))[0];
}
