import type { Declaration, StyleRule } from '../../model/styles.js';
import { groupBy } from '../causes/numbers.js';
import { longhandsOf } from '../css/longhands.js';
import type { ClassList } from './classes/class-lists.js';
import type { Utility } from './classes/utilities.js';
import type { Tunable } from './tunable.js';

/** Puts one class in place of another in these lists. Without `from` it is added, and a `to` without a name removes `from`. */
export interface Swap {
  lists: ClassList[];
  from?: Utility;
  to: Utility;
}

/** A new value for a declaration, a new declaration, or another class. Then `rule` tells only where the class holds. */
export interface Edit {
  rule: StyleRule;
  declaration?: Declaration;
  property: string;
  value: string;
  swap?: Swap;
}

/** A tunable, and the CSS value that it is set to. */
export interface TunedValue {
  tunable: Tunable;
  text: string;
}

export function keyOf({ rule, property, swap }: Omit<Edit, 'value'>): string {
  return (swap ? [swap.lists.map(({ id }) => id), swap.to.family, swap.to.variant] : [rule.id, property]).join('|');
}

/** Tunables in one shorthand make one edit. */
export function editsOf(settings: TunedValue[]): (Edit & { settings: TunedValue[] })[] {
  return [...groupBy(settings, ({ tunable }) => keyOf(tunable)).values()].map((together) => {
    const { rule, declaration, property, swap } = together[0].tunable;
    const edit = { rule, declaration, property, settings: together };
    if (swap) return { ...edit, value: together[0].text, swap: { ...swap, to: classFor(together[0], swap) } };
    let value = declaration?.value ?? '';
    const inPlace = together
      .filter(({ tunable }) => !tunable.sides)
      .sort((a, b) => b.tunable.span[0] - a.tunable.span[0]);
    for (const [index, { tunable, text }] of inPlace.entries()) {
      if (index > 0 && (!declaration || tunable.span[1] > inPlace[index - 1].tunable.span[0])) continue;
      value = value.slice(0, tunable.span[0]) + text + value.slice(tunable.span[1]);
    }
    return { ...edit, value: together.reduce((whole, setting) => withSides(property, whole, setting), value) };
  });
}

/** A value that no class has is a probe, which only the live page sees. */
function classFor({ tunable, text }: TunedValue, { from, to }: Swap): Utility {
  const own = (from ?? to).declarations;
  const probed = (from && tunable.declaration) ?? own.find(({ property }) => !property.startsWith('--'));
  const declarations = own.map((each) => (each.value === probed?.value ? { ...each, value: text } : each));
  return tunable.scale?.get(text) ?? { ...to, declarations };
}

/** Written as shortly as CSS allows. */
function withSides(property: string, value: string, { tunable: { sides }, text }: TunedValue): string {
  if (!sides) return value;
  const all = [...longhandsOf(property, value).values()].map((part, side) =>
    sides.includes(side) ? text : part.value,
  );
  while (all.length > 1 && all.at(-1) === all[Math.max(0, all.length - 3)]) all.pop();
  return all.join(' ');
}
