import { judgeByCeilings } from '../judge/gate.js';
import { type RatchetRules, ratchetCeilings } from '../judge/ratchet.js';
import { FidelityError } from '../model/errors.js';
import type { Report } from '../model/results.js';
import { loadProject } from '../plan/config.js';
import { withDefectPictures } from '../report/defect-pictures.js';
import { readComparisons } from '../store/case-facts.js';
import { readCeilings, removeCeilingFile, writeCeilingFile } from '../store/ceilings.js';
import { withFolderLock } from '../system/stored.js';
import { checkOptions } from './arguments.js';
import { errorReport } from './check.js';
import { type JudgingOptions, judgeRun } from './run/finished.js';

const MAX_REASON_LENGTH = 1000;

export interface RatchetOptions extends JudgingOptions {
  /** Globs of the suites, cases, views and critics whose ceilings may go up. It needs a `reason`. */
  raise?: string | string[];
  reason?: string;
  /** Removes the ceilings of views and critics that no longer exist. */
  prune?: boolean;
  /** Records anew the ceilings that another environment or version of the score recorded. It keeps their reasons. */
  rerecord?: boolean;
}

export async function ratchet(options: RatchetOptions = {}): Promise<Report> {
  try {
    checkOptions('ratchet', options);
    const rules = rulesOf(options);
    const project = await loadProject(options);
    // A damaged file is refused before the run, not after it.
    await readCeilings(project);
    return await judgeRun(project, options, (report, cases) =>
      withFolderLock(project.baselines, async () => {
        const before = await readCeilings(project);
        const comparisons = await readComparisons(project, report, cases, before);
        const run = { comparisons, critics: report.critics ?? [] };
        const { write, remove, changes } = ratchetCeilings(project, run, before, rules);
        for (const file of write) await writeCeilingFile(project.baselines, file);
        for (const file of remove) await removeCeilingFile(project.baselines, file);
        const after = await readCeilings(project);
        const judged = judgeByCeilings(project, report, await readComparisons(project, report, cases, after), after);
        return { ...(options.report === undefined ? await withDefectPictures(judged) : judged), ratcheted: changes };
      }),
    );
  } catch (error) {
    return errorReport(error);
  }
}

function rulesOf({ raise: globs = [], reason: given, prune = false, rerecord = false }: RatchetOptions): RatchetRules {
  const [raise, reason] = [[globs].flat(), given?.trim()];
  if (raise.length > 0 && !reason) {
    throw new FidelityError('usage', '--raise needs --reason TEXT, which is stored for whoever reviews the change.');
  }
  if (raise.length === 0 && given !== undefined) throw new FidelityError('usage', '--reason goes with --raise GLOB.');
  if ((reason?.length ?? 0) > MAX_REASON_LENGTH) {
    throw new FidelityError('limit-exceeded', `--reason is longer than the limit of ${MAX_REASON_LENGTH} characters.`, {
      limit: MAX_REASON_LENGTH,
    });
  }
  return { raise, reason, prune, rerecord };
}
