import type { Diagnostic } from '../model/diagnostics.js';
import type { Measurement, Result } from '../model/results.js';
import type { Settings } from '../plan/case.js';
import { counted } from '../system/text.js';

export function judgeByPassLine(
  measurement: Measurement,
  { pass, maxRegions }: Pick<Settings, 'pass' | 'maxRegions'>,
): Result {
  const { id, view, ...rest } = measurement;
  const judged = (status: Result['status'], cause?: Partial<Diagnostic>): Result => ({
    id,
    view,
    status,
    ...rest,
    ...cause,
    pass,
  });
  if (rest.score === null) return judged(rest.fault === 'candidate' ? 'fail' : 'error');
  if (!(rest.score <= pass)) return judged('fail', { code: 'above-pass-line', fields: { pass } });
  const regions = rest.regionCount ?? rest.regions.length;
  if (maxRegions === undefined || regions <= maxRegions) return judged('pass');
  return judged('fail', {
    code: 'too-many-regions',
    message: `It has ${counted(regions, 'region')}, and "maxRegions" allows ${maxRegions}.`,
    fields: { regions, maxRegions },
  });
}
