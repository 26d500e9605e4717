import CFB from 'cfb';
import { SourceFault } from '../../harness/model/errors.js';

/** Marks an encrypted deck, in its "Current User" stream. */
const ENCRYPTED_TOKEN = 0xf3d1c4df;
const RECORD_HEADER_BYTES = 8;

/** Refuses a binary Office file that is not a whole, unlocked deck. LibreOffice would draw what it can of one. */
export function checkBinaryDeck(bytes: Buffer, name: string): void {
  const streams = streamsOf(bytes);
  const user = streams?.get('Current User');
  if (streams?.has('EncryptedPackage') || (user && user.length >= 16 && user.readUInt32LE(12) === ENCRYPTED_TOKEN)) {
    throw new SourceFault('file-locked', `${name} is locked with a password. Save a copy without one.`, { path: name });
  }
  const records = streams?.get('PowerPoint Document');
  if (!records && (streams?.has('WordDocument') || streams?.has('Workbook'))) {
    throw new SourceFault(
      'wrong-file-type',
      `${name} is not a deck: it is a Word or Excel file. Give it the right extension.`,
      { path: name },
    );
  }
  if (!records || records.length < RECORD_HEADER_BYTES) {
    throw new SourceFault(
      'file-damaged',
      `${name} is truncated or damaged (its slides are cut off). Export or copy it again.`,
      { path: name },
    );
  }
}

/** Undefined where the container is damaged, or any stream is shorter than it says. */
function streamsOf(bytes: Buffer): Map<string, Buffer> | undefined {
  try {
    const streams = CFB.read(bytes, { type: 'buffer' }).FileIndex.filter((entry) => entry.size > 0 && entry.content);
    if (streams.some(({ content, size }) => content.length < size)) return undefined;
    return new Map(streams.map(({ name, content }) => [name, Buffer.from(content as Uint8Array)]));
  } catch {
    return undefined;
  }
}
