// Looking for pasted pictures takes longer than the score. An agent that checks after each edit is spared it where it
// can neither change the verdict nor meet a new picture.
import { readFile } from 'node:fs/promises';
import type { LoadedFiles } from '../../../renderers/renderer.js';
import type { Measurement } from '../../model/results.js';
import type { Case } from '../../plan/case.js';
import { digestOfData } from '../../system/digest.js';
import { isUrl } from '../../system/files.js';

const CODE = /\.(x?html?|css|m?js)$/i;
/** What can show a picture that is no file of its own. */
const INLINE_PICTURE = /data:[^")]*|<svg\b.*?(?:<\/svg>|$)|<(?:canvas|iframe|object|embed)\b[^>]*/gis;

/** The cases in which no pasted picture was found, each with the pictures that it had then. */
export class ClearedPages {
  private readonly pictures = new Map<string, string>();

  /** Gives what `look` finds, or undefined where it can wait. */
  async unlessItCanWait<T>(
    subject: Case,
    measurements: Measurement[],
    files: LoadedFiles,
    look: () => Promise<T[]>,
  ): Promise<T[] | undefined> {
    // Of a server or a converter, not all files are known.
    if (subject.convert || isUrl(subject.candidate)) return look();
    const pictures = await digestOfPictures(files);
    const failsAnyway = measurements.some(({ score }) => score !== null && score > subject.settings.pass);
    if (failsAnyway && this.pictures.get(subject.id) === pictures) return undefined;
    this.pictures.delete(subject.id);
    const findings = await look();
    if (findings.length === 0) this.pictures.set(subject.id, pictures);
    return findings;
  }
}

async function digestOfPictures(files: LoadedFiles): Promise<string> {
  const pictures: Record<string, unknown> = {};
  for (const [path, digest] of Object.entries(files))
    pictures[path] = digest && CODE.test(path) ? (await readFile(path, 'latin1')).match(INLINE_PICTURE) : digest;
  return digestOfData(pictures);
}
