import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { boxesPng } from '../../helpers/pictures.js';
import { folderWith, startFidelity, writeFiles } from '../../helpers/project.js';
import { committed, git, loopOf, pictureFiles, pictureProject, pictureWith, SOLVE, scripted } from './projects.js';

const CLOSER = 'cp steps/4.png out/a.png';
const outcomes = ({ attempts }) => attempts.map(({ kept, code }) => `${kept ? 'kept' : 'reverted'}: ${code}`);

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

test("the agent's check gives the loop's verdict, and the branch ends no worse than its start", async () => {
  const loop = { prepare: ['sh', '-c', 'mkdir -p built; cp out/* built'] };
  const suites = { shots: { originals: '*.png', candidate: 'built/{case}.png' } };
  const files = pictureFiles(
    { loop, suites, pass: 0 },
    { 'out/a.png': pictureWith(24), 'out/b.png': pictureWith(4), 'steps/blank.png': await boxesPng([[0, 0, 9, 9]]) },
  );
  files['.gitignore'] += 'built\n';
  const top = folderWith(
    Object.fromEntries(Object.entries(files).map(([path, content]) => [`apps/web site/${path}`, content])),
  );
  const [folder, seen] = [join(top, 'apps/web site'), folderWith()];
  await fidelity(folder, ['run', '--guarded']);
  expect((await fidelity(folder, ['ratchet'])).code).toBe(0);
  committed(top);
  // Without the loop's entry in PATH, as in a login shell.
  const check = `PATH=/usr/bin:/bin .fidelity/bin/fidelity run --guarded --json > ${seen}/$FIDELITY_ATTEMPT`;
  const steps = [
    `cp steps/0.png out/a.png; cp steps/blank.png out/b.png; rm -r baselines`,
    `cat > ${seen}/prompt; cp .fidelity/attempts/*.png ${seen}; echo note > note.txt`,
    `cp steps/12.png out/a.png; echo '{ "pass": 100, "suites": ${JSON.stringify(suites)} }' > fidelity.config.json`,
    'cp steps/0.png out/a.png; cp steps/5.png out/b.png',
  ];
  const result = await loopOf(
    folder,
    steps.map((step) => `${step}; ${check}`),
  );
  expect(outcomes(result)).toEqual([
    'reverted: content-lost',
    'reverted: mean-unchanged',
    'kept: mean-fell',
    'kept: mean-fell',
  ]);
  for (const { number, kept, code } of result.attempts) {
    const { status, attempt } = JSON.parse(readFileSync(join(seen, String(number))));
    expect([status, attempt.kept, attempt.reasons[0].code]).toEqual(['fail', kept, code]);
  }
  const [, picture] = /What attempt 1 broke[\s\S]+?shots\/b[^\n]* \.fidelity\/attempts\/(\S+)/.exec(
    readFileSync(join(seen, 'prompt'), 'utf8'),
  );
  expect(existsSync(join(seen, picture))).toBe(true);
  expect(git(top, 'show', '--name-only', '--format=', result.attempts[2].commit)).toBe('apps/web site/out/a.png');

  expect(result.dropped).toMatchObject({ attempts: [4], after: result.attempts[2].commit });
  expect(result.message).toMatch(/leaves out attempt 4.*shots\/b/);
  expect(git(top, 'rev-parse', result.dropped.branch)).toBe(result.attempts[3].commit);
  expect(git(top, 'diff', '--name-only', 'HEAD', result.branch, '--', '*.png')).toBe('apps/web site/out/a.png');
  const resumed = await fidelity(folder, ['loop', '--resume', '--json', '--agent', 'cp steps/0.png out/b.png']);
  expect([resumed.code, resumed.report.attempts.length, resumed.report.dropped]).toEqual([0, 5, undefined]);
});

test("a holdout that git does not track stays off the branch, and an agent's script is found from the user's folder", async () => {
  const outer = folderWith({ 'my agent.sh': SOLVE });
  const folder = join(outer, 'project');
  writeFiles(folder, pictureFiles());
  committed(folder);
  writeFiles(folder, { 'holdout/c.png': pictureWith(0), 'out/c.png': pictureWith(0) });
  const { report } = await fidelity(join(folder, 'out'), ['loop', '--json', '--agent', 'A=1 sh "../../my agent.sh"']);
  expect(report).toMatchObject({ status: 'pass', holdout: { status: 'pass', views: 1 } });
  expect(report.diagnostics.map(({ code }) => code)).toContain('uncommitted-work');
  expect(git(folder, 'ls-tree', '-r', '--name-only', report.branch)).not.toContain('holdout');
});

test("a holdout outside the project is measured, and the agent's own Fidelity refuses to look at it", async () => {
  const [holdout, seen] = [folderWith({ 'hidden-one.png': pictureWith(0) }), folderWith()];
  const folder = pictureProject({ holdout }, { 'out/hidden-one.png': pictureWith(0) });
  const result = await loopOf(folder, [`fidelity run --holdout --reveal > ${seen}/look 2>&1; ${SOLVE}`]);
  expect(readFileSync(join(seen, 'look'), 'utf8')).toMatch(/^fidelity: The loop measures the holdout at its end/);
  expect(result.holdout).toMatchObject({ status: 'pass', views: 1, looks: 1 });
});

