import type { Box } from '../../harness/score/types.js';
import { FidelityError, SourceFault } from '../../harness/support/errors.js';
import { shown } from '../../harness/support/files.js';
import { listed } from '../../harness/support/text.js';
import { checkPixelCount } from '../limits.js';
import type { Frame, Picture, Rendering, RenderOptions } from '../renderer.js';
import { ProtocolError } from './devtools.js';
import { emulate, setViewport, type Viewport } from './emulation.js';
import { Diagnosis } from './faults.js';
import { FontCensus } from './fonts-used.js';
import { watchScriptedFaces } from './in-page/assets.js';
import { boxOfExposed, exposeElement } from './in-page/element.js';
import { readLayout, readSelected } from './in-page/layout.js';
import { installSensors, readSensors } from './in-page/sensors.js';
import { awaitViewport, invalidSelectors, type Survey, surveyPage } from './in-page/survey.js';
import { isSamePicture, screenshot } from './screenshot.js';
import { Settler } from './settle.js';
import { installClock } from './still/clock.js';
import { widenObservers } from './still/lazy.js';
import { seedRandomness } from './still/random.js';
import { withholdServiceWorkers } from './still/service-workers.js';
import type { Tab } from './tab.js';
import { hasFailed } from './traffic.js';

/** The sensors watch the clock's timers, so they come after it. */
const FIRST_SCRIPTS = [
  installClock,
  installSensors,
  seedRandomness,
  watchScriptedFaces,
  widenObservers,
  withholdServiceWorkers,
];
const MAX_CAPTURES = 5;
/** An element thrown far to the right must not make the picture endless. */
const MAX_OVERFLOW = 4000;

interface Shot {
  picture: Picture;
  area: Box;
  survey: Survey;
}

export function viewportOf(frame: Frame, options: RenderOptions): Viewport {
  const whole = (px: number): number => Math.max(1, Math.round(px));
  return {
    width: whole(frame.width),
    height: whole(frame.viewportHeight ?? options.viewportHeight),
    scale: frame.scale,
  };
}

/** A page in its tab: loaded, resized and captured. */
export class LoadedPage {
  private readonly name: string;
  private readonly settler: Settler;
  private readonly diagnosis: Diagnosis;
  private readonly census: FontCensus;
  private mayResize = false;

  constructor(
    readonly tab: Tab,
    location: string,
    private readonly options: RenderOptions,
    private viewport: Viewport,
  ) {
    this.name = shown(location);
    this.settler = new Settler(tab, options);
    this.diagnosis = new Diagnosis(tab, options, this.name);
    this.census = new FontCensus(tab);
  }

  /** Ends the tab if `work` takes longer than a page may. */
  async inTime<T>(work: () => Promise<T>): Promise<T> {
    const timer = setTimeout(() => this.tab.session.end(this.lateness()), this.options.timeout * 1000);
    try {
      return await work();
    } finally {
      clearTimeout(timer);
    }
  }

  async load(): Promise<void> {
    const { tab, options } = this;
    await Promise.all([
      tab.instrument(FIRST_SCRIPTS.map((script) => `(${script})()`)),
      emulate(tab.session, options),
      setViewport(tab.session, this.viewport),
    ]);
    const { errorText, isDownload } = await tab.session.send('Page.navigate', { url: tab.url });
    if (isDownload)
      throw new SourceFault(`${this.name} is a download, not a page. Save it, and give the file instead.`);
    this.diagnosis.checkDocument();
    if (errorText)
      throw new SourceFault(`${this.name} did not load (${errorText.replace('net::', '')}). Check the address.`);
    await tab.until(() => tab.documents > 0);
    await this.throughRedirects(async () => {
      await tab.until(() => !tab.isLoading);
      this.diagnosis.checkDocument();
      await this.checkSelectors();
      await this.settler.afterLoad(this.viewport.height);
    });
  }

