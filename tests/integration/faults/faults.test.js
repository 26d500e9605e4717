import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { blocksPng } from '../../helpers/pictures.js';
import { descendantsOf, eventually, startForTest, survivors } from '../../helpers/processes.js';
import { fidelity, folderWith, ROOT } from '../../helpers/project.js';
import { serve } from '../page/helpers.js';

// The queue's faults are in ../scaling/queue.test.js.

const HELLO = '<h1>Hello</h1>';

/** A run with a temporary folder of its own. `done` also checks that nothing is left. */
function start(cwd, ...flags) {
  const temp = folderWith();
  const run = startForTest(cwd, ['run', '--json', '--no-cache', '--workers', '1', ...flags], { TMPDIR: temp });
  const seen = [];
  const family = () => {
    const now = descendantsOf(run.child);
    seen.push(...now);
    return now;
  };
  const done = run.done.then(async (ending) => {
    await eventually(() => [...survivors(seen, temp), ...readdirSync(temp)]).toEqual([]);
    return ending;
  });
  const kill = (pattern) => {
    const victims = family().filter(({ command }) => pattern.test(command));
    expect(victims).not.toEqual([]);
    for (const { pid } of victims) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It went with its parent.
      }
    }
  };
  return { child: run.child, family, kill, done };
}

const outline = ({ code, report }) => [
  code,
  ...report.results.map(({ id, status, score }) => `${id} ${status} ${score}`),
];

function pages(candidates, settings = {}) {
  const files = {
    'fidelity.config.json': {
      widths: [300, 400],
      suites: { p: { originals: '*.html', candidate: 'site/{case}.html', ...settings } },
    },
  };
  for (const [name, text] of Object.entries(candidates))
    Object.assign(files, { [`corpus/${name}.html`]: HELLO, [`site/${name}.html`]: text });
  return folderWith(files);
}

async function converted(script, settings = {}) {
  const convert = ['sh', '-c', `if [ {case} = a ]; then ${script}; fi; cp "$0" "$1"`, '{original}', '{out}'];
  const png = await blocksPng();
  return folderWith({
    'fidelity.config.json': { suites: { s: { originals: '*.png', convert, ...settings } } },
    'corpus/a.png': png,
    'corpus/b.png': png,
  });
}

/** A candidate that waits for a script, which `answer` is asked for by the number of the request. */
async function waitingPage(answer) {
  const { origin, requests } = await serve({ '/a.js': (response) => answer(response, requests.length) });
  return { page: `${HELLO}<script src="${origin}/a.js"></script>`, requests };
}

describe('a program killed in mid-job', () => {
  test.each([
    ['the browser', /--remote-debugging-pipe/],
    ["the page's process", /--type=renderer/],
  ])('%s, once: the view is measured again, and counted once', async (_name, victim) => {
    const { page } = await waitingPage((response, count) => (count === 1 ? run.kill(victim) : response.end()));
    const run = start(pages({ a: page }));
    expect(outline(await run.done)).toEqual([0, 'p/a@300 pass 0', 'p/a@400 pass 0']);
  });

  test('the browser, every time: an error, and the other cases still run', async () => {
    const { page } = await waitingPage(() => run.kill(/--remote-debugging-pipe/));
    const run = start(pages({ a: page, b: HELLO }, { widths: [300] }));
    const ending = await run.done;
    expect(outline(ending)).toEqual([2, 'p/a@300 error null', 'p/b@300 pass 0']);
    expect(ending.report.results[0].message).toMatch(/Chromium.*killed/);
  });

  test('LibreOffice: the deck is converted again', async () => {
    const run = start(
      folderWith({
        'fidelity.config.json': { suites: { d: { originals: '*.pptx', candidate: 'corpus/{case}.pptx' } } },
        'corpus/a.pptx': readFileSync(join(ROOT, 'corpus/slides/world-scripts.pptx')),
      }),
      'd/a@1',
    );
    const office = /soffice\.bin.*--convert-to/;
    await eventually(() => run.family().some(({ command }) => office.test(command))).toBe(true);
    run.kill(office);
    expect(outline(await run.done)).toEqual([0, 'd/a@1 pass 0']);
  });
});

test('a page that never loads, loops for ever or reloads for ever fails, and the others still run', async () => {
  const { page } = await waitingPage(() => {});
  const candidates = {
    a: page,
    b: '<script>for (;;);</script>',
    c: '<script>setTimeout(() => { for (;;); }, 500)</script>',
    d: '<script>location.reload()</script>',
  };
  const cwd = pages(candidates, { timeout: 4 });
  const ending = await start(cwd, '--workers', '2').done;
  expect(outline(ending)).toEqual([
    1,
    ...Object.keys(candidates).flatMap((name) => [300, 400].map((width) => `p/${name}@${width} fail null`)),
  ]);
  const messages = ending.report.results.map(({ message }) => message);
  expect(messages[0]).toMatch(/a\.html did not finish loading within 4 s\. It still waits for .*a\.js/);
  expect(messages[2]).toMatch(/may loop for ever/);
});

