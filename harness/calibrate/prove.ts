import { withHost } from '../../renderers/host.js';
import { diagnostic, warned } from '../model/diagnostics.js';
import { SCORE_VERSION } from '../model/matches.js';
import type { Project } from '../plan/case.js';
import { planCases } from '../plan/cases.js';
import { shown } from '../system/files.js';
import { counted } from '../system/text.js';
import { timeOneCheck } from './cost.js';
import { collectingErrors, type Findings } from './findings.js';
import { findOwnPairs, scoreOwnPair } from './own-pairs.js';
import { PLOT_FILE } from './plot.js';
import { proveOriginals } from './sample.js';
import { Scoreboard, trialOf } from './scoreboard.js';
import { bestOf, separationOf, trialsAround } from './search.js';
import type { CalibrateOptions, Calibration } from './types.js';
import { fixtureProblems, flakyProblems, passLineProblem } from './wording.js';

export async function proveProject(project: Project, options: CalibrateOptions, folder: string): Promise<Calibration> {
  const { search, signal } = options;
  const cases = await planCases(project, options);
  const pairs = await findOwnPairs(project);
  const findings: Findings = { problems: [], errors: [], warnings: [], unstable: [] };
  const secondsPerCheck = await timeOneCheck(cases, options, findings);
  const board = new Scoreboard(search && cases.length > 0 ? trialsAround(trialOf(cases[0].settings)) : [], folder);
  const views = await withHost(
    (first) =>
      withHost(async (second) => {
        const counts = await proveOriginals(cases, [first, second], board, findings, options);
        for (const pair of pairs) {
          await collectingErrors(findings, pair.id, signal, () => scoreOwnPair(pair, project, cases, first, board));
        }
        return counts;
      }, signal),
    signal,
  );
  const critics = project.config.critics
    ? await (await import('../critics/index.js')).measureAgreement(project, { signal })
    : [];
  for (const { critic, status, message } of critics) {
    if (status === 'fail') findings.problems.push(diagnostic('critic-disagrees', message, { critic }));
    if (status === 'error') findings.errors.push(diagnostic('critic-without-verdict', message, { critic }));
    if (status === 'skipped') findings.warnings.push(diagnostic('critic-without-labels', message, { critic }));
  }

  const { fixtures } = board;
  const separation = separationOf(fixtures);
  if (views.planted === 0 && findings.errors.length + findings.problems.length === 0) {
    findings.errors.push(
      diagnostic('nothing-planted', 'No view has content in which a fault could be planted, so nothing is proved.'),
    );
  }
  const speckled = fixtures.find(({ expects, regions, holds }) => expects === 'match' && regions > 0 && holds);
  if (speckled) {
    findings.warnings.push(
      diagnostic(
        'speck',
        `"${speckled.name}" in ${speckled.id} passes, but leaves a speck that "maxRegions": 0 would fail.`,
        { fixture: speckled.name, id: speckled.id },
      ),
    );
  }
  const quiet = fixtures.filter(({ name, expects, holds }) => name === 'should-fail' && expects === 'region' && holds);
  if (quiet.length > 0 && cases.some(({ settings }) => settings.maxRegions === undefined)) {
    findings.warnings.push(
      diagnostic('region-under-pass-line', `${quiet[0].id} has a region, but passes. "maxRegions": 0 would fail it.`, {
        id: quiet[0].id,
      }),
    );
  }
  const { warnings: problems, diagnostics: problemDiagnostics = [] } = warned([
    ...findings.errors,
    ...findings.problems,
    ...flakyProblems(findings.unstable),
    ...fixtureProblems(fixtures),
    passLineProblem(fixtures),
  ]);
  const status = findings.errors.length > 0 ? 'error' : problems.length > 0 ? 'fail' : 'pass';
  const proposal = bestOf(
    board.trials,
    cases.reduce((least, { settings }) => Math.min(least, settings.pass), 100),
  );
  // Suites may each have settings of their own that hold.
  if (proposal && status === 'fail' && proposal.state === 'current' && fixtures.some(({ holds }) => !holds))
    proposal.state = 'proposed';
  const verdicts = {
    pass: `The check holds on ${counted(views.rendered, 'view')} and ${counted(fixtures.length, 'fixture')}.`,
    fail: 'The check does not hold.',
    error: 'The check could not be proved.',
  };
  return {
    format: 1,
    scoreVersion: SCORE_VERSION,
    status,
    folder: shown(folder),
    code: problemDiagnostics[0]?.code,
    message: [verdicts[status], ...problems].join('\n'),
    results: [],
    problems,
    problemDiagnostics,
    ...warned(findings.warnings),
    ...separation,
    proposal,
    secondsPerCheck,
    views,
    unstable: findings.unstable,
    critics: critics.length > 0 ? critics : undefined,
    plot: PLOT_FILE,
    fixtures,
  };
}
