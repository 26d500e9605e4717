// A reader scrolls through the page, and sees each element at its best at some point. These functions scroll likewise,
// note the looks of every element on the screen, and in the end give each the looks that it had then.
import { allElements, allRoots, membersOf, parentOf } from '../in-page/shared.js';
import { contentOf, findPanes, isFixed, lineOf, type Pane, scrollAndTell } from './helpers.js';

/** One element at one scroll position. */
interface Sight {
  step: number;
  /** On the screen, in screen heights. */
  top: number;
  /** Its own opacity, or 0 where it is hidden. */
  ink: number;
  /** How far its transform has moved it, in px. */
  shift: number;
  attributes: Record<string, string>;
  /** The computed values that reveals usually change. */
  pose: Keyframe;
  /** What scroll timelines had set, on it or its pseudo-elements. */
  animated?: [pseudoElement: string | null, values: Keyframe][];
}

export interface SeenText {
  text: string;
  /** In the page. Undefined for text that was pinned to the screen. */
  place?: { left: number; right: number; top: number; bottom: number };
}

interface Walk {
  pane?: Pane;
  /** The pane while it is being scrolled. The window's turn comes after it. */
  scroller?: HTMLElement;
  step: number;
  top: number;
  /** Measured once, or a page that grows as it is scrolled would never end. */
  range: number;
  /** Its content follows the wheel, and nothing scrolls. */
  isWheeled: boolean;
  /** Bars and buttons that stay on the screen, with the attributes that they had at first. */
  bars: Map<Element, Sight['attributes']>;
  sights: Map<Element, Sight[]>;
  /** Each with the elements that held it. */
  texts: Map<string, SeenText & { line: HTMLElement[] }>;
  /** What the page held before it was scrolled. */
  firstTexts: Set<string>;
  /** The attributes at the foot of the page. */
  last: Map<Element, string>;
  /** The last step has moved the content. */
  hasMoved: boolean;
}

export function walkState(): Walk {
  return (window as unknown as { walk: Walk }).walk;
}

/** Sources are left out, so that what has been loaded stays loaded. */
export function looksOf(element: Element): Sight['attributes'] {
  const names = element.getAttributeNames().filter((name) => /^(class|style|hidden|open|(data|aria)-.*)$/.test(name));
  return Object.fromEntries(names.map((name) => [name, element.getAttribute(name) as string]));
}

export function sightOf(element: Element, step: number): Sight {
  const style = getComputedStyle(element);
  const { e, f } = new DOMMatrix(style.transform);
  const moves = [e, f, ...style.translate.split(' ').map(Number.parseFloat)];
  return {
    step,
    top: element.getBoundingClientRect().top / innerHeight,
    ink: element.checkVisibility({ visibilityProperty: true }) ? Number(style.opacity) : 0,
    shift: moves.reduce((sum, px) => sum + Math.abs(px || 0), 0),
    attributes: looksOf(element),
    pose: { opacity: style.opacity, transform: style.transform, translate: style.translate, scale: style.scale },
  };
}

export function isReadable(element: Element): boolean {
  const { left, right, height } = element.getBoundingClientRect();
  const isShown = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  return isShown && height > 1 && right > 1 && left < innerWidth - 1;
}

export function rangeOf(pane?: Element): number {
  const { scrollHeight, clientHeight } = pane ?? document.scrollingElement ?? document.documentElement;
  return scrollHeight - clientHeight;
}

export const WALK_HELPERS = [rangeOf, walkState, looksOf, sightOf, isReadable];

export function startWalk(unrolls: boolean, isLocked: boolean): void {
  const [pane] = unrolls ? findPanes().filter(({ element }) => !membersOf(element).matches('iframe')) : [];
  const scroller = pane && !pane.isWrapper ? pane.element : undefined;
  const range = rangeOf(scroller);
  const isWheeled = pane ? pane.isWrapper && range <= 1 : isLocked;
  const bars = new Map<Element, Sight['attributes']>();
  for (const element of allElements()) {
    const { top, height } = element.getBoundingClientRect();
    const sticks = getComputedStyle(element).position === 'sticky' && top < innerHeight && height < innerHeight / 2;
    const isBar = sticks || bars.has(parentOf(element) as Element) || isFixed(element);
    if (isBar && !(pane && membersOf(element).contains(pane.element))) bars.set(element, looksOf(element));
  }
  const records = {
    bars,
    sights: new Map(),
    texts: new Map(),
    firstTexts: new Set(allElements().map(contentOf)),
    last: new Map(),
  };
  Object.assign(window, {
    walk: { pane, scroller, step: 0, top: 0, range, isWheeled, hasMoved: true, ...records } satisfies Walk,
  });
}

