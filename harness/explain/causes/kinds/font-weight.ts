import { sentence } from '../finding.js';
import { textKind } from './text-kind.js';

export const fontWeight = textKind('font-weight', {
  compare: ({ own, other, isFaceOff }) =>
    isFaceOff && Math.abs(Number(own['font-weight']) - Number(other['font-weight'])) >= 100 && other['font-weight'],
  rivals: () => ['400', '700', '600', '500', '300', '800', '900', '200'],
  word: (found, wanted, about) => ({
    found,
    wanted,
    say: sentence('has', `the font weight ${found}, and should have ${about}${wanted}`),
  }),
});
