// Usage: node convert.js DECK OUT. The library runs in a browser, so OUT gets a page that runs it.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';

const [deck, out] = process.argv.slice(2);
const library = new URL('aiden0z-pptx-renderer.browser.es.js', import.meta.resolve('@aiden0z/pptx-renderer'));

copyFileSync(deck, join(out, 'deck.pptx'));
copyFileSync(library, join(out, 'library.js'));
copyFileSync(new URL('index.html', import.meta.url), join(out, 'index.html'));
