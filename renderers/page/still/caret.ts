import { membersOf } from '../in-page/shared.js';

/** A caret blinks. An inline style outranks whatever colour the page gave it. */
export function hideCaret(): void {
  let focused = document.activeElement as HTMLElement | null;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement as HTMLElement;
  if (!focused?.matches(':read-write')) return;
  for (const { style } of [focused, ...focused.querySelectorAll<HTMLElement>('*')].map(membersOf)) {
    if (style && style.caretColor !== 'transparent') style.setProperty('caret-color', 'transparent', 'important');
  }
}
