// A state as a config and a capture's manifest write it.
import { z } from 'zod';
import { STATE_NAME, type Step } from '../harness/model/states.js';

export const MAX_STATES = 100;
const MAX_STEPS = 50;
const ACTIONS = ['click', 'hover', 'focus', 'fill', 'press', 'scroll'] as const;

const selector = z.string().trim().min(1);

// Not a union, whose message would list every kind of step for one slip.
const step = z
  .strictObject({
    click: selector.describe('Clicks this Playwright selector.'),
    hover: selector.describe('Hovers over this selector.'),
    focus: selector.describe('Focuses this selector.'),
    fill: selector.describe('Types "value" into this selector.'),
    value: z.string().describe('The text to type.'),
    press: selector.describe('Presses a key, such as Shift+Tab.'),
    scroll: z
      .union([z.int().min(0), selector.regex(/^(?!\d+\s*(px)?$)/, 'Write px as a number, without quotes or a unit.')])
      .describe('Scrolls to these px, or to a selector.'),
  })
  .partial()
  .refine((given) => ACTIONS.filter((action) => given[action] !== undefined).length === 1, {
    message: `A step has exactly one of "${ACTIONS.join('", "')}".`,
  })
  .refine(({ fill, value }) => (fill === undefined) === (value === undefined), {
    message: '"fill" and "value" go together, as in { "fill": "role=textbox", "value": "a@b.c" }.',
  }) as unknown as z.ZodType<Step, Step>;

export const stateFields = {
  steps: z.array(step).max(MAX_STEPS).optional().describe('One action each, in order.'),
  colorScheme: z.enum(['light', 'dark']).optional().describe("Default: the suite's."),
};

export function statesOf<T extends { steps?: Step[]; colorScheme?: string }>(state: z.ZodType<T>) {
  const name = z.string().regex(STATE_NAME, 'The name of a state has up to 60 letters, digits, - and _.');
  const some = state.refine(({ steps, colorScheme }) => Boolean(steps?.length || colorScheme), {
    message: 'A state needs "steps" or a "colorScheme".',
  });
  return z.record(name, some).refine((states) => Object.keys(states).length <= MAX_STATES, {
    message: `There are more than the limit of ${MAX_STATES} states.`,
  });
}

export const storedStates = statesOf(z.strictObject(stateFields));
