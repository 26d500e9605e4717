import { sentence } from '../finding.js';
import { textDetector } from './text-detector.js';

const CASES: Record<string, [cased: (word: string) => string, said: string]> = {
  none: [(word) => word, 'as it is written'],
  uppercase: [(word) => word.toUpperCase(), 'in capitals'],
  capitalize: [(word) => word.replace(/\p{L}/u, (letter) => letter.toUpperCase()), 'with a capital on each word'],
  lowercase: [(word) => word.toLowerCase(), 'in small letters'],
};

const caseOf = (value: string): (typeof CASES)[string] => CASES[value] ?? CASES.none;

export const textTransform = textDetector('text-transform', {
  // One page may have in its markup the capitals that the other has by a style.
  compare({ own, other, words }) {
    const gives = (value: string): boolean =>
      words.every(({ found, wanted }) => caseOf(value)[0](found) === caseOf(other['text-transform'])[0](wanted));
    return !gives(own['text-transform']) && ([other['text-transform'], ...Object.keys(CASES)].find(gives) ?? false);
  },
  alternatives: () => Object.keys(CASES),
  word: (found, wanted) => ({
    found,
    wanted,
    say: sentence('is', `set ${caseOf(found)[1]}, and should be ${caseOf(wanted)[1]} (text-transform: ${wanted})`),
  }),
});
