// Writes the decks of corpus/slides and holdout/slides. All names and figures in them are made up.
import { mkdirSync, writeFileSync } from 'node:fs';
import PptxGenJS from 'pptxgenjs';
import { COLOURS, ICONS, iconPng, landscapeJpeg } from './make-decks-art.js';
import { finish } from './make-decks-xml.js';

const { ink, blue, teal, amber, red, pale } = COLOURS;
const WHITE = 'FFFFFF';
const FONT = 'Corpus Sans';
const TEXT = { fontFace: FONT, color: ink, fontSize: 16, margin: 0, valign: 'top' };
const CHART = {
  chartColors: [blue, teal, amber, red],
  ...Object.fromEntries(
    ['catAxisLabel', 'valAxisLabel', 'legend', 'dataLabel'].flatMap((part) => [
      [`${part}FontFace`, FONT],
      [`${part}FontSize`, 12],
    ]),
  ),
  valGridLine: { color: 'D5DCE4', size: 0.75 },
};
const ARABIC = { ...TEXT, fontFace: 'Corpus Arabic', lang: 'ar-SA', rtlMode: true, align: 'right' };
const HEBREW = { ...TEXT, fontFace: 'Corpus Hebrew', lang: 'he-IL', rtlMode: true, align: 'right' };
const CJK = { ...TEXT, fontFace: 'Corpus CJK' };

const at = (x, y, w, h) => ({ x, y, w, h });
const embedded = (type, bytes) => `image/${type};base64,${bytes.toString('base64')}`;

function titled(deck, title) {
  const slide = deck.addSlide();
  slide.addText(title, { ...TEXT, ...at(0.5, 0.35, 9, 0.6), fontSize: 26, bold: true });
  slide.addShape('rect', { ...at(0.5, 1, 0.8, 0.05), fill: { color: amber } });
  return slide;
}

function addGradient(slide, shape, box, from, to, degrees) {
  slide.addShape(shape, { ...box, fill: { color: from }, objectName: `gradient ${from} ${to} ${degrees}` });
}

function addIcon(slide, name, { x, y, w }, color, objectName) {
  const corners = ICONS[name].split(' ').map((point) => point.split(',').map((value) => (value * w) / 24));
  const points = [...corners.map(([across, down]) => ({ x: across, y: down })), { close: true }];
  slide.addShape('custGeom', { ...at(x, y, w, w), points, fill: { color }, objectName });
}

function addTable(slide, rows, box, cell = TEXT) {
  const styled = rows.map((row, line) =>
    row.map((text, column) => ({
      text,
      options: {
        ...cell,
        ...{ margin: 0.08, valign: 'middle', fontSize: 14, align: column ? 'right' : 'left' },
        color: line ? ink : WHITE,
        fill: { color: line ? [pale, WHITE][line % 2] : blue },
      },
    })),
  );
  slide.addTable(styled, { ...box, rowH: box.h / rows.length, border: { type: 'solid', pt: 0.75, color: 'C3CDD9' } });
}

function addBullets(slide, lines, box) {
  const runs = lines.map((text) => ({ text, options: { bullet: { indent: 14 }, paraSpaceAfter: 10 } }));
  slide.addText(runs, { ...TEXT, ...box });
}

function quarterlyReview(deck) {
  const cover = deck.addSlide();
  addGradient(cover, 'rect', at(0, 0, 10, 5.625), ink, blue, 45);
  addGradient(cover, 'ellipse', at(6.9, 1.5, 2.5, 2.5), amber, red, 90);
  cover.addText('Quarterly review', { ...TEXT, ...at(0.7, 1.9, 6, 0.9), fontSize: 40, bold: true, color: WHITE });
  cover.addText('Ferry routes, third quarter', { ...TEXT, ...at(0.7, 2.9, 6, 0.5), fontSize: 20, color: 'CFE0F3' });

  const chart = titled(deck, 'Passengers by route');
  const labels = ['June', 'July', 'August', 'September'];
  const series = [
    { name: 'Harbour', labels, values: [42, 58, 64, 47] },
    { name: 'Islands', labels, values: [25, 41, 49, 22] },
  ];
  chart.addChart('bar', series, { ...CHART, ...at(0.5, 1.3, 5.8, 3.9), showLegend: true, legendPos: 'b' });
  addBullets(
    chart,
    ['August was the busiest month', 'Island trips doubled over the summer', 'Figures are in thousands'],
    at(6.6, 1.5, 2.9, 3.4),
  );

  const rows = [
    ['Route', 'Sailings', 'On time', 'Revenue'],
    ['Harbour loop', '1,840', '97.2%', '€412,300'],
    ['North islands', '612', '91.5%', '€288,950'],
    ['South islands', '548', '93.8%', '€240,100'],
    ['Night service', '184', '99.1%', '€36,720'],
  ];
  addTable(titled(deck, 'Service in figures'), rows, at(0.5, 1.4, 9, 3.25));
}

