import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { wordsPathOf } from '../../../renderers/image/words.js';
import { formatWords } from '../../../renderers/image/words-file.js';
import { movedBox, movedReach, roundedBox } from '../../../renderers/moved-layout.js';
import type { Rendering } from '../../../renderers/renderer.js';
import { type SpacedWord, spacedWordsOf } from '../../../renderers/text-runs.js';
import type { TextRun } from '../../model/layout.js';
import { digestOf } from '../../system/digest.js';
import { withoutSecretValues } from '../../system/secrets.js';

interface Known extends Pick<Rendering, 'outline' | 'reached'> {
  texts: TextRun[];
}

/** Stores what the page knows of the screenshot at `path`, whose file holds `png`. */
export async function writeWords(path: string, png: Uint8Array, known: Known, scale: number): Promise<void> {
  const { texts } = known;
  const outline = known.outline?.map((item) => roundedBox(movedBox(item, scale)));
  const reached = known.reached && movedReach(known.reached, scale);
  const all = texts.map(spacedWordsOf);
  // A secret may have spaces, or be broken over lines or elements.
  const secret = new Set([' ', ''].flatMap((joint) => secretWords(all, joint)));
  const lines = all
    .map((line) => line.filter((word) => !secret.has(word)).map((word) => movedBox(word, scale)))
    .filter((line) => line.length > 0);
  await mkdir(dirname(wordsPathOf(path)), { recursive: true });
  await writeFile(wordsPathOf(path), formatWords({ picture: digestOf(png), lines, outline, reached }));
}

/** The words that hold a part of a secret. They are left out, since "[redacted]" would be taken for the page's wording. */
function secretWords(lines: SpacedWord[][], joint: string): SpacedWord[] {
  let text = '';
  const placed = lines.flatMap((line) =>
    line.map((word, at) => {
      text += (at === 0 ? joint : word.isAfterSpace ? ' ' : '') + word.text;
      return { word, start: text.length - word.text.length, end: text.length };
    }),
  );
  const spans = secretSpans(text);
  return placed
    .filter(({ start, end }) => spans.some(([from, to]) => start < to && end > from))
    .map(({ word }) => word);
}

/** Where redaction changes a text. */
function secretSpans(text: string): [from: number, to: number][] {
  const spans: [number, number][] = [];
  for (let done = 0, safe = withoutSecretValues(text); safe !== text.slice(done); ) {
    let same = 0;
    while (safe[same] === text[done + same]) same++;
    const from = done + same;
    safe = safe.slice(safe.indexOf(']', same) + 1);
    done = from + 1;
    while (done < text.length && withoutSecretValues(text.slice(done)) !== safe) done++;
    spans.push([from, done]);
    if (done >= text.length) break;
  }
  return spans;
}
