// Usage: node convert.js DECK OUT. The library runs in a browser, so OUT gets a page that runs it.
import { copyFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const [deck, out] = process.argv.slice(2);
const library = new URL(import.meta.resolve('@jvmr/pptx-to-html'));

copyFileSync(deck, join(out, 'deck.pptx'));
copyFileSync(library, join(out, 'library.js'));
copyFileSync(createRequire(library).resolve('jszip/dist/jszip.min.js'), join(out, 'jszip.js'));
copyFileSync(new URL('index.html', import.meta.url), join(out, 'index.html'));
