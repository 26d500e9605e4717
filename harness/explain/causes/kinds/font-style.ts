import { sentence } from '../finding.js';
import { textKind } from './text-kind.js';

export const fontStyle = textKind('font-style', {
  compare: ({ own, other }) => own['font-style'] !== other['font-style'] && other['font-style'],
  rivals: () => ['normal', 'italic'],
  word: (found, wanted) => ({
    found,
    wanted,
    say: sentence('has', `the font style ${found}, and should have ${wanted}`),
  }),
});
