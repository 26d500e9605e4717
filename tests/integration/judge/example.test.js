import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, ROOT } from '../../helpers/project.js';
import { helpersFor } from './projects.js';

test('the example passes at 28 and 5 widths, and a breakpoint between two visible widths is caught', async () => {
  const root = folderWith();
  for (const path of ['fonts', 'examples/widths']) cpSync(join(ROOT, path), join(root, path), { recursive: true });
  const project = helpersFor(join(root, 'examples/widths'));
  const [visible, hidden] = [await project.call('run'), await project.call('run', '--holdout')];
  expect([visible.code, visible.report.results.length, visible.report.results[0].warnings]).toEqual([0, 28, []]);
  expect([hidden.code, hidden.report.holdout.views]).toEqual([0, 5]);

  project.replace('site/lido/style.css', '730px', '760px');
  expect((await project.cli('run')).code).toBe(0);
  expect((await project.call('run', '--holdout')).report.holdout).toMatchObject({ passed: 4, overfitted: true });
  expect((await project.cli('run', '--widths', 'auto')).code).toBe(1);
});
