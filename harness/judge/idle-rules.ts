import { type Diagnostic, diagnostic, withoutWarning, withWarnings } from '../model/diagnostics.js';
import type { Measurement } from '../model/results.js';
import { describeRule } from '../pair/ignore.js';
import type { Case, Project } from '../plan/case.js';

/** Warns, on the views that it was meant for, about an ignore rule that covers no content in any of them. */
export function withIdleRuleWarnings(measurements: Measurement[]): Measurement[] {
  const keyOf = ({ rule, reason }: { rule: string; reason: string }): string => `${rule}\n${reason}`;
  const used = new Set(
    measurements.flatMap((each) => each.ignored?.rules.filter(({ share }) => share > 0).map(keyOf) ?? []),
  );
  return measurements.map((each) => {
    const idle = each.ignored?.rules.filter((part) => !used.has(keyOf(part))) ?? [];
    const warnings = idle.map(({ rule, reason }) =>
      diagnostic('ignore-rule-idle', `The ignore rule "${rule}" (${reason}) matches nothing in the original.`, {
        rule,
        reason,
      }),
    );
    return idle.length > 0 ? withWarnings(each, warnings) : each;
  });
}

/** For a shard's results, since another shard may have found what a rule is for. */
export function withoutIdleRuleWarnings(measurements: Measurement[]): Measurement[] {
  return measurements.map((each) => withoutWarning(each, 'ignore-rule-idle'));
}

/** The rules whose `cases` or `views` fit nothing in a whole run. */
export function unappliedRules({ config }: Project, cases: Case[], measurements: Measurement[]): Diagnostic[] {
  if (measurements.some(({ score }) => score === null)) return [];
  const applied = new Set(measurements.flatMap((each) => each.ignored?.rules.map(({ reason }) => reason) ?? []));
  const suites = [...new Set(cases.map(({ suite }) => config.suites[suite]))];
  return [config, ...suites]
    .flatMap(({ ignore = [] }) => ignore)
    .filter(({ reason }) => !applied.has(reason))
    .map((rule) =>
      diagnostic(
        'ignore-rule-unused',
        `The ignore rule "${describeRule(rule)}" (${rule.reason}) matches no case or view.`,
        { rule: describeRule(rule), reason: rule.reason },
      ),
    );
}
