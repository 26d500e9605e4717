import { breach, type Ceilings } from '../judge/ceilings.js';
import { formatScore } from '../report/figures.js';
import { findingText } from '../report/wording.js';
import type { CriticResult, Report, Result } from '../run/results.js';
import type { Box } from '../score/types.js';
import { counted } from '../support/text.js';
import { meanOf, standingOf } from './state.js';

export interface Decision {
  kept: boolean;
  reason: string;
}

export interface Evidence {
  before: Report;
  after: Report;
  ceilings: Pick<Ceilings, 'views' | 'critics'>;
  /** For each view that lost content, where the original has it. */
  lost: Map<string, Box>;
}

/** Whether an attempt is kept. It must gain something, and no gain makes up for a loss. */
export function decide(evidence: Evidence): Decision {
  const [loss, ...more] = [...lossesOfViews(evidence), ...lossesOfCritics(evidence)];
  if (loss)
    return {
      kept: false,
      reason: more.length > 0 ? `${loss} (And ${counted(more.length, 'more loss', 'more losses')}.)` : loss,
    };
  const { before, after } = evidence;
  // "auto" widths come and go with the candidate's breakpoints, so only those of both runs are compared.
  const now = new Map(after.results.map((result) => [result.id, result]));
  const compared = before.results.filter(({ id, auto }) => !auto || now.has(id));
  const was = meanOf(compared.map(({ score }) => score));
  const is = meanOf(compared.map(({ id }) => (now.has(id) ? (now.get(id) as Result).score : 0)));
  const [from, to] = [before, after].map((report) => formatScore(standingOf(report).mean));
  if (is < was - 1e-9) return { kept: true, reason: `The mean fell from ${from} to ${to}.` };
  const gain = gainOfCritics(before.critics ?? [], after.critics ?? []);
  if (gain) return { kept: true, reason: gain };
  const mended = compared.find((result) => rankOf(now.get(result.id)) > rankOf(result));
  if (mended && is <= was + 1e-9) return { kept: true, reason: `${mended.id} is mended.` };
  if (after.status === 'pass' && before.status !== 'pass') return { kept: true, reason: 'The check passes.' };
  return {
    kept: false,
    reason: is > was + 1e-9 ? `The mean rose from ${from} to ${to}.` : `The mean stayed at ${from}.`,
  };
}

function rankOf(result: Result | undefined): number {
  if (result?.status === 'pass') return 2;
  return typeof result?.score === 'number' ? 1 : 0;
}

function lossesOfViews({ before, after, ceilings, lost }: Evidence): string[] {
  const error = after.results.find(({ status }) => status === 'error');
  if (error) return [`${error.id} could not be measured. ${error.message}`];
  if (after.results.length === 0) return [`Nothing could be measured. ${after.message}`];
  const now = new Map(after.results.map((result) => [result.id, result]));
  const known = new Set(before.results.map(({ id }) => id));
  const surplus = after.results.filter(({ id, score, auto }) => score === null && !auto && !known.has(id));
  return [
    ...before.results.flatMap((was) => {
      const is = now.get(was.id);
      if (was.score === null || (!is && was.auto)) return [];
      const loss = lossOfView(was, is, ceilings, lost.get(was.id));
      return loss ? `${was.id} ${loss}` : [];
    }),
    ...surplus.map(({ id, message }) => `${id} is new, and has no score. ${message}`),
  ];
}

function lossOfView(
  was: Result,
  is: Result | undefined,
  ceilings: Evidence['ceilings'],
  lost?: Box,
): string | undefined {
  if (!is || is.score === null) return `lost its score. ${is?.message ?? ''}`.trim();
  if (is.digests?.original !== was.digests?.original || is.digests?.settings !== was.digests?.settings) {
    return 'was measured against another original or mask: something changed them during the check.';
  }
  if (is.unstable && !was.unstable) return 'no longer comes to rest, so its score cannot be trusted.';
  if (was.status === 'pass' && is.status !== 'pass') return `lost its pass, and scores ${formatScore(is.score)}.`;
  const ceiling = ceilings.views.get(was.id);
  const broken = ceiling && breach(is, ceiling);
  // A ceiling that was broken before the attempt only bars getting worse.
  if (broken && (!breach(was, ceiling) || is.score > (was.score as number))) return `breaks its ceiling. ${broken}`;
  if (!lost) return undefined;
  return `lost content: something was removed that looks like what the original has at x ${Math.round(lost.x)}, y ${Math.round(lost.y)}. Make that part match first.`;
}

function lossesOfCritics({ before, after, ceilings }: Evidence): string[] {
  return (after.critics ?? []).flatMap((is) => {
    const was = before.critics?.find(({ name }) => name === is.name);
    if (is.status === 'error') return `The critic ${is.name} could not run. ${is.message}`;
    const ceiling = ceilings.critics.get(is.name)?.value ?? Infinity;
    if (is.value !== undefined && is.value > Math.max(ceiling, was?.value ?? -Infinity)) {
      return `The critic ${is.name} measured ${is.value}, above its ceiling of ${ceiling}.`;
    }
    // A model is first asked when the cheaper critics pass, and what it finds then may be old.
    const wasNotAsked =
      was?.status === 'skipped' && before.critics?.some(({ status }) => status === 'fail') && !isBuiltIn(is);
    const added = wasNotAsked ? undefined : addedFinding(was, is);
    return added ? `The critic ${is.name} objects: ${findingText(added)}` : [];
  });
}

function isBuiltIn({ name }: CriticResult): boolean {
  return name === 'pastedPictures' || name === 'codeQuality';
}

/** By count for each rule, since lines move. */
function addedFinding(was: CriticResult | undefined, is: CriticResult): CriticResult['findings'][number] | undefined {
  const countOf = (critic: CriticResult | undefined, rule: string): number =>
    critic?.findings.filter((finding) => finding.rule === rule).length ?? 0;
  const grown = is.findings.filter(({ rule }) => countOf(is, rule) > countOf(was, rule));
  return grown.find(({ message }) => !was?.findings.some((each) => each.message === message)) ?? grown[0];
}

function gainOfCritics(before: CriticResult[], after: CriticResult[]): string | undefined {
  for (const was of before.filter(({ status }) => status === 'fail')) {
    const is = after.find(({ name }) => name === was.name);
    if (!is || is.status === 'skipped') continue;
    const gone = was.findings.length - is.findings.length;
    if (gone > 0) return `${counted(gone, 'finding')} of the critic ${was.name} went.`;
    if ((is.value ?? Infinity) < (was.value ?? -Infinity))
      return `The critic ${was.name} fell from ${was.value} to ${is.value}.`;
  }
  return undefined;
}
