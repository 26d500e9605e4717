// Fits text to a terminal. Widths are in columns: a CJK character takes two, and a colour code none.
import stringWidth from 'string-width';

const MAX_COLUMNS = 100;
const MIN_COLUMNS = 40;
/** A longer word is no path that anyone would open, and is broken like any other. */
export const LONGEST_PATH = 240;
const QUOTED_COMMAND = /"(?:fidelity|git|npm|npx|sudo|brew|winget) [^"\n]{1,160}"/;
const CLOSING_COMMAND = /(?:sudo|npx|(?:npm|brew|winget) install|export(?= [A-Z_]+=)) [^"\n]{1,100}(?=\n|$)/;
/** A line break, or a word with the spaces before it. A command is one word, in quotes or at the end of a line. */
const WORD = new RegExp(`\\n| *(?:${QUOTED_COMMAND.source}|${CLOSING_COMMAND.source})?[^ \\n]*`, 'g');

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
 * Beyond `most` rows (at least 2) the middle is left out, since a message ends with the right value or the next step.
 */
export function wrap(text: string, columns: number, most = Infinity): string[] {
  const words = (withoutLogCommands(text.replaceAll('\t', '  ')).match(WORD) ?? []).flatMap((word) =>
    piecesOf(word, columns),
  );
  const lines = linesOf(words, columns);
  if (lines.length <= 2 || heightOf(lines, columns) <= most) return lines;
  const head = lines.slice(0, Math.ceil(most / 2));
  while (head.length > 1 && heightOf(head, columns) >= most) head.pop();
  let tail = ['…'];
  for (let start = words.length - 1; start > 0; start--) {
    const longer = linesOf(['…', words[start].replace(/^ *(?!\n)/, ' '), ...words.slice(start + 1)], columns);
    if (heightOf([...head, ...longer], columns) > most) break;
    tail = longer;
  }
  return [...head, ...tail];
}

/** Like `wrap`, with `lead` before the first line, and `hang` spaces before the others. `lead` is no wider than those. */
export function hanging(
  text: string,
  { lead, hang, columns, most }: { lead: string; hang: number; columns: number; most?: number },
): string[] {
  return wrap(text, columns - hang, most).flatMap((line, index) => {
    if (index === 0 && stringWidth(lead + line) <= columns) return [lead + line];
    return [...(index === 0 && lead.trim() ? [lead.trimEnd()] : []), indented(line, hang, columns)];
  });
}

/** A long path gives up as much of its indent as it needs. */
export function indented(line: string, indent: number, columns: number): string {
  return ' '.repeat(Math.max(0, Math.min(indent, columns - stringWidth(line)))) + line;
}

/** Wraps the lines that are too wide for a terminal or a log, each under its own indent. */
export function wrapLines(text: string, terminalColumns?: number): string {
  const columns = usableColumns(terminalColumns);
  const fitted = (line: string): string => {
    // The rows of a table would fall apart.
    if (stringWidth(line) <= columns || /^[┌├│└]/.test(line)) return line;
    // What follows a gap of two spaces is a column, and goes on below itself.
    const lead = /^.* {2}/.exec(line.slice(0, columns / 3))?.[0] ?? '';
    const hang = lead.trim() ? stringWidth(lead) : lead.length + 2;
    return hanging(line.slice(lead.length), { lead, hang, columns }).join('\n');
  };
  return text.split('\n').map(fitted).join('\n');
}

/** Narrows the widest columns until the table fits, or only words are left. The last may be a plot, and stays. */
export function wrapCells(head: string[], rows: string[][], columns: number): string[][] {
  if (columns === Infinity) return rows;
  const widest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, stringWidth(text)), 0);
  const cells = head.map((_, at) => rows.map((row) => row[at]));
  const widths = head.map((title, at) => widest([title, ...cells[at]]));
  const least = head.map((title, at) => widest([title, ...cells[at].flatMap((cell) => cell.split(' '))]));
  for (let excess = widths.reduce((sum, width) => sum + width + 3, 1) - columns; excess > 0; excess--) {
    const wide = [...widths.keys()].filter((at) => at < head.length - 1 && widths[at] > least[at]);
    if (wide.length === 0) break;
    widths[wide.reduce((a, b) => (widths[b] > widths[a] ? b : a))]--;
  }
  const wrapped = (cell: string, width: number): string =>
    stringWidth(cell) > width ? linesOf(cell.match(/ *[^ ]+/g) ?? [], width).join('\n') : cell;
  return rows.map((row) => row.map((cell, at) => wrapped(cell, widths[at])));
}

function piecesOf(word: string, columns: number): string[] {
  const isWhole = /[\w.][/\\]|\S \S/.test(word) && stringWidth(word) <= LONGEST_PATH;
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
