import type { CauseKind, NoFix, ViewCause } from '../../model/causes.js';
import type { Sources } from './sources.js';

const MESSAGES: Record<NoFix['code'], string> = {
  'nothing-wrong': 'Nothing differs from the original',
  'not-tried':
    "Fixes need the content metric, and a page whose CSS someone writes: no picture, state or converter's output",
  'not-a-value': 'It takes a change to the content, a font or a breakpoint, and fixes only set values and classes',
  'no-source': 'The value comes from built output, a package or a script, and its source was not found in the project',
  'no-gain': 'No value or class that was tried lowers the score without making a view worse',
  'not-finished': 'The search ended before it found one',
  'other-fixes': 'It needs none of its own, since it no longer shows with the other fixes applied',
};
const NOT_VALUES: CauseKind[] = ['missing', 'added', 'wording', 'font-family', 'missing-font', 'breakpoint'];

export function noFix(code: NoFix['code']): NoFix {
  return { code, message: MESSAGES[code] };
}

/** Why a cause of a page that was searched has no fix. */
export function whyNoFix({ kind, declarations = [] }: ViewCause, sources: Sources[], isFinished: boolean): NoFix {
  if (NOT_VALUES.includes(kind)) return noFix('not-a-value');
  if (!isFinished) return noFix('not-finished');
  const isReached = declarations.slice(0, 1).some(({ selector }) => sources.some((each) => each.reaches(selector)));
  return noFix(declarations.length > 0 && !isReached ? 'no-source' : 'no-gain');
}
