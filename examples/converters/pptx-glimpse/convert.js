// Usage: node convert.js DECK OUT [FONT_FOLDER…]. Writes 1.png, 2.png, … at 96 px an inch.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { convertPptxToPng } from 'pptx-glimpse';

const [deck, out, ...fontDirs] = process.argv.slice(2);
const bytes = readFileSync(deck);
const [outline] = Object.values(unzipSync(bytes, { filter: ({ name }) => name === 'ppt/presentation.xml' }));
const width = Math.round(/sldSz [^>]*?cx="(\d+)"/.exec(strFromU8(outline))[1] / 9525);

const { slides } = await convertPptxToPng(bytes, { width, fontDirs });
for (const { slideNumber, png } of slides) writeFileSync(join(out, `${slideNumber}.png`), png);
