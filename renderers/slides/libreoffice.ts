import { copyFile, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { FidelityError, ProgramCrash, SourceFault } from '../../harness/model/errors.js';
import { statOrNothing } from '../../harness/system/files.js';
import { badEnding, type ProgramResult } from '../../harness/system/programs.js';
import { fontEnvironment } from '../fonts/fontconfig.js';
import type { Host } from '../renderer.js';
import type { LibreOffice } from './find.js';

const PDF_OPTIONS = {
  ExportHiddenSlides: true,
  UseLosslessCompression: true,
  ReduceImageResolution: false,
  ExportBookmarks: false,
  ExportFormFields: false,
  ExportNotes: false,
  UseTaggedPDF: false,
};
const PDF_FILTER = JSON.stringify(
  Object.fromEntries(Object.entries(PDF_OPTIONS).map(([key, on]) => [key, { type: 'boolean', value: String(on) }])),
);
const FILTERS = { pdf: `pdf:impress_pdf_Export:${PDF_FILTER}`, odp: 'odp:impress8' };

const SETTINGS: [path: string, name: string, value: string | number | boolean][] = [
  ['Office.Common/Security/Scripting', 'BlockUntrustedRefererLinks', true],
  ['Office.Common/Security/Scripting', 'DisableMacrosExecution', true],
  ['Office.Common/Security/Scripting', 'MacroSecurityLevel', 3],
  // `DisableActiveContent` would also stop charts. So embedded documents stay unopened, and show their saved picture.
  ['Office.Common/Filter/Microsoft/Import', 'WinWordToWriter', false],
  ['Office.Common/Filter/Microsoft/Import', 'ExcelToCalc', false],
  ['Office.Common/Filter/Microsoft/Import', 'PowerPointToImpress', false],
  ['Office.Common/Filter/Microsoft/Import', 'VisioToDraw', false],
  ['Office.Common/Misc', 'UseLocking', false],
  ['Office.Common/Misc', 'UseOpenCL', false],
  ['Office.Common/Save/Document', 'GenerateThumbnail', false],
  // Charts format their numbers by the locale.
  ['Setup/L10N', 'ooSetupSystemLocale', 'en-US'],
];

export interface LibreOfficeJob {
  office: LibreOffice;
  /** The deck as messages name it. */
  name: string;
  content: Uint8Array;
  from: 'pptx' | 'ppt' | 'odp';
  to: keyof typeof FILTERS;
  /** The file to write. */
  target: string;
  fonts: string[];
  seconds: number;
}

export async function convert(job: LibreOfficeJob, host: Host): Promise<void> {
  const folder = await host.tempFolder();
  const [input, output] = [job.from, job.to].map((extension) => join(folder, `deck.${extension}`));
  try {
    await writeFile(input, job.content);
    const fonts = await fontEnvironment([...job.fonts, ...(await fontFoldersInHome())], host);
    const result = await withProfile(host, (profile) =>
      host.run({
        command: [
          job.office.path,
          `-env:UserInstallation=${pathToFileURL(profile)}`,
          ...['--headless', '--norestore', '--nolockcheck', '--convert-to', FILTERS[job.to], '--outdir', folder, input],
        ],
        cwd: folder,
        env: { ...fonts, ...privateEnvironment(profile, folder) },
        timeout: job.seconds,
      }),
    );
    checkEnding(job, result, (await statOrNothing(output)) !== undefined);
    // The cache may be on another disk.
    await rename(output, job.target).catch(() => copyFile(output, job.target));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** LibreOffice gets a home of its own, where it would miss this folder. */
async function fontFoldersInHome(): Promise<string[]> {
  const folder = join(homedir(), '.fonts');
  return (await statOrNothing(folder))?.isDirectory() ? [folder] : [];
}

function privateEnvironment(profile: string, folder: string): Record<string, string | undefined> {
  const home = process.env.HOME;
  return {
    HOME: profile,
    TMPDIR: folder,
    // The user's own fonts and fontconfig's cache stay in sight, as they are for the browser.
    XDG_DATA_HOME: process.env.XDG_DATA_HOME ?? (home && join(home, '.local/share')),
    XDG_CONFIG_HOME: process.env.XDG_CONFIG_HOME ?? (home && join(home, '.config')),
    LANGUAGE: undefined,
    LC_ALL: 'C.UTF-8',
    TZ: 'UTC',
    SAL_USE_VCLPLUGIN: process.platform === 'linux' ? 'svp' : undefined,
  };
}

function checkEnding({ name, seconds }: LibreOfficeJob, result: ProgramResult, hasOutput: boolean): void {
  const ending = badEnding(result, seconds);
  const said = result.stderr.replace(/^.*(javaldx|java may not).*$/gim, '').trim();
  const quote = said ? ` It said: ${said.slice(-500)}` : '';
  if (result.killed === 'timeout') {
    throw new FidelityError('timeout', `LibreOffice ${ending} on ${name}. Raise "timeout", or split the deck.`, {
      path: name,
    });
  }
  if (!hasOutput && /source file could not be loaded/i.test(said)) {
    throw new SourceFault(
      'file-damaged',
      `${name} is damaged: LibreOffice cannot load it. Open it, and save it again.`,
      { path: name },
    );
  }
  if (ending || !hasOutput) {
    throw new ProgramCrash(
      'render-failed',
      `LibreOffice ${ending ?? 'wrote nothing'} while it converted ${name}.${quote}`,
      { path: name },
    );
  }
}

/** Two LibreOffices on one profile do not work. One that ended well leaves its profile, warm, for the next. */
async function withProfile(host: Host, run: (profile: string) => Promise<ProgramResult>): Promise<ProgramResult> {
  const idle = await host.keep('libreoffice profiles', async (): Promise<string[]> => []);
  const profile = idle.pop() ?? (await createProfile(host));
  const result = await run(profile);
  if (!badEnding(result)) idle.push(profile);
  return result;
}

async function createProfile(host: Host): Promise<string> {
  const profile = await host.tempFolder();
  const items = SETTINGS.map(
    ([path, name, value]) =>
      `<item oor:path="/org.openoffice.${path}"><prop oor:name="${name}" oor:op="fuse"><value>${value}</value></prop></item>`,
  );
  await mkdir(join(profile, 'user'));
  await writeFile(
    join(profile, 'user/registrymodifications.xcu'),
    `<?xml version="1.0" encoding="UTF-8"?>\n<oor:items xmlns:oor="http://openoffice.org/2001/registry">\n${items.join('\n')}\n</oor:items>\n`,
  );
  return profile;
}
