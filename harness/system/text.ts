import { stripVTControlCharacters } from 'node:util';
import { distance } from 'fastest-levenshtein';

/** Sorts 2 before 10, and the same in every locale. */
export function inNaturalOrder(a: string, b: string): number {
  const [left, right] = [a, b].map((text) => text.replace(/\d+/g, (digits) => digits.padStart(12, '0')));
  if (left !== right) return left < right ? -1 : 1;
  return a < b ? -1 : Number(a > b);
}

/** The known word that a mistyped one most likely stands for. */
export function likelyMeant(word: string, known: readonly string[]): string | undefined {
  const fold = (text: string): string => text.toLowerCase().replace(/[-_ ]/g, '');
  const ranked = known.map((name) => ({ name, gap: distance(fold(word), fold(name)) })).sort((a, b) => a.gap - b.gap);
  if (ranked[0] && ranked[0].gap <= Math.max(2, Math.floor(word.length / 3))) return ranked[0].name;
  return word.length < 3 ? undefined : ranked.find(({ name }) => fold(name).includes(fold(word)))?.name;
}

/** Users' text with nothing in it that a terminal would obey. Line breaks and tabs stay. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n/g, '\n')
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

/** Like `printable`, for a table cell or a heading. */
export function oneLine(text: string): string {
  return printable(text).replace(/\s*[\n\t\u2028\u2029]\s*/g, ' ');
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  // By hand, since the first use of a locale takes 20 ms.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? noun : plural}`;
}

/** "a, b, c and 4 more". */
export function listed(items: readonly string[], most = 5): string {
  if (items.length > most) return `${items.slice(0, most).join(', ')} and ${items.length - most} more`;
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

/** Text as editors save it: UTF-8 with or without a BOM, or Windows' UTF-16. */
export function decodeText(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le').decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder('utf-16be').decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

/** The same text for equal data, whatever the order of its keys. */
export function canonical(data: unknown): string {
  return JSON.stringify(data, withSortedKeys) ?? '';
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
