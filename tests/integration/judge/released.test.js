// fixtures/released is a project as the first release stored it, from a checkout with CRLF line ends.
// fixtures/score-2 is one as version 2 of the score stored it.
import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { folderWith } from '../../helpers/project.js';
import { commitAll, helpersFor } from './projects.js';

const DIGEST = '426aba20aa0f075e17d9386421948e8ae903f1f1a9f39c2773711a966ff17e39';

function released(name = 'released') {
  const project = helpersFor(folderWith({ '.gitignore': 'reports/\n' }));
  cpSync(new URL(`fixtures/${name}`, import.meta.url), project.folder, { recursive: true });
  commitAll(project);
  return project;
}

test('its seal, ledger, history and report open, and the seal holds with the other line ends too', async () => {
  const project = released();
  expect((await project.call('seal', '--seal', DIGEST)).code).toBe(0);
  expect((await project.cli('holdout', 'status')).stdout).toMatch(/1 width.*Looks since the last rotation: 1/s);
  expect((await project.cli('trend', '--score-version', '1')).stdout).toContain('pages');
  expect((await project.cli('show', '--format', 'text')).stdout).toContain('26.77');
  expect(await project.cli('gate', '--report', 'reports/latest')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('holds scores of version 1'),
  });
  for (const path of ['corpus/pages/bill/index.html', 'holdout/widths.json']) project.replace(path, /\r/g, '');
  expect((await project.call('seal', '--seal', DIGEST)).code).toBe(0);
});

test('its gate works by the base, and by its own ceilings once they are recorded anew', async () => {
  const project = released();
  const alone = await project.cli('gate');
  expect([alone.code, alone.stdout]).toEqual([2, expect.stringMatching(/version 1\s+then.*--base REF.*--rerecord/s)]);
  expect((await project.call('gate', '--base', 'main')).report).toMatchObject({
    status: 'pass',
    critics: [{ ceiling: 42 }],
  });
  await project.drop('a', 30);
  expect((await project.cli('gate', '--base', 'main')).code).toBe(1);
  project.git('checkout', '--', 'out');

  expect((await project.cli('ratchet', '--rerecord')).code).toBe(0);
  expect(project.json('baselines/pages/bill.json').views[320].raised.reason).toBe('The heading is indented');
  expect((await project.call('gate', '--base', 'main')).report).toMatchObject({
    status: 'pass',
    gate: { loosened: [] },
  });
});

test('ceilings, history and report of version 2 open, and the gate goes by the base until they are recorded anew', async () => {
  const project = released('score-2');
  expect(project.json('baselines/shots/tides.json').views.tides.defects).toHaveProperty('unsure');
  expect((await project.cli('trend', '--score-version', '2')).stdout).toContain('shots');
  expect((await project.cli('show', '--format', 'text')).stdout).toContain('of version 2 of the score');
  const alone = await project.cli('gate');
  expect([alone.code, alone.stdout]).toEqual([2, expect.stringContaining('version 2 then, 3 now')]);
  expect((await project.cli('gate', '--base', 'main')).code).toBe(0);

  expect((await project.cli('ratchet', '--rerecord')).code).toBe(0);
  expect(project.json('baselines/shots/tides.json').scoreVersion).toBe(3);
  expect((await project.call('gate', '--base', 'main')).report).toMatchObject({
    status: 'pass',
    gate: { loosened: [] },
  });
});
