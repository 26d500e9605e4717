import { SourceFault } from '../../harness/model/errors.js';
import { shown } from '../../harness/system/files.js';
import { counted, decodeText } from '../../harness/system/text.js';
import { MAX_VIEWS } from '../limits.js';
import { describeFileType, fileTypeOf } from '../source-file.js';
import { type DesignFrame, type NamedFrame, nameFrames } from './frames.js';
import { framesOfResponse } from './response.js';

/** Below the longest string that Node can hold. */
export const MAX_RESPONSE_BYTES = 400 * 2 ** 20;

/** The frames of a .fig or of a saved API response, each with the name of its view. */
export async function readFrames(bytes: Buffer, path: string): Promise<NamedFrame[]> {
  const name = shown(path);
  if (/\.json$/i.test(path)) return usableFrames(framesOfResponse(parseResponse(bytes, name), name), name);
  const { framesOfFig } = await import('./fig-file.js');
  return usableFrames(framesOfFig(bytes, name), name);
}

/** Leaves out frames that are too thin to have a picture, and refuses a design with none or too many. */
export function usableFrames(all: DesignFrame[], name: string): NamedFrame[] {
  const frames = all.filter(({ width, height }) => width >= 1 && height >= 1 && Number.isFinite(width * height));
  if (frames.length === 0) {
    throw new SourceFault(
      'no-views',
      `${name} has no visible frame on any page. Put what should be scored into a frame (Object > Frame selection).`,
      { path: name },
    );
  }
  if (frames.length > MAX_VIEWS) {
    throw new SourceFault(
      'limit-exceeded',
      `${name} has ${counted(frames.length, 'frame')}, past the limit of ${counted(MAX_VIEWS, 'view')}. Split the file.`,
      { path: name },
    );
  }
  return nameFrames(frames);
}

function parseResponse(bytes: Buffer, name: string): unknown {
  if (bytes.length > MAX_RESPONSE_BYTES) {
    throw new SourceFault(
      'limit-exceeded',
      `${name} is past the limit of ${MAX_RESPONSE_BYTES / 2 ** 20} MiB. Save one page at a time.`,
      { path: name, limit: MAX_RESPONSE_BYTES },
    );
  }
  const text = decodeText(bytes);
  try {
    return JSON.parse(text);
  } catch {
    const cause = /^\s*[{[]/.test(text)
      ? 'is truncated or damaged: it is not valid JSON'
      : `is not JSON: it is ${describeFileType(fileTypeOf(bytes))}`;
    throw new SourceFault('file-damaged', `${name} ${cause}. Save the answer of Figma's API again.`, { path: name });
  }
}
