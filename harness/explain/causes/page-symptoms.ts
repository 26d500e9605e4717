// What no cause in a page's CSS explains. It is listed only where it has a direction and an amount.
import type { Match, PairedMatch, Piece, ScoreParts } from '../../model/matches.js';
import { oneLine } from '../../system/text.js';
import type { Subject, Symptom } from './content.js';
import { px } from './finding.js';
import type { PageAnalysis } from './page.js';
import type { Attribution } from './shares.js';

type Said = Pick<Symptom, 'key' | 'hint' | 'found' | 'wanted'>;

const LEAST_MOVE = 2;

/** `symptom` is what would be said of any other candidate. */
export function pageSymptomOf(
  symptom: Symptom,
  match: Match,
  part: keyof ScoreParts,
  subject: Subject,
  attribution: Attribution,
): Symptom | undefined {
  const { page } = attribution;
  const { dom, owners, frames } = page.evidence;
  const owner = owners.get(match) as number;
  const isMovedPicture = part === 'position' && frames.has(owner);
  if (part === 'shift' || (attribution.isRedrawn(match, owner) && !isMovedPicture)) return undefined;
  // A design's layer has a name of its own, and an area its two colours.
  if (symptom.kind === 'background' || (subject.shape && part !== 'position' && part !== 'style')) return symptom;
  const name = subject.shape || owner <= 1 ? undefined : dom.name(owner);
  let said: Said | undefined;
  if (part === 'position')
    said =
      match.type === 'paired' ? placeOf(match, name ? `${name} is` : `${subject.name} are`, attribution) : undefined;
  else if (part === 'style')
    said = symptom.kind === 'colour' ? colourOf(match, `The ${subject.kind}${name ? ` in ${name}` : ''}`) : undefined;
  else if (!isMisread(match, page)) said = contentOf(match, name ?? 'The page', subject.kind);
  return (
    said && {
      ...said,
      kind: symptom.kind,
      key: [symptom.kind, name, subject.kind, said.key].join('|'),
      source: symptom.source,
    }
  );
}

function placeOf(match: PairedMatch, who: string, attribution: Attribution): Said | undefined {
  const { evidence, repaired } = attribution.page;
  const owner = evidence.owners.get(match) as number;
  if (!match.isSure || match.faults.rewrapped || match.faults.torn) return undefined;
  const error = attribution.errorLeft(match);
  // A picture's own box is surer than its ink's, which must bear out the error.
  const [frame, box] = [evidence.frames.get(owner), repaired.boxOf(owner)];
  const [x, y] = (['x', 'y'] as const).map((axis) => {
    const off = frame ? box[axis] - frame[axis] : error[axis];
    return Math.abs(off - error[axis]) < LEAST_MOVE ? Math.round(off) : 0;
  });
  const [by, way] = Math.abs(x) > Math.abs(y) ? [x, x > 0 ? 'far right' : 'far left'] : [y, y > 0 ? 'low' : 'high'];
  const key = `${way} ${Math.round(Math.log2(Math.abs(by)))}`;
  return Math.abs(by) < LEAST_MOVE ? undefined : { key, hint: `${who} ${px(Math.abs(by))} too ${way}` };
}

/** The colour of text has been read more exactly. */
function colourOf({ original, candidate }: Match, who: string): Said | undefined {
  const [found, wanted] = [candidate?.colour, original?.colour];
  return found && wanted && original?.kind !== 'word'
    ? { key: found, hint: `${who} is ${found}, and should be ${wanted}`, found, wanted }
    : undefined;
}

function contentOf({ type, original, candidate }: Match, holder: string, kind: string): Said {
  const quoted = ({ text }: Piece): string | undefined => text && `"${oneLine(text)}"`;
  const piece = (original ?? candidate) as Piece;
  const thing =
    kind === 'text' && type === 'lost'
      ? kind
      : kind === 'text'
        ? 'a shape'
        : `${/^[aeiou]/.test(kind) ? 'an' : 'a'} ${kind}`;
  const what = piece.text
    ? `the text ${quoted(piece)}`
    : `${thing} of ${Math.round(piece.width)} × ${Math.round(piece.height)} px`;
  if (type === 'lost') return { key: '', hint: `${holder} lacks ${what}` };
  if (type === 'added') return { key: '', hint: `${holder} has ${what}, which the original lacks` };
  const own = candidate.text ? `says ${quoted(candidate)}` : 'has some words';
  return {
    key: '',
    hint: original.text
      ? `${holder} ${own}, and should say ${quoted(original)}`
      : `${holder} ${own} where the original has others`,
  };
}

/** Words that only look unlike, as in capitals, are what the score most easily takes for lost, added or other ones. */
function isMisread(match: Match, { evidence: { dom, owners, original: page }, looks }: PageAnalysis): boolean {
  const { original, candidate } = match;
  if ((original ?? candidate).kind !== 'word') return false;
  if (original?.text && original.text.toLowerCase() === candidate?.text?.toLowerCase()) return true;
  if (page || original?.text) return false;
  if (match.type === 'lost') return looks.some(({ isUnread }) => isUnread) && dom.wordsUnder(match.expected).length > 0;
  const look = looks.find(({ nodes }) => nodes.includes(owners.get(match) as number));
  if (match.type === 'added') return Boolean(look?.isUnread);
  const isOneLine = Math.abs(Math.log(match.original.height / match.candidate.height)) < Math.log(2);
  return !look?.isDrawn || !isOneLine || Boolean(look.reread?.has(match) || (look.isUnread && look.marks.length > 0));
}