test.each([
  ['hangs, with a child', 'sh -c "sleep 600; :" "$1" & sleep 600', { convertTimeout: 2 }, /did not finish within 2 s/],
  ['floods its output', 'yes', {}, /printed more than 256 MiB/],
  ['prints ENOSPC', 'echo "ENOSPC: No space left on device"; exit 1', {}, /exited with 1.*ENOSPC/s],
])('a converter that %s fails, and the other cases still run', async (_name, script, settings, message) => {
  const ending = await start(await converted(script, settings)).done;
  expect(outline(ending)).toEqual([1, 's/a@a fail null', 's/b@b pass 0']);
  expect(ending.report.results[0].message).toMatch(message);
  expect(ending.stdout.length).toBeLessThan(20_000);
});

describe('a full disk is an error that says so', () => {
  test('under a picture', async () => {
    const path = 'reports/latest/pictures/s/a/a.candidate.png';
    const { code, report } = await start(await converted(`mkdir -p $(dirname ${path}); ln -s /dev/full ${path}`)).done;
    expect([code, report.results[0].code]).toEqual([2, 'disk-full']);
  });

  test("under the converter's output", async () => {
    // Only root could mount a disk to fill.
    const noRoom = `import fs from 'node:fs/promises'; import { syncBuiltinESMExports } from 'node:module';
      fs.statfs = async () => ({ bavail: 0, bsize: 4096 }); syncBuiltinESMExports();`;
    const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(noRoom)}` };
    const { code, report } = await fidelity(await converted('exit 1'), ['run', '--json'], env);
    expect([code, report.results[0].code]).toEqual([2, 'disk-full']);
  });
});

describe('an interrupted run', () => {
  test.each(['SIGINT', 'SIGTERM', 'SIGKILL'])(
    'by %s, with a browser open, leaves nothing, not even the last verdict',
    async (signal) => {
      let isHeld = false;
      const { page } = await waitingPage((response) => {
        if (!isHeld) return response.end();
        run.family();
        run.child.kill(signal);
      });
      const cwd = pages({ a: page }, { widths: [300] });
      expect((await start(cwd).done).code).toBe(0);
      isHeld = true;
      const run = start(cwd);
      const { code, report } = await run.done;
      if (signal !== 'SIGKILL') expect([code, report.message]).toEqual([2, expect.stringContaining('interrupted')]);
      await eventually(() =>
        readdirSync(join(cwd, 'reports/latest')).filter((name) => /json|running/.test(name)),
      ).toEqual([]);
    },
  );

  test('by Ctrl-C in a conversion ends the converter', async () => {
    const run = start(await converted('sleep 600'));
    await eventually(() => run.family().some(({ command }) => command === 'sleep 600')).toBe(true);
    run.child.kill('SIGINT');
    expect(outline(await run.done)).toEqual([2]);
  });
});

describe('two runs at once', () => {
  const MEET = 'touch .here-$$; until [ $(ls .here-* | wc -l) -ge 2 ]; do sleep 0.05; done';

  test('each has a whole report in a folder of its own, and both are in the history', async () => {
    const cwd = await converted(MEET);
    const endings = await Promise.all([start(cwd).done, start(cwd).done]);
    expect(endings.map(({ report }) => report.folder).sort()).toEqual(['reports/latest', 'reports/latest-2']);
    for (const ending of endings) {
      expect(outline(ending)).toEqual([0, 's/a@a pass 0', 's/b@b pass 0']);
      expect(readdirSync(join(cwd, ending.report.folder, 'pictures/s'))).toEqual(['a', 'b']);
    }
    expect(JSON.parse(readFileSync(join(cwd, 'reports/history.json'), 'utf8')).runs).toHaveLength(2);
  });

  test('into the same --out, the second is refused', async () => {
    const cwd = await converted(MEET);
    const first = start(cwd, '--out', 'out');
    await eventually(() => readdirSync(cwd).some((name) => name.startsWith('.here'))).toBe(true);
    expect(await start(cwd, '--out', 'out').done).toMatchObject({
      code: 2,
      report: { message: expect.stringMatching(/Another run/) },
    });
    await start(cwd).done;
    expect((await first.done).code).toBe(0);
  });
});
