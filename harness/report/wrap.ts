// Fits text to a terminal. Widths are in columns: a CJK character takes two, and a colour code none.
import stringWidth from 'string-width';

const MAX_COLUMNS = 100;
const MIN_COLUMNS = 40;
/** A longer word is no path that anyone would open, and is broken like any other. */
const LONGEST_PATH = 240;
/** A line break, or a word with the spaces before it. A quoted command is one word. */
const WORD = /\n| *(?:"(?:fidelity|git|npm|npx|sudo) [^"\n]{1,160}")?[^ \n]*/g;

/** How many columns to fill in a terminal of this width, or in a log. */
export function usableColumns(columns?: number): number {
  return Math.max(MIN_COLUMNS, Math.min(columns || MAX_COLUMNS, MAX_COLUMNS));
}

/** CI runners obey `::error::` at the start of a line, and `##[error]` or `##vso[…]` anywhere in it. */
export function withoutLogCommands(text: string): string {
  return text.replace(/^([ \t]*)::/gm, '$1: :').replace(/##(?=(vso|teamcity)?\[)/g, '# #');
}

/** How many rows these lines take on the screen, where the terminal wraps those that are too wide. */
export function heightOf(lines: string[], columns: number): number {
  return lines.reduce((rows, line) => rows + (Math.ceil(stringWidth(line) / columns) || 1), 0);
}

/**
 * Breaks printable text at spaces. A path or command that is too wide stays whole, on a line of its own.
 * Beyond `most` lines (at least 2) the middle is left out, since a message ends with the right value or the next step.
 */
export function wrap(text: string, columns: number, most = Infinity): string[] {
  const words = (withoutLogCommands(text.replaceAll('\t', '  ')).match(WORD) ?? []).flatMap((word) =>
    piecesOf(word, columns),
  );
  const lines = linesOf(words, columns);
  if (lines.length <= most) return lines;
  const head = lines.slice(0, Math.ceil(most / 2));
  let tail = ['…'];
  for (let start = words.length - 1; start > 0; start--) {
    const longer = linesOf(['…', words[start].replace(/^ *(?!\n)/, ' '), ...words.slice(start + 1)], columns);
    if (head.length + longer.length > most) break;
    tail = longer;
  }
  return [...head, ...tail];
}

/** Wraps the lines that are too wide for a terminal or a log, each under its own indent. */
export function wrapLines(text: string, terminalColumns?: number): string {
  const columns = usableColumns(terminalColumns);
  const fitted = (line: string): string => {
    // The rows of a table would fall apart.
    if (stringWidth(line) <= columns || /^[┌├│└]/.test(line)) return line;
    const indent = ' '.repeat(Math.min(line.search(/[^ ]|$/), columns / 2));
    const [first, ...rest] = wrap(line.trimStart(), columns - indent.length - 2);
    return [indent + first, ...rest.map((each) => `${indent}  ${each}`)].join('\n');
  };
  return text.split('\n').map(fitted).join('\n');
}

function piecesOf(word: string, columns: number): string[] {
  const isWhole = /[\w.][/\\]|^ *"\w+ /.test(word) && stringWidth(word) <= LONGEST_PATH;
  if (isWhole || stringWidth(word) < columns) return word ? [word] : [];
  const pieces = [''];
  let width = 0;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code must stay in one piece
  for (const [character] of word.matchAll(/\x1b\[\d+m|./gsu)) {
    const own = stringWidth(character);
    width += own;
    // One column stays free, for the space that withoutLogCommands may add.
    if (width >= columns) {
      pieces.push('');
      width = own;
    }
    pieces[pieces.length - 1] += character;
  }
  return pieces;
}

function linesOf(words: string[], columns: number): string[] {
  const lines = [''];
  for (const word of words) {
    const line = lines[lines.length - 1];
    if (word === '\n') lines.push('');
    else if (stringWidth(line + word) <= columns) lines[lines.length - 1] += word;
    else lines.splice(line.trim() ? lines.length : -1, 1, withoutLogCommands(word.trimStart()));
  }
  return lines.map((line) => line.trimEnd());
}
