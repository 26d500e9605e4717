import { basename } from 'node:path';
import { readPicture } from '../../renderers/image/decode.js';
import { scaleInName } from '../../renderers/image/index.js';
import type { Picture, Rendering } from '../../renderers/renderer.js';
import { shifted } from '../model/boxes.js';
import { FidelityError, messageOf } from '../model/errors.js';
import type { IgnoreRule } from '../plan/schema.js';
import type { IgnoredArea } from '../score/types.js';

export function describeRule({ rect, mask, selector }: IgnoreRule): string {
  if (rect) return `rectangle ${rect.width} × ${rect.height} at ${rect.x}, ${rect.y}`;
  if (mask) return `mask ${basename(mask)}`;
  return selector ? `selector ${selector}` : 'text rendering';
}

/** Where a rule other than `text` lies on the original. A rectangle or mask lies on the page, which may be scrolled. */
export async function areaOf(rule: IgnoreRule, original: Rendering, picture: Picture): Promise<IgnoredArea> {
  const scrolled = { x: 0, y: -(original.reached?.scroll?.top ?? 0) };
  if (rule.rect) return { boxes: [shifted(rule.rect, scrolled)] };
  if (!rule.mask) return { boxes: original.selected?.[rule.selector as string] ?? [] };
  const { mask, box } = await readMask(rule.mask, picture).catch((error: unknown) => {
    throw new FidelityError('mask-unusable', `The ignore mask cannot be used. ${messageOf(error)}`);
  });
  return { mask, box: shifted(box, scrolled) };
}

/** What is painted on a transparent mask is ignored; on an opaque one, what is light. */
async function readMask(path: string, picture: Picture): Promise<Extract<IgnoredArea, { box: unknown }>> {
  const overBlack = await (await readPicture(path, '#000000')).decode();
  const overWhite = await (await readPicture(path, '#ffffff')).decode();
  const { width, height, channels } = overBlack;
  const isTransparent = Buffer.compare(overBlack.data, overWhite.data) !== 0;
  const data = new Uint8Array(width * height);
  for (let index = 0, at = 0; index < data.length; index++, at += channels) {
    const light = Math.max(overBlack.data[at], overBlack.data[at + 1], overBlack.data[at + 2]);
    data[index] = Number(isTransparent ? overWhite.data[at] - overBlack.data[at] < 224 : light >= 128);
  }
  const scale = scaleInName(path) ?? (width === picture.width ? picture.scale : 1);
  return { mask: { width, height, data }, box: { x: 0, y: 0, width: width / scale, height: height / scale } };
}