/** Notes the looks of all that is on the screen. */
export function lookAround(): void {
  const walk = walkState();
  const { pane, step } = walk;
  const offset = walk.scroller ? membersOf(walk.scroller).scrollTop : scrollY;
  const animated = new Map<Element, NonNullable<Sight['animated']>>();
  for (const { timeline, effect } of allRoots().flatMap((root) => root.getAnimations())) {
    if (timeline instanceof DocumentTimeline || !(effect instanceof KeyframeEffect) || !effect.target) continue;
    const style = getComputedStyle(effect.target, effect.pseudoElement) as unknown as Record<string, string>;
    const names = effect.getKeyframes().flatMap(Object.keys);
    const own = names.filter((name) => !/^(offset|computedOffset|easing|composite)$/.test(name));
    const values = Object.fromEntries(own.map((name) => [name, style[name]]));
    animated.set(effect.target, [...(animated.get(effect.target) ?? []), [effect.pseudoElement, values]]);
  }
  const pinned = new Set<Element>();
  let [stayed, moved] = [0, 0];
  for (const element of allElements()) {
    if (walk.bars.has(element)) continue;
    const { top, bottom, left, right } = element.getBoundingClientRect();
    const isShell = pane && membersOf(element).contains(pane.element);
    const isPinned = pinned.has(parentOf(element) as Element) || (!isShell && isFixed(element));
    if (isPinned) pinned.add(element);
    if (bottom <= 0 || top >= innerHeight) continue;
    const sights = walk.sights.get(element) ?? [];
    const lastTop = sights.find((sight) => sight.step === step - 1)?.top ?? Infinity;
    if (!isPinned && (lastTop - top / innerHeight) * innerHeight > 20) moved++;
    else if (!isPinned && !membersOf(element).contains(pane?.element ?? document.body)) stayed++;
    if (!isPinned)
      walk.sights.set(element, [...sights, { ...sightOf(element, step), animated: animated.get(element) }]);
    const text = contentOf(element);
    if (!text || walk.texts.has(text) || !isReadable(element)) continue;
    const line = lineOf(element);
    const isInPlace = !isPinned && !line.some((each) => getComputedStyle(each).position === 'sticky');
    const place = { left, right, top: top + offset, bottom: bottom + offset };
    // Where a script moves the content, no position says where in the page the text is.
    if (!walk.isWheeled) walk.texts.set(text, { text, line, place: isInPlace ? place : undefined });
  }
  walk.hasMoved = moved > stayed / 4;
  // No script has taken over the wheel: the page is only locked.
  if (step === 1 && !walk.hasMoved && walk.range > 1)
    Object.assign(walk, { isWheeled: false, top: walk.isWheeled ? 0 : walk.top });
}

/** Goes half a screen further. At the foot of the page it goes back to the top instead, and gives false. */
export function stepDown(): boolean {
  const MAX_STEPS = 150;
  const walk = walkState();
  if (walk.scroller && walk.top >= walk.range && rangeOf() > 1) {
    scrollAndTell(0, walk.scroller);
    Object.assign(walk, { scroller: undefined, top: 0, range: rangeOf() });
  }
  const { pane, scroller, range, isWheeled } = walk;
  const stride = Math.max(
    Math.min(scroller ? membersOf(scroller).clientHeight : innerHeight, innerHeight) / 2,
    range / MAX_STEPS,
  );
  const goesOn = isWheeled ? walk.hasMoved && walk.step < MAX_STEPS : walk.top < range;
  if (!goesOn) for (const element of walk.sights.keys()) walk.last.set(element, JSON.stringify(looksOf(element)));
  walk.step++;
  walk.top = goesOn ? walk.top + stride : 0;
  if (!isWheeled) scrollAndTell(walk.top, scroller);
  else {
    const deltaY = goesOn ? stride : -stride * MAX_STEPS;
    const init = { deltaY, wheelDeltaY: -deltaY, bubbles: true, cancelable: true };
    const under = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
    (!pane || membersOf(pane.element).contains(under) ? under : pane.element)?.dispatchEvent(
      new WheelEvent('wheel', init),
    );
  }
  return goesOn;
}

