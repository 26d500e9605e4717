import type { Settings } from '../plan/case.js';
import type { Measurement, Result } from '../run/results.js';
import { counted } from '../support/text.js';

export function judgeByPassLine(
  measurement: Measurement,
  { pass, maxRegions }: Pick<Settings, 'pass' | 'maxRegions'>,
): Result {
  const { id, view, ...rest } = measurement;
  const judged = (status: Result['status'], message = rest.message): Result => ({
    id,
    view,
    status,
    ...rest,
    message,
    pass,
  });
  if (rest.score === null) return judged(rest.fault === 'candidate' ? 'fail' : 'error');
  if (!(rest.score <= pass)) return judged('fail');
  const regions = rest.regionCount ?? rest.regions.length;
  if (maxRegions === undefined || regions <= maxRegions) return judged('pass');
  return judged('fail', `It has ${counted(regions, 'region')}, and "maxRegions" allows ${maxRegions}.`);
}
