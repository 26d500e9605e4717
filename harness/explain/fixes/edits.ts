import type { Declaration, StyleRule } from '../../model/styles.js';
import { groupBy } from '../causes/numbers.js';
import type { Knob } from './knobs.js';

/** A new value for a declaration, or a new declaration. */
export interface Edit {
  rule: StyleRule;
  declaration?: Declaration;
  property: string;
  value: string;
}

export interface Setting {
  knob: Knob;
  text: string;
}

export function keyOf({ rule, property }: Pick<Edit, 'rule' | 'property'>): string {
  return `${rule.id}|${property}`;
}

/** Knobs in one shorthand make one edit. */
export function editsOf(settings: Setting[]): (Edit & { settings: Setting[] })[] {
  return [...groupBy(settings, ({ knob }) => keyOf(knob)).values()].map((together) => {
    const { rule, declaration, property } = together[0].knob;
    let value = declaration?.value ?? '';
    for (const { knob, text } of together.toSorted((a, b) => b.knob.span[0] - a.knob.span[0])) {
      value = value.slice(0, knob.span[0]) + text + value.slice(knob.span[1]);
    }
    return { rule, declaration, property, value, settings: together };
  });
}
