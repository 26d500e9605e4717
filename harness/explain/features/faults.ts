// How each kind of fault is worded.
import type { CauseKind } from '../../model/causes.js';
import type { FaultKind, SampleFault } from '../../model/features.js';
import type { Point } from '../../model/geometry.js';
import { rounded } from '../causes/numbers.js';

/** The kind and size of a fault, before it is tied to a cause. */
export type FaultDiagnosis = Omit<SampleFault, 'cause'>;

interface Wording {
  cause: CauseKind;
  /** What has it. Absent for a shape. */
  noun?: 'Runs' | 'Paragraphs' | 'Texts';
  /** Said of several, where they do not agree in a direction. */
  plain: string;
  /** For an amount below 0, and one above. `#` stands for its size. */
  directed?: [string, string];
  unit?: 'px' | 'em' | '%';
}

export const FAULTS: Record<FaultKind, Wording> = {
  missing: { cause: 'missing', plain: 'are not drawn' },
  place: { cause: 'position', plain: 'are out of place' },
  fill: { cause: 'colour', plain: 'have the wrong fill' },
  picture: { cause: 'style', plain: 'show their picture differently' },
  form: { cause: 'style', plain: 'are drawn differently' },
  effect: { cause: 'style', plain: 'look different around their edges' },
  outline: { cause: 'style', plain: 'look different along their outline' },
  stroke: { cause: 'colour', plain: 'have an outline of the wrong colour' },
  overflow: { cause: 'added', plain: 'show what the original lacks' },
  'lost-text': { cause: 'missing', noun: 'Runs', plain: 'lack words' },
  'extra-text': { cause: 'added', noun: 'Texts', plain: 'show words that the original lacks there' },
  wording: { cause: 'wording', noun: 'Runs', plain: 'have other wording' },
  case: {
    cause: 'style',
    noun: 'Runs',
    plain: 'are in the wrong case',
    directed: ['are not in capitals', 'are in capitals, and should not be'],
  },
  weight: {
    cause: 'font-weight',
    noun: 'Runs',
    plain: 'have the wrong weight',
    directed: ['are too light', 'are too bold'],
  },
  slant: {
    cause: 'font-style',
    noun: 'Runs',
    plain: 'have the wrong slant',
    directed: ['are upright', 'are in italics, and should not be'],
  },
  size: {
    cause: 'font-size',
    noun: 'Runs',
    plain: 'have the wrong size',
    directed: ['are # too small', 'are # too large'],
    unit: '%',
  },
  spacing: {
    cause: 'letter-spacing',
    noun: 'Runs',
    plain: 'have the wrong width',
    directed: ['are # too narrow', 'are # too wide'],
    unit: '%',
  },
  letters: { cause: 'style', noun: 'Runs', plain: 'are drawn differently' },
  ink: { cause: 'colour', noun: 'Runs', plain: 'have the wrong colour' },
  mark: { cause: 'style', noun: 'Runs', plain: 'differ in an underline, a strike-through or an exponent' },
  bullet: {
    cause: 'style',
    noun: 'Paragraphs',
    plain: 'have the wrong bullet',
    directed: ['lack their bullet', 'have a bullet that the original lacks'],
  },
  wrap: { cause: 'position', noun: 'Paragraphs', plain: 'break their lines in other places' },
  across: {
    cause: 'position',
    noun: 'Paragraphs',
    plain: 'are too far left or right',
    directed: ['are # too far left', 'are # too far right'],
    unit: 'px',
  },
  down: {
    cause: 'position',
    noun: 'Texts',
    plain: 'are too high or too low',
    directed: ['are # too high', 'are # too low'],
    unit: 'px',
  },
  baseline: {
    cause: 'position',
    noun: 'Texts',
    plain: 'have their baselines too high or too low',
    directed: ['have their first baseline # too high', 'have their first baseline # too low'],
    unit: 'em',
  },
  leading: {
    cause: 'line-height',
    noun: 'Paragraphs',
    plain: 'have the wrong distance between their lines',
    directed: ['have their lines # too close together', 'have their lines # too far apart'],
    unit: 'em',
  },
  'paragraph-gap': {
    cause: 'gap',
    noun: 'Paragraphs',
    plain: 'have the wrong distance from the one above',
    directed: ['are # too close to the one above', 'are # too far from the one above'],
    unit: 'em',
  },
};

/** What some faults of one kind have in common, such as "are 3 to 5 px too low". */
export function phraseOf(faults: FaultDiagnosis[]): string {
  const { plain, directed, unit } = FAULTS[faults[0].kind];
  const side = [-1, 1].findIndex(
    (sign) => faults.filter(({ amount = 0 }) => amount * sign > 0).length >= 0.8 * faults.length,
  );
  if (!directed || side < 0) return plain;
  const sizes = faults
    .flatMap(({ amount = 0 }) => (amount > 0 === (side === 1) ? Math.abs(amount) : []))
    .sort((a, b) => a - b);
  const [low, usual, high] = [0.1, 0.5, 0.9].map((share) => sizes[Math.round(share * (sizes.length - 1))]);
  const figure = (size: number): number => figureOf(size, unit);
  const isEven = high - low <= 0.4 * usual || figure(low) === figure(high);
  const phrase = directed[side].replace(
    '#',
    `${isEven ? figure(usual) : `${figure(low)} to ${figure(high)}`}${unit === '%' ? '' : ' '}${unit}`,
  );
  return faults.some(({ amount = 0 }) => (side === 1 ? amount < 0 : amount > 0)) ? `${phrase}, in most cases` : phrase;
}

/** What is known of one fault beyond its kind. */
export function errorOf(fault: FaultDiagnosis): string | undefined {
  return fault.detail ?? (FAULTS[fault.kind].unit && fault.amount ? `is ${sizeText(fault)}` : undefined);
}

/** Such as "0.17 em too high". */
export function sizeText(fault: FaultDiagnosis): string {
  return phraseOf([fault]).replace(/^\D*/, '');
}

const figureOf = (size: number, unit: Wording['unit']): number =>
  unit === 'em' ? rounded(size) : Math.round(unit === '%' ? 100 * size : size);

export function offsetText({ x, y }: Point): string {
  const parts = [
    Math.round(y) && `${Math.abs(Math.round(y))} px too ${y > 0 ? 'low' : 'high'}`,
    Math.round(x) && `${Math.abs(Math.round(x))} px too far ${x > 0 ? 'right' : 'left'}`,
  ];
  return parts.filter(Boolean).join(' and ') || 'of another size';
}
