import type { CauseKind, CssPlace, Fix, ViewCause } from '../../model/causes.js';
import { listed } from '../../system/text.js';
import { highest, rounded, sum } from '../causes/numbers.js';

/** A fix that applies to a view, and how much nearer it brought the layout. */
export interface TriedFix {
  fix: Fix;
  longhand: string;
  subjects: string[];
  gain: number;
}

interface Scored {
  score: number;
  causes?: ViewCause[];
}

const KINDS: [RegExp, CauseKind][] = [
  [/^color$/, 'colour'],
  [/^background/, 'background'],
  [/^padding/, 'padding'],
  [/^margin|gap$/, 'gap'],
  [/^(m..-)?width$/, 'width'],
  [/^(m..-)?height$/, 'height'],
  [/^grid/, 'columns'],
];

/**
 * A view's causes once fixes have been tried. The fixes share the points that they were measured to save, and the
 * rest of the score goes to the causes that are left with them applied.
 */
export function causesWithFixes(before: Scored, after: Scored, tried: TriedFix[]): ViewCause[] {
  const saved = Math.max(0, before.score - after.score);
  const isAt = (fix: Fix) => (place: CssPlace) =>
    place.selector === fix.selector && place.media === fix.media && place.property === fix.property;
  const named = tried.map(({ fix }) =>
    (before.causes ?? []).filter(({ declarations }) => declarations?.some(isAt(fix))),
  );
  const sharers = (cause: ViewCause): number => named.filter((causes) => causes.includes(cause)).length;
  const known = named.map((causes) => sum(causes, (cause) => cause.cost / sharers(cause)));
  const unknown = Math.max(saved / 10, saved - sum(known, (cost) => cost));
  const gains = sum(tried, ({ gain }) => gain) || 1;
  const weights = tried.map(({ gain }, index) => known[index] + (unknown * gain) / gains);
  const total = sum(weights, (weight) => weight) || 1;
  const fixed = tried.map(({ fix, longhand, subjects }, index): ViewCause => {
    const { was, ...place } = fix;
    const { region, box } = highest(named[index], ({ cost }) => cost) ?? {};
    const subject = listed(subjects, 2) || fix.selector;
    return {
      kind: KINDS.find(([pattern]) => pattern.test(longhand))?.[1] ?? (longhand as CauseKind),
      key: ['fix', fix.file, fix.line, fix.media, fix.selector, fix.property].join('|'),
      hint:
        was === undefined
          ? `${subject} should have ${fix.property}: ${fix.value}`
          : `The ${fix.property} of ${subject} is ${was}, and should be ${fix.value}`,
      found: was,
      wanted: fix.value,
      declarations: was === undefined ? undefined : [{ ...place, value: was }],
      cost: rounded((saved * weights[index]) / total, 3),
      region,
      box,
      fix,
    };
  });
  // Their regions are those of the fixed page, and a value that a fix has set is not in the user's files.
  const left = (after.causes ?? [])
    .filter(({ declarations = [] }) => !tried.some(({ fix }) => declarations.slice(0, 1).some(isAt(fix))))
    .map(({ region: _region, declarations, ...cause }) => ({
      ...cause,
      declarations: declarations?.filter((place) => !tried.some(({ fix }) => isAt(fix)(place))),
      cost: rounded(cause.cost * Math.min(1, before.score / after.score), 3),
    }));
  return [...fixed, ...left].sort((a, b) => b.cost - a.cost);
}
