import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { setupOf, workflowFiles } from '#harness/commands/init/workflows.js';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith, ROOT, writeFiles } from '../../helpers/project.js';
import { pictureProject, pictureWith } from '../loop/projects.js';
import { OWN_WORKFLOWS } from './own-workflows.js';

const workflows = async (options) =>
  Object.values(await workflowFiles({ setup: ['true'], command: 'sh fake', ...options })).map((text) => parse(text));
const [nightly, gate] = await workflows();

/** Runs a step as GitHub does, with the script `fake` in Fidelity's place. */
function runStep({ run }, cwd, env = {}) {
  const files = { RUNNER_TEMP: folderWith(), GITHUB_OUTPUT: 'output', GITHUB_STEP_SUMMARY: 'summary' };
  return spawnSync('bash', ['-eo', 'pipefail', '-c', run], {
    cwd,
    env: { ...process.env, ...files, ...env },
    encoding: 'utf8',
  });
}

test("this repository's workflows are the templates' output", () => {
  for (const [path, text] of Object.entries(OWN_WORKFLOWS)) expect(readFileSync(join(ROOT, path), 'utf8')).toBe(text);
});

test('no expression is pasted into a script, and the token can only read', () => {
  for (const workflow of [nightly, gate]) {
    expect(workflow.permissions).toEqual({ contents: 'read' });
    for (const { run = '' } of Object.values(workflow.jobs)[0].steps) expect(run).not.toMatch(/\$\{\{|__[A-Z]/);
  }
});

test('the workflows call only scripts and flags that exist', async () => {
  const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json')));
  const { run } = parse(OWN_WORKFLOWS['.github/workflows/fidelity-gate.yml']).jobs.gate.steps.find(({ env }) => env);
  const { stdout: help } = await fidelity(ROOT, ['gate', '--help']);
  expect([...new Set(run.match(/--[a-z-]+/g))].map((flag) => help.includes(`  ${flag} `))).toEqual([true, true, true]);
  for (const text of Object.values(OWN_WORKFLOWS)) expect(scripts).toHaveProperty(/npm run (\w+)/.exec(text)[1]);
});

test('our own tests use no login shell on macOS, where it would put another Node first', () => {
  const { laptops } = parse(readFileSync(join(ROOT, '.github/workflows/test.yml'), 'utf8')).jobs;
  expect(laptops.defaults.run.shell).toContain('matrix.shell');
  expect(laptops.strategy.matrix.include.find(({ system }) => system.startsWith('macos')).shell).toBe('bash');
});

describe('the nightly run', () => {
  const step = nightly.jobs.nightly.steps.find(({ id }) => id === 'score');
  const lastNight = { 'reports/latest/report.json': '{}', 'reports/latest/summary.md': 'last night' };

  test.each([
    [0, 0],
    [1, 0],
    [2, 1],
  ])('turns exit code %i into %i, and writes the summary', (code, expected) => {
    const fake = `sleep 1; touch reports/latest/report.json; printf tonight > reports/latest/summary.md; exit ${code}`;
    const folder = folderWith({ ...lastNight, fake });
    expect(runStep(step, folder).status).toBe(expected);
    expect(readFileSync(join(folder, 'summary'), 'utf8')).toBe('tonight');
  });

  test("does not pass a crash off with last night's report", () => {
    const folder = folderWith({ ...lastNight, fake: 'exit 1' });
    utimesSync(join(folder, 'reports/latest/report.json'), 1000, 1000);
    expect(runStep(step, folder).status).toBe(2);
    expect(existsSync(join(folder, 'summary'))).toBe(false);
  });
});

describe('the gate', () => {
  const step = gate.jobs.gate.steps.find(({ env }) => env?.APPROVED);

  test("judges against the merge's base, loosens only when approved, and keeps the exit code", () => {
    const folder = folderWith({ fake: 'echo "$@"; exit 2' });
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
        cwd: folder,
        encoding: 'utf8',
      });
    git('init', '-q');
    for (const message of ['base', 'merge']) git('commit', '-q', '--allow-empty', '-m', message);
    const base = git('rev-parse', 'HEAD^').trim();
    const call = (GITHUB_EVENT_NAME, APPROVED, BEFORE = base) =>
      runStep(step, folder, { GITHUB_EVENT_NAME, APPROVED, BEFORE });
    expect(call('pull_request', 'false')).toMatchObject({ status: 2, stdout: `gate --all --base ${base}\n` });
    expect(call('pull_request', 'true').stdout).toBe(`gate --all --base ${base} --allow-loosening\n`);
    for (const event of ['push', 'merge_group']) {
      expect(call(event, 'false').stdout).toBe(`gate --all --base ${base} --allow-loosening\n`);
    }
    expect(call('push', 'false', '0'.repeat(40)).stdout).toBe('gate --all\n');
  });

  test("a fork's code gets no key, and a model critic that it leaves without one fails the job with the way on", async () => {
    expect(Object.keys(gate.on)).toEqual(['pull_request', 'merge_group', 'push']);
    expect(gate.jobs.gate.steps.filter((each) => each['continue-on-error'])).toEqual([]);
    const model = createServer((_request, response) => response.writeHead(401).end()).listen(0, '127.0.0.1');
    await once(model, 'listening');
    onTestFinished(() => model.close());
    const endpoint = `http://127.0.0.1:${model.address().port}/v1`;
    const critics = { review: { rubric: ['One.', 'Two.', 'Three.'], endpoint, model: 'm' } };
    const folder = pictureProject({ critics }, { 'out/a.png': pictureWith(0), 'out/b.png': pictureWith(0) });
    const explain = gate.jobs.gate.steps.find(({ env }) => env?.NUMBER);
    const said = () => runStep(explain, folder, { NUMBER: '7', HEAD_COMMIT: 'abc' });
    expect(said()).toMatchObject({ status: 0, stdout: '' });

    await fidelity(folder, ['ratchet']);
    writeFiles(folder, { 'change.js': 'changed();' });
    expect((await fidelity(folder, ['gate', '--base', 'HEAD'], { FIDELITY_CRITIC_KEY: '' })).code).toBe(2);
    expect(said().stdout).toMatch(/^::error::.*forks.*git fetch origin pull\/7\/head && git push origin abc:/);
  });

  const label = { name: 'allow-loosening' };
  const approval = {
    action: 'labeled',
    label,
    sender: { id: 2, type: 'User' },
    pull_request: { user: { id: 1 }, labels: [label] },
  };
  test.each([
    ["a reviewer's label", {}, true],
    ['a push while the label is on', { action: 'synchronize', label: {} }, false],
    ['the removal of the label', { action: 'unlabeled' }, false],
    ['another label', { label: { name: 'bug' } }, false],
    ["the author's own label", { sender: { id: 1, type: 'User' } }, false],
    ["a bot's label", { sender: { id: 3, type: 'Bot' } }, false],
  ])('whether %s approves', (_name, fields, expected) => {
    // The expression uses only what GitHub's language shares with JavaScript.
    const approves = new Function('github', `return ${/^\$\{\{(.*)\}\}$/.exec(step.env.APPROVED)[1]}`);
    expect(approves({ event: { ...approval, ...fields } })).toBe(expected);
    expect(gate.jobs.gate.if).toBeUndefined();
    expect(gate.on.pull_request.types).toEqual(expect.arrayContaining(['synchronize', 'labeled', 'unlabeled']));
  });
});

test('a project below the root of its repository keeps its paths', async () => {
  const [, inFolder] = await workflows({ folder: "apps/o'neil: web" });
  expect(inFolder.defaults.run['working-directory']).toBe("apps/o'neil: web");
  expect(inFolder.jobs.gate.steps.at(-1).with.path).toBe("apps/o'neil: web/reports/latest\n");
  await expect(workflows({ folder: `$${'{{ secrets.X }}'}` })).rejects.toThrow(/Rename it/);
});

test.each([
  ['package-lock.json', 'npm ci'],
  ['pnpm-lock.yaml', 'pnpm install'],
  ['yarn.lock', 'yarn install'],
  ['package.json', 'npm install'],
])('with %s, set-up runs %s', async (file, command) => {
  expect((await setupOf([folderWith({ [file]: '' })], false)).setup.join('\n')).toContain(command);
});
