import { digestOfFonts, digestOfSystemFonts } from '../../renderers/fonts.js';
import type { SourceKind } from '../../renderers/renderer.js';
import type { Case } from '../plan/case.js';
import { digestOfData } from '../support/digest.js';
import { installedVersion, VERSION } from '../support/version.js';
import type { Environment } from './results.js';

const DRAWING_PACKAGES = ['sharp', '@hyzyla/pdfium', 'playwright-core', 'pixelmatch'];

type Program = { path: string; version: string } | undefined;

/** Finds out, once a run and only where a case needs it, what besides the inputs can change a picture. */
export class EnvironmentProbe {
  private browser?: Promise<Program>;
  private libreoffice?: Promise<Program>;
  private systemFonts?: Promise<string>;
  private readonly fontsByFolders = new Map<string, Promise<string>>();

  /** For the cache's keys. */
  async digestFor(kinds: SourceKind[], fonts: string[]): Promise<string> {
    const [hasPages, hasSlides] = [kinds.includes('page'), kinds.includes('slides')];
    // A program that is missing is reported by its renderer.
    if (hasPages)
      this.browser ??= import('../../renderers/page/find.js')
        .then((page) => page.findChromium())
        .catch(() => undefined);
    if (hasSlides)
      this.libreoffice ??= import('../../renderers/slides/find.js')
        .then((slides) => slides.findLibreOffice())
        .catch(() => undefined);
    const drawsText = hasPages || hasSlides || kinds.includes('pdf');
    if (drawsText) this.systemFonts ??= digestOfSystemFonts();
    const parts = [
      hasPages && this.browser,
      hasSlides && this.libreoffice,
      drawsText && this.systemFonts,
      this.fontsIn(fonts),
    ];
    return digestOfData([
      process.platform,
      process.arch,
      DRAWING_PACKAGES.map(installedVersion),
      await Promise.all(parts),
    ]);
  }

  async describe(): Promise<Environment> {
    const projectFonts = await Promise.all([...this.fontsByFolders.values()].map((digest) => digest.catch(() => '')));
    return {
      platform: `${process.platform}-${process.arch}`,
      browser: (await this.browser)?.version,
      libreoffice: (await this.libreoffice)?.version,
      systemFonts: (await this.systemFonts) ?? '',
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
