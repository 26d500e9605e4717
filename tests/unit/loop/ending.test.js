import { expect, test } from 'vitest';
import { flagsOf } from '../../../harness/loop/flags.js';
import { endingOf, nothingToResume } from '../../../harness/loop/wording.js';
import { reportOf } from './reports.js';

const [passing, failing] = [reportOf({ a: 0 }), reportOf({ a: 9 })];
const start = { mean: 9, views: 1, passed: 0, findings: 0 };
const stateWith = (more) => ({ agent: 'x', stopped: 'success', attempts: [], start, budget: { stall: 2 }, ...more });

test.each([
  [{}, passing, 'success', /^The check passed after 0 attempts, with 0 kept\./],
  [{ holdout: { status: 'fail' } }, passing, 'holdout-failed', /^The visible views passed .* but the holdout failed\./],
  [{ holdout: { status: 'error' } }, passing, 'holdout-unmeasured', /but the holdout could not be measured/],
  [{}, failing, 'unsteady', /but not when they were checked afresh/],
  [{ stopped: 'minutes' }, failing, 'stopped-on-minutes', /^The budget of minutes ran out/],
])('the first line of the ending gives the reason for its status: %j', (state, after, code, message) => {
  expect(endingOf(stateWith(state), after)).toMatchObject({ code, message: expect.stringMatching(message) });
});

test('with nothing to resume, it says why, and what to do about a failing holdout', () => {
  const { code, message } = nothingToResume({ holdout: { status: 'fail' }, branch: 'b', message: 'Before: mean 97.' });
  expect(code).toBe('nothing-to-resume');
  expect(message).toMatch(/nothing to resume.*\n.*holdout rotate.*\n.*earlier version of the score/);
});

test.each([
  [true, /The agent itself failed each time/],
  [undefined, /the check may be wrong/],
])('a stall names its likely cause', (agentFailed, message) => {
  const attempts = Array(2).fill({ kept: false, restored: [], agentFailed, agentSeconds: 9, checkSeconds: 1 });
  expect(
    flagsOf(stateWith({ stopped: 'stall', attempts, setupSeconds: 1 }), { suites: {} }, failing, failing),
  ).toMatchObject([{ kind: 'stall', code: 'stall', message: expect.stringMatching(message) }]);
});
