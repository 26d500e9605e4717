import { relative, resolve } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { gate } from '../commands/gate.js';
import type { Report } from '../model/results.js';
import { removeReport } from '../report/own-files.js';
import { safeFileName } from '../system/files.js';
import { type CeilingOptions, GROUP_TITLE, listCeilingTests, partFor, settle } from './ceilings.js';
import { type MatchOptions, type MatchOutcome, matchOriginal, type Original } from './match.js';

export type { CeilingOptions, MatchOptions, Original };

// Vitest's assertions extend Chai's, which, unlike its own, have the same type parameters in every version.
declare global {
  namespace Chai {
    interface Assertion {
      /** Passes where every view of the candidate is at or below the pass line. Throws where one has no score. */
      toMatchOriginal(original: Original, options?: MatchOptions): Promise<void>;
    }
  }
}

const callsByTest = new Map<string, number>();

expect.extend({
  async toMatchOriginal(candidate: unknown, original: Original, options: MatchOptions = {}): Promise<MatchOutcome> {
    const { task } = this as { task?: { file?: { projectName?: string } } };
    const name = [this.currentTestName, relative('.', this.testPath ?? '.'), task?.file?.projectName].join(' ');
    const call = (callsByTest.get(name) ?? 0) + 1;
    callsByTest.set(name, call);
    const own = resolve(options.cwd ?? '.', 'reports/tests', safeFileName(`${name} ${call}`));
    const { pass, message } = await matchOriginal(candidate, original, { ...options, out: options.out ?? own });
    if (pass !== Boolean(this.isNot)) await removeReport(own);
    return { pass, message };
  },
});

/** Turns every ceiling into a test. The gate runs once, for all of them, and has no time limit but its own. */
export function testCeilings(options: CeilingOptions = {}): void {
  const all = listCeilingTests(options);
  describe(GROUP_TITLE, () => {
    let report: Report;
    beforeAll(async () => {
      report = await gate(options);
    }, 0);
    for (const each of all) {
      test(each.title, (context) => {
        const part = partFor(each, all, report);
        const excuse = settle(each, part);
        if (excuse) context.skip(excuse);
        // For projects that require an assertion in each test.
        context.expect(part.status).toBe('pass');
      });
    }
  });
}
