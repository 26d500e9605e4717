import { expect, it } from 'vitest';
import { explainRun } from '#harness/explain/causes/rank.js';
import { phraseOf } from '#harness/explain/features/faults.js';

const FEATURES = {
  shadow: { name: 'a:outerShdw', meaning: 'with a shadow', explains: ['effect'] },
  glow: { name: 'a:glow', meaning: 'with a glow', explains: ['effect'] },
  bold: { name: 'a:rPr@b', meaning: 'in bold', explains: ['weight'] },
  unlisted: { name: 'x:sparkle', explains: ['effect'] },
  ownSize: { name: 'a:rPr@sz', meaning: 'with a font size', explains: ['size'] },
  layoutSize: {
    name: 'a:rPr@sz',
    meaning: 'with a font size',
    explains: ['size'],
    inherited: { kind: 'the layout', place: '' },
  },
  masterSize: {
    name: 'a:rPr@sz',
    meaning: 'with a font size',
    explains: ['size'],
    inherited: { kind: 'the master', place: '' },
  },
  defaultSize: {
    name: 'a:rPr@sz',
    meaning: 'with a font size',
    explains: ['size'],
    inherited: { kind: "the deck's defaults", place: '' },
  },
};
const SYMPTOM = { kind: 'style', key: 'style', hint: 'Shapes are drawn differently', cost: 1 };

/** Each group is `[count, names of its features, its fault]`. Every shape is in a deck of its own. */
function explained(groups, suiteOf = () => 'decks') {
  const results = groups
    .flatMap(([count, ...shape]) => new Array(count).fill(shape))
    .map(([names, kind], index) => {
      const features = names.map((name) => ({ ...FEATURES[name], excerpt: '<x/>' }));
      const faults = kind ? [{ kind, amount: kind === 'size' ? 0.25 : undefined, cause: SYMPTOM }] : [];
      const sample = { shape: 0, features: [...features.keys()], tested: ['effect', 'weight', 'size'], faults };
      const samples = { features, shapes: [{ kind: 'shape', part: 'slide1.xml' }], samples: [sample], causes: [] };
      const suite = suiteOf(index);
      return { id: `${suite}/${index}@1`, suite, case: String(index), score: faults.length, samples };
    });
  return explainRun(results);
}
const hintsOf = (...given) => explained(...given).causes.map(({ hint }) => hint);

it('names all the features that always occur together', () => {
  expect(
    explained([
      [4, ['shadow', 'glow'], 'effect'],
      [6, []],
    ]).causes,
  ).toMatchObject([
    {
      feature: 'a:outerShdw',
      together: ['a:glow'],
      hint: 'Shapes with a shadow (a:outerShdw; always with a:glow) look different around their edges',
      cost: 0.4,
    },
  ]);
});

it('blames no feature that cannot explain the error', () => {
  expect(
    hintsOf([
      [4, ['bold'], 'effect'],
      [6, []],
    ]),
  ).toEqual(['Shapes are drawn differently on 4 slides in 4 decks']);
});

it.each([
  [
    'is as often wrong as the rest',
    [
      [3, ['shadow'], 'effect'],
      [3, ['shadow']],
      [3, [], 'effect'],
      [3, []],
    ],
  ],
  ['every shape has', [[8, ['shadow'], 'effect']]],
  [
    'too few shapes tell of',
    [
      [1, ['shadow'], 'effect'],
      [1, []],
    ],
  ],
])('blames no feature that %s', (_, groups) => {
  expect(explained(groups).causes.map(({ feature }) => feature)).toEqual([undefined]);
});

it('finds a second bug once the first is set aside, also in a feature that it has no words for', () => {
  const { causes } = explained([
    [9, ['shadow'], 'effect'],
    [3, ['unlisted'], 'effect'],
    [8, []],
  ]);
  expect(causes.map(({ hint, evidence }) => [hint, evidence])).toEqual([
    [
      'Shapes with a shadow (a:outerShdw) look different around their edges',
      { with: { wrong: 9, all: 9 }, without: { wrong: 0, all: 8 } },
    ],
    [
      'Shapes with x:sparkle look different around their edges',
      { with: { wrong: 3, all: 3 }, without: { wrong: 0, all: 8 } },
    ],
  ]);
});

it('says that only inherited values are wrong', () => {
  expect(
    hintsOf([
      [4, ['layoutSize'], 'size'],
      [4, ['masterSize'], 'size'],
      [8, ['ownSize']],
    ]),
  ).toEqual(['Runs with a font size (a:rPr@sz; inherited) are 25% too large']);
  expect(
    hintsOf([
      [4, ['layoutSize']],
      [4, ['masterSize'], 'size'],
      [8, ['ownSize']],
    ]),
  ).toEqual(['Runs with a font size (a:rPr@sz; from the master) are 25% too large']);
  expect(
    hintsOf([
      [4, ['layoutSize'], 'size'],
      [4, ['masterSize'], 'size'],
      [8, ['defaultSize']],
    ]),
  ).toEqual(['Runs with a font size (a:rPr@sz; from the layout or the master) are 25% too large']);
});

it.each([
  [[5, 5, 5, 5, 5], 'are 5 px too low'],
  [[5, 5, 5, 5, -5], 'are 5 px too low, in most cases'],
  [[5, 5, 5, -5, -5], 'are too high or too low'],
])('gives errors of %j px a direction only as far as they share it', (amounts, phrase) => {
  expect(phraseOf(amounts.map((amount) => ({ kind: 'down', amount })))).toBe(phrase);
});

it("does not let one suite's converter excuse another's", () => {
  const { causes, features } = explained(
    [
      [4, ['shadow'], 'effect'],
      [4, []],
      [12, ['shadow']],
    ],
    (index) => (index < 8 ? 'ours' : 'theirs'),
  );
  expect(causes[0].evidence.with).toEqual({ wrong: 4, all: 4 });
  expect(features).toEqual([
    { suite: 'ours', feature: 'a:outerShdw', shapes: 4, files: 4, right: 0, cost: 0.2 },
    { suite: 'theirs', feature: 'a:outerShdw', shapes: 12, files: 12, right: 12, cost: 0 },
  ]);
});
