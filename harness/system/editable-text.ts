import { isUtf8 } from 'node:buffer';

export interface EditableText {
  text: string;
  /** Gives the same bytes back, a byte order mark and line ends included. */
  encoding: 'utf8' | 'latin1';
}

/** Undefined for UTF-16, which git takes for binary. */
export function editableText(bytes: Buffer): EditableText | undefined {
  if (bytes.includes(0)) return undefined;
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  return { text: bytes.toString(encoding), encoding };
}