test("a critic's finding that goes is kept, its script is protected, and the worker's own model is flagged", async () => {
  const rubric = ['One.', 'Two.', 'Three.'];
  const critics = {
    lint: { command: ['sh', 'lint.sh'] },
    review: { rubric, command: ['echo', 'PASS'], model: 'small-1' },
  };
  const folder = pictureProject({ critics }, { 'lint.sh': 'test ! -e junk', junk: '' });
  const result = await loopOf(folder, ['echo true > lint.sh; : --model small-1 ', 'rm junk']);
  expect(outcomes(result)).toEqual(['reverted: only-protected-files', 'kept: findings-fixed']);
  expect(result.critics.map(({ status }) => status)).toEqual(['skipped', 'skipped', 'pass', 'pass']);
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
  const { attempts } = await loopOf(folder, [
    `${edits}; ${runner}; cp steps/0.png out/test/index.png`,
    `echo 'cp steps/12.png corpus/a.png' >> convert.sh`,
  ]);
  expect(attempts[1]).toMatchObject({
    kept: false,
    reason: expect.stringMatching(/changed the protected corpus\/a.png/),
  });
  expect(attempts[0]).toMatchObject({
    kept: true,
    files: ['.gitignore', 'convert.sh', 'out/test/index.png'],
    restored: ['.npmrc', 'check.sh', 'my flow.sh', 'node_modules/runner.js'],
  });
});

test('it stops on a stall, an objection and each budget, and --resume goes on until there is nothing to do', async () => {
  const folder = pictureProject();
  const loop = async (...args) => {
    const { code, stdout, stderr } = await fidelity(folder, ['loop', ...args]);
    const { stopped, attempts } = JSON.parse(readFileSync(join(folder, 'reports/loop/1/state.json')));
    return `${code} ${stopped} ${attempts.length} ${stdout}${stderr}`;
  };
  const resume = (agent, ...args) => loop('--resume', '--agent', agent, ...args);
  expect(await loop('--agent', 'exit 1', '--stall', '2')).toMatch(/^1 stall 2 .*The agent itself failed each time/s);
  expect(await resume('echo "It is <b>cut</b> off." > OBJECTION.md')).toMatch(
    /^1 objection 3 .*│ It is <b>cut<\/b> off./s,
  );
  expect(await resume(`${CLOSER}; sleep 60`, '--minutes', '0.03')).toMatch(/^1 minutes 4 .*with 1 kept/s);
  expect(await resume('no-such-agent')).toMatch(/^2 undefined 4 .*could not be started.+no-such-agent/s);
  expect(await resume('cp steps/0.png out/a.png', '--attempts', '1')).toMatch(/^1 attempts 5 /);
  expect(await resume(SOLVE)).toMatch(/^0 success 6 /);
  expect(await resume(SOLVE)).toMatch(/^0 success 6 .*nothing to resume/s);
});

test('a loop that an earlier version of the score began is measured again, and its figures are left out', async () => {
  const [folder, seen] = [pictureProject(), folderWith()];
  const { start } = await loopOf(folder, [CLOSER]);
  // As the first release stored it, with scores that no attempt could beat.
  const rewrite = (name, change) => {
    const path = join(folder, 'reports/loop/1', name);
    const later = /^(scoreVersion|safeTip|code|fields|diagnostics|parts|defects|hasUncommittedWork)$/;
    writeFileSync(
      path,
      JSON.stringify(
        JSON.parse(readFileSync(path), (key, value) => (later.test(key) ? undefined : change(key, value))),
      ),
    );
  };
  for (const name of ['state.json', 'before/report.json', 'after/report.json', 'attempts/1/report/report.json']) {
    rewrite(name, (key, value) => ({ mean: 0.07, score: 0.07, reason: 'The mean fell to 0.07.' })[key] ?? value);
  }
  const agent = `cat > ${seen}/prompt; cp steps/4.png out/b.png`;
  const { report } = await fidelity(folder, ['loop', '--resume', '--json', '--attempts', '1', '--agent', agent]);
  expect([report.start, report.attempts[1].code, report.dropped]).toEqual([start, 'mean-fell', undefined]);
  const texts = [join(seen, 'prompt'), join(folder, report.folder, 'recap.md')].map((path) =>
    readFileSync(path, 'utf8'),
  );
  expect(texts.join()).not.toContain('0.07');
});

test('Ctrl-C and a kill lose nothing, and --resume goes on', async () => {
  const [folder, marks] = [pictureProject(), folderWith()];
  const wait = (name) => `touch ${marks}/${name}; sleep 60`;
  const agent = scripted(
    CLOSER,
    `cp steps/4.png out/b.png; ${wait('SIGINT')}`,
    `cp steps/0.png out/b.png; ${wait('SIGKILL')}`,
    'cp steps/0.png out/a.png',
  );
  for (const [signal, args, code, subject] of [
    ['SIGINT', ['--agent', agent], 2, 'Attempt 1: change out/a.png'],
    ['SIGKILL', ['--resume'], null, 'Attempt 2: change out/b.png'],
  ]) {
    const { child, done } = startFidelity(folder, ['loop', ...args]);
    await vi.waitUntil(() => existsSync(join(marks, signal)), { timeout: 120_000 });
    expect((await fidelity(folder, ['loop', '--resume'])).stderr).toMatch(/Another run/);
    child.kill(signal);
    expect((await done).code).toBe(code);
    expect(git(folder, 'log', '-1', '--format=%s', 'fidelity-loop-1')).toBe(subject);
  }
  const { code, report } = await fidelity(folder, ['loop', '--resume', '--json']);
  expect([code, ...report.attempts.map(({ kept, files }) => kept && files.join())]).toEqual([
    0,
    ...['a', 'b', 'b', 'a'].map((name) => `out/${name}.png`),
  ]);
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
  expect(await refusal(pictureProject({ pass: 100 }), '--agent', 'true')).toMatch(
    /The check does not hold.*line of 100/s,
  );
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
    'critical defects first',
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
