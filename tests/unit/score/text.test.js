import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scorePictures } from '#harness/score/index.js';
import { randomFrom } from './scenes.js';
import { prose, typeset } from './typeset.js';

const RUNS = 8;
const holds = (...parts) =>
  fc.assert(fc.asyncProperty(...parts), { seed: 20_261_229, numRuns: RUNS, endOnFailure: true });

const pageOf = (seed, font = 'sans') => [
  { text: prose(seed, 3, font), font: font === 'sans' ? 'bold' : font, size: 22 },
  { text: prose(seed + 1, 16, font), font },
  { text: prose(seed + 2, 12, font), font },
];
const changed = (page, changes) => page.map((block, index) => ({ ...block, ...changes[index] }));

/** With `knowsText`, as between two pages. Without it, as between two screenshots. */
async function compare(wanted, found, { knowsText = false, ground, ...options } = {}) {
  const [original, candidate] = await Promise.all([typeset(wanted), typeset(found, { ground })]);
  const layouts = knowsText ? { original: original.layout, candidate: candidate.layout } : undefined;
  return scorePictures(original, candidate, { ...options, layouts });
}
const scoreOf = async (...args) => (await compare(...args)).score;

const seeds = fc.nat(1e6);
const indexes = fc.nat(2);
/** Each makes the page longer or leaves it as long, so that none makes up for another. */
const faults = fc.oneof(
  fc.record({ gap: fc.integer({ min: 20, max: 40 }) }),
  fc.record({ dx: fc.integer({ min: 3, max: 30 }) }),
  fc.record({ colour: fc.constantFrom('#2e8b57', '#c0392b', '#777777') }),
  fc.record({ leading: fc.constantFrom(1.7, 1.9) }),
  fc.constantFrom({ font: 'serif' }, { isHidden: true }),
);

describe('a slope to walk down', () => {
  test('fixing one of several faults never raises the score', () =>
    holds(
      seeds,
      fc.array(faults, { minLength: 3, maxLength: 3 }),
      indexes,
      fc.boolean(),
      async (seed, all, index, knowsText) => {
        const page = pageOf(seed);
        const before = await scoreOf(page, changed(page, all), { knowsText });
        expect(await scoreOf(page, changed(page, all.with(index, {})), { knowsText })).toBeLessThanOrEqual(before);
      },
    ));

  test('deleting a block never beats leaving it misplaced or restyled', () => {
    const wrong = fc.record(
      {
        dx: fc.integer({ min: -30, max: 50 }),
        dy: fc.integer({ min: -8, max: 8 }),
        size: fc.integer({ min: 13, max: 18 }),
        font: fc.constantFrom('sister', 'serif', 'bold'),
        colour: fc.constantFrom('#2e8b57', '#999999'),
        width: fc.integer({ min: 220, max: 340 }),
      },
      { requiredKeys: ['dx'] },
    );
    return holds(seeds, indexes, wrong, fc.boolean(), async (seed, index, fault, knowsText) => {
      const page = pageOf(seed);
      const deleted = await scoreOf(page, changed(page, { [index]: { ...fault, isHidden: true } }), { knowsText });
      expect(await scoreOf(page, changed(page, { [index]: fault }), { knowsText })).toBeLessThan(deleted);
    });
  });

  test.each(['sans', 'cjk', 'hebrew'])('%s text that wraps otherwise is close, and other text is not', (font) =>
    holds(seeds, fc.integer({ min: 250, max: 320 }), async (seed, width) => {
      const page = pageOf(seed, font);
      const rewrapped = await compare(page, changed(page, { 1: { width }, 2: { width, size: 15.5 } }));
      expect(rewrapped.score).toBeLessThan(18);
      expect(await scoreOf(page, pageOf(seed + 7, font))).toBeGreaterThan(45);
    }),
  );

  test.each([5, 6, 7])('words in another font are followed across line breaks, seed %i', async (seed) => {
    const text = prose(seed, 40);
    const { matches } = await compare([{ text }], [{ text, font: 'serif', width: 290 }]);
    expect(matches.filter(({ type, faults }) => type !== 'paired' || faults.garbled > 0.5)).toEqual([]);
  });

  test('a rough rebuild with the right words is far below a page with others', () =>
    holds(seeds, async (seed) => {
      const page = pageOf(seed);
      const rough = { font: 'sister', size: 17, colour: '#444466', dx: -20, gap: 8, width: 390 };
      const [rebuilt, unrelated] = [page, pageOf(seed + 7)].map((blocks) => changed(blocks, [rough, rough, rough]));
      expect(await scoreOf(page, rebuilt)).toBeLessThan((await scoreOf(page, unrelated)) - 15);
    }));
});

