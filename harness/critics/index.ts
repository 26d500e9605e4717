import { diagnostic, warned } from '../model/diagnostics.js';
import { type CriticResult, type Report, worstStatus } from '../model/results.js';
import type { Case, Project } from '../plan/case.js';
import type { Inspector } from '../run/case-run.js';
import { counted } from '../system/text.js';
import { type CriticAnswer, resultOf, timed } from './answer.js';
import { runCommandCritic } from './command.js';
import { type ConfiguredCritics, configuredCritics, type ModelCritic } from './configured.js';
import { PageCritics } from './page/page-critics.js';
import { askModel } from './reviewer/ask.js';
import { diffOfProject } from './reviewer/diff.js';

export { type Agreement, measureAgreement } from './reviewer/agreement.js';

export interface CriticOptions {
  /** Leaves the model critics to the loop, which asks them after the attempt. */
  defersModel?: boolean;
  /** Checks as the loop does: pasted pictures, drawn text and lost semantics fail, and the candidate loads nothing from outside its root. */
  guarded?: boolean;
  /** What model critics review. Default: the changes since `base`. */
  diff?: string;
  /** The commit that those changes start from. Default: the critic's own `base`. */
  base?: string;
  signal?: AbortSignal;
}

/** The critics of one run. Those of pages look at each case as it is measured, and the others follow in `judge`. */
export class Critics {
  readonly inspect: Inspector;
  /** Whether `judge` has run a command or asked a model. */
  hasJudgedProject = false;
  private readonly configured: ConfiguredCritics;
  private readonly pages: PageCritics;

  constructor(
    private readonly project: Project,
    private readonly options: CriticOptions = {},
  ) {
    this.configured = configuredCritics(project.config, options.guarded);
    this.pages = new PageCritics(this.configured);
    this.inspect = (...seen) => this.pages.inspect(...seen);
  }

  /** The cases as they are to be measured. */
  confine(cases: Case[]): Case[] {
    const asked = {
      ...(this.options.guarded && { confined: true }),
      ...(this.configured.pastedPictures && { seeksDrawnText: true }),
      ...(this.configured.semantics && { seeksOutline: true }),
    };
    return cases.map((each) => ({ ...each, settings: { ...each.settings, ...asked } }));
  }

  /** Of the cases that have been inspected. */
  pageResults(): CriticResult[] {
    return this.pages.results();
  }

  /** The report with every critic's result, and with the worst status of them all. */
  async judge(report: Report, ofPages = this.pageResults()): Promise<Report> {
    const { project, options } = this;
    const critics = [...ofPages];
    const run = async (name: string, excuse: string | undefined, work: () => Promise<CriticAnswer>): Promise<void> => {
      const isPart = report.partial || (report.shard && report.shard.index > 1);
      const message = isPart ? 'It judges the whole project, and this run is of a part.' : excuse;
      this.hasJudgedProject ||= !message;
      critics.push(
        message
          ? resultOf(name, { status: 'skipped', code: isPart ? 'partial-run' : 'model-not-asked', message })
          : await timed(name, work, options.signal),
      );
    };
    for (const critic of this.configured.commands) {
      await run(critic.name, undefined, () => runCommandCritic(critic, project.folder, options.signal));
    }
    const excuse = this.whyNoModel(critics);
    for (const critic of this.configured.models) await run(critic.name, excuse, () => this.review(critic));
    if (critics.length === 0) return report;
    const statuses = critics.flatMap(({ status }) => (status === 'skipped' ? [] : [status]));
    const seconds = report.startedAt && Math.round((Date.now() - Date.parse(report.startedAt)) / 10) / 100;
    return {
      ...report,
      status: worstStatus([report.status, ...statuses]),
      critics,
      seconds: seconds || report.seconds,
    };
  }

  private whyNoModel(cheaper: CriticResult[]): string | undefined {
    const failed = cheaper.find(({ status }) => status === 'fail' || status === 'error');
    if (failed) return `A model is asked only once the cheaper critics pass, and ${failed.name} does not.`;
    return this.options.defersModel ? 'The loop asks the model after this attempt.' : undefined;
  }

  private async review(critic: ModelCritic): Promise<CriticAnswer> {
    const { project, options } = this;
    const diff = options.diff ?? (await diffOfProject(project, options.base ?? critic.base));
    if (diff.trim() === '')
      return { code: 'empty-diff', message: 'Nothing has changed, so there is nothing to review.' };
    const { findings, dropped } = await askModel(critic, diff, project.folder, options.signal);
    return {
      findings,
      ...warned([
        dropped > 0 &&
          diagnostic('remarks-dropped', `Dropped ${counted(dropped, 'remark')} outside the rubric.`, {
            count: dropped,
          }),
      ]),
    };
  }
}
