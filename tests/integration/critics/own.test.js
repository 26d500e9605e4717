import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { measureAgreement } from '#harness/critics/index.js';
import { parseReview } from '#harness/critics/reviewer/review.js';
import { loadProject } from '#harness/plan/config.js';
import { fidelity } from '../../helpers/in-process.js';
import { blocksPng } from '../../helpers/pictures.js';
import { folderWith, writeFiles } from '../../helpers/project.js';

const png = await blocksPng();
const rubric = ['No TODO is left.', 'Names are words.', 'No code is commented out.'];
const node = (code) => [process.execPath, '-e', code];
const prints = (text) => node(`console.log(${JSON.stringify(text)})`);

/** A committed project whose pictures match, with one change that is not committed. */
function projectWith(critics, files = {}) {
  const suites = { shots: { originals: '*.png', candidate: 'out/{case}.png' } };
  const folder = folderWith({
    'fidelity.config.json': { suites, critics },
    'corpus/a.png': png,
    'out/a.png': png,
    ...files,
  });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: folder });
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'Start');
  writeFiles(folder, { 'new.js': '// TODO\n', 'holdout/secret.txt': 'held out' });
  return folder;
}

async function criticsOf(critics, files, env) {
  const { code, report } = await fidelity(projectWith(critics, files), ['run', '--json'], env);
  return {
    code,
    message: report.message,
    ...Object.fromEntries((report.critics ?? []).map((each) => [each.name, each])),
  };
}

describe('a command', () => {
  test('fails the run by its exit code, with the file and line that it names', async () => {
    const command = node('console.log("a.ts(3,1): error TS1: no"); process.exit(2)');
    const { code, types, fine } = await criticsOf({ types: { command }, fine: { command: node('') } }, { 'a.ts': '' });
    expect([code, types.status, fine.status]).toEqual([1, 'fail', 'pass']);
    expect(types.findings).toMatchObject([{ rule: 'types', file: 'a.ts', line: 3 }]);
  });

  test('gives a number from its output', async () => {
    const found = await criticsOf({
      last: { command: prints('run 3: p90 1,204.5ms'), number: true },
      named: { command: prints('p90: 12,5 ms, p99: 80 ms'), number: 'p90: (\\S+)', max: 12.5 },
      over: { command: prints('0.04'), number: true, max: 0.01 },
    });
    expect([found.last, found.named, found.over]).toMatchObject([
      { status: 'pass', value: 1204.5 },
      { status: 'pass', value: 12.5 },
      { status: 'fail', value: 0.04 },
    ]);
  });

  test.each([
    [{ command: ['no-such-program'] }, /no such program/],
    [{ command: prints('after 3 runs, p90 is NaN'), number: true }, /printed no number/],
    [{ command: prints('12'), number: 'p90 (\\d+)' }, /printed no number that matches/],
  ])('that gives no answer is an error: %j', async (critic, message) => {
    const { code, own } = await criticsOf({ own: critic });
    expect([code, own.status]).toEqual([2, 'error']);
    expect(own.message).toMatch(message);
  });

  test('has its number held to a ceiling that only goes down', async () => {
    const critics = { errors: { command: ['cat', 'count'], number: true, margin: 0 }, pastedPictures: false };
    const folder = projectWith(critics, { count: '7' });
    const codes = [];
    for (const [count, command] of [
      ['7', 'ratchet'],
      ['8', 'gate'],
      ['5', 'ratchet'],
      ['6', 'gate'],
      ['5', 'gate'],
    ]) {
      writeFiles(folder, { count });
      codes.push((await fidelity(folder, [command])).code);
    }
    expect(codes).toEqual([0, 1, 0, 1, 0]);
    expect((await fidelity(folder, ['gate', '--report', 'reports/latest'])).code).toBe(0);
  });

  test('that hangs fails', async () => {
    const { own } = await criticsOf({ own: { command: node('setInterval(() => {}, 99)'), timeout: 0.3 } });
    expect(own.findings[0].message).toMatch(/did not finish within 0.3 s/);
  });
});

test.each([
  [{ own: { rubric: ['One.'], command: ['x'] } }, /three to five rules/],
  [{ own: { rubric } }, /either "command" or "endpoint"/],
  [{ own: { command: ['x'], number: 'p90' } }, /needs a group/],
  [{ own: { comand: ['x'] } }, /Did you mean "command"/],
  [{ pastedPicture: true }, /Did you mean "pastedPictures"/],
  [{ codeQuality: { suites: ['shot'] } }, /Did you mean "shots"/],
])('the config %j is refused', async (critics, message) => {
  const found = await criticsOf(critics);
  expect(found.code).toBe(2);
  expect(found.message).toMatch(message);
});