describe('what earns nothing', () => {
  const without = (page) => changed(page, { 1: { isHidden: true } });

  test('hidden text', () =>
    holds(seeds, async (seed) => {
      const page = pageOf(seed);
      const hidden = changed(page, { 1: { unseen: true } });
      expect(await scoreOf(page, hidden, { knowsText: true })).toBe(
        await scoreOf(page, without(page), { knowsText: true }),
      );
    }));

  test('the right text hidden under other text', () =>
    holds(seeds, async (seed) => {
      const page = pageOf(seed).slice(1, 2);
      const other = [{ text: prose(seed + 9, 16) }];
      const both = [...other, { ...page[0], top: 28, unseen: true }];
      expect(await scoreOf(page, both, { knowsText: true })).toBeGreaterThan((await scoreOf(page, other)) - 10);
    }));

  test('a second copy', () =>
    holds(seeds, faults, fc.boolean(), async (seed, fault, knowsText) => {
      const page = pageOf(seed);
      const draft = changed(page, { 1: { ...fault, isHidden: false } });
      const twice = [...draft, { ...page[1], top: 250 }];
      expect(await scoreOf(page, twice, { knowsText })).toBeGreaterThan(await scoreOf(page, draft, { knowsText }));
    }));

  test('the right words, scattered', () =>
    holds(seeds, fc.boolean(), async (seed, knowsText) => {
      const page = pageOf(seed).slice(1, 2);
      const random = randomFrom(seed);
      const slots = Array.from({ length: 48 }, (_, n) => ({ dx: 95 * (n % 4), top: 8 + 26 * (n >> 2) }));
      const scattered = page[0].text.split(' ').map((text) => ({ text, ...slots.splice(random(slots.length), 1)[0] }));
      expect(await scoreOf(page, scattered, { knowsText })).toBeGreaterThan(60);
    }));
});

describe('regions', () => {
  const page = pageOf(1);
  const line = (text, style) => [page[0], { text: `The total is ${text} pounds this year`, ...style }, page[2]];

  test.each([
    ['12,500', '12.500', { size: 11 }],
    ['15', '16', { size: 10 }],
    ['15', '16', { size: 13, dy: 1, dx: 1 }],
    ['2026', '2028', { size: 12, font: 'sister' }],
  ])(
    '%s against %s is a region that quotes both, where the text is known',
    async (wanted, found, { size, ...rest }) => {
      const { regions, parts } = await compare(line(wanted, { size }), line(found, { size, ...rest }), {
        knowsText: true,
      });
      expect(regions.flatMap(({ wording }) => wording ?? [])).toEqual([{ original: wanted, candidate: found }]);
      expect(parts.wording).toBeGreaterThan(0);
    },
  );

  test.each([
    ['12,500', '12.500', {}],
    ['12.500', '12,500', { dy: 9 }],
    ['15', '16', { dx: 1 }],
    ['15', '16', { dx: 7, dy: 5 }],
  ])('%s against %s is found from pixels alone, at %o', async (wanted, found, offset) => {
    const { regions } = await compare(line(wanted), line(found, offset));
    expect(regions.filter(({ kind }) => kind === 'changed')).toMatchObject([{ x: expect.closeTo(135, -2) }]);
  });

  test.each([{}, { dx: 0.5 }, { dy: 6 }])('a neighbouring grey is a region, at %o', async (offset) => {
    const { regions } = await compare(
      changed(page, { 1: { colour: '#6c757d' } }),
      changed(page, { 1: { colour: '#808080', ...offset } }),
    );
    expect(regions).toMatchObject([{ colours: expect.anything(), paint: 'ink' }]);
  });

  test.each(['sans', 'cjk', 'hebrew'])('%s text in another size and width has no other wording', async (font) => {
    const wanted = pageOf(3, font);
    const style = { size: 17, width: 290 };
    const { regions, parts } = await compare(wanted, changed(wanted, { 1: style, 2: style }), { knowsText: true });
    expect(regions.filter(({ wording }) => wording)).toEqual([]);
    expect(parts).toMatchObject({ wording: 0, lost: 0 });
  });

  test('a block that moved and changed colour says both', async () => {
    const { regions } = await compare(page, changed(page, { 0: { dx: 12, colour: '#c0392b' } }));
    expect(regions).toMatchObject([
      { offset: { x: 12, y: 0 }, colours: { original: '#212529', candidate: '#c0392b' } },
    ]);
  });

  test('each gap is given with its own error, and not the running total', async () => {
    const { regions } = await compare(page, changed(page, { 1: { gap: 26 }, 2: { gap: 20 } }));
    expect(regions.map(({ offset }) => offset.y).sort((a, b) => a - b)).toEqual([4, 10]);
  });

  test('a short word on a photo weighs as it does anywhere', async () => {
    const random = randomFrom(4);
    const grain = Array.from({ length: 110 * 83 }, () => random(90));
    const onPhoto = async (...words) => {
      const blocks = words.map((text) => ({ text, font: 'bold', size: 56, colour: '#ffffff' }));
      const picture = await typeset(blocks, { ground: '#000000' });
      const data = picture.data.map((level, at) => {
        const [x, y] = [Math.floor(at / 3) % 440, Math.floor(at / 3 / 440)];
        return Math.max(level, grain[(y >> 2) * 110 + (x >> 2)] + ((x * 7 + y * 13) % 11));
      });
      return { ...picture, data };
    };
    const { parts, regions } = scorePictures(await onPhoto('WELCOME', 'SIR'), await onPhoto('WELCOME'));
    expect(regions[0]).toMatchObject({ kind: 'missing', y: expect.closeTo(145, -1.3) });
    expect(parts.lost).toBeGreaterThan(5);
  });

  test('a heading on a photo is recoloured and not lost, in a colour as light as the photo', async () => {
    const ink = await typeset([{ text: 'Winter timetable', font: 'bold', size: 40, colour: '#000000', top: 120 }]);
    const onPhoto = (colour) => {
      const random = randomFrom(1);
      const grain = Array.from({ length: ink.data.length / 3 }, () => 70 + random(90));
      const data = ink.data.map((level, at) => {
        const [x, y] = [Math.floor(at / 3) % ink.width, Math.floor(at / 3 / ink.width)];
        return (level * grain[(y >> 1) * ink.width + (x >> 1)] + (255 - level) * colour[at % 3]) / 255;
      });
      return { ...ink, data };
    };
    const { regions, parts } = scorePictures(onPhoto([255, 255, 255]), onPhoto([90, 130, 100]));
    expect(regions[0].kind).toBe('recoloured');
    expect(parts.lost).toBe(0);
  });

  test('a wrong background is one region, and hides no other', async () => {
    const { regions } = await compare(page, changed(page, { 2: { isHidden: true } }), { ground: '#e3ecf5' });
    expect(regions.map(({ kind }) => kind).sort()).toEqual(['missing', 'recoloured']);
  });

  test('the parts, the regions and the matches each add up to the score', async () => {
    const draft = changed(page, [{ font: 'serif' }, { gap: 30, colour: '#2e8b57' }, { text: prose(99, 5) }]);
    const { score, parts, regions, matches } = await compare(page, draft, { ground: '#f0f0e0' });
    const sum = (values) => values.reduce((a, b) => a + b);
    expect(sum(Object.values(parts))).toBeCloseTo(score, 6);
    expect(sum(regions.map(({ cost }) => cost))).toBeCloseTo(score, 2);
    expect(sum(matches.flatMap(({ cost }) => Object.values(cost)))).toBeCloseTo(score, 3);
  });

  test('the diff picture has no red where content only moved', async () => {
    const redIn = async (changes) => {
      const { data, palette } = (await compare(page, changed(page, changes))).drawDiff();
      return data.some((index) => palette[3 * index] === 255 && palette[3 * index + 1] === 0);
    };
    expect([await redIn({ 0: { gap: 40 } }), await redIn({ 1: { isHidden: true } })]).toEqual([false, true]);
  });
});

