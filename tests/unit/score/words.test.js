import { describe, expect, test } from 'vitest';
import { Alignment } from '#harness/score/text/align.js';
import { realTextOf } from '#harness/score/text/real-text.js';
import { wordsOf } from '#harness/score/text/words.js';

/** Each line is runs set apart by `|`, which touch where no space stands between them. A letter is 8 px wide. */
function layoutOf(...lines) {
  let element = 0;
  const texts = lines.flatMap((line, row) =>
    [...line.matchAll(/[^|]+/g)].map(({ 0: text, index }, run) => ({
      text,
      element: element++,
      words: [...text.matchAll(/\S+/g)].map(({ 0: word, index: at }) => ({
        text: word,
        x: 8 * (index - run + at),
        y: 24 * row,
        width: 8 * word.length,
        height: 16,
      })),
    })),
  );
  return { elements: [], texts };
}

const align = (wanted, found) => new Alignment(wordsOf(layoutOf(...wanted)), wordsOf(layoutOf(...found)));
const without = (words, twins) => words.filter((_, n) => !twins[n]).map(({ text }) => text);
function leftOver(wanted, found) {
  const { original, candidate, ofOriginal, ofCandidate } = align(wanted, found);
  return [without(original, ofOriginal), without(candidate, ofCandidate)];
}

describe('the same words', () => {
  test.each([
    ['on other lines', ['the ferry leaves', 'at seven'], ['the ferry', 'leaves at seven']],
    ['in another order', ['winter timetable', 'freight parcels'], ['freight parcels', 'winter timetable']],
    ['in capitals', ['Straße ahead'], ['STRASSE AHEAD']],
    ['with a ligature and other quotes', ['the “ofﬁce” – open'], ['the "office" - open']],
    ['split over elements', ['the workshop opens'], ['the work|shop opens']],
    ['hyphenated', ['the timetable changes'], ['the time-', 'table changes']],
    ['after a bullet', ['Canopy grew', 'Birds held'], ['—|Canopy grew', '• Birds held']],
  ])('%s', (_, wanted, found) => {
    expect(leftOver(wanted, found)).toEqual([[], []]);
  });
});

describe('other words', () => {
  test.each([
    ['a digit', ['costs 265 a year'], ['costs 275 a year'], [['265'], ['275']]],
    ['a sign', ['fell by -|5 points'], ['fell by 5 points'], [['-5'], ['5']]],
    ['a sign at the start of a line', ['-|5 points'], ['5 points'], [['-5'], ['5']]],
    ['a lost word', ['dogs are not allowed'], ['dogs are allowed'], [['not'], []]],
    ['one of two copies', ['Book now', 'Book now'], ['Book now'], [['Book', 'now'], []]],
    ['figures cut otherwise', ['12', '34'], ['1234'], [['12', '34'], ['1234']]],
  ])('%s', (_, wanted, found, expected) => {
    expect(leftOver(wanted, found)).toEqual(expected);
  });

  test('are found however many of them there are', () => {
    const prices = (more) => Array.from({ length: 12 }, (_, n) => `room ${100 + 7 * n + (n < 9 ? more : 0)}`);
    expect(leftOver(prices(0), prices(300))[0]).toHaveLength(9);
  });
});

describe('real text', () => {
  const sight = { shows: () => true, isSame: () => true };

  test('is the share of the words that the candidate has as text', () => {
    expect(realTextOf(align(['one two three four'], ['one two three']), sight)).toBe(0.75);
    expect(realTextOf(align(['one two'], []), sight)).toBe(0);
  });

  test('is unknown where the original knows no words', () => {
    expect(realTextOf(align([], ['one two']), sight)).toBeUndefined();
  });

  test('leaves out text that does not show, or that stands away from a picture of it', () => {
    const hidden = { ...sight, shows: (side) => side === 'original' };
    expect(realTextOf(align(['one two'], ['one two']), hidden)).toBe(0);
    expect(realTextOf(align(['one two'], ['', '', '', 'one two']), sight)).toBe(0);
  });
});
