import { describe, expect, test } from 'vitest';
import { scorePictures } from '#harness/score/index.js';
import { fill } from './scenes.js';
import { prose, typeset } from './typeset.js';

const page = [
  { text: prose(1, 3), font: 'bold', size: 22 },
  { text: 'Dogs are not allowed on the upper deck' },
  { text: prose(2, 16) },
  { text: prose(3, 12) },
];
const withLine = (changes) => page.with(1, { ...page[1], ...changes });

function scoreOf(original, candidate, { knowsText = true, ...options } = {}) {
  const layouts = knowsText ? { original: original.layout, candidate: candidate.layout } : undefined;
  return scorePictures(original, candidate, { layouts, ...options });
}
const compare = async (wanted, found, options) => scoreOf(await typeset(wanted), await typeset(found), options);
const kindsOf = ({ criticalDefects }) => criticalDefects.map(({ kind }) => kind);

describe.each([true, false])('where the text is known: %s', (knowsText) => {
  test.each([
    ['lost', { text: 'Dogs are allowed on the upper deck' }],
    ['added', { text: 'Dogs are not allowed on the upper deck today' }],
    ['wording', { text: 'Dogs are not allowed on the upper floor' }],
    ['changed', { colour: '#d81b1b' }],
  ])('%s is critical', async (kind, changes) => {
    expect(kindsOf(await compare(page, withLine(changes), { knowsText }))).toEqual([kind]);
  });

  test.each([{ font: 'sister' }, { font: 'bold' }, { size: 17 }, { dx: 12 }, { width: 200 }, { colour: '#444444' }])(
    '%o is not',
    async (changes) => {
      const result = await compare(page, withLine(changes), { knowsText });
      expect(result.score).toBeGreaterThan(0);
      expect(kindsOf(result)).toEqual([]);
    },
  );

  test.each(['curcumnavigation', 'circutnavigation', 'circumnavitation'])(
    '"%s", a long word with a wrong letter, is',
    async (word) => {
      const plan = (text) => [
        { ...page[0], text: `Plan your ${text} of the northern islands` },
        { text: prose(2, 40) },
        { text: prose(3, 40) },
      ];
      expect(kindsOf(await compare(plan('circumnavigation'), plan(word), { knowsText }))).toEqual(['wording']);
    },
  );

  test('an ignore rule excuses one', async () => {
    const ignore = [{ boxes: [{ x: 0, y: 70, width: 440, height: 30 }] }];
    const found = withLine({ text: 'Dogs are not allowed on the upper floor' });
    expect(await compare(page, found, { knowsText, ignore })).toMatchObject({ score: 0, criticalDefects: [] });
  });

  test('text that moved across a cut is neither lost nor added', async () => {
    const [high, low] = await Promise.all([16, 60].map((gap) => typeset(withLine({ gap }), { height: 230 })));
    for (const { layout } of [high, low]) layout.texts = layout.texts.filter(({ y, height }) => y + height / 2 < 230);
    const cuts = { original: true, candidate: true };
    expect(kindsOf(scoreOf(high, low, { knowsText }))).toContain('lost');
    expect(kindsOf(scoreOf(high, low, { knowsText, cuts }))).toEqual([]);
    expect(kindsOf(scoreOf(low, high, { knowsText, cuts }))).toEqual([]);
  });

  test('text that is lost above a cut is lost', async () => {
    const cuts = { original: true, candidate: true };
    expect(kindsOf(await compare(page, withLine({ isHidden: true }), { knowsText, cuts }))).toEqual(['lost']);
  });
});

describe('what the sources know', () => {
  test('tells a digit that the pixels forgive', async () => {
    const line = (digit) => withLine({ text: `Dogs cost 1${digit} pounds`, size: 9 });
    const result = await compare(line(6), line(8), { tolerance: { edge: 0.6, shift: 2 } });
    expect(result.regions).toMatchObject([{ wording: { original: '16', candidate: '18' } }]);
  });

  test('does not excuse the right text in letters that cannot be read', async () => {
    const [original, candidate] = await Promise.all([typeset(page), typeset(withLine({ unseen: true }))]);
    for (const { x, y, width } of candidate.layout.texts[1].words) {
      for (let left = Math.round(x); left < x + width - 6; left += 8)
        fill(fill(candidate, left, y + 2, 6, 14, 0x212529), left + 1, y + 3, 4, 12, 0xffffff);
    }
    expect(kindsOf(scoreOf(original, candidate))).toEqual(['changed']);
  });

  test('tells a word that wraps from one that moved', async () => {
    const cell = (width) => [page[0], { text: 'Long Sound', width }];
    const { regions } = await compare(cell(340), cell(50));
    expect(regions).toMatchObject([{ wraps: true }]);
  });

  test('keeps each line of a table with its row', async () => {
    const table = async (pitch) => {
      const rows = Array.from({ length: 10 }, (_, n) => ({ text: prose(n, 3), top: 20 + n * pitch }));
      const picture = await typeset(rows, { height: 400 });
      for (const { top } of rows) fill(picture, 30, top + 28, 360, 1, 0xc8ccd2);
      return picture;
    };
    const { matches } = scoreOf(await table(36), await table(32));
    const lines = matches.filter(({ original }) => original?.kind === 'rule');
    const rowsOf = (side, pitch) => lines.map((match) => Math.round((match[side].y - 48) / pitch));
    expect(rowsOf('original', 36).sort()).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
    expect(rowsOf('candidate', 32)).toEqual(rowsOf('original', 36));
  });

  test('keeps each bullet with its line', async () => {
    const list = async (top) => {
      const items = [0, 1, 2].map((n) => ({ text: prose(n, 4), top: top + 24 * n }));
      const picture = await typeset(items);
      for (const item of items) fill(picture, 22, item.top + 8, 5, 5, 0x212529);
      return picture;
    };
    expect(kindsOf(scoreOf(await list(40), await list(64)))).toEqual([]);
  });

  test('places the words of a passage past its bullets', async () => {
    const lines = ['Expand the survey to the western fringe', 'Publish the dataset in March'];
    const list = async (top) => {
      const picture = await typeset(lines.map((text, n) => ({ text, top: top + 30 * n })));
      for (const n of lines.keys()) fill(picture, 23, top + 30 * n + 10, 15, 1, 0x212529);
      return picture;
    };
    const [original, candidate] = [await list(40), await list(44)];
    const passages = [{ x: 15, y: 30, width: 380, height: 80, text: lines.join('\n'), element: 0 }];
    original.layout = { elements: [], texts: [], passages };
    expect(scoreOf(original, candidate)).toMatchObject({
      criticalDefects: [],
      realText: 1,
      regions: [{ kind: 'moved' }],
    });
  });
});
