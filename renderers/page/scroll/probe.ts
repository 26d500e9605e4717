import { membersOf, parentOf } from '../in-page/shared.js';
import { lineOf, scrollAndTell } from './helpers.js';

interface Probe {
  observer: MutationObserver;
  records: MutationRecord[];
  seen: number;
  /** Those that it had before it was scrolled. */
  animations: Set<Animation>;
}

/** Gives the scroll positions that are worth trying. */
export function startProbe(): number[] {
  const MAX_STEPS = 40;
  const records: MutationRecord[] = [];
  const observer = new MutationObserver((more) => records.push(...more));
  const all = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };
  observer.observe(document, all);
  Object.assign(window, {
    probe: { observer, records, seen: 0, animations: new Set(document.getAnimations()) } satisfies Probe,
  });
  const range = (document.scrollingElement?.scrollHeight ?? 0) - innerHeight;
  const steps = Math.min(MAX_STEPS, Math.ceil(range / (innerHeight * 0.75)));
  return Array.from({ length: Math.max(0, steps) }, (_, index) => (range * (index + 1)) / steps);
}

/** Scrolls on, unless the last step changed more than the looks of a bar or button that follows the reader. */
export function probeAt(top: number): boolean {
  const probe = (window as unknown as { probe: Probe }).probe;
  const follows = (element: Element): boolean => {
    const { bottom, width, height } = element.getBoundingClientRect();
    const isHeader = height > 0 && bottom + scrollY <= innerHeight / 4;
    const isSmall = width * height < (innerWidth * innerHeight) / 2;
    return isHeader || (isSmall && /fixed|sticky/.test(getComputedStyle(element).position));
  };
  const isHarmless = ({ type, target }: MutationRecord): boolean =>
    type === 'attributes' &&
    (target === document.body || !parentOf(target as Element) || lineOf(target as Element).some(follows));
  const started = document.getAnimations().filter((animation) => !probe.animations.has(animation));
  const animated = started.flatMap(({ effect }) => (effect as KeyframeEffect | null)?.target ?? []);
  const isQuiet =
    probe.records.slice(probe.seen).every(isHarmless) && animated.every((each) => lineOf(each).some(follows));
  probe.seen = probe.records.length;
  scrollAndTell(isQuiet ? top : 0);
  return isQuiet;
}

/** With `undoes`, every attribute is as it was when the reader arrived. */
export function endProbe(undoes: boolean): void {
  const { observer, records } = (window as unknown as { probe: Probe }).probe;
  observer.disconnect();
  for (const { target, attributeName: name, oldValue } of undoes ? records.reverse() : []) {
    const element = target as HTMLElement;
    if (!name || element.getAttribute(name) === oldValue) continue;
    if (oldValue === null) element.removeAttribute(name);
    // A security policy may forbid the attribute.
    else if (name === 'style') membersOf(element).style.cssText = oldValue;
    else element.setAttribute(name, oldValue);
  }
}
