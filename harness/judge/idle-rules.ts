import type { Case, Project } from '../plan/case.js';
import type { Measurement } from '../run/results.js';
import { describeRule } from '../run/view/ignore.js';

/** Warns, on the views that it was meant for, about an ignore rule that covers no content in any of them. */
export function withIdleRuleWarnings(measurements: Measurement[]): Measurement[] {
  const keyOf = ({ rule, reason }: { rule: string; reason: string }): string => `${rule}\n${reason}`;
  const used = new Set(
    measurements.flatMap((each) => each.ignored?.rules.filter(({ share }) => share > 0).map(keyOf) ?? []),
  );
  return measurements.map((each) => {
    const idle = each.ignored?.rules.filter((part) => !used.has(keyOf(part))) ?? [];
    const warnings = idle.map(
      ({ rule, reason }) => `The ignore rule "${rule}" (${reason}) matches nothing in the original.`,
    );
    return idle.length > 0 ? { ...each, warnings: [...each.warnings, ...warnings] } : each;
  });
}

/** For a shard's results, since another shard may have found what a rule is for. */
export function withoutIdleRuleWarnings(measurements: Measurement[]): Measurement[] {
  const isIdle = (warning: string): boolean => /^The ignore rule ".* matches nothing in the original\.$/s.test(warning);
  return measurements.map((each) => ({ ...each, warnings: each.warnings.filter((warning) => !isIdle(warning)) }));
}

/** The rules whose `cases` or `views` fit nothing in a whole run. */
export function unappliedRules({ config }: Project, cases: Case[], measurements: Measurement[]): string[] {
  if (measurements.some(({ score }) => score === null)) return [];
  const applied = new Set(measurements.flatMap((each) => each.ignored?.rules.map(({ reason }) => reason) ?? []));
  const suites = [...new Set(cases.map(({ suite }) => config.suites[suite]))];
  return [config, ...suites]
    .flatMap(({ ignore = [] }) => ignore)
    .filter(({ reason }) => !applied.has(reason))
    .map((rule) => `The ignore rule "${describeRule(rule)}" (${rule.reason}) matches no case or view.`);
}
