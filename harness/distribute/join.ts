import { warned, warningsIn } from '../model/diagnostics.js';
import { FidelityError } from '../model/errors.js';
import { type CriticResult, type Measurement, type Status, worstStatus } from '../model/results.js';
import { inNaturalOrder } from '../system/text.js';

/** Joins what the parts of a run found, given in the order of the parts, into the order of a whole run. */
export function joinParts<T extends Measurement>(parts: T[][]): T[] {
  const byCase = new Map<string, Map<string, T>>();
  for (const each of parts.flat()) {
    const id = `${each.suite}/${each.case}`;
    const views = byCase.get(id) ?? new Map<string, T>();
    // Every part of a case reports a fault that hit it as a whole.
    if (each.view !== '' && views.has(each.view)) {
      throw new FidelityError(
        'measured-twice',
        `${each.id} was measured twice, so the machines disagree on the views of ${id}. Run it again.`,
        { id: each.id },
      );
    }
    byCase.set(id, views.set(each.view, each));
  }
  return [...byCase].sort(([a], [b]) => inNaturalOrder(a, b)).flatMap(([, views]) => [...views.values()]);
}

/** One result for each critic, from those of the parts. A part that skipped a critic has no say on it. */
export function joinCritics(parts: CriticResult[][]): CriticResult[] {
  const all = parts.flat();
  return [...new Set(all.map(({ name }) => name))].map((name) => {
    const own = all.filter((each) => each.name === name);
    const judged = own.filter(({ status }) => status !== 'skipped');
    if (judged.length === 0) return own[0];
    const status = worstStatus(judged.map((each) => each.status as Status));
    const findings = judged.flatMap((each) => each.findings);
    return {
      ...(judged.find((each) => each.status === status) as CriticResult),
      findings: [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()],
      ...warned(judged.flatMap(warningsIn)),
      seconds: Math.round(judged.reduce((sum, { seconds }) => sum + seconds, 0) * 100) / 100,
    };
  });
}
