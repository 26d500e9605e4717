// Words the costs of a page that no CSS cause explains. One is listed only where it has a direction and an amount.

import { gapBetween, grown } from '../../model/boxes.js';
import type { Match, PairedMatch, ScoreParts } from '../../model/matches.js';
import { counted, oneLine } from '../../system/text.js';
import type { Subject, Symptom } from './content.js';
import { pieceOf } from './content.js';
import { px } from './finding.js';
import { likeness } from './ink.js';
import { unionOf } from './numbers.js';
import type { PageAnalysis } from './page.js';
import { type Attribution, isFillOf } from './shares.js';

type Said = Pick<Symptom, 'key' | 'hint' | 'hintOf' | 'found' | 'wanted'>;

const LEAST_MOVE = 2;
const QUOTED_WORDS = 6;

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
    said =
      symptom.kind === 'colour' && !isFillOf(dom, match.original?.colour)
        ? colourOf(match, `The ${subject.kind}${name ? ` in ${name}` : ''}`)
        : undefined;
  else if (!isMisread(match, page)) {
    const hintOf = (matches: Match[]): string => contentHint(matches, name ?? 'The page', subject.kind);
    said = { key: '', hint: hintOf([match]), hintOf };
  }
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

/** The colour of text has been read more exactly. A piece in the colour of a fill has only moved off it. */
function colourOf({ original, candidate }: Match, who: string): Said | undefined {
  const [found, wanted] = [candidate?.colour, original?.colour];
  return found && wanted && original?.kind !== 'word'
    ? { key: found, hint: `${who} is ${found}, and should be ${wanted}`, found, wanted }
    : undefined;
}

function contentHint(matches: Match[], holder: string, kind: string): string {
  const inOrder = matches.toSorted((a, b) =>
    gapBetween(pieceOf(a), pieceOf(b)).y < 0 ? pieceOf(a).x - pieceOf(b).x : pieceOf(a).y - pieceOf(b).y,
  );
  const [wanted, found] = (['original', 'candidate'] as const).map((side) => {
    const words = inOrder.flatMap((match) => match[side]?.text ?? []);
    const rest = words.length > QUOTED_WORDS ? ` and ${counted(words.length - QUOTED_WORDS, 'more word')}` : '';
    return words.length > 0 ? `"${oneLine(words.slice(0, QUOTED_WORDS).join(' '))}"${rest}` : undefined;
  });
  const [{ type }] = matches;
  if (type === 'paired')
    return `${holder} says ${found}, ${wanted ? `and should say ${wanted}` : 'where the original has other words'}`;
  const { width, height } = unionOf(matches.map(pieceOf));
  const things = kind === 'text' && type === 'lost' ? kind : counted(matches.length, kind === 'text' ? 'shape' : kind);
  const what =
    (wanted ?? found)
      ? `the text ${wanted ?? found}`
      : `${things} of ${Math.round(width)} × ${Math.round(height)} px${matches.length > 1 ? ' in all' : ''}`;
  return type === 'lost' ? `${holder} lacks ${what}` : `${holder} has ${what}, which the original lacks`;
}

/** Words that only look unlike, as in capitals, are what the score most easily takes for lost, added or other ones. */
function isMisread(
  match: Match,
  { evidence: { dom, owners, original: page, pictures }, textStyles, repaired }: PageAnalysis,
): boolean {
  const { original, candidate } = match;
  if (match.type === 'paired' && !match.candidate.text) return true;
  // On a photo, words may be taken for an icon.
  if ((original ?? candidate).kind !== 'word')
    return match.type === 'added' && !page && dom.wordsUnder(match.candidate).length > 0;
  if (original?.text && original.text.toLowerCase() === candidate?.text?.toLowerCase()) return true;
  if (page || original?.text) return false;
  const owner = owners.get(match) as number;
  if (match.type === 'lost')
    return (
      textStyles.some(({ isUnread, samples }) => isUnread && samples.length > 2) &&
      dom.wordCount(dom.blockOf(owner)) > 0
    );
  const textStyle = textStyles.find(({ nodes }) => nodes.includes(owner));
  if (match.type === 'added') {
    // With the causes put right, the original may have the word just there.
    const place = repaired.moved(match.candidate, owner, dom.wordsUnder(match.candidate)[0]);
    const [own, other] = [pictures.candidate.inkIn(match.candidate), pictures.original.inkIn(grown(place, 1, 3))];
    return Boolean(textStyle?.isUnread || (own && other && likeness(own, other) > 0.8));
  }
  const isOneLine = Math.abs(Math.log(match.original.height / match.candidate.height)) < Math.log(2);
  return (
    !textStyle?.isDrawn ||
    !isOneLine ||
    Boolean(textStyle.reread?.has(match) || (textStyle.isUnread && textStyle.marks.length > 0))
  );
}
