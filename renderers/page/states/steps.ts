import { stripVTControlCharacters } from 'node:util';
import type { Locator } from 'playwright-core';
import type { Code } from '../../../harness/model/codes.js';
import { FidelityError, SourceFault } from '../../../harness/model/errors.js';
import {
  describeStep,
  type Reached,
  type State,
  type Step,
  scrolls,
  selectorOf,
} from '../../../harness/model/states.js';
import { oneLine } from '../../../harness/system/text.js';
import type { RenderOptions } from '../../renderer.js';
import { ProtocolError } from '../session.js';
import type { Settler } from '../settle.js';
import { dropSlowTimers } from '../still/clock.js';
import type { Tab } from '../tab.js';
import { blur, hasFocus, hoveredElement, keepHovered, readScroll, scrollPage } from './in-page.js';

/** How long a page may react to a step, in ms of its own clock. */
const REACTION_MS = 1000;
/** The page is at rest, so Playwright waits only for a target that is covered or disabled. */
const ACTION_SECONDS = 10;

/** Steps that leave no trace once the mouse and the focus are gone. */
export const isReversible = ({ steps }: State): boolean => steps.every((step) => 'hover' in step || 'focus' in step);

/** Takes the steps of a state in a page that is at rest. */
export class Stepper {
  /** Whether `leave` can put the page back as it was. */
  canLeave = false;
  /** How far the content should be scrolled, and how much of that `scroll` steps asked for. */
  private scroll = { top: 0, asked: 0 };

  constructor(
    private readonly tab: Tab,
    private readonly settler: Settler,
    private readonly options: RenderOptions,
    private readonly name: string,
    private readonly state: State,
  ) {}

  /** `settled` runs work that a new document may cut short. */
  async take(settled: (work: () => Promise<void>) => Promise<unknown>): Promise<Reached> {
    const { tab, settler, state } = this;
    const [signs, hadFocus] = await Promise.all([
      settler.signsOfChange(),
      tab.run('isolated', hasFocus),
      tab.runInFrames('page', dropSlowTimers),
    ]);
    this.canLeave = isReversible(state) && !hadFocus;
    let target: Reached['target'];
    for (const [index, step] of state.steps.entries()) {
      const locator = await this.targetOf(step);
      const box = locator && (await tab.session.call(() => locator.boundingBox()));
      if (box) target = { ...box, y: box.y + this.scroll.top };
      const inView = await this.act(step, locator);
      // A clicked button would also show its hover style, which is another state's to check.
      if ('click' in step && index === state.steps.length - 1) await this.tab.moveMouseAway();
      await settled(() => this.react());
      await this.placeScreen(step, inView);
    }
    this.canLeave &&= (await settler.signsOfChange()) === signs;
    const { top } = this.scroll;
    const isScreen = top > 0 || scrolls(state);
    return { target: target && { ...target, y: target.y - top }, scroll: isScreen ? this.scroll : undefined };
  }

  /** Says whether the page is as it was before the steps. */
  async leave(): Promise<boolean> {
    if (!this.canLeave) return false;
    const signs = await this.settler.signsOfChange();
    await Promise.all([this.tab.moveMouseAway(), this.tab.run('isolated', blur)]);
    await this.settler.rest();
    return (await this.settler.signsOfChange()) === signs;
  }

  private async targetOf(step: Step): Promise<Locator | undefined> {
    const selector = selectorOf(step);
    if (selector === undefined) return undefined;
    const locator = this.tab.page.locator(selector).filter({ visible: true }).first();
    const count = await this.tab.session
      .call(() => locator.count())
      .catch((error: unknown) => {
        if (!(error instanceof ProtocolError)) throw error;
        const message = `The state "${this.state.name}" has the selector ${selector}, which Playwright cannot read (${causeOf(error)}). Correct it.`;
        throw new FidelityError('selector-invalid', message, { state: this.state.name, invalid: selector });
      });
    if (count > 0) return locator;
    const advice = selector.startsWith('role=')
      ? 'It needs an element with that role and accessible name.'
      : 'Add it, or correct the selector.';
    throw this.fault('state-target-missing', step, `nothing that shows matches it. ${advice}`);
  }

  /** Gives how far the content was scrolled to bring the target into view. */
  private async act(step: Step, locator: Locator | undefined): Promise<number> {
    const { tab } = this;
    const target = locator as Locator;
    const timeout = 1000 * Math.min(ACTION_SECONDS, this.options.timeout / 3);
    try {
      if ('scroll' in step && typeof step.scroll === 'number') await tab.run('isolated', scrollPage, step.scroll);
      else if (locator) await tab.session.call(() => target.scrollIntoViewIfNeeded({ timeout }));
      const content = await tab.run('isolated', readScroll);
      await tab.session.call(async () => {
        if ('click' in step) await target.click({ timeout });
        if ('hover' in step) await target.hover({ timeout });
        if ('focus' in step) await target.focus({ timeout });
        if ('fill' in step) await target.fill(step.value, { timeout });
        if ('press' in step) await tab.page.keyboard.press(step.press);
      });
      if ('scroll' in step) await tab.run('isolated', scrollPage, content);
      return content;
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      const isLate = (error.cause as Error | undefined)?.name === 'TimeoutError';
      const cause = isLate ? 'its target is covered, disabled or off the screen' : causeOf(error);
      throw this.fault('state-step-failed', step, `${cause}.`);
    }
  }

  private async react(): Promise<void> {
    await this.settler.rest();
    await this.settler.runClock(REACTION_MS);
    await this.settler.rest();
  }

  /** Scrolling to reach a target is taken back, so that both sides show the same wherever they have it. */
  private async placeScreen(step: Step, inView: number): Promise<void> {
    const { tab, settler } = this;
    const content = await tab.run('isolated', readScroll);
    const reaches = 'hover' in step || 'focus' in step || 'fill' in step;
    if ('scroll' in step) this.scroll = { top: content, asked: content };
    else if (content !== inView && !reaches) this.scroll = { ...this.scroll, top: content };
    else if (content === this.scroll.top) return;
    this.canLeave = false;
    if ('hover' in step) await this.holdHover();
    await tab.run('isolated', scrollPage, this.scroll.top);
    await settler.runClock(REACTION_MS);
    await settler.rest();
  }

  /** The mouse cannot follow its target off the screen. */
  private async holdHover(): Promise<void> {
    const { tab } = this;
    const count = await tab.run('isolated', keepHovered);
    await tab.session.send('DOM.getDocument', { depth: 0 });
    for (let index = 0; index < count; index++) {
      const nodeId = await tab.nodeIdOf(hoveredElement, index);
      await tab.session.send('CSS.forcePseudoState', { nodeId, forcedPseudoClasses: ['hover'] });
    }
    await this.tab.moveMouseAway();
  }

  private fault(code: Code, step: Step, cause: string): SourceFault {
    const { name: path, state } = this;
    const number = state.steps.indexOf(step) + 1;
    const which = state.steps.length > 1 ? `Step ${number} of the state` : 'The step of the state';
    const message = `${which} "${state.name}" (${describeStep(step)}) fails in ${path}: ${cause}`;
    return new SourceFault(code, oneLine(message), {
      path,
      state: state.name,
      step: number,
      selector: selectorOf(step),
    });
  }
}

/** The first line of Playwright's message, without the name of the call. */
function causeOf({ message }: Error): string {
  return stripVTControlCharacters(message)
    .split('\n')[0]
    .replace(/^[\w.]+: (Error: )?|\.$/g, '');
}