async function productTour(deck) {
  const cards = titled(deck, 'What the hut offers');
  const offers = [
    ['home', blue, 'Shelter', 'Twelve bunks and a drying room, open all year.'],
    ['bolt', amber, 'Power', 'Solar panels charge lamps and radios.'],
    ['flag', red, 'Trails', 'Four marked routes start at the door.'],
  ];
  for (const [index, [icon, colour, heading, body]] of offers.entries()) {
    const x = 0.5 + index * 3.1;
    cards.addShape('roundRect', { ...at(x, 1.5, 2.8, 3.2), rectRadius: 0.15, fill: { color: pale } });
    if (index === 1)
      cards.addImage({ ...at(x + 0.3, 1.8, 0.7, 0.7), data: embedded('png', await iconPng(icon, colour)) });
    else addIcon(cards, icon, at(x + 0.3, 1.8, 0.7), colour);
    cards.addText(heading, { ...TEXT, ...at(x + 0.3, 2.75, 2.2, 0.4), fontSize: 20, bold: true });
    cards.addText(body, { ...TEXT, ...at(x + 0.3, 3.3, 2.2, 1.2), fontSize: 14 });
  }

  const pictures = titled(deck, 'The view from the ridge');
  const data = embedded('jpeg', await landscapeJpeg('5b8fd0', 1));
  pictures.addImage({ data, ...at(0.5, 1.4, 5.4, 3.6) });
  pictures.addImage({ data, ...at(6.5, 1.4, 3.9, 2.6), rounding: true, sizing: { type: 'cover', w: 2.6, h: 2.6 } });
  pictures.addText('The same picture, cropped to a circle', {
    ...TEXT,
    ...at(6.3, 4.3, 3, 0.7),
    fontSize: 14,
    align: 'center',
  });

  const steps = titled(deck, 'Booking a night');
  for (const [index, step] of ['Choose', 'Reserve', 'Walk', 'Rest'].entries()) {
    const look = { ...TEXT, color: WHITE, bold: true, align: 'center', valign: 'middle', objectName: 'group steps 0' };
    steps.addText(step, {
      ...look,
      ...at(0.5 + index * 2.25, 1.6, 2.25, 1),
      shape: 'chevron',
      fill: { color: [blue, teal][index % 2] },
    });
  }
  steps.addShape('roundRect', {
    ...at(3.6, 3.4, 2.8, 1.2),
    rectRadius: 0.2,
    fill: { color: amber },
    objectName: 'group stamp -8',
  });
  addIcon(steps, 'tick', at(3.85, 3.7, 0.6), WHITE, 'group stamp -8');
  steps.addText('No fee', {
    ...TEXT,
    ...at(4.65, 3.4, 1.6, 1.2),
    fontSize: 24,
    bold: true,
    valign: 'middle',
    objectName: 'group stamp -8',
  });
}

