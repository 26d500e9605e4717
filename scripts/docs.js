// Writes the tables of docs/reference/ from the built product: its commands, its config's schema and its codes.
import { readFileSync, writeFileSync } from 'node:fs';
import { generatedPages } from './docs/pages.js';

for (const { path, text } of await generatedPages()) {
  if (text === readFileSync(path, 'utf8')) continue;
  writeFileSync(path, text);
  console.log(`Wrote ${path}`);
}
