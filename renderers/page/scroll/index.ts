import { SourceFault } from '../../../harness/model/errors.js';
import { counted, oneLine } from '../../../harness/system/text.js';
import type { RenderOptions } from '../../renderer.js';
import type { Viewport } from '../emulation.js';
import { readPageState } from '../in-page/page-state.js';
import { pauseSensors, readSensors } from '../in-page/sensors.js';
import { nextFrame } from '../in-page/shared.js';
import type { Settler } from '../settle.js';
import { stillAnimations } from '../still/animations.js';
import { dropSlowTimers, jumpClock } from '../still/clock.js';
import { hasLazyMarkup } from '../still/lazy.js';
import type { Tab } from '../tab.js';
import { adaptFixed } from './fixed.js';
import { measureFrames } from './frames.js';
import { countRestyles, scrollAndTell, undoRestyles } from './helpers.js';
import { endProbe, probeAt, startProbe } from './probe.js';
import { findLostTexts, holdReveals, lookAround, startWalk, stepDown } from './reveals.js';
import { readScrolling, unlockWindow, unrollPanes } from './unroll.js';

/** How long the reader stays at each scroll position, in ms of the page's clock. */
const READING_MS = 1500;
const GLANCE_MS = 300;
/** Less lost text than this is a spinner's label or a hint to scroll. */
const LEAST_LOST_CHARACTERS = 40;

/** Makes a page show at once all that a reader sees by scrolling through it. */
export class Scroller {
  /** The page has been scrolled in a way that it may remember, so another size needs a fresh load. */
  hasWalked = false;
  wasLocked = false;
  private isKnownQuiet = false;
  private hasRestyled = false;
  private hasCostlyFrames = false;
  /** How many of the forced styles hold what a walk has revealed. */
  private held = 0;

  constructor(
    private readonly tab: Tab,
    private readonly settler: Settler,
    private readonly options: RenderOptions,
    private readonly name: string,
  ) {}

  /** Before the page takes another size. */
  async undo(): Promise<void> {
    if (this.hasRestyled) await this.tab.run('isolated', undoRestyles, 0);
    this.hasRestyled = false;
  }

  /** Lets steps meet the page as a reader does. What a walk has revealed stays. */
  async beforeSteps(): Promise<void> {
    await this.tab.run('isolated', undoRestyles, this.held);
  }

  /** Shows all of the page again. It is not scrolled through, which could close what the steps have opened. */
  async afterSteps({ reach }: Viewport): Promise<void> {
    const { tab, options } = this;
    if (reach === 'screen') return;
    if (reach === 'panes') {
      const { isLocked, hasPanes } = await tab.run('isolated', readScrolling);
      if (isLocked) await tab.run('isolated', unlockWindow);
      if ((hasPanes || options.element) && !this.held) await tab.run('isolated', unrollPanes, options.element);
    }
    await tab.run('isolated', adaptFixed);
    await this.settler.rest();
  }

  /** Says whether it could. After a resize, a page that must be scrolled through has to be loaded again instead. */
  async showAll({ reach }: Viewport, isResized = false): Promise<boolean> {
    const { tab, settler, options } = this;
    if (reach === 'panes') await measureFrames(tab);
    const [scrolling, sensors] = await Promise.all([tab.run('isolated', readScrolling), tab.run('page', readSensors)]);
    this.hasCostlyFrames = sensors.drawsUnseen;
    // A page that scrolled itself would have its fixed header in the middle of the picture.
    if (scrolling.isScrolled) {
      this.hasWalked = true;
      await tab.run('isolated', scrollAndTell, 0);
      await this.linger(READING_MS);
    }
    if (reach === 'screen') return true;
    const unrolls = reach === 'panes';
    const hasPanes = unrolls && scrolling.hasPanes;
    this.wasLocked = unrolls && scrolling.isLocked;
    if (this.wasLocked) await tab.run('isolated', unlockWindow);

    const mayReact = sensors.listensToScroll && !this.isKnownQuiet;
    const isCertain =
      scrolling.hasTimelines || sensors.observesNarrowly || ((hasPanes || this.wasLocked) && sensors.listensToScroll);
    if (isResized && (isCertain || mayReact)) return false;
    const walks = isCertain || (mayReact && !(await this.probe(sensors.readsPositions)));
    if (walks) await this.walk(unrolls);
    // A reveal that waits may stick out of its pane, and must not count for the pane's height.
    if (walks && hasPanes) await this.hold();

    const hasUnrolled =
      unrolls && (hasPanes || options.element) && (await tab.run('isolated', unrollPanes, options.element));
    if (hasUnrolled) {
      // Lists and lazy pictures fill the room that they have gained.
      await settler.rest();
      await tab.run('page', dropSlowTimers);
      await this.linger(READING_MS);
    }
    if (walks) {
      await this.hold();
      await this.checkNothingLost();
      this.held = await tab.run('isolated', countRestyles);
    }
    const hasAdapted = await tab.run('isolated', adaptFixed);
    this.hasRestyled = Boolean(this.wasLocked || hasUnrolled || hasAdapted);
    if (this.hasRestyled) await settler.still();
    return true;
  }

