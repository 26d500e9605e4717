import { setTimeout as sleep } from 'node:timers/promises';
import type { RenderOptions } from '../renderer.js';
import { addCss, countMatches } from './in-page/page-state.js';
import { readSensors } from './in-page/sensors.js';
import { nextFrame } from './in-page/shared.js';
import { ProtocolError } from './session.js';
import { stillAnimations } from './still/animations.js';
import { hideCaret } from './still/caret.js';
import { advanceClock } from './still/clock.js';
import { awaitFonts, findHastyFonts, makeFontsPatient } from './still/fonts.js';
import { findLateContent } from './still/late-content.js';
import { paintSkippedContent } from './still/lazy.js';
import { awaitServiceWorkers } from './still/service-workers.js';
import { stillVideos } from './still/video.js';
import type { Tab } from './tab.js';
import type { Exchange } from './traffic.js';

/** How far the page's clock runs, in ms: past entrances and splash screens, and short of most carousels' first turn. */
const CLOCK_SPAN = 2900;
/** What late content gets for its entrance. */
const ENTRANCE_MS = 1000;
const CLOCK_STEP = 100;
const MAX_ROUNDS = 10;
const POLL_MS = 25;
/** How long the number of views must stay the same, in ms, where a page draws them one by one. */
const VIEWS_QUIET_MS = 500;
const FETCH_SECONDS = 10;

/** Brings one tab to rest. */
export class Settler {
  /** What it is waiting for, for the message if that never comes. */
  stage: 'load' | 'waitFor' | 'viewSelector' | 'element' | 'rest' = 'load';
  /** Requests of scripts that were never answered. */
  readonly unanswered = new Set<Exchange>();
  /** We changed styles that another size might not have had. */
  hasRestyled = false;

  constructor(
    private readonly tab: Tab,
    private readonly options: RenderOptions,
  ) {}

  /**
   * Without a `clockSpan`, a page that has timers left is searched for late content. That spends it, and the result is
   * the span with which to load it again.
   */
  async afterLoad(clockSpan?: number): Promise<number | undefined> {
    const { tab, options } = this;
    this.stage = 'load';
    await tab.until(() => !tab.isLoading);
    await this.rest();
    await this.runClock(clockSpan ?? CLOCK_SPAN);
    for (const option of ['waitFor', 'viewSelector', 'element'] as const) await this.awaitSelector(option);
    this.stage = 'rest';
    // With "waitFor", the page itself says when it is complete.
    if (clockSpan !== undefined || options.waitFor) return undefined;
    const arrival = await findLateContent(tab, CLOCK_SPAN, () => this.rest()).catch((error: unknown) => {
      // A timer has sent the browser on.
      if (error instanceof ProtocolError) return CLOCK_SPAN;
      throw error;
    });
    return arrival && arrival > CLOCK_SPAN ? arrival + ENTRANCE_MS : arrival;
  }

  /** Stills the page and lets it react, until it has no more to say. */
  async rest(): Promise<void> {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const before = await this.signsOfChange();
      const wasAnimated = await this.still();
      await this.tab.run('isolated', nextFrame);
      if (!wasAnimated && (await this.signsOfChange()) === before) return;
    }
  }

  /** One pass over every cause of flakiness. Says whether anything was moving. */
  async still(): Promise<boolean> {
    const { tab, options } = this;
    await this.awaitTraffic();
    if (options.css) await tab.run('isolated', addCss, options.css);
    const [installed, skipped, hasty, , animated] = await Promise.all([
      tab.run('page', awaitServiceWorkers),
      tab.runInFrames('isolated', paintSkippedContent),
      tab.runInFrames('isolated', findHastyFonts),
      tab.runInFrames('isolated', hideCaret),
      tab.runInFrames('isolated', stillAnimations),
      tab.runInFrames('isolated', stillVideos),
      tab.runInFrames('isolated', awaitFonts),
    ]);
    this.hasRestyled ||= skipped.includes(true);
    if (hasty.includes(true)) await makeFontsPatient(tab);
    await this.awaitTraffic();
    return installed || animated.includes(true) || hasty.includes(true);
  }

  /** A number that differs once the DOM has changed or anything has been requested or received. */
  async signsOfChange(): Promise<number> {
    const reports = await this.tab.runInFrames('page', readSensors);
    return reports.reduce((sum, { mutations }) => sum + mutations, this.tab.traffic.activity);
  }

  /** A script's request may be a long poll, so it is given up on in time. All else is waited for. */
  private async awaitTraffic(): Promise<void> {
    const { tab, unanswered } = this;
    const awaited = (): Exchange[] => tab.traffic.awaited.filter((exchange) => !unanswered.has(exchange));
    const isIdle = (): boolean => awaited().length === 0 && !tab.isLoading;
    while (!isIdle()) {
      const fetches = awaited().filter(({ type }) => type === 'Fetch' || type === 'XHR');
      await tab.until(isIdle, Math.min(FETCH_SECONDS, this.options.timeout / 3));
      for (const exchange of awaited()) if (fetches.includes(exchange)) unanswered.add(exchange);
    }
  }

  /** The clock waits for the network, so timers and answers meet in the same order on a slow machine. */
  async runClock(span: number): Promise<void> {
    for (let [left, step] = [span, 0]; ; ) {
      const before = this.tab.traffic.activity;
      const waits = await this.tab.runInFrames('page', advanceClock, step);
      left -= step;
      if (this.tab.traffic.activity !== before) await this.rest();
      else if (left > 0) {
        step = Math.min(left, Math.max(CLOCK_STEP, Math.min(...waits.map((wait) => wait ?? left))));
        continue;
      }
      if (left <= 0) return;
      step = Math.min(left, CLOCK_STEP);
    }
  }

  /** Converters work in workers and promises, which take real time. So here the clock keeps pace with it. */
  private async awaitSelector(option: 'waitFor' | 'viewSelector' | 'element'): Promise<void> {
    const selector = this.options[option];
    if (!selector) return;
    this.stage = option;
    const count = (): Promise<number> => this.tab.run('isolated', countMatches, selector);
    // With "waitFor", the page itself says when it is complete.
    const quietPolls = option === 'viewSelector' && !this.options.waitFor ? VIEWS_QUIET_MS / POLL_MS : 0;
    let matches = await count();
    if (matches > 0 && quietPolls === 0) return;
    for (let quiet = 0; matches === 0 || quiet < quietPolls; ) {
      await sleep(POLL_MS);
      await this.tab.runInFrames('page', advanceClock, POLL_MS);
      const now = await count();
      quiet = now === matches && this.tab.traffic.awaited.length <= this.unanswered.size ? quiet + 1 : 0;
      matches = now;
    }
    await this.rest();
    await this.runClock(CLOCK_SPAN);
  }
}
