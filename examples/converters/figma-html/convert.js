// Usage: node convert.js DESIGN OUT
// Writes OUT/VIEW.html for each frame in a .fig, or in a response of Figma's REST API (.json).
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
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
const frames = framesOf(
  isFig ? (await import('./fig.js')).responseOfFig(bytes) : JSON.parse(new TextDecoder().decode(bytes)),
);
mkdirSync(out, { recursive: true });
for (const [index, view] of viewNames(frames).entries()) {
  writeFileSync(join(out, `${view}.html`), pageOf(frames[index]));
}
