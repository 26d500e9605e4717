// Usage: node convert.js DESIGN.json OUT
// Writes OUT/VIEW.html for each frame in a response of Figma's REST API.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { framesOf, viewNames } from './frames.js';
import { pageOf } from './html.js';

const [original, out] = process.argv.slice(2);
if (!out || !/\.json$/i.test(original)) {
  console.error('Usage: node convert.js DESIGN.json OUT');
  process.exit(2);
}

const frames = framesOf(JSON.parse(readFileSync(original, 'utf8')));
mkdirSync(out, { recursive: true });
for (const [index, view] of viewNames(frames).entries()) {
  writeFileSync(join(out, `${view}.html`), pageOf(frames[index]));
}
