// The file that holds a screenshot's words and outline, in the screenshot's own pixels.
import { z } from 'zod';
import { OUTLINE_ROLES, type OutlineItem } from '../../harness/model/outline.js';
import type { Reached } from '../../harness/model/states.js';
import { formatStored, parseStored } from '../../harness/system/stored.js';
import type { SpacedWord } from '../text-runs.js';

export interface StoredWords {
  /** The SHA-256 of the screenshot's file. */
  picture: string;
  lines: SpacedWord[][];
  outline?: OutlineItem[];
  reached?: Reached;
}

const length = z.number().nonnegative();
/** Its text, x, y, width and height. A space before it is part of its text. */
const word = z.tuple([z.string().regex(/^ ?\S+$/, 'should be one word'), z.number(), z.number(), length, length]);
const box = { x: z.number(), y: z.number(), width: length, height: length };
const schema = z.strictObject({
  format: z.literal(1),
  picture: z.string().regex(/^[0-9a-f]{64}$/, 'should be the 64 hex digits of a SHA-256'),
  reached: z
    .strictObject({ target: z.strictObject(box), scroll: z.strictObject({ top: length, asked: length }) })
    .partial()
    .optional(),
  outline: z
    .array(z.strictObject({ role: z.enum(OUTLINE_ROLES), name: z.string(), level: z.int().optional(), ...box }))
    .optional(),
  lines: z.array(z.array(word).min(1)),
});

export function formatWords({ picture, lines, outline, reached }: StoredWords): string {
  const rowOf = ({ text, isAfterSpace, x, y, width, height }: SpacedWord): unknown[] => [
    isAfterSpace ? ` ${text}` : text,
    ...[x, y, width, height].map((pixels) => Math.round(pixels * 10) / 10),
  ];
  return formatStored({ format: 1, picture, reached, outline, lines: lines.map((line) => line.map(rowOf)) }, [
    'outline',
    'lines',
  ]);
}

/** `name` is what messages call the file. */
export function parseWords(content: string, name: string): StoredWords {
  const { picture, lines, outline, reached } = parseStored(content, name, schema);
  const wordOf = ([text, x, y, width, height]: z.infer<typeof word>): SpacedWord => ({
    x,
    y,
    width,
    height,
    text: text.trimStart(),
    isAfterSpace: text.startsWith(' '),
  });
  return { picture, outline, reached, lines: lines.map((line) => line.map(wordOf)) };
}