  /** Takes another size, if that gives what a fresh load would. After `false`, the page is of no more use. */
  async resize(viewport: Viewport): Promise<boolean> {
    const { tab } = this;
    if (tab.session.ended.aborted || viewport.scale !== this.viewport.scale) return false;
    if (viewport.width === this.viewport.width && viewport.height === this.viewport.height) return true;
    if (!this.mayResize) return false;
    const before = await tab.run('page', readSensors);
    if (before.sizeDependence) return false;
    this.viewport = viewport;
    await setViewport(tab.session, viewport);
    await tab.run('isolated', awaitViewport, viewport.width, viewport.height);
    if (await this.settler.still()) await this.settler.rest();
    const after = await tab.run('page', readSensors);
    return !after.sizeDependence && after.mutations === before.mutations && !this.hasTraceOfSize();
  }

  /** `view` counts the matches of `viewSelector` from 0. */
  async capture(frame: Frame, view?: number): Promise<Rendering> {
    const { tab, options } = this;
    const { picture, area, survey, isStable } = await this.stableShot(frame, view);
    const [troubles, { fonts, warnings: fallbacks }, selected] = await Promise.all([
      this.diagnosis.warnings(),
      this.census.take(),
      options.selectors.length > 0 ? tab.run('isolated', readSelected, options.selectors, area) : undefined,
    ]);
    const warnings = [...troubles, ...fallbacks];
    const overflow = survey.extent.width - this.viewport.width;
    if (overflow > 0 && view === undefined && !options.element) {
      warnings.push(
        `The page is ${overflow} px wider than its viewport of ${this.viewport.width} px, so it scrolls sideways.`,
      );
    }
    const unanswered = [...this.settler.unanswered].map(({ url }) => this.diagnosis.shown(url));
    if (unanswered.length > 0) warnings.push(`The picture was taken with no answer yet from ${listed(unanswered, 3)}.`);
    if (!isStable) {
      warnings.push(
        `The page never came to rest: ${MAX_CAPTURES} pictures in a row differed. Stop what moves, or ignore it.`,
      );
    }
    this.mayResize =
      isStable && !survey.remembersSize && !this.hasTraceOfSize() && view === undefined && !options.element;
    return {
      picture,
      warnings,
      fonts,
      renderer: tab.browser.name,
      ...((!isStable || unanswered.length > 0) && { unstable: true }),
      loaded: tab.site && { ...tab.site.loaded },
      ...(this.isVolatile() && { volatile: true }),
      selected,
      layout: () => this.inTime(() => tab.run('isolated', readLayout, area)),
    };
  }

  /** Without what overflows sideways. */
  async pictureWithin(frame: Frame): Promise<Picture> {
    const { height } = areaOfPage(frame, this.viewport, await this.tab.run('isolated', surveyPage));
    return (await this.stableShot({ ...frame, height, extent: 'top' })).picture;
  }

  /** Throws where a font or stylesheet is missing. */
  async checkAssets(): Promise<void> {
    await this.diagnosis.warnings();
  }

  /** For a page that has been handled since it was loaded. */
  async rest(): Promise<void> {
    await this.settler.rest();
  }

  private isVolatile(): boolean {
    const { tab, options, diagnosis } = this;
    const isSealed = options.network === 'local' && options.allowOrigins.length === 0;
    const mayUseNetwork =
      diagnosis.outsideUrls.some((url) => !diagnosis.isBlocked(url)) || (tab.hasWorker && !isSealed);
    return !tab.site || tab.site.hasUnrecorded || mayUseNetwork;
  }

  /** A font or picture that failed, or came from outside, may be one that only some widths ask for. */
  private hasTraceOfSize(): boolean {
    const { traffic, hasWorker } = this.tab;
    const failed = traffic.exchanges.some((each) => /^(Font|Image)$/.test(each.type) && hasFailed(each));
    return failed || traffic.undecodedFonts.size > 0 || hasWorker || this.settler.hasRestyled;
  }

