import type { Code } from '../model/codes.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics.js';
import { formatScore } from '../report/figures.js';
import { counted } from '../system/text.js';
import type { Expectation, Fixture, FlakyView } from './types.js';

const FIXTURE_CODES: Record<Expectation, Code> = {
  match: 'acceptable-rejected',
  fail: 'fault-passes',
  critical: 'critical-defect-passes',
  region: 'fault-without-region',
  rank: 'ranked-wrongly',
};

/** The fixtures of one name and expectation, in the order of first appearance, with the acceptable ones first. */
export function groupsOf(fixtures: Fixture[]): Fixture[][] {
  const groups = new Map<string, Fixture[]>();
  for (const fixture of fixtures) {
    const key = `${fixture.expects} ${fixture.name}`;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(fixture);
  }
  const rank = ([{ expects }]: Fixture[]): number => ['match', 'fail', 'critical', 'rank', 'region'].indexOf(expects);
  return [...groups.values()].sort((a, b) => rank(a) - rank(b));
}

/** One sentence for each planted fault, about its worst view, and one for each of the user's pairs. */
export function fixtureProblems(fixtures: Fixture[]): Diagnostic[] {
  const problem = ({ expects, name, id, score, pass, below }: Fixture, message: string): Diagnostic =>
    diagnostic(FIXTURE_CODES[expects], message, { fixture: name, id, score, pass, below });
  return groupsOf(fixtures.filter(({ holds }) => !holds)).flatMap((group) => {
    if (group[0].name.startsWith('should-')) return group.map((each) => problem(each, `${each.id} ${faultOf(each)}.`));
    const sign = ['match', 'rank'].includes(group[0].expects) ? -1 : 1;
    const [worst] = [...group].sort((a, b) => sign * (a.score - b.score));
    const more = group.length > 1 ? `, as in ${counted(group.length - 1, 'more view')}` : '';
    return problem(worst, `"${worst.name}" in ${worst.id} ${faultOf(worst)}${more}.`);
  });
}

/** Restyled or shifted content is never critical, so the pass line must catch a gross fault by itself. */
export function passLineProblem(fixtures: Fixture[]): Diagnostic | undefined {
  const [lowest] = fixtures
    .filter(({ expects, holds, score, pass }) => expects === 'fail' && holds && score <= pass)
    .sort((a, b) => a.score - b.score);
  if (!lowest) return undefined;
  const { name, id, score, pass } = lowest;
  const message = `"${name}" in ${id} scores ${formatScore(score)}, and fails only by its critical defects. The line of ${pass} would pass as large a fault in style or layout.`;
  return diagnostic('pass-line-too-high', message, { fixture: name, id, score, pass });
}

function faultOf({ expects, score, regions, criticalDefects, pass, below = 0 }: Fixture): string {
  if (expects === 'rank') {
    return `has all its content, but scores ${formatScore(score)} against ${formatScore(below)} for "gutted", so deleting content would pay`;
  }
  if (expects === 'fail') return `is bad, but scores ${formatScore(score)} and passes the line of ${pass}`;
  if (expects === 'critical') return `is a critical defect, but none is found, and it passes at ${formatScore(score)}`;
  if (expects === 'region') return `is a fault, but no region marks it (score ${formatScore(score)})`;
  const found = criticalDefects > 0 ? counted(criticalDefects, 'critical defect') : counted(regions, 'region');
  const cause = score > pass ? `fails the line of ${pass}` : `has ${found}`;
  return `is acceptable, but scores ${formatScore(score)} and ${cause}`;
}

export function flakyProblems(views: FlakyView[]): Diagnostic[] {
  const byCase = new Map<string, FlakyView[]>();
  for (const each of views) {
    const id = each.id.slice(0, each.id.lastIndexOf('@'));
    byCase.set(id, [...(byCase.get(id) ?? []), each]);
  }
  return [...byCase.values()].map((group) => {
    const [{ id, score, places }] = group;
    const where = places.map(
      ({ x, y, width, height }) =>
        `${Math.round(width)} × ${Math.round(height)} px at ${Math.round(x)}, ${Math.round(y)}`,
    );
    const rules = [...new Set(group.flatMap((each) => each.rules.map((rule) => JSON.stringify(rule))))].slice(0, 8);
    const more =
      group.length > 1 ? `, as do ${counted(group.length - 1, 'more of its views', 'more of its views')}` : '';
    const message =
      `${id} is flaky: it scores ${formatScore(score)} against a second rendering of itself${more}. It moves in ${where.join('; ') || 'no one place'}. ` +
      `Stop that, or add to "ignore": ${rules.join(', ')}`;
    return diagnostic('flaky-original', message, { id, score });
  });
}
