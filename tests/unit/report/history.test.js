import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readHistory, recordRun } from '#harness/report/history.js';
import { formatMarkdown } from '#harness/report/markdown.js';
import { ofScoreVersion, regressions, suiteTrends, viewTrends } from '#harness/report/trends.js';
import { folderWith } from '../../helpers/project.js';
import { report, result } from '../../helpers/reports.js';

const runOf = (scores, fields) =>
  report(
    Object.entries(scores).map(([id, score]) => result(id, score)),
    fields,
  );
const scoresOf = (history) => Object.fromEntries(viewTrends(history, () => true).map(({ id, scores }) => [id, scores]));
const levelsOf = (history) => suiteTrends(history)[0].runs.map(({ level }) => level);

/** Records each `{ id: score }` or `[{ id: score }, fields]` under the commits c1, c2 and so on. */
async function recorded(runs, keep) {
  const folder = folderWith();
  for (const [index, run] of runs.entries()) {
    const [scores, fields] = [run].flat();
    await recordRun(folder, runOf(scores, { commit: `c${index + 1}`, ...fields }), keep);
  }
  return readHistory(folder);
}

test('says what got worse since when, with the commits between which it happened', async () => {
  const history = await recorded([
    { 's/a@1': 1, 's/fixed@1': 1, 's/b@1': 9 },
    { 's/a@1': 1, 's/fixed@1': 7, 's/b@1': 8 },
    { 's/a@1': 6, 's/fixed@1': 1, 's/b@1': 8 },
    { 's/a@1': 5, 's/fixed@1': 1, 's/b@1': 8 },
  ]);
  expect(regressions(history)).toMatchObject([
    { id: 's/a@1', from: 1, to: 5, lastGood: { commit: 'c2' }, since: { commit: 'c3' } },
  ]);
  expect(formatMarkdown(runOf({}), { history })).toContain(
    '| `s/a@1` | 1.00 → 5.00 | `2025-03-01 02:00 UTC` | `c2..c3` |',
  );
});

test('never joins two versions of the score, and keeps the runs of both', async () => {
  const old = (scores) => [scores, { scoreVersion: undefined }];
  const history = await recorded([
    old({ 's/a@1': 1, 's/b@1': 80 }),
    old({ 's/a@1': 2, 's/b@1': 80 }),
    { 's/a@1': 9, 's/b@1': 10 },
    { 's/a@1': 9, 's/b@1': 12 },
  ]);
  expect(history.runs.map(({ suites }) => suites.s.change)).toEqual([null, 0.5, null, 1]);
  expect([scoresOf(history), levelsOf(history)]).toEqual([{ 's/a@1': [9, 9], 's/b@1': [10, 12] }, [9.5, 10.5]]);
  expect(regressions(history)).toMatchObject([{ id: 's/b@1', from: 10, to: 12 }]);
  expect(formatMarkdown(runOf({}), { history })).toContain('2 runs of version 1 of the score are not compared');
  expect(regressions(ofScoreVersion(history, 1))).toMatchObject([{ id: 's/a@1', from: 1, to: 2 }]);
});

test('names a browser that changed at the same time', async () => {
  const history = await recorded(
    [1, 2].map((n) => [{ 's/a@1': n }, { environment: { platform: 'linux', browser: `${n}` } }]),
  );
  expect(regressions(history)[0].environmentChanges).toEqual(['browser']);
});

test('a lost score is worse, and neither a 0 nor a better mean', async () => {
  const history = await recorded([
    { 's/a@1': 1, 's/bad@1': 51, 's/bad@2': 50 },
    { 's/a@1': 1, 's/bad': null },
    { 's/a': null, 's/bad': null },
    { 's/a@1': 1, 's/bad': null },
  ]);
  expect(scoresOf(history)).toEqual({
    's/a@1': [1, 1, null, 1],
    's/bad@1': [51, null, null, null],
    's/bad@2': [50, null, null, null],
  });
  expect(levelsOf(history)).toEqual([1, 1, null, 1]);
  expect(regressions(history).map(({ id, to, since }) => [id, to, since.commit])).toEqual([
    ['s/bad@1', null, 'c2'],
    ['s/bad@2', null, 'c2'],
  ]);
});

test('the trend is the mean while the views stay, and new views do not move it', async () => {
  expect(
    levelsOf(
      await recorded([
        { 's/a@1': 4, 's/b@1': 2 },
        { 's/a@1': 1, 's/b@1': 2 },
      ]),
    ),
  ).toEqual([3, 1.5]);
  expect(levelsOf(await recorded([{ 's/a@1': 4 }, { 's/a@1': 4, 's/easy@1': 0 }]))).toEqual([2, 2]);
});

test('shards and parts of a suite are left out, and runs of one suite push no whole run out', async () => {
  const whole = { 'p/a@1': 1, 'p/b@1': 9, 's/c@1': 5 };
  const suiteRun = [{ 's/c@1': 4 }, { partial: ['s'] }];
  const parts = [{ partial: ['p/a'] }, { shard: { index: 1, count: 2, plan: '' } }].map((fields) => [
    { 'p/a@1': 1 },
    fields,
  ]);
  const history = await recorded([whole, whole, ...parts, suiteRun, suiteRun, suiteRun], 2);
  expect(history.runs.map(({ commit }) => commit)).toEqual(['c1', 'c2', 'c6', 'c7']);
  expect(scoresOf(history)).toEqual({ 'p/a@1': [1, 1], 'p/b@1': [9, 9], 's/c@1': [5, 5, 4, 4] });
});

test('gives back exactly the last runs, and forgets views that have left', async () => {
  const run = fc.record(
    { 's/a@1': fc.constantFrom(0, 1.5, null), 's/b@1': fc.constantFrom(2, 3) },
    { requiredKeys: ['s/a@1'] },
  );
  const property = fc.asyncProperty(
    fc.array(run, { minLength: 1, maxLength: 7 }),
    fc.integer({ min: 1, max: 4 }),
    async (runs, keep) => {
      const last = runs.slice(-keep);
      const ids = [...new Set(last.flatMap(Object.keys))];
      expect(scoresOf(await recorded(runs, keep))).toEqual(
        Object.fromEntries(ids.map((id) => [id, last.map((each) => each[id] ?? null)])),
      );
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 25 });
});

test('an unchanged view takes no more room with each run, and 0 turns the history off', async () => {
  expect((await recorded(Array(5).fill({ 's/a@1': 1 }))).views.get('s/a@1')).toEqual([[1, 1]]);
  expect((await recorded([{ 's/a@1': 1 }], 0)).runs).toEqual([]);
});

test.each(['{"format":1,"ru', 'null', '{"format":1,"runs":[1],"views":[]}'])(
  'a damaged history is set aside: %s',
  async (text) => {
    const folder = folderWith({ 'history.json': text });
    await expect(readHistory(folder)).rejects.toThrow(/history\.json is damaged/);
    expect(await recordRun(folder, runOf({ 's/a@1': 1 }))).toMatchObject({
      runs: [{ number: 1 }],
      warning: { code: 'history-damaged' },
    });
    expect(readFileSync(join(folder, 'history.json.damaged'), 'utf8')).toBe(text);
  },
);

test('a newer format is left alone', async () => {
  const folder = folderWith();
  writeFileSync(join(folder, 'history.json'), '{"format":2}');
  await expect(recordRun(folder, runOf({ 's/a@1': 1 }))).rejects.toThrow(/newer Fidelity/);
  expect(readFileSync(join(folder, 'history.json'), 'utf8')).toBe('{"format":2}');
});
