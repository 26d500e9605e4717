// What is wrong with the letters of a span: the source's values against what the candidate computed or drew.
import type { FaultKind, TextSpan } from '../../model/features.js';
import { type Faults, isSameThing, type Match, type PairedMatch, type Piece } from '../../model/matches.js';
import { stylePriceOf } from '../../score/cost.js';
import { SAME_SIZE } from '../causes/fonts.js';
import { sum, upperMedian } from '../causes/numbers.js';
import type { FaultDiagnosis } from './faults.js';
import { isMark, type ShownWord } from './words.js';

/** As logarithms: the least that is said of a weight and of a size, where only pixels tell them. */
const LEAST = { boldness: 0.2, size: 0.02, sizeBesideOther: 0.08 };

/** Those that change its width, the one that explains most first. */
export function letterDiagnoses(
  span: TextSpan,
  words: ShownWord[],
  wholeText: string,
  isInOtherFont = false,
): FaultDiagnosis[] {
  const paired = words.filter(
    (word): word is ShownWord & { match: PairedMatch } =>
      isSameThing(word.match) && !word.isBullet && !word.match.faults.mark && word.match.faults.garbled < 0.25,
  );
  const most = (of: (word: (typeof paired)[number]) => number): number => {
    const [values, half] = [paired.map(of), sum(paired, ({ match }) => match.original.width) / 2];
    return sum(paired.keys(), (at) => (values[at] ? paired[at].match.original.width : 0)) >= half
      ? (upperMedian(values.filter(Boolean)) ?? 0)
      : 0;
  };
  const capitals = sum(words, ({ match }) => capitalsGained(match, span.text, wholeText));
  const switched = (name: 'isBold' | 'isItalic'): number => {
    const changes = words.flatMap(({ match, isBullet, fonts: [drawn, found] }) => {
      const wanted = span[name] ?? drawn?.[name];
      if (isBullet || wanted === undefined || found?.[name] === undefined) return [];
      // A family may be bold by itself.
      const isSeen = (wanted || found[name] !== drawn?.[name]) && match.cost.style + match.cost.added > 0;
      return isSeen ? Number(found[name]) - Number(wanted) : 0;
    });
    return 2 * changes.filter(Boolean).length >= changes.length ? Math.sign(sum(changes, Number)) : 0;
  };
  const [width, height] = (['width', 'height'] as const).map((side) =>
    most(({ match }) => Math.log(match.scale[side])),
  );
  const growth = most(({ match }) => Math.log(match.candidate.height / match.original.height));
  const isScaled = Math.abs(width) >= LEAST.size && height / width > 0.5;
  const slant = switched('isItalic');
  const weight =
    switched('isBold') ||
    (!capitals && !slant && !isScaled && most(({ match }) => match.faults.boldness) > LEAST.boldness
      ? Math.sign(width)
      : 0);
  const known = Object.entries({ case: capitals, slant, weight }).flatMap(([kind, amount]) =>
    amount ? { kind: kind as FaultKind, amount: Math.sign(amount) } : [],
  );
  const size = { kind: isScaled ? 'size' : 'spacing', amount: Math.exp(width) - 1 } as const;
  if (known.length === 0 && !isInOtherFont) return Math.abs(width) >= LEAST.size ? [size] : [];
  // Another font, weight or slant has other widths, so only the height tells the size.
  const least = isInOtherFont ? SAME_SIZE.height : LEAST.sizeBesideOther;
  return isScaled && !capitals && Math.min(Math.abs(height), Math.abs(growth)) > least
    ? [...known, { ...size, amount: Math.exp(height) - 1 }]
    : known;
}

/** The source tells the wanted case also where the original is only a picture. */
function capitalsGained({ original, candidate }: Match, text: string, wholeText: string): number {
  const found = candidate?.text ?? '';
  const at = wholeText.includes(found) ? -1 : text.toLowerCase().indexOf(found.toLowerCase());
  const wanted = at < 0 ? (original?.text ?? '') : text.slice(at, at + found.length);
  const count = (text: string): number => text.match(/\p{Lu}/gu)?.length ?? 0;
  return wanted.toLowerCase() === found.toLowerCase() ? count(found) - count(wanted) : 0;
}

/** Divides a word's style cost. `diagnoses` are those of its span, and a font has paid for the faults `ofFont`. */
export function styleShares(
  match: Match,
  diagnoses: FaultDiagnosis[],
  ofFont: (keyof Faults)[] = [],
): [FaultDiagnosis, number][] {
  const { faults, original, candidate } = match;
  const main = diagnoses[0] ?? { kind: 'letters' };
  // A line under a word also changes its shape and size.
  if (isMark(original ?? (candidate as Piece)) || (faults.mark && diagnoses.length === 0))
    return [[{ kind: 'mark' }, 1]];
  if (!isSameThing(match)) return [[main, 1]];
  const own = (kind: FaultKind): FaultDiagnosis => diagnoses.find((each) => each.kind === kind) ?? main;
  const ink: FaultDiagnosis = {
    kind: 'ink',
    detail:
      match.candidate.colour && `is about ${match.candidate.colour}, and should be about ${match.original.colour}`,
  };
  const blamed: Partial<Record<keyof Faults, FaultDiagnosis>> = {
    garbled: main,
    shape: main,
    boldness: own('weight'),
    size: own('size'),
    colour: ink,
    faded: ink,
    mark: { kind: 'mark' },
    leading: { kind: 'leading' },
  };
  const prices = (Object.entries(blamed) as [keyof Faults, FaultDiagnosis][])
    .filter(([name]) => !ofFont.includes(name))
    .map(([name, diagnosis]): [FaultDiagnosis, number] => [diagnosis, stylePriceOf(faults, name)]);
  const total = sum(prices, ([, price]) => price);
  return total > 0
    ? prices.flatMap(([diagnosis, price]) => (price > 0 ? [[diagnosis, price / total]] : []))
    : [[main, 1]];
}
