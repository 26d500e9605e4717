import { diagnostic, warningsIn } from '../model/diagnostics.js';
import type { Case } from '../plan/case.js';
import { measureCases } from '../run/measure.js';
import { makeTempFolder } from '../system/reaper.js';
import { counted } from '../system/text.js';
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
  for (const each of measurements) {
    const warnings = warningsIn(each).filter(({ fields }) => fields?.side === 'candidate');
    const cause = [...(each.fault === 'candidate' ? [each] : []), ...warnings].find(
      ({ code }) => code === 'font-not-loaded',
    );
    const id = `${each.suite}/${each.case}`;
    if (cause)
      findings.problems.push(diagnostic('font-not-loaded', `${id}: ${cause.message}`, { ...cause.fields, id }));
  }
  if (unscored.length > 0) {
    const message = `${counted(unscored.length, 'view has', 'views have')} no candidate to score, so a full check will cost more.`;
    findings.warnings.push(diagnostic('no-candidate', message, { count: unscored.length }));
  }
  return seconds;
}