describe('a model', () => {
  const violation = { rule: 1, file: 'new.js', line: 1, message: 'A TODO.', fix: 'Do it.' };
  const reviewer = `const fs = require('fs'); const prompt = fs.readFileSync(0, 'utf8');
    fs.writeFileSync(__dirname + '/seen.json', JSON.stringify({ prompt, files: fs.readdirSync('.') }));
    console.log(/^\\+.*TODO/m.test(prompt) ? ${JSON.stringify(JSON.stringify([violation, { rule: 9, message: 'Taste.' }]))} : 'PASS');`;
  const review = { rubric, command: [process.execPath, 'review.cjs'] };

  test('sees only the rubric and the diff, and its remarks outside the rules are dropped', async () => {
    const folder = projectWith({ review }, { 'review.cjs': reviewer });
    const { code, report } = await fidelity(folder, ['run', '--json']);
    expect(code).toBe(1);
    expect(report.critics[0]).toMatchObject({
      findings: [{ ...violation, rule: rubric[0] }],
      warnings: [/Dropped 1/].map((each) => expect.stringMatching(each)),
    });
    const { prompt, files } = JSON.parse(readFileSync(join(folder, 'seen.json')));
    expect(files).toEqual([]);
    expect(prompt).toContain('3. No code is commented out.');
    expect(prompt.match(/^diff --git.*/gm)).toEqual(['diff --git a/new.js b/new.js']);
  });

  test('is asked last, and not once a cheaper critic has failed', async () => {
    const folder = projectWith({
      review,
      p90: { command: prints('1'), number: true },
      tests: { command: node('process.exit(1)') },
    });
    const { report } = await fidelity(folder, ['run', '--json']);
    expect(report.critics.map(({ name, status }) => `${name} ${status}`)).toEqual([
      'tests fail',
      'p90 pass',
      'review skipped',
    ]);
  });

  test.each(['', 'Looks good to me', 'PASS, but rule 2 is broken', 'FAIL', '{"verdict": "ok"}', '[{"rule": 1}]'])(
    'whose verdict is %j has made an error',
    (answer) => expect(() => parseReview(answer, rubric)).toThrow(/neither PASS nor/),
  );

  test('may fence its verdict', () => {
    expect(parseReview(`\`\`\`json\n${JSON.stringify([violation])}\n\`\`\`\n`, rubric).findings).toHaveLength(1);
  });

  async function endpointOf(answers) {
    const requests = [];
    const server = createServer(async (request, response) => {
      requests.push({
        url: request.url,
        key: request.headers.authorization,
        ...JSON.parse(Buffer.concat(await request.toArray())),
      });
      const [status, content] = answers.shift();
      const choices = [{ message: { role: 'assistant', content }, finish_reason: 'stop' }];
      response
        .writeHead(status, { 'retry-after': '0' })
        .end(JSON.stringify(status === 200 ? { choices } : { error: { message: content } }));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close());
    return { requests, review: { rubric, model: 'small', endpoint: `http://127.0.0.1:${server.address().port}/v1` } };
  }

  test('behind an endpoint is asked again after a 429', async () => {
    const { requests, review } = await endpointOf([
      [429, 'slow down'],
      [200, 'PASS'],
    ]);
    expect((await criticsOf({ review }, {}, { FIDELITY_CRITIC_KEY: 'sk-test' })).code).toBe(0);
    expect(requests[1]).toMatchObject({
      url: '/v1/chat/completions',
      key: 'Bearer sk-test',
      model: 'small',
      messages: [{ role: 'user' }],
    });
  });

  test.each([
    [[401, 'Incorrect key sk-test'], /answered 401.*Incorrect key \[redacted\]/],
    [[200, 'Fine!'], /neither PASS nor/],
  ])('behind an endpoint that answers %j is an error', async (answer, message) => {
    const found = await criticsOf(
      { review: (await endpointOf([answer])).review },
      {},
      { FIDELITY_CRITIC_KEY: 'sk-test' },
    );
    expect(found.code).toBe(2);
    expect(found.review.message).toMatch(message);
  });

  test('is measured against labelled diffs', async () => {
    const folder = projectWith(
      {
        review: { ...review, labels: 'labels' },
        lenient: { rubric, command: prints('PASS'), labels: 'labels' },
        unlabelled: review,
        lost: { ...review, labels: 'nowhere' },
      },
      {
        'review.cjs': reviewer,
        'labels/pass/a.diff': '+done',
        'labels/pass/b.diff': '+fine',
        'labels/fail/c.diff': '+TODO',
      },
    );
    expect(await measureAgreement(await loadProject({ cwd: folder }))).toMatchObject([
      { status: 'pass', agreed: 3, total: 3 },
      { status: 'fail', agreed: 2, missed: [join(folder, 'labels/fail/c.diff')] },
      { status: 'skipped' },
      { status: 'error' },
    ]);
  });
});
