import type { Box } from '../../../harness/model/geometry.js';
import { membersOf, parentOf } from './shared.js';

/**
 * Brings one match of a selector into the open: no scroller clips it and, if it is one of several views, it is shown
 * and the others are not. What an earlier call changed is put back first.
 */
export function exposeElement(selector: string, index: number, isView: boolean): void {
  const world = window as { restyled?: Map<HTMLElement, { css: string; had: boolean }>; exposed?: Element };
  for (const [element, { css, had }] of world.restyled ?? []) {
    membersOf(element).style.cssText = css;
    if (!had) element.removeAttribute('style');
  }
  const restyled = new Map<HTMLElement, { css: string; had: boolean }>();
  const force = (element: HTMLElement, name: string, value: string): void => {
    const { style } = membersOf(element);
    if (!restyled.has(element)) restyled.set(element, { css: style.cssText, had: element.hasAttribute('style') });
    style.setProperty('transition', 'none', 'important');
    style.setProperty(name, value, 'important');
  };
  const matches = [...document.querySelectorAll<HTMLElement>(selector)];
  const target = matches[index];
  Object.assign(world, { restyled, exposed: target });
  if (!target) return;

  const line: HTMLElement[] = [];
  for (let each: Element | null = target; each; each = parentOf(each)) line.push(each as HTMLElement);
  if (isView) {
    const others = matches.filter((other) => !membersOf(other).contains(target) && !membersOf(target).contains(other));
    const displays = others.map((other) => getComputedStyle(other).display);
    for (const element of line) {
      const { display, visibility, opacity } = getComputedStyle(element);
      const usual = element === target ? displays.find((each) => each !== 'none') : undefined;
      if (display === 'none') force(element, 'display', usual ?? 'block');
      if (visibility !== 'visible') force(element, 'visibility', 'visible');
      if (opacity === '0') force(element, 'opacity', '1');
    }
    for (const other of others) force(other, 'opacity', '0');
  }
  for (const ancestor of line.slice(1)) {
    const [inner, outer] = [target.getBoundingClientRect(), ancestor.getBoundingClientRect()];
    const { overflow, display } = getComputedStyle(ancestor);
    const isRoot = ancestor === document.documentElement || ancestor === document.body;
    const sticksOut =
      inner.left < outer.left || inner.top < outer.top || inner.right > outer.right || inner.bottom > outer.bottom;
    if (overflow === 'visible' || !(sticksOut || isRoot)) continue;
    force(ancestor, 'overflow', 'visible');
    // What a scroller does for layout must stay.
    if (display === 'block' && !isRoot) force(ancestor, 'display', 'flow-root');
    for (const name of ['min-width', 'min-height']) {
      if (getComputedStyle(ancestor).getPropertyValue(name) === 'auto') force(ancestor, name, '0');
    }
  }
  // Nothing is painted above or left of the page.
  const { left, top } = target.getBoundingClientRect();
  if (isView && (left < 0 || top < 0)) force(target, 'translate', `${Math.max(0, -left)}px ${Math.max(0, -top)}px`);
}

export function boxOfExposed(): Box | undefined {
  const rect = (window as { exposed?: Element }).exposed?.getBoundingClientRect();
  return rect && { x: rect.x + scrollX, y: rect.y + scrollY, width: rect.width, height: rect.height };
}
