import { join } from 'node:path';
import { digestOf } from '#harness/system/digest.js';
import { figmaRenderer } from '#renderers/figma/index.js';
import { withHost } from '#renderers/host.js';
import { readPicture } from '#renderers/image/decode.js';
import { DEFAULT_RENDER_OPTIONS } from '#renderers/options.js';
import { folderWith } from '../../helpers/project.js';

export function openDesign(location, { side = 'original', ...options } = {}) {
  const source = { kind: 'figma', location, side };
  return withHost((host) => figmaRenderer.open(source, { ...DEFAULT_RENDER_OPTIONS, ...options }, host));
}

/** Writes a design with these exports beside it, and opens it. */
export function designWith(content, exports = {}, options = {}) {
  const name = content instanceof Uint8Array ? 'design.fig' : 'design.json';
  const pictures = Object.entries(exports).map(([file, png]) => [`design.reference/${file}`, png]);
  return openDesign(join(folderWith({ [name]: content, ...Object.fromEntries(pictures) }), name), options);
}

export function pictureOf(png, scale) {
  return readPicture(join(folderWith({ 'a.png': png }), 'a.png'), '#ffffff', scale);
}

/** Equal for pictures with the same size, scale and pixels. */
export async function fingerprint(picture) {
  const { width, height, data } = await picture.decode();
  return { width, height, scale: picture.scale, pixels: digestOf(data) };
}

export const viewNames = (design) => design.views.map((view) => view.name);
