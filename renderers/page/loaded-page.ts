import { diagnostic } from '../../harness/model/diagnostics.js';
import { FidelityError, SourceFault } from '../../harness/model/errors.js';
import type { Reached, State } from '../../harness/model/states.js';
import { shown } from '../../harness/system/files.js';
import { listed } from '../../harness/system/text.js';
import { movedReach } from '../moved-layout.js';
import type { Frame, Picture, Rendering, RenderOptions } from '../renderer.js';
import { setDefaults, setViewport, type Viewport } from './emulation.js';
import { Diagnosis } from './faults.js';
import { PageFonts } from './fonts-used.js';
import { watchScriptedFaces } from './in-page/assets.js';
import { awaitViewport, invalidSelectors, readPageState } from './in-page/page-state.js';
import { readSelected } from './in-page/selected.js';
import { installSensors, readSensors } from './in-page/sensors.js';
import { layoutOfPage, textsOfPage } from './layout/index.js';
import { readOutline } from './outline.js';
import { fitsPhones } from './phone.js';
import { Scroller } from './scroll/index.js';
import { ProtocolError } from './session.js';
import { Settler } from './settle.js';
import { showsOnlyPictureFiles } from './shown-pictures.js';
import { addHeaders, checkSignedIn } from './sign-in.js';
import { areaOfPage, MAX_CAPTURES, type Scene, stableShot } from './stable-shot.js';
import { guardPage } from './states/guard.js';
import { isReversible, Stepper } from './states/steps.js';
import { clockScript } from './still/clock.js';
import { widenObservers } from './still/lazy.js';
import { seedRandomness } from './still/random.js';
import { watchServiceWorkers } from './still/service-workers.js';
import { labOf, readStyles } from './styles/index.js';
import type { Tab } from './tab.js';
import { hasFailed } from './traffic.js';
import { trialsIn } from './trials.js';

/** These run after the clock's script, since the sensors watch its timers. */
const FIRST_SCRIPTS = [installSensors, seedRandomness, watchScriptedFaces, watchServiceWorkers];
/** What only a new load can change. */
const LOADED_WITH = ['scale', 'reach', 'colorScheme', 'isScrolled'] as const;

/** A page in its tab: loaded, resized and captured. */
export class LoadedPage {
  private readonly name: string;
  private readonly settler: Settler;
  private readonly scroller: Scroller;
  private readonly diagnosis: Diagnosis;
  private readonly fonts: PageFonts;
  private mayResize = false;
  /** A trial asked for a font that failed, which the next capture would hold against the page. */
  private isSpoiled = false;
  /** Of the last steps that were taken in it. */
  private stepper?: Stepper;
  private reached?: Reached;

