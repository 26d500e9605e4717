import type { Ceilings } from '../judge/ceilings.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics.js';
import type { CriticResult, Finding, Report } from '../model/results.js';
import { findingText } from '../report/wording.js';
import { counted } from '../system/text.js';

/** What the critics hold against an attempt. */
export function criticLosses(before: Report, after: Report, ceilings: Ceilings['critics']): Diagnostic[] {
  return (after.critics ?? []).flatMap((is) => {
    const { name: critic, value } = is;
    const was = before.critics?.find(({ name }) => name === critic);
    if (is.status === 'error') {
      return diagnostic('critic-error', `The critic ${critic} could not run. ${is.message}`, {
        critic,
        cause: is.code,
      });
    }
    const ceiling = ceilings.get(critic)?.value ?? Infinity;
    if (value !== undefined && value > Math.max(ceiling, was?.value ?? -Infinity)) {
      const message = `The critic ${critic} measured ${value}, above its ceiling of ${ceiling}.`;
      return diagnostic('critic-ceiling-broken', message, { critic, value, ceiling });
    }
    // A model is first asked when the cheaper critics pass, and what it finds then may be old.
    const wasNotAsked =
      was?.status === 'skipped' && before.critics?.some(({ status }) => status === 'fail') && !isBuiltIn(is);
    const added = wasNotAsked ? undefined : addedFinding(was, is);
    if (!added) return [];
    const fields = { critic, rule: added.rule, file: added.file, line: added.line };
    return diagnostic('critic-finding', `The critic ${critic} objects: ${findingText(added)}`, fields);
  });
}

export function criticGain(before: Report, after: Report): Diagnostic | undefined {
  for (const was of (before.critics ?? []).filter(({ status }) => status === 'fail')) {
    const { name: critic, value: from } = was;
    const is = after.critics?.find(({ name }) => name === critic);
    if (!is || is.status === 'skipped') continue;
    const count = was.findings.length - is.findings.length;
    if (count > 0) {
      return diagnostic('findings-fixed', `It fixed ${counted(count, 'finding')} of the critic ${critic}.`, {
        critic,
        count,
      });
    }
    if ((is.value ?? Infinity) < (from ?? -Infinity)) {
      const message = `The critic ${critic} fell from ${from} to ${is.value}.`;
      return diagnostic('critic-fell', message, { critic, from, to: is.value });
    }
  }
  return undefined;
}

function isBuiltIn({ name }: CriticResult): boolean {
  return ['pastedPictures', 'semantics', 'codeQuality'].includes(name);
}

/** By count for each rule, since lines move. */
function addedFinding(was: CriticResult | undefined, is: CriticResult): Finding | undefined {
  const countOf = (critic: CriticResult | undefined, rule: string): number =>
    critic?.findings.filter((finding) => finding.rule === rule).length ?? 0;
  const grown = is.findings.filter(({ rule }) => countOf(is, rule) > countOf(was, rule));
  return grown.find(({ message }) => !was?.findings.some((each) => each.message === message)) ?? grown[0];
}
