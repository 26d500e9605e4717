import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setAgainst } from '#harness/report/changes.js';
import { withReportFolder } from '#harness/report/folder.js';
import { updateLastResults } from '#harness/report/last-results.js';
import { meanLines } from '#harness/report/mean.js';
import { writeOwnFiles } from '#harness/report/own-files.js';
import { folderWith, writeFiles } from '../../helpers/project.js';
import { report, result } from '../../helpers/reports.js';

let runs = 0;

/** Publishes `{ id: score }` as a run does. Each candidate's file holds its id and score. */
function publish(reports, scores, fields) {
  const results = Object.entries(scores).map(([id, score]) =>
    result(id, score, score === null ? {} : { images: { candidate: `pictures/${id}.candidate.png` } }),
  );
  const run = report(results, { startedAt: new Date(++runs * 1000).toISOString(), ...fields });
  return withReportFolder({ folder: join(reports, 'latest'), previous: join(reports, 'previous') }, async (folder) => {
    for (const { id, score, images } of results)
      if (images.candidate) writeFiles(folder, { [images.candidate]: `${id} ${score}` });
    const changes = await updateLastResults(reports, run, folder);
    await writeOwnFiles(folder, { 'report.json': () => JSON.stringify({ ...run, changes }) });
    return changes;
  });
}

const directions = ({ views }) => Object.fromEntries(Object.entries(views).map(([id, each]) => [id, each.direction]));

test('each view is compared with its own last result and picture, however many partial runs came between', async () => {
  const reports = folderWith();
  expect(await publish(reports, { 's/a@1': 1, 's/b@1': 4, 's/gone@1': 2 })).toBeUndefined();
  for (const score of [3, 2]) await publish(reports, { 's/b@1': score }, { partial: ['s/b'] });
  const changes = await publish(reports, { 's/a@1': 7, 's/b@1': 2, 's/c@1': 90 });
  expect(directions(changes)).toEqual({ 's/a@1': 'worse', 's/c@1': 'new' });
  expect(changes).toMatchObject({ mean: 3, compared: 2, views: { 's/a@1': { before: 1, by: 6 } } });
  expect(readFileSync(join(reports, 'latest', changes.views['s/a@1'].picture.path), 'utf8')).toBe('s/a@1 1');
  expect(readdirSync(join(reports, '.last-results')).filter((name) => name.endsWith('.png'))).toHaveLength(3);
});

test('a case that breaks is worse once, and better when it has scores again', async () => {
  const reports = folderWith();
  await publish(reports, { 's/a@1': 1, 's/a@2': 1 });
  expect(directions(await publish(reports, { 's/a': null }))).toEqual({ 's/a': 'worse' });
  expect(directions(await publish(reports, { 's/a': null }))).toEqual({});
  expect(directions(await publish(reports, { 's/a@1': 1 }, { partial: ['s/a@1'] }))).toEqual({ 's/a@1': 'better' });
  expect(directions(await publish(reports, { 's/a@1': 1, 's/a@2': 1 }))).toEqual({ 's/a@2': 'better' });
});

test.each([
  ['missing', (store) => rmSync(store, { recursive: true })],
  ['damaged', (store) => writeFiles(store, { 'views.json': '{"format":1,"views":[3' })],
])('where the last results are %s, the report of the run before serves', async (_, spoil) => {
  const reports = folderWith();
  await publish(reports, { 's/a@1': 1, 's/b@1': 1 });
  spoil(join(reports, '.last-results'));
  await publish(reports, { 's/b@1': 1 }, { partial: ['s/b'] });
  expect((await publish(reports, { 's/a@1': 2 })).views['s/a@1']).toMatchObject({ by: 1, picture: { width: 320 } });
});

test.each([
  ['another version of the score', { scoreVersion: undefined }, 'same'],
  ['other settings', {}, 'other'],
])('scores of %s are not compared, but a lost score is still worse', (_, fields, settings) => {
  const run = (scores, digest, more) =>
    report(
      scores.map((score, i) => result(`s/a@${i}`, score, { digests: { settings: digest } })),
      more,
    );
  const now = setAgainst(run([5, 60, null], 'same'), { report: run([50, 6, 1], settings, fields) });
  expect(now.changes).toEqual({
    sinceNamedRun: true,
    mean: null,
    compared: 0,
    views: {
      's/a@0': { direction: 'incomparable' },
      's/a@1': { direction: 'incomparable' },
      's/a@2': { direction: 'worse' },
    },
  });
  expect(meanLines(now)[1]).toMatch(/1 view worse .* 2 views are not compared/);
});

test('a bad view that loses its score does not read as progress', () => {
  const before = report([result('s/a@1', 2), result('s/b@1', 90)]);
  expect(meanLines(setAgainst(report([result('s/a@1', 2), result('s/b@1', null)]), { report: before }))).toEqual([
    'Mean 2.00 over the 1 view with a score.',
    'Against the earlier run: 0.00 in the mean of the 1 view that both scored. 1 view worse (1 now without a score).',
  ]);
});

test('an earlier report cannot have any other file copied', () => {
  const earlier = report([result('s/a@1', 1, { images: { candidate: '../../private.png' } })]);
  const { changes } = setAgainst(report([result('s/a@1', 2)]), { report: earlier, path: '../earlier' });
  expect(changes.views['s/a@1']).toMatchObject({ by: 1, picture: undefined });
});
