// Rounds an estimate to the values that people write, such as 16px or 1.5rem.
import { rounded } from '../causes/numbers.js';
import type { Tunable } from './tunable.js';

/** A value to try, with how much more loss it must remove than the roundest one. */
export interface Option {
  text: string;
  price: number;
}

/** The steps in which people write each unit, the roundest first. */
const STEPS: Record<string, number[]> = {
  px: [16, 10, 8, 4, 2, 1],
  pt: [6, 2, 1, 0.5],
  rem: [1, 0.5, 0.25, 0.125, 0.1, 0.05, 0.025],
  em: [1, 0.5, 0.25, 0.125, 0.1, 0.05, 0.025],
  ch: [10, 5, 1],
  '%': [25, 10, 5, 1, 0.5],
  vw: [5, 1, 0.5, 0.1],
  fr: [1, 0.5, 0.25, 0.1],
  vh: [10, 5, 1],
  '': [0.5, 0.25, 0.1, 0.05, 0.025],
  'font-size px': [4, 2, 1, 0.5],
  'letter-spacing px': [1, 0.5, 0.25, 0.1],
  'letter-spacing rem': [0.1, 0.05, 0.025, 0.01],
  'letter-spacing em': [0.1, 0.05, 0.025, 0.01],
};
/** What the finest step costs. The price rises with the square of a step's rank. */
const PRICE_OF_FINEST = 0.45;

/** For each step, the value nearest to `ideal`, if it is within `reach`. */
export function roundValuesNear(tunable: Tunable, ideal: number, reach: number): Option[] {
  if (tunable.scale) {
    const own = tunable.number?.value ?? 0;
    const room = Math.max(reach, Math.abs(ideal - own) / 3);
    return stepsIn(tunable, ideal - room, ideal + room, 2);
  }
  const steps = stepsOf(tunable);
  return optionsOf(
    tunable,
    steps
      .map((step) => Math.round(ideal / step) * step)
      .filter((value, index) => Math.abs(value - ideal) <= reach || index === steps.length - 1),
  );
}

/** The roundest values of a range. */
export function roundValuesIn(tunable: Tunable, [from, to]: number[], most: number): Option[] {
  if (tunable.scale) return stepsIn(tunable, from, to, most);
  const values = stepsOf(tunable).flatMap((step) => {
    const [first, last] = [Math.ceil(from / step), Math.floor(to / step)];
    return Array.from({ length: Math.max(0, Math.min(most, last - first + 1)) }, (_, index) => (first + index) * step);
  });
  return optionsOf(tunable, values).slice(0, most);
}

export function written({ number }: Tunable, value: number): string {
  return `${rounded(value, 4)}${number?.unit}`;
}

/** Of a class's scale, those nearest to the middle of a range. */
function stepsIn(tunable: Tunable, from: number, to: number, most: number): Option[] {
  const offOf = (text: string): number => Math.abs(Number.parseFloat(text) - (from + to) / 2);
  return [...(tunable.scale?.keys() ?? [])]
    .filter(
      (text) =>
        /^-?[\d.]+px$/.test(text) && offOf(text) <= (to - from) / 2 && isSensible(tunable, Number.parseFloat(text)),
    )
    .sort((a, b) => offOf(a) - offOf(b))
    .slice(0, most)
    .map((text) => ({ text, price: 0 }));
}

function stepsOf({ longhand, number }: Tunable): number[] {
  return STEPS[`${longhand} ${number?.unit}`] ?? STEPS[number?.unit ?? 'px'];
}

function optionsOf(tunable: Tunable, values: number[]): Option[] {
  const steps = stepsOf(tunable);
  const isMultiple = (value: number, step: number): boolean => Math.abs(value / step - Math.round(value / step)) < 1e-6;
  return [...new Set(values.map((value) => rounded(value, 4)))]
    .filter((value) => isSensible(tunable, value))
    .map((value) => ({
      text: written(tunable, value),
      price: PRICE_OF_FINEST * (steps.findIndex((step) => isMultiple(value, step)) / (steps.length - 1)) ** 2,
    }));
}

/** A value that could only make up for another fault is no fix: a negative margin, or type of a third of the size. */
function isSensible({ longhand, number }: Tunable, value: number): boolean {
  const own = number?.value ?? 0;
  if (longhand === 'letter-spacing') return Math.abs(value * (number?.px ?? 1)) <= 16;
  if (/font-size|width|height/.test(longhand) && own > 0) return value > own / 2.5 && value < own * 2.5;
  return own < 0 ? value <= 0 : value >= 0;
}
