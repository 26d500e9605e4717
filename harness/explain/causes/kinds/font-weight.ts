import { sentence } from '../finding.js';
import { textDetector } from './text-detector.js';

export const fontWeight = textDetector('font-weight', {
  compare: ({ own, other, hasOtherMetrics }) =>
    hasOtherMetrics &&
    Math.abs(Number(own['font-weight']) - Number(other['font-weight'])) >= 100 &&
    other['font-weight'],
  alternatives: () => ['400', '700', '600', '500', '300', '800', '900', '200'],
  word: (found, wanted, about) => ({
    found,
    wanted,
    say: sentence('has', `the font weight ${found}, and should have ${about}${wanted}`),
  }),
});
