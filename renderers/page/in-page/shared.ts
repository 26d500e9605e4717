// Functions in this folder and in ../still/ are sent to the page as text. They can use nothing from outside
// themselves but the page's globals and, in the isolated world, the helpers in this file.

/** A form's fields hide its members of the same name, such as `style` or `contains`. This reads past them. */
export function membersOf<T extends Node>(node: T): T {
  if (!(node instanceof HTMLFormElement)) return node;
  return new Proxy(node, {
    get(form, name) {
      const member = Reflect.get(HTMLFormElement.prototype, name, form);
      return typeof member === 'function' ? member.bind(form) : member;
    },
  });
}

/** The document and every open shadow root in it. */
export function allRoots(): (Document | ShadowRoot)[] {
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      const { shadowRoot } = membersOf(element);
      if (shadowRoot) roots.push(shadowRoot);
    }
  }
  return roots;
}

export function allElements<T extends Element = HTMLElement>(selector = '*'): T[] {
  return allRoots().flatMap((root) => [...root.querySelectorAll<T>(selector)]);
}

export function parentOf(node: Element | Text): Element | null {
  const { assignedSlot, parentElement, parentNode } = membersOf(node);
  return assignedSlot ?? parentElement ?? (parentNode as ShadowRoot | null)?.host ?? null;
}

/** The same for text that asks for the same faces. */
export function fontStyleOf({ fontStyle, fontWeight, fontFamily }: CSSStyleDeclaration): string {
  return `${fontStyle} ${fontWeight} ${fontFamily}`;
}

/** Waits until observers and animation events have been delivered. For the main frame: others may get no frames. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

export const HELPERS = [membersOf, allRoots, allElements, parentOf, fontStyleOf, nextFrame];
