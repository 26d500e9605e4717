// An original's exports from the real program lie beside it: `NAME.reference.pdf`, or pictures in `NAME.reference/`.
import { extname } from 'node:path';

const REFERENCE = /\.reference(\.pdf)?(?=$|[/\\])/i;

export function referenceFolder(original: string): string {
  return `${original.slice(0, original.length - extname(original).length)}.reference`;
}

export function referencePdf(original: string): string {
  return `${referenceFolder(original)}.pdf`;
}

/** Whether a relative path is a reference, or lies in one. */
export function isReference(path: string): boolean {
  return REFERENCE.test(path);
}

/** The path, without its extension, of the original that a reference belongs to. */
export function originalStemOf(reference: string): string {
  return reference.slice(0, reference.search(REFERENCE));
}
