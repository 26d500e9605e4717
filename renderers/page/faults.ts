import type { Code } from '../../harness/model/codes.js';
import type { Diagnostic } from '../../harness/model/diagnostics.js';
import { SourceFault } from '../../harness/model/errors.js';
import { listed, oneLine } from '../../harness/system/text.js';
import type { RenderOptions } from '../renderer.js';
import { readFontRules } from './font-rules.js';
import { type AssetState, readAssets, readBlankness, readFailedScriptedFaces } from './in-page/assets.js';
import { openOrigins, originOf } from './routes.js';
import { SITE_ORIGIN } from './site.js';
import type { Tab } from './tab.js';
import { type Exchange, hasFailed } from './traffic.js';

interface Missing {
  code: 'font-not-loaded' | 'stylesheet-not-loaded';
  message: string;
  url?: string;
}

/** Says what went wrong while a page loaded: as a fault where a score would mislead, and else as warnings. */
export class Diagnosis {
  constructor(
    private readonly tab: Tab,
    private readonly options: RenderOptions,
    private readonly name: string,
  ) {}

  /** The requests that left the page's own origin, or tried to. */
  get outsideUrls(): string[] {
    const own = originOf(this.tab.url);
    const urls = this.tab.traffic.exchanges.flatMap(({ hops }) => hops);
    return urls.filter((url) => /^(http|ws)s?:/.test(url) && originOf(url) !== own);
  }

  checkDocument(): void {
    const { traffic, mainFrameId, site } = this.tab;
    const document = traffic.exchanges.findLast(({ type, frameId }) => type === 'Document' && frameId === mainFrameId);
    if (!document || !hasFailed(document)) return;
    const advice = site ? 'Check the path.' : 'Check the address, and that its server runs.';
    throw new SourceFault('page-not-loaded', `${this.name} did not load (${this.failure(document)}). ${advice}`, {
      path: this.name,
    });
  }

  async warnings(): Promise<Diagnostic[]> {
    const states = await this.tab.runInFrames('isolated', readAssets);
    const missing = [...this.missingSheets(states), ...(await this.missingFonts(states))];
    const warnings = missing.map(({ code, message, url }) => ({
      code,
      message: oneLine(message),
      fields: { url: url && this.shown(url) },
    }));
    const messages = [...new Set(warnings.map(({ message }) => message))];
    if (missing.length > 0 && !this.options.allowMissingAssets) {
      const more = messages.length > 3 ? [`${messages.length - 3} more did not load either.`] : [];
      const advice = `A score would blame the layout for it. ${this.advice(missing[0].url)}, or set "allowMissingAssets".`;
      const { code, fields } = warnings.find((each) => each.code === 'font-not-loaded') ?? warnings[0];
      throw new SourceFault(code, [...messages.slice(0, 3), ...more, advice].join(' '), fields);
    }
    return [...warnings, ...(await this.blankness()), ...this.lesserTroubles(states)];
  }

  /** Two pages that never drew themselves would match. */
  private async blankness(): Promise<Diagnostic[]> {
    const { tab, options, name } = this;
    const { exchanges, scriptErrors } = tab.traffic;
    const scripts = exchanges.filter(({ type, frameId }) => type === 'Script' && frameId === tab.mainFrameId);
    // A server that answers every path with its front page does so for a missing script too.
    const script = scripts.find((each) => hasFailed(each) || each.mimeType === 'text/html');
    const [error] = scriptErrors;
    const blankness = (script || error) && (await tab.run('isolated', readBlankness));
    if (!blankness) return [];
    const failure =
      script && (hasFailed(script) ? this.failure(script) : `${this.shown(script.url)} is served as HTML`);
    const cause = failure ? `its script did not load (${failure})` : `its script threw "${error}"`;
    const message = oneLine(`${name} is ${blankness === 'empty' ? 'blank' : 'an empty shell'}, and ${cause}.`);
    const fields = { path: name, url: script && this.shown(script.url) };
    if (options.allowMissingAssets) return [{ code: 'page-blank', message, fields }];
    const base = ' An app that is built for a base path, such as /guide/, needs a folder of that name inside "root".';
    const isLost = script?.status === 404 && tab.site && !this.isBlocked(script.url);
    const advice = script ? this.advice(script.url) : 'Fix the script';
    throw new SourceFault(
      'page-blank',
      `${message} ${advice}, or set "allowMissingAssets".${isLost ? base : ''}`,
      fields,
    );
  }

  /** A URL as a message gives it. */
  shown(url: string): string {
    if (/^(data|blob):/.test(url)) return `a ${url.slice(0, 5)} URL`;
    return this.tab.site?.namesOf(url)?.inRoot ?? url.slice(0, 200);
  }

  private missingSheets(states: AssetState[]): Missing[] {
    const sheets = this.tab.traffic.exchanges.filter(({ type }) => type === 'Stylesheet');
    const missing = sheets.flatMap((sheet): Missing[] => {
      const { url, mimeType = 'text/css', asker } = sheet;
      const isRefused = !states[0].isQuirks && !/^(text\/css|application\/x-unknown-content-type|)$/.test(mimeType);
      if (!hasFailed(sheet) && !isRefused) return [];
      const cause = hasFailed(sheet)
        ? this.failure(sheet)
        : `${this.shown(url)} is served as ${mimeType}, not text/css`;
      return [
        { code: 'stylesheet-not-loaded', url, message: `A stylesheet did not load (${cause}${this.place(asker)}).` },
      ];
    });
    const unapplied = states.flatMap(({ unappliedSheets }) => unappliedSheets);
    for (const url of unapplied.filter((each) => !missing.some((known) => known.url === each))) {
      missing.push({
        code: 'stylesheet-not-loaded',
        url,
        message: `A stylesheet did not load (the browser refused ${this.shown(url)}).`,
      });
    }
    return missing.sort((a, b) => (a.message < b.message ? -1 : 1));
  }

