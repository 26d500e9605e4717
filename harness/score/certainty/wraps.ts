// Pixels cut a line of Chinese into many, so only the sources can tell that some of it went to another line.

import { bottomOf } from '../../model/boxes.js';
import type { Matching } from '../match/pairs.js';
import type { PieceFinding } from '../measure/findings.js';
import type { KnownWord } from '../text/words.js';

/** Whether a word follows the same ones in both sources, back to a line break that only one of them has. */
export function hasWrapped({ original, candidate }: Matching, { pair }: PieceFinding): boolean {
  if (!pair?.labels || !pair.isSameText) return false;
  let [from, to] = [pair.labels.original[0].index, pair.labels.candidate[0].index];
  for (; from > 0 && to > 0; from--, to--) {
    const [a, b] = [original.pieces.labels, candidate.pieces.labels];
    if (a[from - 1].word.key !== b[to - 1].word.key) return false;
    const steps = [stepBetween(a[from - 1].word, a[from].word), stepBetween(b[to - 1].word, b[to].word)];
    if (steps.includes(undefined)) return false;
    if (steps.includes('break')) return steps.includes('space');
  }
  return false;
}

function stepBetween(before: KnownWord, word: KnownWord): 'space' | 'break' | undefined {
  if (word.passage || word.element !== before.element) return undefined;
  if (word.line === before.line) return 'space';
  const isBelow = word.y > before.y + before.height / 2 && word.y < bottomOf(before) + before.height;
  return isBelow && word.x < before.x ? 'break' : undefined;
}
