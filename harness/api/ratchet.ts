import { readCeilings, removeCeilingFile, writeCeilingFile } from '../judge/ceilings.js';
import { judgeByCeilings } from '../judge/gate.js';
import { type RatchetRules, ratchetCeilings } from '../judge/ratchet.js';
import { standingsOf } from '../judge/standing.js';
import { withFolderLock } from '../judge/stored.js';
import { loadProject } from '../plan/config.js';
import type { Report } from '../run/results.js';
import { FidelityError } from '../support/errors.js';
import { errorReport } from './check.js';
import { type JudgingOptions, judgeRun } from './finished-run.js';

const MAX_REASON_LENGTH = 1000;

export interface RatchetOptions extends JudgingOptions {
  /** Globs of the suites, cases, views and critics whose ceilings may go up. It needs a `reason`. */
  raise?: string | string[];
  reason?: string;
  /** Removes the ceilings of views and critics that no longer exist. */
  prune?: boolean;
}

export async function ratchet(options: RatchetOptions = {}): Promise<Report> {
  try {
    const rules = rulesOf(options);
    const project = await loadProject(options);
    // A damaged file is refused before the run, not after it.
    await readCeilings(project);
    return await judgeRun(project, options, (report, cases) =>
      withFolderLock(project.baselines, async () => {
        const before = await readCeilings(project);
        const standings = await standingsOf(project, report, cases, before);
        const run = { standings, critics: report.critics ?? [] };
        const { write, remove, changes } = ratchetCeilings(project, run, before, rules);
        for (const file of write) await writeCeilingFile(project.baselines, file);
        for (const file of remove) await removeCeilingFile(project.baselines, file);
        const after = await readCeilings(project);
        const judged = judgeByCeilings(project, report, await standingsOf(project, report, cases, after), after);
        return { ...judged, ratcheted: changes };
      }),
    );
  } catch (error) {
    return errorReport(error);
  }
}

function rulesOf({ raise: globs = [], reason: given, prune = false, report }: RatchetOptions): RatchetRules {
  const [raise, reason] = [[globs].flat(), given?.trim()];
  if (raise.length > 0 && !reason) {
    throw new FidelityError('--raise needs --reason TEXT, which is stored for whoever reviews the change.');
  }
  if (raise.length === 0 && given !== undefined) throw new FidelityError('--reason goes with --raise GLOB.');
  if ((reason?.length ?? 0) > MAX_REASON_LENGTH) {
    throw new FidelityError(`--reason is longer than the limit of ${MAX_REASON_LENGTH} characters.`);
  }
  return { raise, reason, prune, adoptsEnvironment: report !== undefined };
}
