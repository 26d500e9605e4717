import { union } from '../harness/model/boxes.js';
import type { Box } from '../harness/model/geometry.js';
import type { TextRun, Word } from '../harness/model/layout.js';

/** A word of a line that is not yet a run. */
export interface SpacedWord extends Word {
  isAfterSpace: boolean;
}

export function runOf(line: SpacedWord[]): TextRun {
  const words = line.map(({ x, y, width, height, text }) => ({ x, y, width, height, text }));
  const text = line.map((word, at) => (at > 0 && word.isAfterSpace ? ` ${word.text}` : word.text)).join('');
  return { ...words.reduce<Box>(union, words[0]), text, words };
}

export function spacedWordsOf(run: TextRun): SpacedWord[] {
  let end = 0;
  return run.words.map((word) => {
    const isAfterSpace = run.text[end] === ' ';
    end += Number(isAfterSpace) + word.text.length;
    return { ...word, isAfterSpace };
  });
}
