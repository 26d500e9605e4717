import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, page, pageProject } from './projects.js';

const FILLER = '<p>The ferry calls at every quay on the north shore.</p>'.repeat(30);
const bill = (total) => page('', `${FILLER}<p>Total: <b>${total}</b></p>`);
const billProject = (total, suite) =>
  pageProject(
    { widths: [400], ...suite },
    { 'corpus/pages/p/index.html': bill('149'), 'site/p/index.html': bill(total) },
  );
const outcome = ({ code, report }) => [code, report.results[0].code];
const [FAILS, PASSES] = [
  [1, 'critical-defect'],
  [0, undefined],
];

test('one wrong digit fails "compare" within the pass line, unless it is ignored or the rule is off', async () => {
  const { call } = billProject('148');
  const compare = (...flags) =>
    call('compare', 'corpus/pages/p/index.html', 'site/p/index.html', '--widths', '400', ...flags);
  const found = await compare();
  expect(outcome(found)).toEqual(FAILS);
  expect(found.report.results[0].message).toMatch(/1 critical defect: \[wording\] .*149/);
  expect(outcome(await compare('--ignore-selector', 'b'))).toEqual(PASSES);
  expect(outcome(await compare('--no-fail-on-critical-defects'))).toEqual(PASSES);
});

test("a suite's setting turns the rule off for a run, and the flag turns it on again", async () => {
  const { call } = billProject('148', { failOnCriticalDefects: false });
  expect(outcome(await call('run'))).toEqual(PASSES);
  expect(outcome(await call('run', '--fail-on-critical-defects'))).toEqual(FAILS);
});

test('a picture in place of the text fails the gate at a score of 0, also where the base is measured', async () => {
  const project = billProject('148');
  project.write({ '.gitignore': 'reports/\n' });
  const { report } = await project.call('ratchet');
  project.replace('baselines/pages/p.json', /"platform":"[^"]+"/, '"platform":"elsewhere"');
  commitAll(project);
  project.write({
    'site/p/shot.png': readFileSync(join(project.folder, report.folder, report.results[0].images.original)),
    'site/p/index.html': '<!doctype html><body style="margin:0"><img style="display:block" src="shot.png">',
  });
  const gated = await project.call('gate', '--base', 'main');
  expect([...outcome(gated), gated.report.results[0].score]).toEqual([1, 'real-text-fell', 0]);
  project.replace('baselines/pages/p.json', 'elsewhere', report.environment.platform);
  expect(outcome(await project.call('gate'))).toEqual([1, 'real-text-fell']);
});
