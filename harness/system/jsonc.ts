import { createRequire } from 'node:module';
import type { Node, ParseError } from 'jsonc-parser';
import { FidelityError } from '../model/errors.js';

export type JsonPath = readonly PropertyKey[];

export interface ParsedJsonc {
  value: unknown;
  /** `file:line:column` of the value at a path, or of the nearest one around it. */
  placeOf(path: JsonPath): string;
}

const SYNTAX_ADVICE: Record<string, string> = {
  CommaExpected: 'a comma is missing before this',
  ColonExpected: 'a colon is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  PropertyNameExpected: 'a name in double quotes should stand here',
  ValueExpected: 'a value should stand here',
  EndOfFileExpected: 'there is text after the last }',
  InvalidSymbol: 'this is not JSON. Names and text go in straight double quotes, and comments start with //',
  InvalidEscapeCharacter: 'a backslash starts an escape here. Write paths with /',
  UnexpectedEndOfString: 'a closing quote is missing',
  UnexpectedEndOfComment: 'a comment is never closed',
};

/** JSON as people type it: with comments and trailing commas. A name that stands twice is an error, not a guess. */
export function parseJsonc(source: string, name: string): ParsedJsonc {
  const jsonc: typeof import('jsonc-parser') = createRequire(import.meta.url)('jsonc-parser');
  const text = withPlainIndents(source);
  const place = (offset: number): string => {
    const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
    return `${name}:${lines.length}:${(lines.at(-1) as string).length + 1}`;
  };
  const conflict = /^<{7} /m.exec(text);
  if (conflict)
    throw new FidelityError(
      'merge-conflict',
      `${place(conflict.index)}: it holds a merge conflict. Resolve that first.`,
    );
  if (text.trim() === '') throw new FidelityError('file-empty', `${name} is empty.`, { path: name });

  const errors: ParseError[] = [];
  const tree = jsonc.parseTree(text, errors, { allowTrailingComma: true });
  if (errors.length > 0 || !tree) {
    const code = jsonc.printParseErrorCode(errors[0].error);
    throw new FidelityError(
      'json-invalid',
      `${place(errors[0].offset)}: ${SYNTAX_ADVICE[code] ?? `this is not JSON (${code})`}.`,
      { code },
    );
  }
  const repeated = repeatedName(tree);
  if (repeated)
    throw new FidelityError('json-invalid', `${place(repeated.offset)}: "${repeated.value}" stands twice. Keep one.`, {
      value: repeated.value,
    });

  const placeOf = (path: JsonPath): string => {
    const node = jsonc.findNodeAtLocation(tree, path as (string | number)[]);
    if (!node) return placeOf(path.slice(0, -1));
    return place((node.parent?.type === 'property' ? node.parent : node).offset);
  };
  return { value: structuredClone(jsonc.getNodeValue(tree)), placeOf };
}

/** Text that is copied from a web page is often indented with no-break spaces. */
function withPlainIndents(text: string): string {
  return text.replace(/^[ \t\u00a0\ufeff]+/gm, (indent) => ' '.repeat(indent.length));
}

function repeatedName(node: Node): Node | undefined {
  const names = new Set<string>();
  for (const child of node.children ?? []) {
    const key = node.type === 'object' ? child.children?.[0] : undefined;
    if (key && names.has(key.value)) return key;
    if (key) names.add(key.value);
    const below = repeatedName(child);
    if (below) return below;
  }
  return undefined;
}
