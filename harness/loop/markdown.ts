import { oneLine } from '../system/text.js';

type Optional = string | false | undefined;

export function bullets(lines: Optional[]): string {
  return lines
    .filter(Boolean)
    .map((line) => `- ${line}`)
    .join('\n');
}

/** Users' text as Markdown code, whatever it holds. */
export function code(text: string): string {
  const fence = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return fence.length > 1 ? `${fence} ${oneLine(text)} ${fence}` : `${fence}${oneLine(text)}${fence}`;
}

/** Empty where it has no body. */
export function section(title: string, ...body: Optional[]): string {
  return body.some(Boolean) ? paragraphs(`## ${title}`, ...body) : '';
}

export function paragraphs(...blocks: Optional[]): string {
  return blocks.filter(Boolean).join('\n\n');
}

export function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** On one line, and cut in the middle: the start of a message says what happened, and its end why. */
export function shortened(text: string, most: number): string {
  const line = oneLine(text).trim();
  return line.length <= most ? line : `${line.slice(0, Math.ceil(most / 2))}…${line.slice(-Math.floor(most / 2))}`;
}
