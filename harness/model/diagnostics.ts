import type { Code } from './codes.js';
import type { Box } from './geometry.js';

export type Fields = Record<string, string | number | boolean | null | undefined | string[] | number[] | Box>;

/** A warning, failure or error. Programs decide by `code` and `fields`; `message` is for people, and may change. */
export interface Diagnostic {
  code: Code;
  message: string;
  fields?: Fields;
}

/** Warnings as a report gives them: as sentences, and in the same order with their codes. */
export interface Warned {
  warnings: string[];
  diagnostics?: Diagnostic[];
}

export function diagnostic(code: Code, message: string, fields?: Fields): Diagnostic {
  return { code, message, fields };
}

/** Both forms of these warnings, each once. Entries that are false or undefined are left out. */
export function warned(list: (Diagnostic | false | undefined)[]): Warned {
  const unique = new Map(list.flatMap((each) => (each ? [[each.message, each] as const] : [])));
  return { warnings: [...unique.keys()], diagnostics: unique.size > 0 ? [...unique.values()] : undefined };
}

/** A stored report of an earlier release has no codes. */
export function warningsIn({ warnings = [], diagnostics }: Partial<Warned>): Diagnostic[] {
  return diagnostics ?? warnings.map((message) => ({ code: 'uncoded', message }));
}

export function withWarnings<T extends Partial<Warned>>(subject: T, more: (Diagnostic | false | undefined)[]): T {
  return { ...subject, ...warned([...warningsIn(subject), ...more]) };
}

export function withoutWarning<T extends Partial<Warned>>(subject: T, code: Code): T {
  return { ...subject, ...warned(warningsIn(subject).filter((each) => each.code !== code)) };
}
