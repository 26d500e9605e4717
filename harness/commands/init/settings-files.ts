import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify } from 'jsonc-parser';
import * as toml from 'smol-toml';
import { FidelityError } from '../../model/errors.js';
import { parseJsonc } from '../../system/jsonc.js';

/** A user's JSON or TOML settings with one thing added. Their comments, order and line ends stay. */
export type Merge = (text: string, name: string) => string;

/** Sets a value, unless there is one. */
export function withJsonValue(path: string[], value: unknown): Merge {
  return (text, name) => (valueAt(text, name, path) === undefined ? edited(text, path, value) : text);
}

/** Sets a value, in place of the one that is there. */
export function replacingJsonValue(path: string[], value: unknown): Merge {
  return (text) => edited(text, path, value);
}

/** Adds to a list, unless `isThere` knows one of its items. */
export function withJsonItem(path: string[], item: unknown, isThere: (item: unknown) => boolean): Merge {
  return (text, name) => {
    const list = valueAt(text, name, path);
    if (list === undefined) return edited(text, path, [item]);
    if (!Array.isArray(list)) throw wrongShape(name, path, 'a list');
    return list.some(isThere) ? text : edited(text, [...path, -1], item);
  };
}

/** Appends the table `[parent.key]`, unless there is one. */
export function withTomlTable([parent, key]: [string, string], table: Record<string, unknown>): Merge {
  return (text, name) => {
    const tables = parseToml(text, name, 'Fix that, and run this again.')[parent];
    if (Object.hasOwn(tables ?? {}, key)) return text;
    const addition = `[${parent}.${key}]\n${toml.stringify(table).trim()}\n`;
    const gap = text === '' ? '' : text.endsWith('\n') ? '\n' : '\n\n';
    const merged = text + `${gap}${addition}`.replaceAll('\n', lineEndOf(text));
    parseToml(merged, name, `Its "${parent}" takes no more tables, so add this there yourself:\n${addition}`);
    return merged;
  };
}

/** Adds what is missing to a list in the table `[parent.key]`, if `isOurs` knows the table. */
export function withTomlItems(
  [parent, key, field]: [string, string, string],
  items: string[],
  isOurs: (table: Record<string, unknown>) => boolean,
): Merge {
  return (text, name) => {
    const settings = parseToml(text, name, 'Fix that, and run this again.');
    const table = (settings[parent] as Record<string, Record<string, unknown>>)[key];
    if (!isOurs(table)) return text;
    const list = table[field] ?? [];
    if (!Array.isArray(list)) throw wrongShape(name, [parent, key, field], 'a list');
    const missing = items.filter((item) => !list.includes(item));
    if (missing.length === 0) return text;
    const quoted = missing.map((item) => JSON.stringify(item)).join(', ');
    const header = String.raw`^[ \t]*\[${parent}\.${key}\].*`;
    const merged = table[field]
      ? text.replace(new RegExp(String.raw`${header}[^]*?^[ \t]*${field}\s*=\s*\[`, 'm'), `$& ${quoted},`)
      : text.replace(new RegExp(header, 'm'), `$&${lineEndOf(text)}${field} = [ ${quoted} ]`);
    // No library edits TOML and keeps its comments, so the edit is checked.
    const advice = `Add ${quoted} to "${parent}.${key}.${field}" yourself, and run this again.`;
    table[field] = [...missing, ...list];
    if (isDeepStrictEqual(parseToml(merged, name, advice), settings)) return merged;
    throw new FidelityError('agent-settings-invalid', `${name} has no line [${parent}.${key}]. ${advice}`, {
      path: name,
    });
  };
}

function parseToml(text: string, name: string, advice: string): Record<string, unknown> {
  try {
    return toml.parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof toml.TomlError)) throw error;
    const message = `${name}:${error.line}:${error.column}: ${error.message.split('\n')[0]}. ${advice}`;
    throw new FidelityError('agent-settings-invalid', message, { path: name, line: error.line });
  }
}

function valueAt(text: string, name: string, path: string[]): unknown {
  let value = text.trim() === '' ? undefined : parseJsonc(text, name).value;
  for (const [depth, key] of path.entries()) {
    if (value === undefined) break;
    if (!(value instanceof Object) || Array.isArray(value)) throw wrongShape(name, path.slice(0, depth), 'an object');
    value = (value as Record<string, unknown>)[key];
  }
  return value;
}

function edited(text: string, path: (string | number)[], value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length, eol: lineEndOf(text) };
  const start = text.trim() === '' ? `{}${formattingOptions.eol}` : text;
  return applyEdits(start, modify(start, path, value, { formattingOptions }));
}

function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function wrongShape(name: string, path: string[], wanted: string): FidelityError {
  const what = path.length > 0 ? `"${path.join('.')}" in ${name}` : name;
  const message = `${what} should be ${wanted}. Fix that, and run this again.`;
  return new FidelityError('agent-settings-invalid', message, { path: name, key: path.join('.') });
}