describe('the text-rendering rule', () => {
  const page = pageOf(5).slice(1);
  const otherFont = { font: 'sister', size: 15.2, dy: 2 };
  const short = page.map((block) => ({ ...block, text: block.text.slice(0, 34) }));

  test('forgives other shapes and another baseline', async () => {
    const found = changed(short, [otherFont, otherFont]);
    expect(await scoreOf(short, found, { knowsText: true })).toBeGreaterThan(2);
    expect(await compare(short, found, { knowsText: true, ignoreText: true })).toMatchObject({
      score: 0,
      ignoredAsText: 100,
    });
  });

  test.each([{ colour: '#c0392b' }, { dy: 9 }, { size: 18 }, { text: 'something else entirely' }])(
    'does not forgive %o',
    async (fault) => {
      expect(await scoreOf(short, changed(short, [fault]), { knowsText: true, ignoreText: true })).toBeGreaterThan(1);
    },
  );
});

test('what is kept of the original gives the same score', async () => {
  const page = pageOf(8);
  const original = await typeset(page);
  const memo = {};
  for (const changes of [{ 1: { gap: 30 } }, { 0: { font: 'serif' } }, { 2: { isHidden: true } }]) {
    const candidate = await typeset(changed(page, changes));
    expect(scorePictures(original, candidate, { memo }).matches).toEqual(scorePictures(original, candidate).matches);
  }
});

test('what is kept of an original does not depend on the height of its first candidate', () => {
  const picture = (height, levelAt) => {
    const data = Uint8Array.from({ length: 3 * 200 * height }, (_, at) => levelAt((at % 600) / 3, at / 600));
    return { width: 200, height, channels: 3, data };
  };
  // Faint marks in a dark footer, which reach the last row.
  const original = picture(100, (x, y) => (y < 80 ? 255 : y >= 90 && x % 20 >= 12 ? 90 : 60));
  const [shorter, taller] = [60, 140].map((height) => picture(height, () => 255));
  const memo = {};
  scorePictures(original, shorter, { memo });
  expect(scorePictures(original, taller, { memo }).matches).toEqual(scorePictures(original, taller).matches);
});