  /** A face fails only once all its sources have. One that has only `local()` sources is a fallback, not a fault. */
  private async missingFonts(states: AssetState[]): Promise<Missing[]> {
    const { exchanges, undecodedFonts } = this.tab.traffic;
    const fonts = exchanges.filter(({ type }) => type === 'Font');
    const isBad = (font: Exchange): boolean => hasFailed(font) || font.hops.some((url) => undecodedFonts.has(url));
    const scripted = fonts.some(isBad) ? await this.tab.runInFrames('page', readFailedScriptedFaces) : [];
    const families = [...new Set([...states.flatMap(({ failedFaces }) => failedFaces), ...scripted.flat()])];
    if (families.length === 0) return [];
    const rules = await readFontRules(this.tab);
    const causeOf = (url: string): string => {
      const font = fonts.find((each) => each.url === url && hasFailed(each));
      if (font) return this.failure(font);
      return url.startsWith('file:') ? `${url} is not served` : `${this.shown(url)} is damaged, or is no font`;
    };
    const isTried = (url: string): boolean =>
      /^(data|file|blob):/.test(url) || fonts.some((font) => font.url === url && isBad(font));
    const unruled = fonts.filter(({ url }) => /^https?:/.test(url) && !rules.some(({ urls }) => urls.includes(url)));
    return families.flatMap((family): Missing[] => {
      const own = rules.filter((rule) => rule.family.toLowerCase() === family.toLowerCase());
      const rule = own.find(({ urls }) => urls.some(isTried));
      const url = own.length > 0 ? rule?.urls.find(isTried) : unruled.find(isBad)?.url;
      return url
        ? [
            {
              code: 'font-not-loaded',
              url,
              message: `The font "${family}" did not load (${causeOf(url)}${this.place(rule?.sheet)}).`,
            },
          ]
        : [];
    });
  }

  private lesserTroubles(states: AssetState[]): Diagnostic[] {
    const { exchanges, scriptErrors } = this.tab.traffic;
    const sorted = (items: Iterable<string>): string[] => [...new Set(items)].sort();
    const failed = exchanges.filter((each) => hasFailed(each) && !/^(Stylesheet|Font|Other)$/.test(each.type));
    const images = failed.filter(({ type }) => type === 'Image');
    const undecoded = states
      .flatMap(({ brokenImages }) => brokenImages)
      .filter((url) => !images.some((image) => image.url === url));
    const others = failed.filter(({ type, hops }) => type !== 'Image' && !hops.some((url) => this.isBlocked(url)));
    const outside = this.outsideUrls;
    const troubles: [Code, string, string[]][] = [
      [
        'image-broken',
        'An image is broken: %.',
        [
          ...images.map((image) => this.failure(image)),
          ...undecoded.map((url) => `${this.shown(url)} cannot be read as a picture`),
        ],
      ],
      ['request-failed', 'A request failed: %.', others.map((each) => this.failure(each))],
      [
        'script-error',
        'A script threw an error: %.',
        [...scriptErrors].map((error) => error.replaceAll(`${SITE_ORIGIN}/`, '')),
      ],
      [
        'requests-blocked',
        '"network": "local" blocked requests to %.',
        outside.filter((url) => this.isBlocked(url)).map(originOf),
      ],
      [
        'network-used',
        'The page made requests to %, so its picture can change with the network.',
        outside.filter((url) => !this.isBlocked(url)).map(originOf),
      ],
    ];
    return troubles.flatMap(([code, wording, items]) =>
      items.length > 0
        ? [
            {
              code,
              message: oneLine(wording.replace('%', () => listed(sorted(items), 3))),
              fields: { items: sorted(items).slice(0, 20) },
            },
          ]
        : [],
    );
  }

  isBlocked(url: string): boolean {
    const open = [originOf(this.tab.url), ...openOrigins(this.tab.url, this.options)];
    return this.options.network === 'local' && /^(http|ws)s?:/.test(url) && !open.includes(originOf(url));
  }

  private failure({ url, hops, status = 0, error }: Exchange): string {
    const blocked = hops.find((hop) => this.isBlocked(hop));
    if (blocked) return `"network": "local" blocks ${this.shown(blocked)}`;
    return `${status >= 400 ? status : error?.replace('net::', '')} for ${this.shown(url)}`;
  }

  private place(url: string | undefined): string {
    return url ? ` in ${this.tab.site?.namesOf(url)?.onDisk ?? this.shown(url)}` : '';
  }

  private advice(url = ''): string {
    if (this.isBlocked(url)) return 'Copy it into the project, add its origin to "allowOrigins"';
    const { site, traffic } = this.tab;
    const status = traffic.exchanges.find((each) => each.url === url)?.status;
    if (!site?.namesOf(url) || status === 200) return 'Fix the file or its address';
    if (status === 403) return 'Dotfiles, originals and links out of the root are not served. Move the file';
    // A browser drops the `..` that would climb out of the root, so such a request looks like any other.
    return this.options.root ? 'Fix the path' : `Fix the path (set "root" if it leads above the page's folder)`;
  }
}
