// Writes the deck of examples/importer. All names and figures in it are made up.
import { writeFileSync } from 'node:fs';
import PptxGenJS from 'pptxgenjs';
import { finish } from './make-decks-xml.js';

const [INK, GREY, PALE, WHITE] = ['1F2937', '5B6472', 'EEF2F7', 'FFFFFF'];
const TEXT = { fontFace: 'Arial', fontSize: 18, color: INK, margin: 0, valign: 'top', align: 'left' };
const CENTRED = { ...TEXT, align: 'center', valign: 'middle', bold: true, color: WHITE };

const deck = Object.assign(new PptxGenJS(), { author: 'Fidelity', company: '', subject: '', title: 'bikes' });
const at = (x, y, w, h) => ({ x, y, w, h });

function titled(title, footer) {
  const slide = deck.addSlide();
  slide.addText(title, { ...TEXT, ...at(0.6, 0.45, 8.8, 0.6), fontSize: 32, bold: true });
  slide.addShape('rect', { ...at(0.6, 1.15, 1.2, 0.08), fill: { color: 'ED7D31' }, objectName: 'Rule' });
  slide.addText(footer, { ...TEXT, ...at(0.6, 4.9, 8.8, 0.3), fontSize: 14, color: GREY });
  return slide;
}

const year = titled('City bikes: the first year', 'Counted at the docks, from March to February.');
[
  ['412,000', 'rides, most of them on weekdays'],
  ['64', 'stations on both sides of the river'],
  ['18 min', 'for the average trip across town'],
].forEach(([figure, caption], index) => {
  const x = 0.6 + 3 * index;
  const fill = { color: ['accent1', 'accent2', 'accent6'][index] };
  year.addText(figure, { ...CENTRED, ...at(x, 1.7, 2.8, 1.6), fontSize: 40, fill, objectName: `Figure ${index + 1}` });
  year.addText(caption, { ...TEXT, ...at(x, 3.5, 2.4, 0.8) });
});

const steps = titled('How to ride', 'The first half hour is free.');
['Scan the code on the handlebar', 'Ride to any station in town', 'Dock the bike, and wait for green'].forEach(
  (step, index) => {
    const card = { ...at(0.6, 1.6 + 1.05 * index, 8.8, 0.85), fill: { color: PALE }, objectName: `Step ${index + 1}` };
    steps.addText(step, { ...TEXT, ...card, fontSize: 22, align: 'center', valign: 'middle' });
  },
);

const districts = titled('Rides by district', 'In thousands.');
Object.entries({ 'Old town': 168, Harbour: 121, Campus: 84, Hillside: 39 }).forEach(([name, rides], index) => {
  const [y, width] = [1.6 + 0.78 * index, rides / 28];
  districts.addText(name, { ...TEXT, ...at(0.6, y + 0.14, 1.5, 0.35) });
  districts.addShape('rect', { ...at(2.2, y, 6.4, 0.56), fill: { color: PALE }, objectName: `${name} track` });
  districts.addShape('rect', { ...at(2.2, y, width, 0.56), fill: { color: 'accent1' }, objectName: `${name} bar` });
  districts.addText(`${rides}`, { ...TEXT, ...at(8.7, y + 0.14, 0.7, 0.35), align: 'right', bold: true });
});

const file = new URL('../examples/importer/corpus/slides/bikes.pptx', import.meta.url);
writeFileSync(file, finish(await deck.write({ outputType: 'uint8array' })));