/** Gives each element that has hidden itself again the looks with which it showed most. */
export function holdReveals(): { isWheeled: boolean } {
  const MAX_DESCENDANTS = 40;
  const { sights, bars, last, pane, isWheeled } = walkState();
  const dress = (element: Element, attributes: Sight['attributes']): void => {
    const now = looksOf(element);
    for (const name of Object.keys(now)) if (!(name in attributes)) element.removeAttribute(name);
    for (const [name, value] of Object.entries(attributes)) {
      if (now[name] === value) continue;
      // A security policy may forbid the attribute.
      if (name === 'style') membersOf(element as HTMLElement).style.cssText = value;
      else element.setAttribute(name, value);
    }
  };
  /** How much less ink it has at a step, or now, than at most. A class may show its children, so they count too. */
  const lackOf = (element: Element, step?: number): number =>
    [element, ...[...element.querySelectorAll('*')].slice(0, MAX_DESCENDANTS)].reduce((sum, member) => {
      const all = sights.get(member) ?? [];
      const most = Math.max(0, ...all.map(({ ink }) => ink));
      const sight = step === undefined ? sightOf(member, -1) : all.find((each) => each.step === step);
      return sum + Math.max(0, most - (sight?.ink ?? most));
    }, 0);
  const isScripted = (animation: Animation): boolean =>
    !('animationName' in animation || 'transitionProperty' in animation);
  const beyond = (difference: number, margin: number): number => (Math.abs(difference) > margin ? difference : 0);

  const chosen: [Element, Sight][] = [];
  for (const [element, own] of sights) {
    const isShell = membersOf(element).contains(pane?.element ?? document.body);
    if (isShell || !element.isConnected) continue;
    const now = sightOf(element, -1);
    const looks = JSON.stringify(now.attributes);
    const isPlain = own.every(({ attributes, animated }) => !animated && JSON.stringify(attributes) === looks);
    if (isPlain && !element.getAnimations().some(isScripted)) continue;
    const lacks = new Map(own.map((sight) => [sight, lackOf(element, sight.step)]));
    // Other things being equal, as it was when it first reached the upper half of the screen.
    const reading = (own.find(({ top }) => top <= 0.5) ?? own[own.length - 1]).step;
    const [best] = own.toSorted(
      (a, b) =>
        beyond((lacks.get(a) as number) - (lacks.get(b) as number), 0.01) ||
        beyond(a.shift - b.shift, 0.5) ||
        Math.abs(a.step - reading) - Math.abs(b.step - reading),
    );
    // A change that lasts, such as a new layout after a picture has loaded, is left alone.
    const followsScrolling = best.animated || last.get(element) !== looks;
    const showsMore = (lacks.get(best) as number) < lackOf(element) - 0.01;
    if (followsScrolling || showsMore || best.shift < now.shift - 0.5) chosen.push([element, best]);
  }
  for (const [element, { attributes, pose, animated = [] }] of chosen) {
    dress(element, attributes);
    if (element.getAnimations().some(isScripted)) membersOf(element).animate([pose], { fill: 'forwards' });
    for (const [pseudoElement, values] of animated)
      membersOf(element).animate([values], { pseudoElement, fill: 'forwards' });
    // A smooth-scroll library moves its sections by a transform, which is no part of their looks.
    const isSection =
      (isWheeled || pane?.isWrapper) &&
      membersOf(element).clientWidth >= (pane ? membersOf(pane.element).clientWidth : innerWidth) * 0.9;
    if (isSection && /translate|matrix/.test(attributes.style ?? ''))
      membersOf(element as HTMLElement).style.transform = 'none';
  }
  for (const [element, attributes] of bars) dress(element, attributes);
  return { isWheeled };
}

/** Text that was on the screen at some point, and in whose place the page now shows none. */
export function findLostTexts(selector?: string): SeenText[] {
  const scope = selector ? document.querySelector(selector) : undefined;
  const shown = allElements().filter((element) => contentOf(element) && isReadable(element));
  const texts = new Set(shown.map(contentOf));
  const { firstTexts } = walkState();
  const boxes = shown.map((element) => ({
    isOld: firstTexts.has(contentOf(element)),
    rect: element.getBoundingClientRect(),
  }));
  const isReplaced = ({ text, place }: SeenText): boolean =>
    place !== undefined &&
    boxes.some(({ isOld, rect: { left, right, top, bottom } }) => {
      // A placeholder that has come back does not stand for what scrolling had brought.
      if (isOld && !firstTexts.has(text)) return false;
      return left < place.right && right > place.left && top < place.bottom && bottom > place.top;
    });
  const seen = [...walkState().texts.values()].filter(({ line }) => !scope || line.includes(scope as HTMLElement));
  return seen.filter((each) => !texts.has(each.text) && !isReplaced(each)).map(({ text, place }) => ({ text, place }));
}
