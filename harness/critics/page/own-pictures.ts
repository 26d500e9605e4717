import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { digestOf } from '../../system/digest.js';
import { isInside, isUrl } from '../../system/files.js';
import { decodeText } from '../../system/text.js';
import type { InspectedView, PageCase } from './page-case.js';

const MARKUP_OR_CSS = /\.(x?html?|css)$/i;
const FONT_SIGNATURES = ['wOFF', 'wOF2', 'OTTO', 'ttcf', '\0\x01\0\0'];
const SCRIPT_OR_CSS = /\.(m?js|css)$/i;
/** It runs only a file, which is judged like any other that the page loads. */
const LINKED_SCRIPT = /<script( +[\w-]+(="[^"<>]*")?)* *><\/script>/gi;
/** What can show a picture that is no file, or another page. */
const MAY_SHOW_MORE = /[<:](script|canvas|i?frame|object|embed)|http-equiv|\bon\w+\s*=|d\s*a\s*t\s*a\s*:/i;
/** These can spell "data:" in another way. */
const ESCAPES = /\\|&#|&(colon|Tab|NewLine);|<!ENTITY/;

/**
 * Whether the files that the run loaded prove that a page shows no picture but those that `isOwn` accepts. That spares
 * most drafts a visit in the browser, which takes longer than their score.
 */
export async function showsOnlyOwnPictures(
  pages: PageCase,
  { pair }: InspectedView,
  isOwn: (name: string, digest: string) => boolean,
): Promise<boolean> {
  const { convert, settings } = pages.subject;
  const { location } = pair.candidate.source;
  const { root, allowOrigins } = settings.render;
  // Of a server, a converter or the network, not all files are known.
  if (convert || isUrl(location) || !settings.confined || allowOrigins.length > 0) return false;
  const folder = root && isInside(root, location) ? root : dirname(location);
  const { files } = pages.context;
  const loaded = Object.keys(files).filter((path) => files[path] && isInside(folder, path));
  const home = dirname(pair.original.source.location);
  const ofOriginal = Object.keys(files).filter(
    (path) => SCRIPT_OR_CSS.test(path) && isInside(home, path) && !isInside(folder, path),
  );
  const copied = new Set(ofOriginal.map((path) => files[path]));
  for (const path of new Set([location, ...loaded])) {
    const bytes = await readFile(path).catch(() => undefined);
    if (!bytes) return false;
    if (SCRIPT_OR_CSS.test(path) && copied.has(digestOf(bytes))) continue;
    const isHarmless = MARKUP_OR_CSS.test(path)
      ? !mayShowMore(decodeText(bytes))
      : FONT_SIGNATURES.includes(bytes.toString('latin1', 0, 4)) || isOwn(pages.nameOf(path), digestOf(bytes));
    if (!isHarmless) return false;
  }
  return true;
}

function mayShowMore(text: string): boolean {
  return (
    MAY_SHOW_MORE.test(text.replace(LINKED_SCRIPT, (tag) => tag.replace(/<\/?script/gi, ''))) || ESCAPES.test(text)
  );
}
