import type { Box } from './geometry.js';

/** What a visitor does. A string is one of Playwright's selectors, except that `press` names a key. */
export type Step =
  | { click: string }
  | { hover: string }
  | { focus: string }
  | { fill: string; value: string }
  | { press: string }
  | { scroll: number | string };

/** A page after some steps, or in another colour scheme. */
export interface State {
  name: string;
  steps: Step[];
  colorScheme?: 'light' | 'dark';
}

/** Where the steps took a page. */
export interface Reached {
  /** The last element that a step named, in px of the picture. */
  target?: Box;
  /** Set where the picture shows one screen: how far down the page that is, and how far of that the steps asked for. */
  scroll?: { top: number; asked: number };
}

export const STATE_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,59}$/u;

export function selectorOf(step: Step): string | undefined {
  if ('press' in step) return undefined;
  const target = 'fill' in step ? step.fill : Object.values(step)[0];
  return typeof target === 'string' ? target : undefined;
}

export const scrolls = ({ steps }: State): boolean => steps.some((step) => 'scroll' in step);

/** What is typed is left out, since it may be a password. */
export function describeStep(step: Step): string {
  if ('fill' in step) return `fill ${step.fill}`;
  if ('scroll' in step) return `scroll to ${step.scroll}${typeof step.scroll === 'number' ? ' px' : ''}`;
  return Object.entries(step)[0].join(' ');
}

export function describeState({ steps, colorScheme }: State): string {
  return [...(colorScheme ? [`the ${colorScheme} colour scheme`] : []), ...steps.map(describeStep)].join(', then ');
}
