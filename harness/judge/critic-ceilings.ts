import type { CriticResult } from '../model/results.js';
import type { Project } from '../plan/case.js';
import type { Ceilings } from './ceilings.js';

export const RAISE = '"fidelity ratchet --raise GLOB --reason TEXT"';

const VERDICTS = {
  'ceiling-missing': 'Run "fidelity ratchet".',
  'ceiling-broken': `Fix it, or accept it with ${RAISE}.`,
  'ceiling-obsolete': 'Bring it back, or run "fidelity ratchet --prune".',
};

/** Holds each critic's number to its ceiling. */
export function judgeCritics({ config }: Project, found: CriticResult[], ceilings: Ceilings): CriticResult[] {
  const critics = beforeCeilings(found).map((critic): CriticResult => {
    const { status, value } = critic;
    const ceiling = ceilings.critics.get(critic.name)?.value;
    if (status !== 'pass' || (value === undefined && ceiling === undefined)) return critic;
    if (ceiling === undefined) return failed(critic, 'ceiling-missing', 'Its number has no ceiling.');
    if (value === undefined) return failed(critic, 'ceiling-obsolete', 'It has a ceiling, but gave no number.');
    if (value <= ceiling) return { ...critic, ceiling };
    return failed({ ...critic, ceiling }, 'ceiling-broken', `${value} is above its ceiling of ${ceiling}.`);
  });
  const gone = [...ceilings.critics.keys()].filter((name) => !Object.hasOwn(config.critics ?? {}, name));
  const absent = (name: string): CriticResult => ({ name, status: 'fail', findings: [], warnings: [], seconds: 0 });
  return [
    ...critics.filter(({ name }) => !gone.includes(name)),
    ...gone.map((name) => failed(absent(name), 'ceiling-obsolete', 'It has a ceiling, but did not run.')),
  ];
}

function failed(critic: CriticResult, code: keyof typeof VERDICTS, message: string): CriticResult {
  const fields = { value: critic.value, ceiling: critic.ceiling };
  return { ...critic, status: 'fail', code, fields, findings: [{ rule: 'ceiling', message, fix: VERDICTS[code] }] };
}

/** The critics of a stored report, as they were before a gate held them to their ceilings. */
export function beforeCeilings(critics: CriticResult[]): CriticResult[] {
  return critics.map(({ ceiling: _ceiling, ...critic }) =>
    Object.hasOwn(VERDICTS, critic.code ?? '')
      ? { ...critic, status: 'pass', code: undefined, fields: undefined, findings: [] }
      : critic,
  );
}
