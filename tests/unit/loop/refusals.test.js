import { expect, test } from 'vitest';
import { nextRefusals } from '../../../harness/loop/refusals.js';

/** Each stop is its outcome, with a + where a hook had sent the agent back. */
function refusedOf(stops, limit = 2) {
  let state = { count: 0 };
  return stops.split(' ').map((stop) => {
    state = nextRefusals(state, { outcome: stop[0], wasSentBack: stop[1] === '+' }, limit);
    return state.refuse ? 'no' : 'ok';
  });
}

test.each([
  ['gives up at its limit', 'a b+ c+ d+ e+', 'no no ok ok ok'],
  ['leaves a later turn alone that changed nothing', 'a a+ a+ a a', 'no no ok ok ok'],
  ['starts again in a later turn that changed the outcome', 'a a+ a+ b b+ b+', 'no no ok no no ok'],
  ['is bounded for an agent that never says that it was sent back', 'a b c d e f', 'no no ok no no ok'],
])('the stop hook %s', (_name, stops, answers) => {
  expect(refusedOf(stops).join(' ')).toBe(answers);
});

test('a limit of 0 never refuses', () => {
  expect(refusedOf('a b', 0)).toEqual(['ok', 'ok']);
});
