import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { limitsOf, regressionAgainst } from '#harness/judge/ceilings.js';
import { regressionOf } from '#harness/judge/regression.js';
import { DEFECT_KINDS, formatPlaces } from '#harness/model/defects.js';

/** The word in a column and row of a page of text. */
const word = (column, row) => ({ piece: 'word', x: 10 + column * 45, y: 10 + row * 22, width: 40, height: 14 });
const CARD = { piece: 'panel', x: 0, y: 0, width: 400, height: 300 };
const BUTTON = { piece: 'panel', x: 20, y: 200, width: 90, height: 30 };

/** Each piece is a place with its kind of defect, or with "right". */
function scored(score, ...pieces) {
  const placesOf = (kind) => formatPlaces(pieces.filter(([, state]) => state === kind).map(([place]) => place));
  const entries = DEFECT_KINDS.map((kind) => [kind, placesOf(kind)]).filter(([, places]) => places);
  return { score, defects: Object.fromEntries(entries) };
}

/** By way of a stored ceiling, as the gate goes. */
const ruleOf = (before, after) => regressionAgainst(limitsOf(before), after)?.rule;

describe('one word, while the score falls', () => {
  const OTHERS = ['swapped', 'mark', 'changed', 'displaced'];
  const change = (from, to, more) => ruleOf(scored(9, [word(1, 1), from]), { ...scored(5, [word(1, 1), to]), ...more });

  test.each(['right', 'style', 'position', 'shift', 'mark', 'changed', 'displaced'])('from %s', (from) => {
    expect(['lost', 'wording'].map((to) => change(from, to))).toEqual(['content-lost', 'wording-wrong']);
    for (const to of OTHERS) expect(change(from, to), to).toBe(to === from ? undefined : 'critical-defect');
    for (const to of ['differs', 'style', 'position']) expect(change(from, to), to).toBeUndefined();
  });

  test.each(['lost', 'wording', 'swapped', 'differs'])('from %s, it may become anything', (from) => {
    for (const to of ['lost', 'wording', 'differs', ...OTHERS]) expect(change(from, to), to).toBeUndefined();
  });

  test('without "failOnCriticalDefects", only a loss and other wording fail', () => {
    const rules = ['lost', 'wording', 'added', ...OTHERS].map((to) =>
      change('right', to, { failOnCriticalDefects: false }),
    );
    expect(rules).toEqual(['content-lost', 'wording-wrong', ...Array(5).fill(undefined)]);
  });
});

describe('added things', () => {
  const added = (score, ...places) => scored(score, ...places.map((place) => [place, 'added']));
  const before = added(9, word(0, 0), word(1, 0), BUTTON);

  test.each([
    ['moved with the page', [word(0, 7), word(1, 7), { ...BUTTON, y: 354 }], undefined],
    ['wrapped otherwise', [word(7, 0), word(0, 1), BUTTON], undefined],
    ['got a larger font', [word(0, 0), { ...word(1, 0), width: 48, height: 17 }, BUTTON], undefined],
    ['became one more of the same size', [word(0, 0), word(1, 0), word(2, 0), BUTTON], 'critical-defect'],
    ['gave way to one of another size', [word(0, 0), word(1, 0), CARD], 'critical-defect'],
    ['gave way to another kind', [word(0, 0), word(1, 0), { ...BUTTON, piece: 'word' }], 'critical-defect'],
  ])('that %s', (_, places, rule) => {
    expect(ruleOf(before, added(5, ...places))).toBe(rule);
  });

  test('the one that stayed in its place is not the new one', () => {
    const { defects } = regressionOf(added(9, word(0, 5)), added(5, word(0, 0), word(0, 5)));
    expect(defects).toEqual([{ kind: 'added', ...word(0, 0) }]);
  });
});

test.each([
  [0.9, 0, 'real-text-fell'],
  [0.9, 0.889, 'real-text-fell'],
  [0.9, undefined, 'real-text-fell'],
  [0.9, 0.89, undefined],
  [0.9, 1, undefined],
  [undefined, undefined, undefined],
])('real text that goes from %s to %s while the score falls to 0: %s', (from, to, rule) => {
  expect(ruleOf({ ...scored(9), realText: from }, { ...scored(0), realText: to })).toBe(rule);
});

test.each([
  [5, 'new-defect'],
  [5.04, 'new-defect'],
  [5.06, 'score-rose'],
  [4.99, undefined],
])('one defect for another, with the score going from 5 to %d: %s', (score, rule) => {
  expect(ruleOf(scored(5, [word(0, 0), 'position']), scored(score, [word(3, 9), 'position']))).toBe(rule);
});

test('the same defects pass within the margin, and a metric without matches is judged by its score', () => {
  const pieces = [word(0, 0), 'style'];
  expect([5.05, 5.06].map((score) => ruleOf(scored(5, pieces), scored(score, pieces)))).toEqual([
    undefined,
    'score-rose',
  ]);
  expect([5, 6].map((score) => ruleOf({ score: 5 }, { score }))).toEqual([undefined, 'score-rose']);
});

test('a lost card does not stand for the words and the button on it', () => {
  for (const piece of [word(1, 1), BUTTON]) {
    expect(ruleOf(scored(9, [CARD, 'lost']), scored(8, [CARD, 'lost'], [piece, 'lost']))).toBe('content-lost');
  }
});

test('a lost thing is the same where it is cut a little otherwise, or taken for another kind', () => {
  const again = { ...BUTTON, piece: 'picture', x: 22, width: 86 };
  expect(ruleOf(scored(9, [BUTTON, 'lost']), scored(8, [again, 'lost']))).toBeUndefined();
});

test('neighbouring words are named as one defect, and lost content comes first', () => {
  const after = scored(1, [word(5, 0), 'wording'], [word(0, 3), 'lost'], [word(1, 3), 'lost']);
  expect(regressionOf(scored(9), after).defects).toEqual([
    { kind: 'lost', piece: 'word', x: 10, y: 76, width: 85, height: 14 },
    { kind: 'wording', piece: 'word', x: 235, y: 10, width: 40, height: 14 },
  ]);
});

test('a page keeps its own ceiling, and no further word can be lost or garbled unnoticed', () => {
  const state = fc.constantFrom('right', 'right', 'lost', 'lost', 'wording', 'differs', 'style', 'position', 'shift');
  const check = (states, index, harm) => {
    const page = (score, all) => scored(score, ...all.map((each, at) => [word(at % 8, Math.floor(at / 8)), each]));
    const before = page(20, states.with(index, 'position'));
    expect(ruleOf(before, before)).toBeUndefined();
    expect(ruleOf(before, page(3, states.with(index, harm)))).toMatch(/content-lost|wording-wrong/);
  };
  const states = fc.array(state, { minLength: 64, maxLength: 64 });
  fc.assert(fc.property(states, fc.nat(63), fc.constantFrom('lost', 'wording'), check), { seed: 7, numRuns: 60 });
});

test('two lines that are now joined into one area are no new defect', () => {
  const before = { score: 5, defects: { position: 'word 20,181 576x14; word 21,211 395x19' } };
  const after = { score: 9, defects: { position: 'word 20,181 576x49; word 21,647 145x154' } };
  expect(regressionOf(before, after).defects).toEqual([
    { kind: 'position', piece: 'word', x: 21, y: 647, width: 145, height: 154 },
  ]);
});
