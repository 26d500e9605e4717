import type { Case } from '../plan/case.js';
import { measureCases } from '../run/measure.js';
import { makeTempFolder } from '../support/reaper.js';
import { counted } from '../support/text.js';
import type { Findings } from './findings.js';
import type { CalibrateOptions } from './types.js';

/** A real run, which also shows whether the candidates get their fonts. */
export async function timeOneCheck(cases: Case[], options: CalibrateOptions, findings: Findings): Promise<number> {
  const scratch = await makeTempFolder();
  const started = performance.now();
  const { workers, signal, onProgress } = options;
  const { measurements } = await measureCases(cases, {
    workers,
    signal,
    onProgress,
    cache: false,
    folder: scratch.path,
  }).finally(scratch.remove);
  const seconds = Math.round((performance.now() - started) / 10) / 100;
  const unscored = measurements.filter(({ fault }) => fault === 'candidate');
  for (const { suite, case: name, message = '', warnings, fault } of measurements) {
    const causes = [fault === 'candidate' ? message : '', ...warnings.filter((each) => each.startsWith('Candidate: '))];
    const cause = causes.find((each) => /\b(The|A) font .*did not load/.test(each));
    if (cause) findings.problems.push(`${suite}/${name}: ${cause.replace(/^Candidate: /, '')}`);
  }
  if (unscored.length > 0) {
    findings.warnings.push(
      `${counted(unscored.length, 'view has', 'views have')} no candidate to score, so a full check will cost more.`,
    );
  }
  return seconds;
}
