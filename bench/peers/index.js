import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { findChromium, NO_CHROMIUM } from '../../dist/renderers/page/find.js';
import { peer, timeNode, WORKERS } from '../tools.js';
import { WIDTHS } from '../workload.js';

const here = (name) => join(import.meta.dirname, name);

async function jobOf(page, folder) {
  const chromium = await findChromium();
  if (!chromium) throw new Error(NO_CHROMIUM);
  return { url: pathToFileURL(page).href, widths: WIDTHS, workers: WORKERS, executablePath: chromium.path, folder };
}

const envOf = (job) => ({ BENCH: JSON.stringify(job) });

/** Each stores its own screenshots of `original` in `folder`, and returns what checks a page against them. */
export async function playwrightTest(original, folder) {
  const run = async (page, ...flags) => {
    const args = [peer('@playwright/test/cli.js'), 'test', '--config', here('playwright.config.js'), ...flags];
    const { seconds, stdout } = await timeNode(args, { env: envOf(await jobOf(page, folder)), codes: [0, 1] });
    const { expected, unexpected } = JSON.parse(stdout).stats;
    if (expected + unexpected !== WIDTHS.length)
      throw new Error(`Playwright Test did not run:\n${stdout.slice(-2000)}`);
    return { seconds, noticed: unexpected };
  };
  if ((await run(original, '--update-snapshots')).noticed > 0)
    throw new Error('Playwright Test could not store its screenshots.');
  return run;
}

export async function backstop(original, folder) {
  const run = async (page, command = 'test') => {
    const { url, executablePath } = await jobOf(page, folder);
    const config = {
      id: 'bench',
      viewports: WIDTHS.map((width) => ({ label: String(width), width, height: 800 })),
      scenarios: [{ label: 'page', url }],
      paths: { json_report: 'json_report' },
      engine: 'puppeteer',
      engineOptions: { executablePath, headless: 'shell', args: process.getuid?.() === 0 ? ['--no-sandbox'] : [] },
      report: ['json'],
      asyncCaptureLimit: WORKERS,
      asyncCompareLimit: WORKERS,
    };
    writeFileSync(join(folder, 'backstop.json'), JSON.stringify(config));
    const { seconds } = await timeNode([peer('backstopjs/cli/index.js'), command], { cwd: folder, codes: [0, 1] });
    if (command !== 'test') return { seconds };
    const { tests } = JSON.parse(readFileSync(join(folder, 'json_report/jsonReport.json'), 'utf8'));
    const broken = tests.find(({ pair }) => pair.engineErrorMsg || pair.error);
    if (broken) throw new Error(`BackstopJS did not run: ${broken.pair.engineErrorMsg ?? broken.pair.error}`);
    return { seconds, noticed: tests.filter(({ status }) => status !== 'pass').length };
  };
  await run(original, 'reference');
  return run;
}

export async function bareCapture(page, folder) {
  return timeNode([here('bare-capture.js')], { env: envOf(await jobOf(page, folder)) });
}

export async function odiff({ original, candidate }, folder) {
  peer('odiff-bin');
  const run = await timeNode([here('odiff.js')], { env: envOf({ original, candidate, workers: WORKERS, folder }) });
  if (readdirSync(folder).length === 0) throw new Error('odiff drew no diff picture.');
  return run;
}
