import { cpSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { diagnosticOf } from '#harness/model/errors.js';
import { withReportFolder } from '#harness/report/folder.js';
import { writeOwnFiles } from '#harness/report/own-files.js';
import { listFiles } from '#harness/system/files.js';
import { folderWith, writeFiles } from '../../helpers/project.js';

const pictureOf = (view) => `pictures/pages/a/${view}.diff.png`;

function runInto(root, view, meanwhile = () => {}) {
  const target = { folder: join(root, 'latest'), isChosen: false, previous: join(root, 'previous') };
  return withReportFolder(target, async (folder) => {
    writeFiles(folder, { [pictureOf(view)]: 'pixels' });
    meanwhile(folder);
    const report = { format: 1, status: 'pass', results: [{ images: { diff: pictureOf(view) } }] };
    await writeOwnFiles(folder, { 'report.json': () => JSON.stringify(report) });
  });
}

it("replaces the runs before, and leaves the user's files beside and among them", async () => {
  const mine = ['latest/notes.txt', 'latest/pictures/pages/a/photo.png', 'previous/audit.txt', 'previous/index.html'];
  const root = folderWith(Object.fromEntries(mine.map((path) => [path, 'mine'])));
  for (const view of [1, 2, 3]) await runInto(root, view);
  const ours = ['latest/report.json', `latest/${pictureOf(3)}`, 'previous/report.json', `previous/${pictureOf(2)}`];
  expect((await listFiles(root)).sort()).toEqual([...mine, ...ours].sort());
});

it.each(['index.html', 'report.json', pictureOf(1), pictureOf(2)])(
  'touches nothing where the user has put or edited %s',
  async (path) => {
    const root = folderWith();
    await runInto(root, 1);
    writeFiles(root, { [`latest/${path}`]: 'my own work' });
    const before = await listFiles(root);
    await expect(runInto(root, 2)).rejects.toMatchObject({
      code: 'out-unusable',
      fields: { path: expect.stringContaining(path) },
    });
    expect([await listFiles(root), readFileSync(join(root, 'latest', path), 'utf8')]).toEqual([before, 'my own work']);
  },
);

it("does without the run before where it would replace the user's file", async () => {
  const root = folderWith({ 'previous/report.json': '{"quarter": 3}' });
  for (const view of [1, 2]) await runInto(root, view);
  expect(readFileSync(join(root, 'previous/report.json'), 'utf8')).toBe('{"quarter": 3}');
});

it('knows its files in an artifact that lost the dotfiles, and after a run that was killed', async () => {
  const [root, killed] = [folderWith(), folderWith()];
  await runInto(root, 1, (folder) => cpSync(folder, join(killed, 'latest'), { recursive: true }));
  rmSync(join(root, 'latest/.fidelity-report'));
  rmSync(join(killed, 'latest/.fidelity-running'), { recursive: true });
  for (const each of [root, killed]) {
    await runInto(each, 2);
    expect(await listFiles(join(each, 'latest'))).toEqual([pictureOf(2), 'report.json']);
  }
});

it('writes through no link', async () => {
  const root = folderWith({ 'album/a.png': 'mine', 'latest/notes.txt': '' });
  symlinkSync(join(root, 'album'), join(root, 'latest/pictures'), 'junction');
  await expect(runInto(root, 1)).rejects.toMatchObject({ code: 'out-unusable' });
  expect(existsSync(join(root, 'album/pages'))).toBe(false);
});

it.each(['EACCES', 'EROFS'])('says what %s means', (code) => {
  const error = Object.assign(new Error(`${code}: mkdir`), { code, syscall: 'mkdir', path: '/a/reports' });
  const { code: ours, message } = diagnosticOf(error);
  expect([ours, message]).toEqual(['permission-denied', expect.stringMatching(/\/a\/reports: .*read-only/)]);
  expect(message).not.toContain(code);
});

it('says that the disk is full, and a report that this cut short does not stop the next run', async () => {
  const root = folderWith();
  function* cutShort() {
    yield '{"format":1,"status":"pass"';
    throw Object.assign(new Error('write'), { code: 'ENOSPC' });
  }
  const target = { folder: join(root, 'latest'), isChosen: false };
  const write = (folder) => writeOwnFiles(folder, { 'report.json': cutShort });
  expect(await withReportFolder(target, write).catch(diagnosticOf)).toMatchObject({ code: 'disk-full' });
  await runInto(root, 1);
  expect(JSON.parse(readFileSync(join(root, 'latest/report.json'), 'utf8')).status).toBe('pass');
});