  constructor(
    readonly tab: Tab,
    location: string,
    private readonly options: RenderOptions,
    private viewport: Viewport,
  ) {
    this.name = shown(location);
    this.settler = new Settler(tab, options);
    this.scroller = new Scroller(tab, this.settler, options, this.name);
    this.diagnosis = new Diagnosis(tab, options, this.name);
    this.fonts = new PageFonts(tab, options);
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

  /** Gives a `clockSpan` where the page has to be loaded again with one. */
  async load(clockSpan: number | undefined, keepsBodies: boolean): Promise<number | undefined> {
    const { tab, options } = this;
    const fontScript = await this.fonts.script();
    const scripts = [...FIRST_SCRIPTS, ...(this.viewport.isScrolled ? [] : [widenObservers])];
    await Promise.all([
      tab.instrument([fontScript, clockScript(), ...scripts.map((script) => `(${script})()`)], keepsBodies),
      setDefaults(tab.session, options),
      options.credentials && addHeaders(tab, options.credentials),
      setViewport(tab.session, this.viewport),
    ]);
    // `goto` would say only in a sentence what went wrong.
    const { errorText, isDownload } = await tab.session.send('Page.navigate', { url: tab.url });
    if (isDownload)
      throw new SourceFault(
        'wrong-file-type',
        `${this.name} is a download, not a page. Save it, and give the file instead.`,
        { path: this.name },
      );
    this.diagnosis.checkDocument();
    if (errorText)
      throw new SourceFault(
        'page-not-loaded',
        `${this.name} did not load (${errorText.replace('net::', '')}). Check the address.`,
        { path: this.name },
      );
    await tab.until(() => tab.documents > 0);
    return this.throughRedirects(async () => {
      await tab.until(() => !tab.isLoading);
      this.diagnosis.checkDocument();
      await Promise.all([this.checkSelectors(), tab.moveMouseAway()]);
      // Also before the wait, since a selector of the page behind it would never match.
      if (options.waitFor || options.element) await checkSignedIn(tab, options, this.name);
      const foundSpan = await this.settler.afterLoad(clockSpan);
      if (foundSpan !== undefined) return foundSpan;
      await checkSignedIn(tab, options, this.name);
      await this.scroller.showAll(this.viewport);
      await this.settler.rest();
      return undefined;
    });
  }

  /** Takes another size for a state or none, if that gives what a fresh load would. After `false`, the page is of no more use. */
  async reuse(viewport: Viewport, state?: State): Promise<boolean> {
    const { tab, stepper } = this;
    const isAlike = LOADED_WITH.every((key) => viewport[key] === this.viewport[key]);
    if (tab.session.ended.aborted || !isAlike || this.isSpoiled) return false;
    if (stepper && ((state && !isReversible(state)) || !(await stepper.leave()))) return false;
    this.reached = undefined;
    if (viewport.width === this.viewport.width && viewport.height === this.viewport.height) return true;
    if (!this.mayResize) return false;
    await this.scroller.undo();
    const before = await tab.run('page', readSensors);
    if (before.sizeDependence) return false;
    this.viewport = viewport;
    await setViewport(tab.session, viewport);
    await tab.run('isolated', awaitViewport, viewport.width, viewport.height);
    if (await this.settler.still()) await this.settler.rest();
    const after = await tab.run('page', readSensors);
    if (after.sizeDependence || after.mutations !== before.mutations) return false;
    return (await this.scroller.showAll(viewport, true)) && !this.hasTraceOfSize();
  }

  /** Takes the steps of the frame's state, if it has any. */
  async enter({ state, isGuarded }: Frame): Promise<void> {
    if (!state?.steps.length) return;
    const { tab, scroller } = this;
    const checkStayed = isGuarded ? await guardPage(tab, this.name) : undefined;
    if (!isReversible(state)) await scroller.beforeSteps();
    this.stepper = new Stepper(tab, this.settler, this.options, this.name, state);
    const { target, scroll } = await this.stepper.take((work) => this.throughRedirects(work));
    await checkStayed?.();
    this.diagnosis.checkDocument();
    this.reached = { target, scroll: this.options.element ? undefined : scroll };
    if (!isReversible(state) && !scroll) await scroller.afterSteps(this.viewport);
  }

  /** `view` counts the matches of `viewSelector` from 0. */
  async capture(frame: Frame, view?: number): Promise<Rendering> {
    const { tab, options } = this;
    const { picture, area, pageState, isStable } = await stableShot(this.scene, frame, view);
    const corner = { x: area.x, y: area.y - pageState.scrolledBy };
    const [troubles, { fonts, samples, drawnWith, warnings: fallbacks }, selected, outline, onlyFiles] =
      await Promise.all([
        this.diagnosis.warnings(),
        this.fonts.used(view !== undefined || options.element !== undefined),
        options.selectors.length > 0 ? tab.run('isolated', readSelected, options.selectors, area) : undefined,
        frame.withOutline ? readOutline(tab, corner) : undefined,
        frame.withPictures ? showsOnlyPictureFiles(tab, area) : undefined,
      ]);
    const warnings = [...troubles, ...fallbacks];
    const overflow = pageState.extent.width - this.viewport.width;
    if (overflow > 0 && view === undefined && !options.element) {
      warnings.push(
        diagnostic(
          'sideways-overflow',
          `The page is ${overflow} px wider than its viewport of ${this.viewport.width} px, so it scrolls sideways.`,
          { overflow },
        ),
      );
    }
    if (this.scroller.wasLocked) {
      const message = 'The page does not let a reader scroll. The picture shows it as it would be without that lock.';
      warnings.push(diagnostic('scroll-locked', message));
    }
    const unanswered = [...this.settler.unanswered].map(({ url }) => this.diagnosis.shown(url));
    if (unanswered.length > 0)
      warnings.push(
        diagnostic('requests-unanswered', `The picture was taken with no answer yet from ${listed(unanswered, 3)}.`, {
          items: unanswered.slice(0, 20),
        }),
      );
    if (!isStable) {
      warnings.push(
        diagnostic(
          'unstable',
          `The page never came to rest: ${MAX_CAPTURES} pictures in a row differed. Stop what moves, or ignore it.`,
        ),
      );
    }
    this.mayResize =
      isStable && !pageState.remembersSize && !this.hasTraceOfSize() && view === undefined && !options.element;
    return {
      picture,
      warnings,
      fonts,
      drawnWith,
      renderer: tab.browser.name,
      ...((!isStable || unanswered.length > 0) && { unstable: true }),
      loaded: tab.site && { ...tab.site.loaded },
      ...(this.isVolatile() && { volatile: true }),
      selected,
      outline,
      showsOnlyPictureFiles: onlyFiles,
      reached: this.reached && movedReach(this.reached, 1, { x: -corner.x, y: -corner.y }),
      isCut: view === undefined && !options.element && pageState.extent.height > area.height + 1,
      viewportTag: pageState.viewportTag === undefined ? undefined : fitsPhones(pageState.viewportTag),
      tryOut: (name, ...question) => this.trying(() => trialsIn(tab)(name, ...question)),
      layout: () => this.inTime(async () => layoutOfPage(tab, area, await this.fonts.ofRuns(samples))),
      texts: () => this.inTime(() => textsOfPage(tab, area)),
      styles: frame.state ? undefined : (...asked) => this.inTime(() => readStyles(tab, area, ...asked)),
      lab: labOf(tab, (work) => this.inTime(work)),
    };
  }

  /** Without what overflows sideways. */
  async pictureWithin(frame: Frame): Promise<Picture> {
    const { height } = areaOfPage(frame, this.viewport, await this.tab.run('isolated', readPageState));
    return (await stableShot(this.scene, { ...frame, height, extent: 'top' })).picture;
  }

  /** Throws where a font or stylesheet is missing. */
  async checkAssets(): Promise<void> {
    await this.diagnosis.warnings();
  }

  /** For a page that has been handled since it was loaded. */
  async rest(): Promise<void> {
    await this.settler.rest();
  }

  private get scene(): Scene {
    const { tab, settler, options, name, viewport } = this;
    return { tab, settler, options, name, viewport, isScrolled: this.reached?.scroll !== undefined };
  }

  private async trying<T>(work: () => Promise<T>): Promise<T> {
    const { traffic } = this.tab;
    const troubles = (): number =>
      traffic.exchanges.filter(hasFailed).length + traffic.undecodedFonts.size + traffic.awaited.length;
    const before = troubles();
    const answer = await this.inTime(work);
    this.isSpoiled ||= troubles() > before;
    return answer;
  }

  private isVolatile(): boolean {
    const { tab, options, diagnosis } = this;
    const isSealed = options.network === 'local' && options.allowOrigins.length === 0;
    const mayUseNetwork =
      diagnosis.outsideUrls.some((url) => !diagnosis.isBlocked(url)) || (tab.hasWorker && !isSealed);
    return !tab.site || options.credentials?.storageState !== undefined || tab.site.hasUnrecorded || mayUseNetwork;
  }

  /** A font or picture that failed, or came from outside, may be one that only some widths ask for. */
  private hasTraceOfSize(): boolean {
    const { traffic, hasWorker } = this.tab;
    const failed = traffic.exchanges.some((each) => /^(Font|Image)$/.test(each.type) && hasFailed(each));
    return (
      failed || traffic.undecodedFonts.size > 0 || hasWorker || this.settler.hasRestyled || this.scroller.hasWalked
    );
  }

  private async checkSelectors(): Promise<void> {
    const { selectors, element, viewSelector, waitFor } = this.options;
    const all = [...selectors, element, viewSelector, waitFor].filter((selector) => selector !== undefined);
    const [invalid] = all.length > 0 ? await this.tab.run('isolated', invalidSelectors, all) : [];
    if (invalid !== undefined)
      throw new FidelityError(
        'selector-invalid',
        `"${invalid}" is not a valid CSS selector. Correct it in the settings.`,
        { invalid },
      );
  }

  /** A page that sends the browser on takes with it whatever was running in it. */
  private async throughRedirects<T>(work: () => Promise<T>): Promise<T> {
    for (;;) {
      const { documents } = this.tab;
      try {
        const result = await work();
        if (result !== undefined || this.tab.documents === documents) return result;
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
        'timeout',
        `Nothing in ${this.name} matched "${this.options[stage]}" ${late}.${clue} Check "${stage}", or raise "timeout".`,
        { path: this.name, stage },
      );
    }
    // A document that has arrived stays open for as long as a script holds up its parser.
    const unanswered = this.tab.traffic.awaited.filter(({ type, status }) => type !== 'Document' || !status);
    const awaited = unanswered.map(({ url }) => this.diagnosis.shown(url));
    const cause = awaited.length > 0 ? `It still waits for ${listed(awaited, 3)}` : 'A script may loop for ever';
    return new SourceFault(
      'timeout',
      `${this.name} did not finish loading ${late}. ${cause}. Fix that, or raise "timeout".`,
      { path: this.name },
    );
  }
}
