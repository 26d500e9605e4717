import { oneLine } from '../system/text.js';

const SYLLABLE =
  '(?:[b-df-hk-npr-tvwyA-Z]|[cstw]h)?(?:ou|ea|ee|ie|io|[aeiou])(?:n[dgt]|ld|[sx]t|[b-df-hk-npr-twy])?(?![aeiou])';
/** About one token each: a syllable, up to two digits, or any other character. A word's leading space is free. */
const PIECES = new RegExp(` ?(?:${SYLLABLE}|[!-/:-~])|\\d\\d?|.`, 'gsu');

/**
 * A high estimate, since each client has another tokenizer. Outside ASCII it counts every byte, which no tokenizer
 * exceeds.
 */
export function tokensIn(text: string): number {
  return (text.match(PIECES) ?? []).reduce((sum, piece) => sum + tokensOfPiece(piece), 0);
}

function tokensOfPiece(piece: string): number {
  return piece < '\x80' ? 1 : Buffer.byteLength(piece);
}

/** On one line, and cut in the middle: the start of a message says what happened, and its end why. */
export function clipped(text: string, mostTokens: number): string {
  const line = oneLine(text).trim();
  if (tokensIn(line) <= mostTokens) return line;
  const half = (pieces: string[]): string[] => {
    let room = mostTokens / 2 - 2;
    const end = pieces.findIndex((piece) => {
      room -= tokensOfPiece(piece);
      return room < 0;
    });
    return pieces.slice(0, end);
  };
  const pieces = line.match(PIECES) ?? [];
  return `${half(pieces).join('')}…${half(pieces.toReversed()).reverse().join('')}`;
}
