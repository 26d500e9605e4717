import { sentence } from '../finding.js';
import { textDetector } from './text-detector.js';

export const fontStyle = textDetector('font-style', {
  compare: ({ own, other }) => own['font-style'] !== other['font-style'] && other['font-style'],
  alternatives: () => ['normal', 'italic'],
  word: (found, wanted) => ({
    found,
    wanted,
    say: sentence('has', `the font style ${found}, and should have ${wanted}`),
  }),
});
