import { oneLine, type Progress, wrapLines } from '../index.js';

const REDRAW_MS = 80;
const LOG_MS = 10_000;

export interface ProgressLine {
  update(progress: Progress): void;
  clear(): void;
}

/** On standard error: a line that redraws itself on a terminal, and one now and then in a log. */
export function progressLine(isQuiet: boolean): ProgressLine {
  const { stderr } = process;
  let last = stderr.isTTY ? 0 : Date.now();
  const clear = (): void => void (stderr.isTTY && stderr.write('\r\x1b[K'));
  return {
    clear,
    update({ done, total, casesLeft, id = '' }) {
      if ((isQuiet && !stderr.isTTY) || Date.now() - last < (stderr.isTTY ? REDRAW_MS : LOG_MS)) return;
      last = Date.now();
      const line = `Measured ${done} of ${total}${casesLeft > 0 ? '+' : ''} views  ${oneLine(id)}`.trimEnd();
      // A line that wraps could not be redrawn.
      const [start] = wrapLines(line, stderr.isTTY ? (stderr.columns || 80) - 1 : undefined).split('\n');
      clear();
      stderr.write(stderr.isTTY ? start : `${start}\n`);
    },
  };
}
