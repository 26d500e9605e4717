import type { Project } from '../plan/case.js';
import { type CriticResult, type Report, type Result, type Status, worstStatus } from '../run/results.js';
import { counted, listed } from '../support/text.js';
import { breach, type CaseCeilings, type Ceilings, isKnownFailure, viewId } from './ceilings.js';
import { judgeByPassLine } from './pass-line.js';
import { changedBasis, differingParts, environmentChanges, type Standing } from './standing.js';

const RAISE = '"fidelity ratchet --raise GLOB --reason TEXT"';
const NOW_WORKS = 'This known failure works now. "fidelity ratchet" gives it a ceiling.';
export const CEILING_RULE = 'ceiling';

interface Judged {
  result: Result;
  /** What differs from the machine that recorded the ceiling, where the view broke it. */
  changes?: string[];
  /** What it comes to where a changed machine is let through. */
  onAnyMachine: Status;
}

/** Holds every view and every critic's number to its ceiling. No view excuses another. */
export function judgeByCeilings(project: Project, report: Report, standings: Standing[], ceilings: Ceilings): Report {
  const judged = standings.flatMap((standing) => [
    ...standing.results.map((result) => judgeView(result, standing)),
    ...standing.obsolete.flatMap((view) => judgeObsolete(view, standing)),
  ]);
  const critics = judgeCritics(project, report.critics ?? [], ceilings);
  const ofCritics = critics.flatMap(({ status }) => (status === 'skipped' ? [] : [status]));
  const results = judged.map(({ result }) => result);
  const environment = [...new Set(judged.flatMap(({ changes }) => changes ?? []))];
  const known = results.filter(({ knownFailure }) => knownFailure).length;
  const notes = [
    results.length === 0 && 'Nothing was measured: the run has no views.',
    known > 0 && `${counted(known, 'view is a known failure', 'views are known failures')}, which blocks no merge.`,
    environment.length > 0 &&
      `The environment changed since the ceilings were recorded: ${listed(environment)}. That, and not the converter, ` +
        `may be why they broke. Run the gate where they were recorded, or record them anew with ${RAISE}.`,
  ];
  return {
    ...report,
    status: worstStatus([...results.map((each) => (each.knownFailure ? 'pass' : each.status)), ...ofCritics]),
    message: notes.filter(Boolean).join('\n') || undefined,
    results,
    critics: critics.length > 0 ? critics : undefined,
    gate: {
      environment,
      statusOnAnyMachine: worstStatus([...judged.map(({ onAnyMachine }) => onAnyMachine), ...ofCritics]),
      loosened: [],
    },
  };
}

function judgeView(found: Result, standing: Standing): Judged {
  const result = withoutVerdict(found);
  const as = (status: Status, more: Partial<Result> = {}): Judged => ({
    result: { ...result, status, ...more },
    onAnyMachine: more.knownFailure ? 'pass' : status,
  });
  if (result.score === null && result.fault !== 'candidate') return as('error');
  if (result.auto && standing.subject) {
    const { status, message } = judgeByPassLine(result, standing.subject.settings);
    const rule = `This width lies at a breakpoint, so it has no ceiling and must reach the pass line of ${result.pass}.`;
    return as(status, { message: message ?? (status === 'fail' ? rule : undefined) });
  }
  const { views = {} } = standing.recorded ?? {};
  const ceiling = Object.hasOwn(views, result.view) ? views[result.view] : undefined;
  if (isKnownFailure(ceiling)) {
    return result.score === null
      ? as('fail', { knownFailure: true })
      : as('pass', { warnings: [...result.warnings, NOW_WORKS] });
  }
  if (result.score === null) return as('fail', { ceiling: ceiling?.score });
  if (!ceiling) {
    const message = result.unstable
      ? 'It has no ceiling, and gets none while its picture does not come to rest. Stop what moves.'
      : 'It has no ceiling. Record one with "fidelity ratchet", and commit baselines/.';
    return as('fail', { message });
  }
  result.ceiling = ceiling.score;
  const changed = changedBasis(result, ceiling, standing);
  if (changed) {
    return as('fail', { message: `${changed} since its ceiling was recorded. Undo that, or accept it with ${RAISE}.` });
  }
  const broken = breach(result, ceiling);
  if (!broken) return as('pass');
  const [was, now] = [standing.recorded?.environment, standing.environment];
  const changes = environmentChanges(was, now);
  if (changes.length === 0) return as('fail', { message: `${broken} Mend it, or accept it with ${RAISE}.` });
  const { result: excused } = as('error', { message: `${broken} But ${listed(changes)} changed since.` });
  // The project's fonts are the branch's own doing.
  return {
    result: excused,
    changes,
    onAnyMachine: differingParts(was, now).includes('projectFonts') ? 'error' : 'pass',
  };
}