  /** Without a GPU, a WebGL scene would not get through sixty frames a second in time. */
  private async linger(ms: number): Promise<void> {
    if (!this.hasCostlyFrames) return this.settler.runClock(ms);
    for (let left = ms; left > 0; left -= GLANCE_MS) await this.tab.runInFrames('page', jumpClock, GLANCE_MS);
  }

  /** Most pages listen to scrolling only to restyle their header. A quick pass that waits for no frame tells. */
  private async probe(readsPositions: boolean): Promise<boolean> {
    const { tab } = this;
    if (readsPositions && (await tab.run('isolated', hasLazyMarkup))) return false;
    const traffic = tab.traffic.activity;
    const [, , tops] = await Promise.all([
      tab.run('page', pauseSensors, true),
      tab.run('page', dropSlowTimers),
      tab.run('isolated', startProbe),
    ]);
    let isQuiet = true;
    for (const top of tops.length > 0 ? [...tops, 0] : []) {
      isQuiet = await tab.run('isolated', probeAt, top);
      await this.linger(isQuiet && top > 0 ? GLANCE_MS : READING_MS);
      if (!isQuiet) break;
    }
    isQuiet &&= tab.traffic.activity === traffic;
    await tab.run('isolated', endProbe, isQuiet);
    await tab.run('page', pauseSensors, false);
    // A page too short to scroll has shown nothing of what it does at another size.
    this.isKnownQuiet = isQuiet && tops.length > 1;
    if (tops.length > 0) await this.settler.still();
    return isQuiet;
  }

  private async walk(unrolls: boolean): Promise<void> {
    const { tab, settler } = this;
    this.hasWalked = true;
    await Promise.all([tab.run('page', dropSlowTimers), tab.run('isolated', startWalk, unrolls, this.wasLocked)]);
    for (let goesOn = true; goesOn; ) {
      await tab.run('isolated', lookAround);
      const traffic = tab.traffic.activity;
      goesOn = await tab.run('isolated', stepDown);
      await tab.run('isolated', nextFrame);
      await this.linger(READING_MS);
      if (tab.traffic.activity !== traffic) await settler.rest();
      // A script that waits for the end of an animation goes on from there.
      if (await tab.run('isolated', stillAnimations)) {
        await tab.run('isolated', nextFrame);
        await this.linger(GLANCE_MS);
        await tab.run('isolated', stillAnimations);
      }
    }
  }

  private async hold(): Promise<void> {
    const { isWheeled } = await this.tab.run('isolated', holdReveals);
    if (isWheeled) this.wasLocked = false;
    await this.settler.rest();
  }

  private async checkNothingLost(): Promise<void> {
    const lost = await this.tab.run('isolated', findLostTexts, this.options.element);
    if (lost.reduce((sum, { text }) => sum + text.length, 0) < LEAST_LOST_CHARACTERS) return;
    const { height } = (await this.tab.run('isolated', readPageState)).extent;
    const example = oneLine(lost[0].text).slice(0, 60);
    const advice = lost[0].place
      ? `Set "viewportHeight" to ${height}, so that all is in view at once`
      : 'Set "element" to score another part of the page';
    throw new SourceFault(
      'content-only-in-view',
      `${this.name} shows ${counted(lost.length, 'text or picture', 'texts or pictures')} only while scrolled to, such as "${example}", ` +
        'as a virtual list or a pinned slide show does. No picture holds them all, so a score would pass whatever they say. ' +
        `${advice}, or "extent" to "top" to score only the first screen.`,
      { path: this.name, count: lost.length, example, height },
    );
  }
}
