import { digestOfFonts } from '../../renderers/fonts/folders.js';
import { digestOfFontRules } from '../../renderers/fonts/fontconfig.js';
import { digestOfSystemFonts } from '../../renderers/fonts/installed.js';
import type { SourceKind } from '../../renderers/renderer.js';
import { errorCode } from '../model/errors.js';
import type { Environment, Measurement } from '../model/results.js';
import type { Case } from '../plan/case.js';
import { digestOfData } from '../system/digest.js';
import { installedVersion, VERSION } from '../system/version.js';

const DRAWING_PACKAGES = ['sharp', '@hyzyla/pdfium', 'playwright-core', 'pixelmatch'];

type Program = { path: string; version: string } | undefined;

/** Finds out, once a run and only where a case needs it, what besides the inputs can change a picture. */
export class EnvironmentProbe {
  private browser?: Promise<Program>;
  private libreoffice?: Promise<Program>;
  private systemFonts?: Promise<string>;
  private fontRules?: Promise<string>;
  private readonly fontsByFolders = new Map<string, Promise<string>>();

  /** `earlier` has just looked at the machine, so its answers about fonts are taken over. */
  constructor(private readonly earlier?: EnvironmentProbe) {}

  /** For the cache's keys. */
  async digestFor(kinds: SourceKind[], fonts: string[]): Promise<string> {
    const [hasPages, hasSlides] = [kinds.includes('page'), kinds.includes('slides')];
    if (hasPages)
      this.browser ??= import('../../renderers/page/find.js').then((page) => page.findChromium()).catch(unlessMissing);
    if (hasSlides)
      this.libreoffice ??= import('../../renderers/slides/find.js')
        .then((slides) => slides.findLibreOffice())
        .catch(unlessMissing);
    const drawsText = hasPages || hasSlides || kinds.includes('pdf');
    if (drawsText) this.systemFonts ??= this.earlier?.systemFonts ?? digestOfSystemFonts();
    if (drawsText) this.fontRules ??= this.earlier?.fontRules ?? digestOfFontRules();
    const parts = [
      hasPages && this.browser,
      hasSlides && this.libreoffice,
      drawsText && this.systemFonts,
      drawsText && this.fontRules,
      this.fontsIn(fonts),
    ];
    return digestOfData([
      process.platform,
      process.arch,
      DRAWING_PACKAGES.map(installedVersion),
      await Promise.all(parts),
    ]);
  }

  /** Only a browser that runs tells whether it is the headless shell, so its name comes from what it drew. */
  async describe(measurements: Measurement[] = []): Promise<Environment> {
    const projectFonts = await Promise.all([...this.fontsByFolders.values()].map((digest) => digest.catch(() => '')));
    // A probe that failed has failed every case that needed it.
    const libreoffice = await this.libreoffice?.catch(() => undefined);
    return {
      platform: `${process.platform}-${process.arch}`,
      browser: measurements.find(({ drawnWith }) => drawnWith?.programs.Chromium)?.drawnWith?.programs.Chromium,
      libreoffice: libreoffice?.version,
      systemFonts: (await this.systemFonts?.catch(() => '')) ?? '',
      projectFonts: digestOfSet(projectFonts),
      fidelity: VERSION,
    };
  }

  private fontsIn(folders: string[]): Promise<string> {
    const key = JSON.stringify(folders);
    if (!this.fontsByFolders.has(key)) this.fontsByFolders.set(key, digestOfFonts(folders));
    return this.fontsByFolders.get(key) as Promise<string>;
  }
}

/** A missing program is reported by the renderer that needs it. Any other failure would give the cache a false key. */
function unlessMissing(error: unknown): undefined {
  if (errorCode(error) !== 'program-missing') throw error;
}

/** `Environment.projectFonts` as a run of all these cases gives it, for a machine that measures only some. */
export async function projectFontsOf(cases: Case[]): Promise<string> {
  const lists = new Map(cases.map(({ settings: { render } }) => [render.fonts.join('\0'), render.fonts]));
  return digestOfSet(await Promise.all([...lists.values()].map((fonts) => digestOfFonts(fonts).catch(() => ''))));
}

/** What two machines came to together. A program that only one of them needed is no difference. */
export function joinEnvironments(a: Environment, b: Environment): { joined: Environment; difference?: string } {
  const names = { platform: 'platform', browser: 'Chromium', libreoffice: 'LibreOffice', fidelity: 'Fidelity' };
  const differs = (key: keyof Environment): boolean => Boolean(a[key] && b[key] && a[key] !== b[key]);
  const key = (Object.keys(names) as (keyof typeof names)[]).find(differs);
  const { browser = b.browser, libreoffice = b.libreoffice } = a;
  return {
    joined: { ...a, browser, libreoffice, systemFonts: a.systemFonts || b.systemFonts },
    difference: key
      ? `${names[key]} ${b[key]}, not ${a[key]}`
      : differs('systemFonts')
        ? 'other installed fonts'
        : undefined,
  };
}

function digestOfSet(digests: string[]): string {
  return digestOfData([...new Set(digests)].sort());
}
