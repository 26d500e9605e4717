// Pages are named items, placed in points from the top left corner.
import { alike, amid, draft, large, letterAmid, one, restyled, same, shifted, swapped, wrong } from '../labels.js';
import { all, at2x, drop, every, finerCandidate, onCandidate, pairsOf, set } from './rows.js';

const poppler = onCandidate(() => ({ poppler: 'png' }));
const popplerSvg = onCandidate(() => ({ poppler: 'svg' }));
const bold = every(() => ({ font: 'fonts/CorpusSans-Bold.ttf' }));
const off = (points) => every(({ x, y }) => ({ x: x + points, y: y + points }));
const larger = every(({ size }) => size && { size: size * 1.1 });
const guessed = all(bold, larger, off(3));

const text = (words, x, y, more) => ({ text: words, x, y, size: 11, ...more });
const hairline = (y) => ({ path: 'M0 0H330', x: 30, y, width: 0.25, colour: '555555' });
const curve = (path, colour) => ({ path, x: 390, y: 200, width: 0.75, colour });
const TERMS = 'Payment is due within 30 days. Goods are not ours to take back once they have been cut to length.';

const invoice = pairsOf(
  'pdf-invoice',
  {
    kind: 'pdf',
    items: {
      title: text('Timber yard invoice', 30, 45, { size: 20 }),
      oak: text('Oak boards, planed', 30, 90),
      oakPrice: text('412.00', 320, 90),
      ash: text('Ash dowels', 30, 115),
      ashPrice: text('36.50', 326, 115),
      glue: text('Hide glue', 30, 140),
      gluePrice: text('18.90', 326, 140),
      top: hairline(73),
      first: hairline(98),
      second: hairline(123),
      bottom: hairline(148),
      terms: text(TERMS, 30, 185, { wrap: 320 }),
      photo: { picture: 'site/nursery/plant-1.webp', x: 420, y: 30, w: 120, h: 100 },
      axis: text('Price a metre', 382, 270, { size: 9, turn: 90 }),
      frame: { path: 'M0 0V80H170', x: 390, y: 200, width: 0.25, colour: '555555' },
      rising: curve('M4 70l40-14 40 6 40-34 40-18', '1f5fa8'),
      falling: curve('M4 12l40 10 40-6 40 40 40 12', 'c62828'),
    },
  },
  {
    harmless: [
      ['subpixel', same, off(0.3)],
      ['finer', same, finerCandidate],
    ],
    'other renderer': [
      ['poppler', same, poppler],
      ['poppler-2x', same, poppler, at2x],
      ['svg', same, popplerSvg],
      ['svg-2x', same, popplerSvg, at2x],
      ['poppler-hairline-lost', one('lost'), poppler, drop('second')],
      ['svg-hairline-lost', one('lost'), popplerSvg, drop('second')],
      ['svg-curves-lost-2x', wrong('lost'), popplerSvg, at2x, drop('rising', 'falling')],
      ['poppler-price-lost', one('lost'), poppler, drop('ashPrice')],
      ['poppler-price', one('wording'), poppler, set('oakPrice', { text: '472.00' })],
    ],
    moved: [
      ['off', shifted, off(4)],
      ['rewrapped', shifted, set('terms', { wrap: 240 })],
      ['turned-label-off', shifted, set('axis', { x: 379 })],
    ],
    restyled: [
      ['bold', restyled, bold],
      ['larger', restyled, larger],
      ['hairlines-paler', alike, every(({ width }) => width === 0.25 && { colour: '777777' })],
      ['smaller-photo', restyled, set('photo', { w: 102, h: 85 })],
      ['guessed', draft, guessed],
    ],
    lost: [
      ['hairline-lost', one('lost'), drop('second')],
      ['hairline-lost-2x', one('lost'), at2x, drop('second')],
      ['curve-lost', wrong('lost'), drop('falling')],
      ['turned-label-lost', wrong('lost'), drop('axis')],
      ['photo-lost', large('lost', 2), drop('photo')],
    ],
    added: [['stamp-added', one('added'), set('stamp', text('PAID', 150, 260, { size: 24 }))]],
    wording: [['point-moved', one('wording'), set('oakPrice', { text: '41.200' })]],
    swapped: [['prices-swapped', swapped(), set('ashPrice', { text: '18.90' }), set('gluePrice', { text: '36.50' })]],
    displaced: [['price-far-off', one('displaced'), set('ashPrice', { x: 200, y: 270 })]],
    pictures: [['photo-other', one('changed'), set('photo', { picture: 'site/nursery/plant-3.webp' })]],
    'amid restyling': [
      ['word-lost-in-guessed', amid('lost|wording'), guessed, set('terms', { text: TERMS.replace('not ', '') })],
      ['digit-in-bold', letterAmid, bold, set('terms', { text: TERMS.replace('30', '80') })],
    ],
  },
);

const corpus = [
  ['garden-report', '1'],
  ['garden-report', '2'],
  ['library-card', '1'],
].flatMap(([name, view]) =>
  pairsOf(
    `pdf-${name}-${view}`,
    { kind: 'pdf', path: `corpus/pdf/${name}.pdf`, view },
    {
      harmless: [['finer', same, finerCandidate]],
      'other renderer': [
        ['poppler', same, poppler],
        ['svg', same, popplerSvg],
      ],
    },
  ),
);

export const pdfs = [...invoice, ...corpus];
