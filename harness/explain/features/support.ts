// How well a converter supports each feature that the corpus uses.
import type { ViewCause } from '../../model/causes.js';
import type { Feature, Sample, Support } from '../../model/features.js';
import { inNaturalOrder } from '../../system/text.js';
import { groupBy, sum } from '../causes/numbers.js';
import type { PlacedSample, SampleCause } from './causes.js';

interface Row extends Pick<Support, 'feature' | 'variant' | 'cost'> {
  /** Whether each shape is right. */
  shapes: Map<string, boolean>;
  files: Set<string>;
}

/** Of one suite. Costs are the sums over its views. */
export function supportOf(samples: PlacedSample[], causes: SampleCause[], ofFonts: ViewCause[]): Support[] {
  const causesOf = groupBy(causes, ({ at }) => at);
  const rows = new Map<string, Row>();
  for (const at of samples) {
    const shape = `${at.sample.shape} ${at.view}`;
    for (const [key, uses] of groupBy(at.features, ({ name, variant }) => `${name}\n${variant}`)) {
      const [{ name, variant }] = uses;
      const row = rows.get(key) ?? { feature: name, variant, cost: 0, shapes: new Map(), files: new Set() };
      rows.set(key, row);
      row.shapes.set(shape, row.shapes.get(shape) !== false && uses.every((use) => isRight(at.sample, use)));
      row.files.add(at.file);
      row.cost += sum(causesOf.get(at) ?? [], ({ cause }) =>
        [cause.feature, ...(cause.together ?? [])].includes(name) ? cause.cost : 0,
      );
    }
  }
  for (const { feature, font, cost } of ofFonts) {
    const row = rows.get(`${feature}\n${font?.wanted}`);
    if (row) row.cost += cost;
  }
  return [...rows.values()].map(({ feature, variant, shapes, files, cost }) => ({
    suite: samples[0].suite,
    feature,
    variant,
    shapes: shapes.size,
    files: files.size,
    right: sum(shapes.values(), Number),
    cost,
  }));
}

/** What could not be seen is not right. */
function isRight({ faults, tested, isObscured }: Sample, { explains }: Feature): boolean {
  if (faults.some(({ kind }) => explains.includes(kind))) return false;
  return tested.includes(explains[0]) || !isObscured;
}

/** The costliest first, and then those with the most wrong shapes. */
export function inSupportOrder(a: Support, b: Support): number {
  const nameOf = ({ suite, feature, variant = '' }: Support): string => `${feature} ${variant} ${suite}`;
  return b.cost - a.cost || b.shapes - b.right - (a.shapes - a.right) || inNaturalOrder(nameOf(a), nameOf(b));
}
