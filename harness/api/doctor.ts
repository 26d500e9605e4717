import { access, constants } from 'node:fs/promises';
import { basename, delimiter, resolve } from 'node:path';
import { fontFiles } from '../../renderers/fonts.js';
import { kindOf } from '../../renderers/kinds.js';
import { browserFor } from '../../renderers/page/browser.js';
import { findChromium } from '../../renderers/page/find.js';
import { engineFor } from '../../renderers/pdf/engine.js';
import { loadSharp } from '../../renderers/picture.js';
import type { Host, SourceKind } from '../../renderers/renderer.js';
import { findLibreOffice, lacksImpress, libreOfficeInstallCommand } from '../../renderers/slides/find.js';
import type { Case } from '../plan/case.js';
import { planCases } from '../plan/cases.js';
import { hasConfig, loadProject, type ProjectOptions } from '../plan/config.js';
import { withSession } from '../run/session.js';
import { messageOf } from '../support/errors.js';
import { shown } from '../support/files.js';
import { counted } from '../support/text.js';
import { installedVersion } from '../support/version.js';

export interface DoctorOptions extends ProjectOptions {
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
  /** The command that installs it, or else what to do. */
  remedy?: string;
}

export interface Checkup {
  format: 1;
  /** `error` where something that is needed is missing. */
  status: 'pass' | 'error';
  findings: Requirement[];
}

interface Check extends Omit<Requirement, 'isThere' | 'detail'> {
  /** Gives the detail. Undefined or an exception where it is not there. */
  probe(): Promise<string | undefined>;
}

export async function doctor(options: DoctorOptions = {}): Promise<Checkup> {
  const cases = (await hasConfig(options)) ? await casesOf(options) : undefined;
  const findings = await withSession({ cache: false, signal: options.signal }, ({ host }) =>
    Promise.all([...rendererChecks(host, cases), ...otherChecks(), ...projectChecks(cases ?? [])].map(examine)),
  );
  const isReady = findings.every(({ isThere, isNeeded }) => isThere || !isNeeded);
  return { format: 1, status: isReady ? 'pass' : 'error', findings };
}

async function casesOf(options: ProjectOptions): Promise<Case[]> {
  return planCases(await loadProject(options));
}

async function examine({ probe, remedy, ...check }: Check): Promise<Requirement> {
  try {
    const detail = await probe();
    return detail ? { ...check, isThere: true, detail } : { ...check, isThere: false, detail: 'not found', remedy };
  } catch (error) {
    return { ...check, isThere: false, detail: messageOf(error), remedy };
  }
}

/** Each is started, since a program that is there may still lack a library. LibreOffice takes too long for that. */
function rendererChecks(host: Host, cases: Case[] | undefined): Check[] {
  // A converter's folder most often holds pages.
  const kinds = new Set(cases?.flatMap(({ original, candidate }) => [kindOf(original), kindOf(candidate) ?? 'page']));
  const uses = (kind: SourceKind): boolean => !cases || kinds.has(kind);
  const sudo = (command: string): string => (process.getuid?.() === 0 ? command.replace(/^sudo /, '') : command);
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
      remedy: 'npx playwright-core install --with-deps chromium-headless-shell',
      async probe() {
        const found = await findChromium();
        if (found) await browserFor(host, [], 'render');
        return found && `${found.version} at ${found.path}`;
      },
    },
    {
      name: 'PDFium',
      purpose: 'PDFs, decks and Google Slides',
      isNeeded: uses('pdf') || uses('slides'),
      remedy: 'npm install',
      probe: () => engineFor([], host).then(() => `@hyzyla/pdfium ${installedVersion('@hyzyla/pdfium')}`),
    },
    {
      name: 'LibreOffice',
      purpose: 'decks (.pptx, .ppt, .ppsx, .odp)',
      isNeeded: uses('slides'),
      remedy: sudo(libreOfficeInstallCommand()),
      async probe() {
        const found = await findLibreOffice();
        if (found && (await lacksImpress(found))) throw new Error(`${found.path} is installed without Impress`);
        return found && `${found.version} at ${found.path}`;
      },
    },
  ];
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

async function findProgram(name: string, cwd: string): Promise<string | undefined> {
  const folders = basename(name) === name ? (process.env.PATH ?? '').split(delimiter) : ['.'];
  for (const path of folders.filter(Boolean).map((folder) => resolve(cwd, folder, name))) {
    if (
      await access(path, constants.X_OK).then(
        () => true,
        () => false,
      )
    )
      return path;
  }
  return undefined;
}
