import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findChromium } from '#renderers/page/find.js';
import { launch, versionOf } from '#renderers/page/launch.js';
import { folderWith } from '../../helpers/project.js';

/** Starts the real Chromium through a script that notes its flags, and runs `first` before it. */
async function launchAs(uid, first) {
  const folder = folderWith({
    chromium: `#!/bin/sh\necho "$@" >>"$(dirname "$0")/flags"\n${first}\nexec '${(await findChromium()).path}' "$@"`,
  });
  chmodSync(join(folder, 'chromium'), 0o755);
  const spy = vi.spyOn(process, 'getuid').mockReturnValue(uid);
  onTestFinished(() => spy.mockRestore());
  const browser = await launch(join(folder, 'chromium'), { folder, signal: new AbortController().signal });
  await browser.stop();
  const starts = readFileSync(join(folder, 'flags'), 'utf8').trim().split('\n');
  return { browser, starts, sandboxes: starts.map((flags) => !flags.includes('--no-sandbox')) };
}

test('the browser is driven over a pipe, and is gone once it is stopped', async () => {
  const { browser, starts, sandboxes } = await launchAs(0, '');
  expect(starts[0]).toContain('--remote-debugging-pipe');
  expect(starts[0]).not.toContain('--remote-debugging-port');
  expect([sandboxes, await browser.answers()]).toEqual([[false], false]);
});

test('the sandbox is asked for first, and left out where the browser does not start with it', async () => {
  const { sandboxes } = await launchAs(1000, 'case "$*" in *--no-sandbox*) ;; *) exit 1 ;; esac');
  expect(sandboxes).toEqual([true, false]);
});

test('a browser that does not start at all is an error that repeats what it said', async () => {
  await expect(launchAs(0, 'echo "libnss3.so is missing" >&2; exit 127')).rejects.toMatchObject({
    code: 'program-crashed',
    message: expect.stringMatching(/ended before it was ready: libnss3\.so is missing$/),
  });
});

test('a full browser and the headless shell of one version are not the same environment', async () => {
  const { browser } = await launchAs(0, '');
  const { version } = await findChromium();
  expect([versionOf(`HeadlessChrome/${version}`), versionOf(`Chrome/${version}`)]).toEqual([
    version,
    `${version}, full browser`,
  ]);
  expect(browser.version).toContain(version);
});
