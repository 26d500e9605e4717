// What no cause in a page's CSS explains. It is listed only where it has a direction and an amount.
import type { Match, Piece, ScoreParts } from '../../model/matches.js';
import { oneLine } from '../../system/text.js';
import type { Subject, Symptom } from './content.js';
import { px } from './finding.js';
import type { PageAnalysis } from './page.js';
import type { Attribution } from './shares.js';

const LEAST_MOVE = 2;

/** `symptom` is what would be said of any other candidate. */
export function pageSymptomOf(
  symptom: Symptom,
  match: Match,
  part: keyof ScoreParts,
  subject: Subject,
  page: PageAnalysis,
  attribution: Attribution,
): Symptom | undefined {
  const { dom, owners, frames } = page.evidence;
  const owner = owners.get(match) as number;
  const { kind, source } = symptom;
  const { width, height, text } = (match.original ?? match.candidate) as Piece;
  const name = subject.shape || owner <= 1 ? undefined : dom.name(owner);
  const said = (key: string, hint: string, values: Partial<Symptom> = {}): Symptom => ({
    kind,
    key: [kind, name, key].join('|'),
    hint,
    source,
    ...values,
  });
  if (part === 'shift' || (attribution.isRedrawn(match, owner) && (part !== 'position' || !frames.has(owner))))
    return undefined;
  if (part === 'position') {
    if (match.type !== 'paired' || !match.isSure || match.faults.rewrapped) return undefined;
    const error = attribution.errorLeft(match);
    // A picture's own box is surer than its ink's.
    const [frame, box] = [frames.get(owner), page.repaired.boxOf(owner)];
    const [x, y] = (['x', 'y'] as const).map((axis) =>
      frame && Math.abs(box[axis] - frame[axis]) < LEAST_MOVE ? 0 : Math.round(error[axis]),
    );
    const [by, way] = Math.abs(x) > Math.abs(y) ? [x, x > 0 ? 'far right' : 'far left'] : [y, y > 0 ? 'low' : 'high'];
    if (Math.abs(by) < LEAST_MOVE) return undefined;
    const who = name ? `${name} is` : `${subject.name} are`;
    return said(
      `${subject.name} ${way} ${Math.round(Math.log2(Math.abs(by)))}`,
      `${who} ${px(Math.abs(by))} too ${way}`,
    );
  }
  if (part === 'style') {
    const [found, wanted] = [match.candidate?.colour, match.original?.colour];
    if (kind === 'background' || !(kind === 'colour' && found && wanted))
      return kind === 'background' ? symptom : undefined;
    // The colour of text has been read more exactly.
    if (match.original?.kind === 'word') return undefined;
    return said(found, `The ${subject.kind}${name ? ` in ${name}` : ''} is ${found}, and should be ${wanted}`, {
      found,
      wanted,
    });
  }
  if (subject.shape) return symptom;
  const what = text
    ? `the text "${oneLine(text)}"`
    : `${subject.kind === 'text' ? 'text' : `${/^[aeiou]/.test(subject.kind) ? 'an' : 'a'} ${subject.kind}`} of ${Math.round(width)} × ${Math.round(height)} px`;
  const holder = name ?? 'The page';
  if (part === 'lost') return said(subject.kind, `${holder} lacks ${what}`);
  if (part === 'added') return said(subject.kind, `${holder} has ${what}, which the original lacks`);
  const own = `"${oneLine(match.candidate?.text ?? '')}"`;
  if (!match.candidate?.text) return said('', `${holder} has other wording`);
  return said(
    '',
    text
      ? `${holder} says ${own}, and should say "${oneLine(text)}"`
      : `${holder} says ${own}, where the original has other words`,
  );
}
