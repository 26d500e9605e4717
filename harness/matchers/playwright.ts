import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { expect as baseExpect, type Expect, type ExpectMatcherState, type TestInfo, test } from '@playwright/test';
import { gate } from '../commands/gate.js';
import type { Report, Result } from '../model/results.js';
import { worstFirst } from '../report/groups.js';
import { digestOfData } from '../system/digest.js';
import { safeFileName } from '../system/files.js';
import { type CeilingOptions, GROUP_TITLE, listCeilingTests, partFor, settle } from './ceilings.js';
import { type MatchOptions, type MatchOutcome, matchOriginal, type Original } from './match.js';

export type { CeilingOptions, MatchOptions, Original };

const MOST_ATTACHED_VIEWS = 3;
/** Playwright's report shows pictures with these endings in its own diff viewer. */
const ATTACHMENTS = { original: 'expected', candidate: 'actual', diff: 'diff' } as const;

let calls = 0;

/** Passes where every view of the candidate is at or below the pass line. Throws where one has no score. */
async function toMatchOriginal(
  this: ExpectMatcherState,
  candidate: unknown,
  original: Original,
  options: MatchOptions = {},
): Promise<MatchOutcome> {
  const info = test.info();
  const own = info.outputPath(`fidelity-${++calls}`);
  const { pass, message, report } = await matchOriginal(candidate, original, { ...options, out: options.out ?? own });
  if (pass !== this.isNot) await rm(own, { recursive: true, force: true });
  else await attachPictures(info, report.folder, worstFirst(report.results).slice(0, MOST_ATTACHED_VIEWS));
  return { pass, message };
}

/** Playwright's `expect`, with `toMatchOriginal`. `mergeExpects` joins it with others. */
export const expect: Expect<{ toMatchOriginal: typeof toMatchOriginal }> = baseExpect.extend({ toMatchOriginal });

/** Turns every ceiling into a test. The gate runs once, for all of them, and has no time limit but its own. */
export function testCeilings(options: CeilingOptions = {}): void {
  const all = listCeilingTests(options);
  test.describe(GROUP_TITLE, () => {
    test.describe.configure({ mode: 'default' });
    let report: Report;
    test.beforeAll(async () => {
      test.setTimeout(0);
      // Playwright starts a new worker after each failure. That one judges the finished run, unless it is stale.
      const name = `fidelity-gate-${digestOfData([options, test.info().project.name, process.ppid]).slice(0, 8)}`;
      const out = options.out ?? join(test.info().project.outputDir, name);
      const finished = options.out ? undefined : await gate({ report: out, ...options });
      report = finished?.results.length ? finished : await gate({ ...options, out });
    });
    for (const each of all) {
      test(each.title, async () => {
        const part = partFor(each, all, report);
        if (part.status !== 'pass')
          await attachPictures(test.info(), part.folder, part.results.slice(0, MOST_ATTACHED_VIEWS));
        const excuse = settle(each, part);
        test.skip(excuse !== undefined, excuse);
      });
    }
  });
}

async function attachPictures(info: TestInfo, folder: string, results: Result[]): Promise<void> {
  for (const { id, images } of results) {
    for (const side of ['original', 'candidate', 'diff'] as const) {
      const name = `${safeFileName(id.replaceAll('/', '-'))}-${ATTACHMENTS[side]}.png`;
      if (images[side]) await info.attach(name, { path: resolve(folder, images[side]) });
    }
  }
}
