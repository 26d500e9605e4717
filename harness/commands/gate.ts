import { judgeByCeilings } from '../judge/gate.js';
import { FidelityError } from '../model/errors.js';
import { type Environment, type GateDetails, type Loosening, type Report, worstStatus } from '../model/results.js';
import { loadProject } from '../plan/config.js';
import { withDefectPictures } from '../report/defect-pictures.js';
import { looseningText } from '../report/judging-terminal.js';
import { readBase } from '../store/base.js';
import { readComparisons } from '../store/case-facts.js';
import { readCeilings } from '../store/ceilings.js';
import { looseningsSince } from '../store/loosening.js';
import { withBase } from '../store/measure-base.js';
import { checkOptions } from './arguments.js';
import { errorReport } from './check.js';
import { type JudgingOptions, judgeRun } from './run/finished.js';

export interface GateOptions extends JudgingOptions {
  /**
   * A git ref. The gate fails where the check asks less than it did there. Where the ceilings come from another
   * environment or version of the score, that commit's candidates are measured here, and take their place.
   */
  base?: string;
  /** Lists what was loosened since `base`, and lets it through. */
  allowLoosening?: boolean;
}

export async function gate(options: GateOptions = {}): Promise<Report> {
  try {
    checkOptions('gate', options);
    if (options.allowLoosening && options.base === undefined) {
      throw new FidelityError('usage', '--allow-loosening lets through what --base finds. Give --base REF as well.');
    }
    const project = await loadProject(options);
    // Both are read before anything runs: a damaged file is refused at once, and no converter can rewrite them.
    const ceilings = await readCeilings(project);
    const base = options.base === undefined ? undefined : await readBase(project, options.base);
    return await judgeRun(project, options, async (report, cases) => {
      let comparisons = await readComparisons(project, report, cases, ceilings);
      const environment = report.environment as Environment;
      if (base) comparisons = await withBase(comparisons, base, project, { ...options, environment });
      let judged = judgeByCeilings(project, report, comparisons, ceilings);
      if (options.report === undefined) judged = await withDefectPictures(judged);
      if (!base) return judged;
      return withLoosenings(judged, await looseningsSince(base, project, ceilings, comparisons), options);
    });
  } catch (error) {
    return errorReport(error);
  }
}

function withLoosenings(report: Report, loosened: Loosening[], { base, allowLoosening }: GateOptions): Report {
  if (loosened.length === 0) return report;
  return {
    ...report,
    status: allowLoosening ? report.status : worstStatus([report.status, 'fail']),
    code: report.code ?? (allowLoosening ? undefined : 'check-loosened'),
    message: [report.message, looseningText(loosened, base as string, allowLoosening)].filter(Boolean).join('\n'),
    gate: { ...(report.gate as GateDetails), loosened },
  };
}