/** A stored report may have been judged before, by the pass line or by other ceilings. */
function withoutVerdict({ ceiling: _ceiling, knownFailure: _known, ...result }: Result): Result {
  const warnings = result.warnings.filter((warning) => warning !== NOW_WORKS);
  return { ...result, warnings, message: result.score === null ? result.message : undefined };
}

function judgeObsolete(view: string, { id, recorded, subject }: Standing): Judged[] {
  const { suite, case: name, views } = recorded as CaseCeilings;
  const ceiling = views[view];
  // A surplus view that has gone away is a mended one.
  if (isKnownFailure(ceiling) && subject) return [];
  const result: Result = {
    id: viewId(id, view),
    view,
    status: 'fail',
    suite,
    case: name,
    score: null,
    message: 'It has a ceiling, but did not run. Bring it back, or drop it with "fidelity ratchet --prune".',
    warnings: [],
    regions: [],
    images: {},
    pass: subject?.settings.pass ?? 0,
    ceiling: isKnownFailure(ceiling) ? undefined : ceiling.score,
    obsolete: true,
  };
  return [{ result, onAnyMachine: 'fail' }];
}

function judgeCritics(project: Project, found: CriticResult[], ceilings: Ceilings): CriticResult[] {
  const failed = (critic: CriticResult, message: string, fix: string): CriticResult => ({
    ...critic,
    status: 'fail',
    findings: [{ rule: CEILING_RULE, message, fix }],
  });
  const critics = withoutCeilingVerdicts(found).map((critic): CriticResult => {
    const ceiling = ceilings.critics.get(critic.name)?.value;
    if (critic.status !== 'pass' || (critic.value === undefined && ceiling === undefined)) return critic;
    if (ceiling === undefined) return failed(critic, 'Its number has no ceiling.', 'Run "fidelity ratchet".');
    if (critic.value === undefined) {
      return failed(critic, 'It has a ceiling, but gave no number.', 'Undo that, or run "fidelity ratchet --prune".');
    }
    if (critic.value <= ceiling) return { ...critic, ceiling };
    const message = `${critic.value} is above its ceiling of ${ceiling}.`;
    return failed({ ...critic, ceiling }, message, `Mend it, or accept it with ${RAISE}.`);
  });
  const gone = [...ceilings.critics.keys()].filter((name) => !Object.hasOwn(project.config.critics ?? {}, name));
  return [
    ...critics.filter(({ name }) => !gone.includes(name)),
    ...gone.map((name) =>
      failed(
        { name, status: 'fail', findings: [], warnings: [], seconds: 0 },
        'It has a ceiling, but did not run.',
        'Bring it back, or run "fidelity ratchet --prune".',
      ),
    ),
  ];
}

/** The critics as they were before a gate held them to their ceilings. */
export function withoutCeilingVerdicts(critics: CriticResult[]): CriticResult[] {
  return critics.map(({ ceiling: _ceiling, ...critic }) =>
    critic.findings.length === 1 && critic.findings[0].rule === CEILING_RULE
      ? { ...critic, status: 'pass', findings: [] }
      : critic,
  );
}
