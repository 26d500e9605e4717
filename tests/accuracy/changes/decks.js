// Slides are named items, placed in inches. The other fields are pptxgenjs's own.
import { amid, draft, large, letterAmid, one, restyled, same, shifted, swapped, wrong } from '../labels.js';
import { all, drop, every, finerCandidate, jpeg, onCandidate, pairsOf, set } from './rows.js';

const deckPairs = (name, items, groups) => pairsOf(`deck-${name}`, { kind: 'slide', items }, groups);
const text = (words, x, y, w, h, more) => ({ text: words, x, y, w, h, fontSize: 16, ...more });
const title = (words) => text(words, 0.4, 0.3, 7.2, 0.6, { fontSize: 26, bold: true });
const step = (words, shape, x) =>
  text(words, x, 1.4, 1.7, 1.1, { shape, align: 'center', color: 'FFFFFF', fill: { color: '1F5FA8' } });
const LINE = { color: '333333', width: 2 };
const arrow = (x) => ({ shape: 'line', x, y: 1.95, w: 0.9, h: 0, line: { ...LINE, endArrowType: 'triangle' } });

const bold = every(() => ({ bold: true, charSpacing: 0.4 }));
const larger = every(({ fontSize }) => fontSize && { fontSize: fontSize * 1.12 });
const off = (inches) => every(({ x, y }) => ({ x: x + inches, y: y + inches }));
const guessed = all(bold, larger, off(0.06));

const POINTS =
  'Two new ferries enter service in May\nFares stay at £4.50 for islanders\nThe night crossing is not affected';
const points = deckPairs(
  'points',
  {
    title: title('Plans for the summer'),
    body: text(POINTS, 0.4, 1.2, 4.3, 2.4, { bullet: true, valign: 'top' }),
    photo: { picture: 'corpus/pages/observatory/sky.webp', x: 4.9, y: 1.2, w: 2.7, h: 1.95 },
    footer: text('Island Lines, page 7', 0.4, 4, 4, 0.3, { fontSize: 10, color: '666666' }),
  },
  {
    harmless: [
      ['subpixel', same, off(0.004)],
      ['finer', same, finerCandidate],
      ['jpeg', same, jpeg(85)],
    ],
    moved: [
      ['off', shifted, off(0.08)],
      ['rewrapped', restyled, set('body', { w: 3 })],
      ['line-spacing', shifted, set('body', { lineSpacingMultiple: 1.25 })],
      ['title-centred', restyled, set('title', { align: 'center' })],
    ],
    restyled: [
      ['bold', restyled, bold],
      ['larger', restyled, larger],
      ['title-not-bold', restyled, set('title', { bold: false })],
      ['smaller-photo', restyled, set('photo', { w: 2.34, h: 1.69 })],
      ['guessed', draft, guessed],
    ],
    lost: [
      ['footer-lost', wrong('lost'), drop('footer')],
      ['photo-lost', large('lost', 2), drop('photo')],
      ['text-lost', large('lost', 45), drop('title', 'body', 'footer')],
    ],
    added: [['prompt-added', wrong('added'), set('prompt', text('Click to add text', 0.4, 3.2, 4, 0.5))]],
    wording: [['fare', one('wording'), set('body', { text: POINTS.replace('4.50', '4.80') })]],
    marks: [['bullets-lost', wrong('mark'), set('body', { bullet: false })]],
    pictures: [
      ['photo-mirrored', one('changed'), set('photo', { flipH: true })],
      ['photo-other', one('changed', { band: [2, 50] }), set('photo', { picture: 'site/nursery/plant-1.webp' })],
    ],
    'amid restyling': [
      ['word-lost-in-guessed', amid('lost|wording'), guessed, set('body', { text: POINTS.replace('not ', '') })],
      ['fare-in-bold', letterAmid, bold, set('body', { text: POINTS.replace('4.50', '4.80') })],
    ],
  },
);

const flow = deckPairs(
  'flow',
  {
    title: title('From order to door'),
    first: step('Order', 'ellipse', 0.5),
    second: step('Paid?', 'diamond', 3.1),
    third: step('Deliver', 'roundRect', 5.7),
    left: arrow(2.2),
    right: arrow(4.8),
    note: text('Most orders leave within two days.', 0.4, 3.1, 5, 0.5),
  },
  {
    moved: [['labels-higher', shifted, every(({ fill }) => fill && { margin: [0, 0, 10, 0] })]],
    restyled: [
      ['bold', restyled, bold],
      ['nearby-blue', restyled, every(({ fill }) => fill && { fill: { color: '2868B2' } })],
      ['square-corners', restyled, set('third', { shape: 'rect' })],
    ],
    lost: [
      ['label-lost', one('lost'), set('second', { text: '' })],
      ['arrow-lost', one('lost', { also: ['mark'] }), drop('right')],
    ],
    swapped: [['labels-swapped', swapped(), set('first', { text: 'Deliver' }), set('third', { text: 'Order' })]],
    marks: [['arrowheads-lost', wrong('mark'), set('left', { line: LINE }), set('right', { line: LINE })]],
    changed: [['shape-red', one('changed'), set('third', { fill: { color: 'C62828' } })]],
    displaced: [['shape-far-off', wrong('displaced'), set('third', { x: 6.1, y: 3.3 })]],
  },
);

const SALES = { name: 'Tickets', labels: ['Spring', 'Summer', 'Autumn', 'Winter'], values: [30, 45, 25, 12] };
const chart = deckPairs(
  'chart',
  {
    title: title('Tickets by season'),
    chart: { series: [SALES], x: 0.4, y: 1, w: 7, h: 3.2, chartColors: ['1F5FA8'], valAxisMaxVal: 50 },
  },
  {
    moved: [['off', shifted, set('chart', { x: 0.5, y: 1.06 })]],
    restyled: [
      ['narrower', restyled, set('chart', { w: 6.5 })],
      ['wider-bars', restyled, set('chart', { barGapWidthPct: 35 })],
    ],
    lost: [['chart-lost', large('lost', 45), drop('chart')]],
    changed: [['value', one('changed'), set('chart', { series: [{ ...SALES, values: [30, 35, 25, 12] }] })]],
  },
);

// Each edit of a corpus deck starts LibreOffice once more, so its slides share the edits.
const corpusPairs = (name, view, groups) =>
  pairsOf(`deck-${name}-${view}`, { kind: 'deck', path: `corpus/slides/${name}.pptx`, view }, groups);
const smaller = ['smaller', restyled, onCandidate(() => ({ textScale: 0.92 }))];
const reworded = onCandidate(() => ({
  words: { busiest: 'quietest', '91.5%': '97.5%', הערב: 'הלילה', 欢迎来到: '免费借阅' },
}));

const corpus = [
  corpusPairs('quarterly-review', '1', { restyled: [smaller] }),
  corpusPairs('quarterly-review', '2', { restyled: [smaller], wording: [['word', one('wording'), reworded]] }),
  corpusPairs('quarterly-review', '3', {
    restyled: [smaller],
    wording: [['digit', one('wording'), reworded]],
    harmless: [['finer', same, finerCandidate]],
  }),
  corpusPairs('world-scripts', '1', { restyled: [smaller], wording: [['word', one('wording'), reworded]] }),
  corpusPairs('world-scripts', '2', { restyled: [smaller], wording: [['word', one('wording'), reworded]] }),
];

export const decks = [points, flow, chart, ...corpus].flat();