function worldScripts(deck) {
  const rtl = titled(deck, 'Right to left');
  rtl.addShape('rect', { ...at(0.5, 1.35, 9, 1.85), fill: { color: pale } });
  rtl.addText('مرحبا بكم في المكتبة', { ...ARABIC, ...at(0.8, 1.45, 8.4, 0.8), fontSize: 28, color: blue });
  rtl.addText('تفتح المكتبة أبوابها كل يوم من الصباح حتى المساء', {
    ...ARABIC,
    ...at(0.8, 2.35, 8.4, 0.7),
    fontSize: 20,
  });
  rtl.addText('ברוכים הבאים לספרייה', { ...HEBREW, ...at(0.8, 3.6, 8.4, 0.6), fontSize: 28, color: teal });
  rtl.addText('הספרייה פתוחה בכל יום מהבוקר עד הערב', { ...HEBREW, ...at(0.8, 4.35, 8.4, 0.5), fontSize: 20 });

  const cjk = titled(deck, 'Chinese and Japanese');
  cjk.addText('欢迎来到图书馆', { ...CJK, ...at(0.5, 1.4, 4.3, 0.6), lang: 'zh-CN', fontSize: 28, color: red });
  cjk.addText('图书馆每天从早上开放到晚上，读者可以免费借阅书籍和杂志。', {
    ...CJK,
    ...at(0.5, 2.1, 4.2, 1),
    lang: 'zh-CN',
  });
  cjk.addText('図書館へようこそ', { ...CJK, ...at(0.5, 3.4, 4.3, 0.6), lang: 'ja-JP', fontSize: 28, color: blue });
  cjk.addText('本や雑誌は無料で借りられます。カードをお持ちください。', {
    ...CJK,
    ...at(0.5, 4.1, 4.2, 1),
    lang: 'ja-JP',
  });
  addTable(
    cjk,
    [
      ['楼层', '藏书'],
      ['一楼', '12,400'],
      ['二楼', '30,150'],
      ['三楼', '8,720'],
    ],
    at(5.5, 1.5, 4, 2.4),
    CJK,
  );
}

async function fieldNotes(deck) {
  deck.layout = 'LAYOUT_4x3';
  const charts = titled(deck, 'Birds counted at the lake');
  const counts = [{ name: 'Herons', labels: ['Mar', 'Apr', 'May', 'Jun', 'Jul'], values: [4, 11, 19, 16, 9] }];
  charts.addChart('line', counts, { ...CHART, ...at(0.5, 1.6, 5.2, 4.6), lineSize: 3 });
  const shares = [{ name: 'Share', labels: ['Ducks', 'Geese', 'Herons'], values: [55, 30, 15] }];
  charts.addChart('pie', shares, {
    ...CHART,
    ...at(6, 1.9, 3.5, 4),
    showLegend: true,
    legendPos: 'b',
    showPercent: false,
  });

  const site = titled(deck, 'The north shore');
  site.addImage({ data: embedded('jpeg', await landscapeJpeg('c9738f', 3)), ...at(0.5, 1.5, 6, 4) });
  addGradient(site, 'roundRect', at(0.5, 5.9, 9, 0.9), teal, blue, 0);
  for (const [index, [icon, label]] of [
    ['flag', 'Hide'],
    ['home', 'Station'],
    ['tick', 'Surveyed'],
  ].entries()) {
    const [y, objectName] = [1.7 + index * 1.3, `group key${index} 0`];
    site.addShape('ellipse', { ...at(6.9, y, 0.9, 0.9), fill: { color: ink }, objectName });
    addIcon(site, icon, at(7.1, y + 0.2, 0.5), WHITE, objectName);
    site.addText(label, { ...TEXT, ...at(8, y, 1.5, 0.9), valign: 'middle', objectName });
  }

  const signs = titled(deck, 'Signs for visitors');
  signs.addText('الرجاء عدم إطعام الطيور', { ...ARABIC, ...at(0.5, 1.5, 9, 0.9), fontSize: 28 });
  signs.addText('鳥にえさをあげないでください', { ...CJK, ...at(0.5, 2.6, 9, 0.7), lang: 'ja-JP', fontSize: 28 });
  addTable(
    signs,
    [
      ['Gate', 'Opens', 'Closes'],
      ['North', '06:30', '21:00'],
      ['South', '08:00', '18:30'],
    ],
    at(0.5, 4, 9, 2.1),
  );
}

const DECKS = {
  'corpus/slides/quarterly-review': quarterlyReview,
  'corpus/slides/product-tour': productTour,
  'corpus/slides/world-scripts': worldScripts,
  'holdout/slides/field-notes': fieldNotes,
};

for (const [path, fill] of Object.entries(DECKS)) {
  const deck = Object.assign(new PptxGenJS(), {
    author: 'Fidelity',
    company: '',
    subject: '',
    title: path.split('/').pop(),
  });
  deck.theme = { headFontFace: FONT, bodyFontFace: FONT };
  await fill(deck);
  const file = new URL(`../${path}.pptx`, import.meta.url);
  mkdirSync(new URL('.', file), { recursive: true });
  writeFileSync(file, finish(await deck.write({ outputType: 'uint8array' })));
}
