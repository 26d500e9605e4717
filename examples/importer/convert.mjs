// A naive PowerPoint importer: `node convert.mjs DECK FOLDER` writes one HTML page for each slide.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DOMParser } from '@xmldom/xmldom';
import AdmZip from 'adm-zip';

const [deck, folder] = process.argv.slice(2);
const zip = new AdmZip(deck);

const read = (part) => new DOMParser().parseFromString(zip.readAsText(part), 'text/xml');
const all = (node, tag) => [...(node?.getElementsByTagName(tag) ?? [])];
const first = (node, tag) => all(node, tag)[0];
const get = (node, tag, attribute) => first(node, tag)?.getAttribute(attribute);
const px = (emu) => `${emu / 9525}px`;
const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

function colour(node) {
  const fill = first(node, 'a:solidFill');
  const rgb = get(fill, 'a:srgbClr', 'val');
  return rgb ? `#${rgb}` : 'transparent';
}

function run(node) {
  const style = [
    `font-family: ${get(node, 'a:latin', 'typeface')}`,
    `font-size: ${get(node, 'a:rPr', 'sz') / 100}pt`,
    `color: ${colour(node)}`,
  ];
  return `<span style="${style.join('; ')}">${escaped(first(node, 'a:t').textContent)}</span>`;
}

function paragraph(node) {
  const align = { ctr: 'center', r: 'right' }[get(node, 'a:pPr', 'algn')] ?? 'left';
  return `<p style="text-align: ${align}">${all(node, 'a:r').map(run).join('')}</p>`;
}

function shape(node) {
  const style = [
    `left: ${px(get(node, 'a:off', 'x'))}`,
    `top: ${px(get(node, 'a:off', 'y'))}`,
    `width: ${px(get(node, 'a:ext', 'cx'))}`,
    `height: ${px(get(node, 'a:ext', 'cy'))}`,
    `background: ${colour(first(node, 'p:spPr'))}`,
  ];
  return `<div style="${style.join('; ')}">${all(node, 'a:p').map(paragraph).join('')}</div>`;
}

// A slide sets its text a little lower in the line than a browser does.
const CSS = 'div { position: absolute } p { margin: 0; line-height: 1.2 } span { position: relative; top: 0.08em }';

for (const { entryName } of zip.getEntries()) {
  const number = /^ppt\/slides\/slide(\d+)\.xml$/.exec(entryName)?.[1];
  if (!number) continue;
  const shapes = all(read(entryName), 'p:sp');
  const page = `<!doctype html><meta charset="utf-8"><style>${CSS}</style>${shapes.map(shape).join('\n')}`;
  writeFileSync(join(folder, `slide-${number}.html`), page);
}
