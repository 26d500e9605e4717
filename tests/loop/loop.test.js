import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { fidelity, folderWith, startFidelity, writeFiles } from '../helpers/project.js';
import { committed, git, loopOf, pictureFiles, pictureProject, pictureWith, SOLVE, scripted } from './projects.js';

const CLOSER = 'cp steps/4.png out/a.png';
const outcomes = ({ attempts }) => attempts.map(({ kept, reason }) => `${kept ? 'kept' : 'reverted'}: ${reason}`);

test("the agent gets its prompt and dependencies, but no holdout, history or token, and the user's files stay", async () => {
  const folder = pictureProject({}, { 'holdout/hidden-one.png': pictureWith(0), 'out/hidden-one.png': pictureWith(0) });
  writeFiles(folder, { 'node_modules/dep/index.js': 'dependency', '.env': 'KEY=secret-1', 'draft.txt': 'uncommitted' });
  const [seen, status] = [folderWith(), git(folder, 'status', '--porcelain')];
  const look = `cat > ${seen}/prompt; env > ${seen}/env; find . -path ./.git -prune -o -print > ${seen}/files;
    git log --all --stat > ${seen}/log; fidelity run --guarded --json > ${seen}/check; echo broken > node_modules/dep/index.js`;
  const result = await loopOf(folder, [CLOSER, `${look}; ${SOLVE}; rm draft.txt; exit 3`], {
    FIGMA_TOKEN: 'secret-2',
    FIDELITY_CRITIC_KEY: 'secret-3',
  });
  const read = (name) => readFileSync(join(seen, name), 'utf8');

  expect([result.code, result.holdout.status]).toEqual([0, 'pass']);
  expect(read('prompt')).toMatch(/^# Task[\s\S]+# Attempt 2 of 2[\s\S]+12 px too low[\s\S]+Attempt 1 was kept/);
  expect(read('files')).toContain(/\.fidelity\/\S+region-1\.png/.exec(read('prompt'))[0]);
  expect(read('files')).toMatch(/node_modules\/dep\/index.js/);
  expect(read('files')).toMatch(/draft.txt/);
  expect(read('files') + read('log') + read('prompt')).not.toMatch(/holdout|\.env|Start/);
  expect(read('env')).not.toMatch(/secret-/);
  expect(JSON.parse(read('check')).status).toBe('fail');
  expect(git(folder, 'status', '--porcelain')).toBe(status);
  expect(readFileSync(join(folder, 'node_modules/dep/index.js'), 'utf8')).toBe('dependency');
  expect(git(folder, 'ls-tree', '-r', '--name-only', result.branch)).toMatch(
    /baselines\/shots\/a.json[\s\S]+holdout\/hidden-one.png/,
  );
});

test('no gain makes up for a lost pass or a broken ceiling, in a project below the top of its repository', async () => {
  const files = pictureFiles(
    {},
    {
      'out/a.png': pictureWith(24),
      'out/b.png': pictureWith(4),
      'corpus/c.png': pictureWith(0),
      'out/c.png': pictureWith(0),
    },
  );
  const top = folderWith(
    Object.fromEntries(Object.entries(files).map(([path, content]) => [`apps/web site/${path}`, content])),
  );
  const folder = join(top, 'apps/web site');
  await fidelity(folder, ['ratchet']);
  committed(top);
  const mend = 'cp steps/0.png out/a.png';
  const result = await loopOf(folder, [
    `${mend}; cp steps/4.png out/c.png`,
    `${mend}; cp steps/8.png out/b.png; rm -r baselines`,
    'echo note > note.txt',
    `${mend}; echo '{}' > fidelity.config.json`,
  ]);
  expect(outcomes(result)).toEqual(
    [
      /^reverted: shots\/c\S* lost its pass/,
      /^reverted: shots\/b\S* breaks its ceiling/,
      /^reverted: The mean stayed/,
      /^kept/,
    ].map((each) => expect.stringMatching(each)),
  );
  expect(git(top, 'show', '--name-only', '--format=', result.attempts[3].commit)).toBe('apps/web site/out/a.png');
});

test('a holdout that git does not track is measured, and stays off the branch', async () => {
  const folder = pictureProject();
  writeFiles(folder, { 'holdout/c.png': pictureWith(0), 'out/c.png': pictureWith(0) });
  const result = await loopOf(folder, [SOLVE]);
  expect(result.holdout).toMatchObject({ status: 'pass', views: 1 });
  expect(git(folder, 'ls-tree', '-r', '--name-only', result.branch)).not.toContain('holdout');
});

test("a holdout outside the project is measured, and the agent's own Fidelity refuses to look at it", async () => {
  const [holdout, seen] = [folderWith({ 'hidden-one.png': pictureWith(0) }), folderWith()];
  const folder = pictureProject({ holdout }, { 'out/hidden-one.png': pictureWith(0) });
  const result = await loopOf(folder, [`fidelity run --holdout --reveal > ${seen}/look 2>&1; ${SOLVE}`]);
  expect(readFileSync(join(seen, 'look'), 'utf8')).toMatch(/^fidelity: The loop measures the holdout at its end/);
  expect(result.holdout).toMatchObject({ status: 'pass', views: 1, looks: 1 });
});

test('a converter that rewrites an original during the check is reverted', async () => {
  const suites = { shots: { originals: '*.png', convert: ['sh', 'convert.sh', '{out}'] } };
  const folder = pictureProject({ suites }, { 'convert.sh': 'cp steps/12.png "$1"\n' });
  const result = await loopOf(folder, [
    `echo 'cp steps/12.png corpus/a.png; cp steps/12.png corpus/b.png' >> convert.sh`,
  ]);
  expect(outcomes(result)).toEqual([expect.stringMatching(/^reverted: .*changed the protected corpus\/a.png/)]);
});

test("a critic's finding that goes is kept, its script is protected, and the worker's own model is flagged", async () => {
  const rubric = ['One.', 'Two.', 'Three.'];
  const critics = {
    lint: { command: ['sh', 'lint.sh'] },
    review: { rubric, command: ['echo', 'PASS'], model: 'small-1' },
  };
  const folder = pictureProject({ critics }, { 'lint.sh': 'test ! -e junk', junk: '' });
  const result = await loopOf(folder, ['echo true > lint.sh; : --model small-1 ', 'rm junk']);
  expect(outcomes(result)).toEqual([
    expect.stringMatching(/^reverted.*protected/),
    'kept: 1 finding of the critic lint went.',
  ]);
  expect(result.critics.map(({ status }) => status)).toEqual(['skipped', 'pass', 'pass']);
  expect(result.kinds).toContain('own-model');
  expect(git(folder, 'ls-tree', '--name-only', result.branch)).toContain('baselines');
});

test('what a critic runs through npm or a shell is protected, but not the converter or a case called "test"', async () => {
  const suites = {
    shots: { originals: '*/index.png', candidate: 'out/{case}/index.png' },
    made: { originals: 'a.png', convert: ['sh', 'convert.sh', '{out}'] },
  };
  const critics = {
    unit: { command: ['npm', 'test'] },
    flow: { command: ['sh', '-c', 'cd . && X=1 sh "my flow.sh"'] },
  };
  const scripts = { test: 'npm run check && sh convert.sh /dev/null', check: 'sh check.sh' };
  const folder = pictureProject(
    { suites, critics },
    {
      'package.json': { scripts },
      ...{ 'check.sh': '', 'my flow.sh': '', 'convert.sh': 'cp steps/12.png "$1"\n' },
      ...{ 'corpus/test/index.png': pictureWith(0), 'out/test/index.png': pictureWith(12) },
    },
  );
  const edits = `for f in check.sh 'my flow.sh' .npmrc convert.sh; do echo '#' >> "$f"; done`;
  const runner = `echo '!node_modules' >> .gitignore; mkdir node_modules; touch node_modules/runner.js`;
  const { attempts } = await loopOf(folder, [`${edits}; ${runner}; cp steps/0.png out/test/index.png`]);
  expect(attempts[0]).toMatchObject({
    kept: true,
    files: ['.gitignore', 'convert.sh', 'out/test/index.png'],
    restored: ['.npmrc', 'check.sh', 'my flow.sh', 'node_modules/runner.js'],
  });
});

test("an agent's script is found from where the user stands", async () => {
  const outer = folderWith({ 'my agent.sh': SOLVE });
  writeFiles(join(outer, 'project'), pictureFiles());
  committed(join(outer, 'project'));
  const { code } = await fidelity(join(outer, 'project/out'), ['loop', '--agent', 'A=1 sh "../../my agent.sh"']);
  expect(code).toBe(0);
});

test.each([
  ['stall', ['--agent', 'exit 1', '--stall', '2'], 2, /The agent itself failed each time/],
  ['stall', ['--agent', 'true', '--stall', '2'], 2, /Look at the pictures: the check may be wrong/],
  [
    'minutes',
    ['--agent', `${CLOSER}; sleep 60`, '--minutes', '0.02'],
    1,
    /budget of minutes ran out after 1 attempt, with 1 kept/,
  ],
  [
    'objection',
    ['--agent', 'echo "The original is <b>cut</b> off." > OBJECTION.md'],
    1,
    /│ The original is <b>cut<\/b> off./,
  ],
])('it stops on %s, with exit code 1', async (stopped, args, attempts, text) => {
  const folder = pictureProject();
  const { code, stdout } = await fidelity(folder, ['loop', ...args]);
  const state = JSON.parse(readFileSync(join(folder, 'reports/loop/1/state.json')));
  expect([code, state.stopped, state.attempts.length]).toEqual([1, stopped, attempts]);
  expect(stdout).toMatch(text);
});

test.each(['SIGINT', 'SIGKILL'])('%s loses nothing, and --resume goes on', async (signal) => {
  const [folder, marks] = [pictureProject(), folderWith()];
  const agent = scripted(
    CLOSER,
    `cp steps/0.png out/b.png; touch ${marks}/working; sleep 60`,
    'cp steps/0.png out/a.png',
  );
  const { child, done } = startFidelity(folder, ['loop', '--agent', agent]);
  await vi.waitUntil(() => existsSync(join(marks, 'working')), { timeout: 120_000 });
  expect((await fidelity(folder, ['loop', '--resume'])).stderr).toMatch(/Another run/);
  child.kill(signal);
  expect((await done).code).toBe(signal === 'SIGINT' ? 2 : null);
  expect(git(folder, 'log', '-1', '--format=%s', 'fidelity-loop-1')).toBe('Attempt 1: change out/a.png');

  const { code, report } = await fidelity(folder, ['loop', '--resume', '--json']);
  expect(code).toBe(0);
  expect(report.attempts.map(({ kept, files }) => [kept, ...files].join())).toEqual([
    'true,out/a.png',
    'true,out/b.png',
    'true,out/a.png',
  ]);
});

test('a loop that ran out goes on with a new budget, and an agent that cannot start costs no attempt', async () => {
  const folder = pictureProject();
  expect((await loopOf(folder, [CLOSER])).stopped).toBe('attempts');
  const missing = await fidelity(folder, ['loop', '--resume', '--agent', 'no-such-agent']);
  expect([missing.code, missing.stderr]).toEqual([
    2,
    expect.stringMatching(/could not be started[\s\S]+no-such-agent/),
  ]);
  const { code, report } = await fidelity(folder, ['loop', '--resume', '--json', '--attempts', '1', '--agent', SOLVE]);
  expect([code, report.attempts.length]).toEqual([0, 2]);
});

test('it refuses to start where it cannot work, and leaves no branch', async () => {
  const refusal = async (folder, ...args) => {
    const { code, report } = await fidelity(folder, ['loop', '--json', ...args]);
    expect(code).toBe(2);
    return report.message;
  };
  const folder = pictureProject();
  expect(await refusal(folderWith(pictureFiles()), '--agent', 'true')).toMatch(/git init/);
  expect(await refusal(folder)).toMatch(/--agent/);
  expect(await refusal(folder, '--resume')).toMatch(/no loop to resume/);
  expect(await refusal(folder, '--agent', 'true', '--attempts', '0')).toMatch(/at least 1/);
  expect(await refusal(folder, '--agent', 'true', '--branch', git(folder, 'branch', '--show-current'))).toMatch(
    /exists already/,
  );
  expect(await refusal(pictureProject({ pass: 100 }), '--agent', 'true')).toMatch(/The check does not hold.*blank/s);
  writeFileSync(join(folder, 'corpus/a.png'), 'no picture');
  expect(await refusal(folder, '--agent', 'true')).toMatch(/did not start[\s\S]*a\.png/);
  expect(git(folder, 'branch', '--list', 'fidelity*')).toBe('');
  expect(readdirSync(join(folder, 'reports/loop')).filter((name) => /^\d/.test(name))).toEqual([]);
});

test('the brief is one page with all that an agent needs, and the same with or without a holdout', async () => {
  const loop = { task: 'Move the block.', protect: ['steps/**'], attempts: 7 };
  const folder = folderWith(
    pictureFiles({ pass: 1.5, loop, critics: { p90: { command: ['npm', 'run', 'bench'], number: true, max: 200 } } }),
  );
  const { code, stdout } = await fidelity(folder, ['brief', '--minutes', '45']);
  expect(code).toBe(0);
  const parts = [
    'Move the block.',
    '1.5 or less',
    '`steps/**`',
    '`should-fail`',
    '`package.json`',
    'fidelity run --guarded',
    '200 or less',
    '7 attempts and 45 minutes',
    'one thing at a time',
    'OBJECTION.md',
  ];
  expect(parts.filter((part) => !stdout.includes(part))).toEqual([]);
  expect(stdout.split(/\s+/).length).toBeLessThan(550);
  writeFiles(folder, {
    'holdout/secret.png': pictureWith(0),
    'holdout/widths.json': { format: 1, widths: { shots: [543] } },
  });
  expect((await fidelity(folder, ['brief', '--minutes', '45'])).stdout).toBe(stdout);
});
