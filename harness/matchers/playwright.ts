import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { expect as baseExpect, type Expect, type ExpectMatcherState, type TestInfo, test } from '@playwright/test';
import { worstFirst } from '../report/groups.js';
import type { Result } from '../run/results.js';
import { safeFileName } from '../support/files.js';
import { type MatchOptions, type MatchOutcome, matchOriginal, type Original } from './match.js';

export type { MatchOptions, Original };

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

async function attachPictures(info: TestInfo, folder: string, results: Result[]): Promise<void> {
  for (const { id, images } of results) {
    for (const side of ['original', 'candidate', 'diff'] as const) {
      const name = `${safeFileName(id.replaceAll('/', '-'))}-${ATTACHMENTS[side]}.png`;
      if (images[side]) await info.attach(name, { path: resolve(folder, images[side]) });
    }
  }
}