  /** A second picture is taken only on signs of change. */
  private async stableShot(frame: Frame, view?: number): Promise<Shot & { isStable: boolean }> {
    const { tab, settler, options } = this;
    const selector = view === undefined ? options.element : options.viewSelector;
    if (selector) {
      await tab.run('isolated', exposeElement, selector, view ?? 0, view !== undefined);
      await settler.rest();
    }
    let previous: Shot | undefined;
    for (let count = 1; ; count++) {
      const [before, survey, { drawsUnseen }] = await Promise.all([
        settler.signsOfChange(),
        tab.run('isolated', surveyPage),
        tab.run('page', readSensors),
      ]);
      if (survey.xmlError)
        throw new SourceFault(`${this.name} is not well-formed XML (${survey.xmlError}). Fix it, or export it again.`);
      const area = selector ? await this.areaOfElement(selector) : areaOfPage(frame, this.viewport, survey);
      checkPixelCount(this.name, Math.round(area.width * frame.scale), Math.round(area.height * frame.scale));
      const picture = await screenshot(tab.session, { ...area, x: area.x + survey.leftOverflow }, frame.scale);
      const isWatched = !survey.isRestless && !drawsUnseen && !tab.hasWorker;
      const isQuiet = isWatched && (await settler.signsOfChange()) === before;
      const isStable = isQuiet || (previous !== undefined && (await isSamePicture(previous.picture, picture)));
      previous = { picture, area, survey };
      if (isStable || count === MAX_CAPTURES) return { ...previous, isStable };
      await settler.still();
    }
  }

  private async areaOfElement(selector: string): Promise<Box> {
    const box = await this.tab.run('isolated', boxOfExposed);
    if (box && box.width > 0 && box.height > 0) return box;
    const cause = box ? 'has no size' : 'is not there';
    throw new SourceFault(
      `The element "${selector}" of ${this.name} ${cause} at a width of ${this.viewport.width} px. Check the selector.`,
    );
  }

  private async checkSelectors(): Promise<void> {
    const { selectors, element, viewSelector, waitFor } = this.options;
    const all = [...selectors, element, viewSelector, waitFor].filter((selector) => selector !== undefined);
    const [invalid] = all.length > 0 ? await this.tab.run('isolated', invalidSelectors, all) : [];
    if (invalid !== undefined)
      throw new FidelityError(`"${invalid}" is not a valid CSS selector. Correct it in the settings.`);
  }

  /** A page that sends the browser on takes with it whatever was running in it. */
  private async throughRedirects(work: () => Promise<void>): Promise<void> {
    for (;;) {
      const { documents } = this.tab;
      try {
        await work();
        if (this.tab.documents === documents) return;
      } catch (error) {
        if (!(error instanceof ProtocolError)) throw error;
        await this.tab.until(() => this.tab.documents !== documents, 1);
        if (this.tab.documents === documents && !this.tab.isLoading) throw error;
      }
    }
  }

  private lateness(): SourceFault {
    const { stage } = this.settler;
    const late = `within ${this.options.timeout} s`;
    if (stage !== 'load' && stage !== 'rest') {
      const [error] = this.tab.traffic.scriptErrors;
      const clue = error ? ` A script threw "${error}".` : '';
      return new SourceFault(
        `Nothing in ${this.name} matched "${this.options[stage]}" ${late}.${clue} Check "${stage}", or raise "timeout".`,
      );
    }
    // A document that has arrived stays open for as long as a script holds up its parser.
    const unanswered = this.tab.traffic.awaited.filter(({ type, status }) => type !== 'Document' || !status);
    const awaited = unanswered.map(({ url }) => this.diagnosis.shown(url));
    const cause = awaited.length > 0 ? `It still waits for ${listed(awaited, 3)}` : 'A script may loop for ever';
    return new SourceFault(`${this.name} did not finish loading ${late}. ${cause}. Fix that, or raise "timeout".`);
  }
}

function areaOfPage(frame: Frame, viewport: Viewport, { extent, leftOverflow }: Survey): Box {
  const isTop = frame.extent === 'top';
  const overflow = isTop || leftOverflow > 0 ? 0 : Math.min(extent.width - viewport.width, MAX_OVERFLOW);
  // A frame may end between two px, which a viewport cannot.
  const fills = frame.height !== undefined && Math.abs(extent.height - frame.height) < 1;
  const height = isTop || fills ? (frame.height ?? viewport.height) : extent.height;
  return { x: 0, y: 0, width: frame.width + overflow, height };
}
