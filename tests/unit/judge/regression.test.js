import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { defectsOf } from '#harness/explain/defects.js';
import { limitsOf, regressionAgainst } from '#harness/judge/ceilings.js';
import { regressionOf } from '#harness/judge/regression.js';
import { parsePlaces } from '#harness/model/defects.js';

const NO_COST = { lost: 0, added: 0, wording: 0, style: 0, position: 0, shift: 0 };
const COSTS = {
  lost: { lost: 1 },
  added: { added: 0.6 },
  wording: { wording: 0.9 },
  unsure: { wording: 0.3 },
  style: { style: 0.1 },
  position: { position: 0.1 },
  shift: { shift: 0.05 },
};

/** The word in a column and row of a page of text. */
const word = (column, row) => ({ kind: 'word', x: 10 + column * 45, y: 10 + row * 22, width: 40, height: 14 });
const CARD = { kind: 'panel', x: 0, y: 0, width: 400, height: 300 };
const BUTTON = { kind: 'panel', x: 20, y: 200, width: 90, height: 30 };

function match(piece, state) {
  const cost = { ...NO_COST, ...COSTS[state] };
  const original = state === 'added' ? undefined : piece;
  const candidate =
    state === 'lost' ? undefined : { ...piece, ...(state === 'wording' && piece.text && { text: 'other' }) };
  return { original, candidate, weight: 1, cost, confidence: cost.wording > 0 ? 0.2 : 1 };
}

const scored = (score, ...pieces) => ({ score, defects: defectsOf(pieces.map((each) => match(...each))) });

/** By way of a stored ceiling, as the gate goes. */
const ruleOf = (before, after) => regressionAgainst(limitsOf(before), after)?.rule;

describe('one word, while the score falls', () => {
  test.each([
    ['right', 'lost', 'content-lost'],
    ['position', 'lost', 'content-lost'],
    ['style', 'lost', 'content-lost'],
    ['wording', 'lost', 'content-lost'],
    ['right', 'wording', 'wording-wrong'],
    ['shift', 'wording', 'wording-wrong'],
    ['lost', 'wording', undefined],
    ['lost', 'unsure', undefined],
    ['unsure', 'lost', undefined],
    ['unsure', 'wording', undefined],
    ['right', 'position', undefined],
    ['right', 'style', undefined],
  ])('from %s to %s: %s', (from, to, rule) => {
    expect(ruleOf(scored(9, [word(1, 1), from]), scored(5, [word(1, 1), to]))).toBe(rule);
  });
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
  const again = { ...BUTTON, kind: 'picture', x: 22, width: 86 };
  expect(ruleOf(scored(9, [BUTTON, 'lost']), scored(8, [again, 'lost']))).toBeUndefined();
});

test('neighbouring words are named as one defect, and lost content comes first', () => {
  const after = scored(1, [word(5, 0), 'wording'], [word(0, 3), 'lost'], [word(1, 3), 'lost']);
  expect(regressionOf(scored(9), after).defects).toEqual([
    { kind: 'lost', piece: 'word', x: 10, y: 76, width: 85, height: 14 },
    { kind: 'wording', piece: 'word', x: 235, y: 10, width: 40, height: 14 },
  ]);
});

describe('on pixels alone, a word that was right', () => {
  const piece = word(3, 3);
  const PHOTO = { ...CARD, kind: 'picture' };
  test.each([
    ['differs among shifted words', 'wording', [[word(2, 3), 'shift']], 'wording-wrong'],
    ['differs among words in another font', 'wording', [[word(2, 3), 'style']], undefined],
    ['is gone with its line among words in another font', 'lost', [[word(3, 2), 'style']], 'content-lost'],
    ['is gone from within such a line', 'lost', [[word(2, 3), 'style']], undefined],
    [
      'is gone from a photo among such words',
      'lost',
      [
        [word(3, 2), 'style'],
        [PHOTO, 'shift'],
      ],
      undefined,
    ],
    [
      'is gone, and one like it is left over nearby',
      'lost',
      [
        [word(2, 3), 'shift'],
        [word(0, 4), 'added'],
      ],
      undefined,
    ],
    [
      'is gone, and one is left over far away',
      'lost',
      [
        [word(2, 3), 'shift'],
        [word(0, 40), 'added'],
      ],
      'content-lost',
    ],
  ])('and %s', (_, state, others, rule) => {
    expect(ruleOf(scored(9, ...others), scored(5, [piece, state], ...others))).toBe(rule);
  });
});

test('a page that knows its text keeps its own ceiling, and no further word can be lost or garbled unnoticed', () => {
  const state = fc.constantFrom('right', 'right', 'lost', 'lost', 'wording', 'unsure', 'style', 'position', 'shift');
  const check = (states, index, harm) => {
    const page = (score, all) =>
      scored(score, ...all.map((each, at) => [{ ...word(at % 8, Math.floor(at / 8)), text: `w${at}` }, each]));
    const before = page(20, states.with(index, 'position'));
    expect(ruleOf(before, before)).toBeUndefined();
    expect(ruleOf(before, page(3, states.with(index, harm)))).toMatch(/content-lost|wording-wrong/);
  };
  const states = fc.array(state, { minLength: 64, maxLength: 64 });
  fc.assert(fc.property(states, fc.nat(63), fc.constantFrom('lost', 'wording'), check), { seed: 7, numRuns: 60 });
});

test('the ceiling of a long page in the wrong font stays short', () => {
  const pieces = Array.from({ length: 4000 }, (_, at) => [word(at % 8, 3 * Math.floor(at / 8)), 'style']);
  expect(parsePlaces(limitsOf(scored(30, ...pieces)).defects.style).length).toBeLessThanOrEqual(12);
});
