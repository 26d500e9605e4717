// Usage: node convert.js DESIGN OUT
// Writes OUT/VIEW.html for each frame in a .fig, or in a response of Figma's REST API (.json).
// A response only names its images, so they are taken from images/ in the working folder, each by its imageRef.
// It leaves out rotation, masks, blend modes, and image crops and tiles. A .fig needs the package openfig-core.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { framesOf, viewNames } from './frames.js';
import { pageOf } from './html.js';

const [original, out] = process.argv.slice(2);
if (!out || !/\.(json|fig)$/i.test(original)) {
  console.error('Usage: node convert.js DESIGN OUT');
  process.exit(2);
}

const bytes = readFileSync(original);
const isFig = /\.fig$/i.test(original);
const response = isFig ? (await import('./fig.js')).responseOfFig(bytes) : JSON.parse(new TextDecoder().decode(bytes));
const frames = framesOf(response);
mkdirSync(out, { recursive: true });
for (const [index, view] of viewNames(frames).entries()) {
  writeFileSync(join(out, `${view}.html`), pageOf(frames[index], copyImage));
}

function copyImage(ref) {
  if (!/^[\da-f]+$/.test(ref ?? '')) return undefined;
  const saved = join('images', ref);
  const image = isFig ? response.images.get(ref) : existsSync(saved) && readFileSync(saved);
  if (image) writeFileSync(join(out, ref), image);
  return image && ref;
}
