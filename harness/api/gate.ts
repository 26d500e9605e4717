import { readBase } from '../judge/base.js';
import { readCeilings } from '../judge/ceilings.js';
import { judgeByCeilings } from '../judge/gate.js';
import { looseningsSince } from '../judge/loosening.js';
import { standingsOf } from '../judge/standing.js';
import { loadProject } from '../plan/config.js';
import { looseningText } from '../report/judging-terminal.js';
import { type GateDetails, type Loosening, type Report, type Status, worstStatus } from '../run/results.js';
import { FidelityError } from '../support/errors.js';
import { errorReport } from './check.js';
import { type JudgingOptions, judgeRun } from './finished-run.js';

export interface GateOptions extends JudgingOptions {
  /** A git ref. The gate fails where the check asks less than it did there. */
  base?: string;
  /** Lists what was loosened since `base`, and lets it through. */
  allowLoosening?: boolean;
}

export async function gate(options: GateOptions = {}): Promise<Report> {
  try {
    if (options.allowLoosening && options.base === undefined) {
      throw new FidelityError('--allow-loosening lets through what --base finds. Give --base REF as well.');
    }
    const project = await loadProject(options);
    // Both are read before anything runs: a damaged file is refused at once, and no converter can rewrite them.
    const ceilings = await readCeilings(project);
    const base = options.base === undefined ? undefined : await readBase(project, options.base);
    return await judgeRun(project, options, async (report, cases) => {
      const standings = await standingsOf(project, report, cases, ceilings);
      const judged = judgeByCeilings(project, report, standings, ceilings);
      if (!base) return judged;
      return withLoosenings(judged, await looseningsSince(base, project, ceilings, standings), options);
    });
  } catch (error) {
    return errorReport(error);
  }
}

function withLoosenings(report: Report, loosened: Loosening[], { base, allowLoosening }: GateOptions): Report {
  if (loosened.length === 0) return report;
  const lowered = (status: Status): Status => (allowLoosening ? status : worstStatus([status, 'fail']));
  const details = report.gate as GateDetails;
  return {
    ...report,
    status: lowered(report.status),
    message: [report.message, looseningText(loosened, base as string, allowLoosening)].filter(Boolean).join('\n'),
    gate: { ...details, statusOnAnyMachine: lowered(details.statusOnAnyMachine), loosened },
  };
}
