import {
  alike,
  amid,
  draft,
  large,
  letterAmid,
  one,
  plainlyRestyled,
  restyled,
  same,
  shifted,
  swapped,
  unseen,
  wrong,
} from '../labels.js';
import { css, hide, nudge, pagePairs, remove, replace, serif, sister, swap } from './html.js';
import { all, at2x, finerCandidate, jpeg } from './rows.js';

const corpusPairs = (name, groups) => pagePairs(name, groups, `corpus/pages/${name}/index.html`);

const PRICES = [12, 19, 27, 43, 54, 76, 105, 168, 190, 265, 340, 525];
const dearer = (count) =>
  replace(/(?<=£)\d+/g, (price) => (PRICES.slice(0, count).includes(Number(price)) ? Number(price) + 21 : price));
const [TICK, CROSS] = ['M2 9l4 4 8-10', 'M3 3l10 10M13 3 3 13'];
const guessedPrices = all(
  sister,
  css('body { font-size: 15px; color: #111 } td, th { padding: 10px } h1 { font-size: 32px }'),
);

const prices = pagePairs('prices', {
  harmless: [
    ['subpixel', same, nudge(0.4)],
    ['jpeg', same, jpeg(85)],
    ['finer', same, finerCandidate],
    ['split-in-spans', same, replace('workshop', '<span>work</span><span>shop</span>'), nudge(0.3)],
    ['rules-paler', alike, css('th, td { border-color: #d9dce1 }')],
  ],
  moved: [
    ['taller-rows', shifted, css('th, td { padding-block: 10px }')],
    ['narrower', restyled, css('table { width: 88% }')],
    ['left-aligned', restyled, css('th, td { text-align: left }')],
  ],
  restyled: [
    ['sister', restyled, sister],
    ['serif', plainlyRestyled, serif],
    ['bold', restyled, css('td { font-weight: 600 }')],
    ['upper-case-heads', restyled, css('th { text-transform: uppercase }')],
    ['larger-ticks', restyled, css('svg { scale: 1.25 }')],
    ['striped-rows', restyled, css('tr:nth-child(even) { background: #f7f8fa }')],
    ['sister-2x', restyled, at2x, sister],
    ['guessed', draft, guessedPrices],
  ],
  lost: [
    ['price-lost', one('lost'), replace('£76', '')],
    ['tick-lost', one('lost'), hide('.tools td:last-child svg')],
    ['row-lost', wrong('lost'), remove('.tools')],
    ['not-lost', one('lost|wording'), replace('are not', 'are')],
    ['rules-lost', wrong('lost'), css('th, td { border-color: transparent }')],
    ['rule-lost-2x', one('lost'), at2x, css('.tools td { border-color: transparent }')],
    ['note-in-white', wrong('lost', { band: [2, 45] }), css('.note { color: #fff }')],
  ],
  added: [
    ['row-added', wrong('added'), replace('</table>', '<tr><td>Parking<td>Free<td>Free<td>Free<td>Free</table>')],
  ],
  wording: [
    ['digit', one('wording'), replace('£265', '£275')],
    ['small-digit', one('wording'), replace('£900', '£800')],
    ['small-digit-2x', one('wording'), at2x, replace('£900', '£800')],
    ['comma-for-point', one('wording'), replace('1.500', '1,500')],
    ['currency', one('wording'), replace('£43', '$43')],
    ['eight-wrong', large('wording', 5), dearer(8)],
    ['nine-wrong', large('wording', 5), dearer(9)],
    ['all-wrong', large('wording', 10), dearer(12)],
  ],
  swapped: [
    ['two-prices', swapped(), swap('£190', '£340')],
    ['two-heads', swapped(), swap('Maker', 'Studio')],
  ],
  changed: [
    ['cross-for-tick', one('changed|wording'), replace(TICK, CROSS)],
    [
      'ticks-inverted',
      wrong('changed|swapped|wording'),
      css(`.yes path { d: path("${CROSS}") } .no path { d: path("${TICK}") }`),
    ],
  ],
  'amid restyling': [
    ['digit-in-sister', letterAmid, sister, replace('£265', '£275')],
    ['price-lost-in-serif', amid('lost'), serif, replace('£76', '')],
    ['tick-lost-in-guessed', amid('lost'), guessedPrices, hide('.tools td:last-child svg')],
    ['digit-in-jpeg', one('wording'), jpeg(85), replace('£265', '£275')],
  ],
});

const chart = pagePairs('chart', {
  harmless: [
    ['subpixel', same, nudge(0.5)],
    ['finer', same, finerCandidate],
    ['jpeg', same, jpeg(90)],
    ['grid-paler', alike, css('.grid { stroke: #dde0e5 }')],
  ],
  moved: [
    ['turned-labels-off', { ...shifted, band: [0, 10] }, css('.turned { translate: 2.5px 0 }')],
    ['lower', shifted, css('h1 { margin-bottom: 24px }')],
    ['legend-off', shifted, css('.legend { translate: 12px 0 }')],
  ],
  restyled: [
    ['sister', restyled, sister],
    ['larger-labels', restyled, css('svg { font-size: 14.5px }')],
    ['nearby-shades', restyled, css('.apples { fill: #2f6fe0 } .pears { fill: #e2921c }')],
    ['thicker-lines', restyled, css('.series { stroke-width: 3 }')],
    [
      'guessed',
      draft,
      sister,
      css('svg { scale: 0.95; font-size: 14px } h1 { font-size: 24px } .series { stroke-width: 1.5 }'),
    ],
    ['smaller', restyled, css('svg { scale: 0.92; transform-origin: 0 0 }')],
  ],
  lost: [
    ['bar-lost', one('lost'), hide('.third')],
    ['bars-lost', large('lost', 5), hide('.bars')],
    ['line-lost', wrong('lost'), hide('.second')],
    ['legend-lost', wrong('lost'), hide('.legend')],
    ['turned-label-lost', one('lost'), replace('October', '')],
    ['grid-line-lost', wrong('lost'), hide('.middle')],
  ],
  added: [
    [
      'line-added',
      wrong('added'),
      replace('</svg>', '<path class="series" stroke="#15803d" d="M430 70l140-14 90 20"/></svg>'),
    ],
  ],
  wording: [
    ['axis-digit', one('wording'), replace('>60<', '>50<')],
    ['turned-word', one('wording'), replace('August', 'January')],
  ],
  swapped: [
    ['legend-colours', swapped(), css('.legend .apples { fill: #ea8a0c } .legend .pears { fill: #2563eb }')],
    ['legend-names', swapped(), swap('Apples', 'Pears')],
  ],
  changed: [
    ['bar-shorter', one('changed'), replace('V70h22v170', 'V110h22v130')],
    ['bar-red', one('changed'), css('.third { fill: #be123c }')],
    ['line-other', wrong('changed|lost', { also: ['added'] }), replace('58-80 58 20 58-66', '58 30 58-60 58 70')],
  ],
  'amid restyling': [['bar-lost-in-sister', amid('lost'), sister, css('h1 { margin-bottom: 24px }'), hide('.third')]],
});

const hero = pagePairs('hero', {
  harmless: [
    ['subpixel', same, nudge(0.4)],
    ['jpeg', same, jpeg(85)],
    ['finer', same, finerCandidate],
  ],
  moved: [
    ['headline-off', shifted, css('.hero h1 { left: 40px; top: 20px }')],
    ['play-off', shifted, css('.play { left: 340px }')],
    ['buttons-apart', shifted, css('.buttons { gap: 20px }')],
  ],
  restyled: [
    ['sister', restyled, sister],
    ['serif', restyled, serif],
    ['smaller-headline', restyled, css('.hero h1 { font-size: 34px }')],
    ['text-shadow', restyled, css('.hero h1 { text-shadow: 0 1px 3px #000 }')],
    ['round-buttons', restyled, css('.buttons a { border-radius: 20px }')],
    ['wider-buttons', restyled, css('.buttons a { width: 160px }')],
    ['nearby-blue', restyled, css('.buttons a:first-child { background: #2559e0 }')],
    ['upper-case-buttons', restyled, css('.buttons a { text-transform: uppercase }')],
  ],
  lost: [
    ['labels-lost', wrong('lost'), replace('Book now', ''), replace('Learn more', '')],
    ['button-lost', wrong('lost'), hide('.quiet')],
    ['headline-lost', large('lost', 2), hide('h1')],
    ['caption-lost', large('lost', 2), hide('.hero p')],
    ['play-lost', one('lost'), hide('.play')],
  ],
  added: [
    ['button-added', wrong('added'), replace('more</a>', 'more</a><a>Sign in</a>')],
    ['word-on-photo', wrong('added'), replace('<svg', '<p style="left: 560px">Sold out</p><svg')],
  ],
  wording: [
    ['headline-other', large('wording', 2), replace('Winter nights', 'Closed today')],
    ['caption-word', one('wording'), replace('stars', 'moon')],
    ['button-word', one('wording'), replace('Book now', 'Call now')],
  ],
  swapped: [['labels-swapped', swapped({ band: [0.001, 50] }), swap('Book now', 'Learn more')]],
  changed: [['button-red', one('changed'), css('.buttons a:first-child { background: #dc2626 }')]],
  displaced: [['play-in-corner', one('displaced'), css('.play { left: 640px; top: 20px }')]],
  pictures: [
    ['photo-grey', large('changed', 2, { most: 2 }), css('img { filter: grayscale(1) }')],
    ['photo-mirrored', large('changed', 2, { most: 2, mostRegions: 15 }), css('img { scale: -1 1 }')],
  ],
  'amid restyling': [
    ['play-lost-in-sister', amid('lost'), sister, hide('.play')],
    ['headline-other-in-serif', amid('wording', { band: [2, 60] }), serif, replace('Winter nights', 'Closed today')],
  ],
});

const guessedArticle = all(
  sister,
  css('body { font-size: 17px; line-height: 1.35; color: #333 } .columns { columns: 1 } h2 { margin-top: 28px }'),
);

const article = pagePairs('article', {
  harmless: [
    ['subpixel', same, nudge(0.5)],
    ['jpeg', same, jpeg(80)],
    ['subpixel-2x', same, at2x, nudge(0.25)],
    ['hidden-words', unseen, replace('<hr>', '<p style="position: absolute; opacity: 0">Best cabin deals</p><hr>')],
    ['other-tags', unseen, replace(/<u>(.*)<\/u>/, '<span style="text-decoration: underline">$1</span>')],
  ],
  moved: [
    ['gap', shifted, css('h1 { margin-bottom: 16px }')],
    ['line-height', shifted, css('body { line-height: 1.65 }')],
    ['rewrapped', shifted, css('.columns { gap: 80px }')],
    ['one-column', restyled, css('.columns { columns: 1 }')],
    ['three-columns', restyled, css('.columns { columns: 3 }')],
    ['justified', shifted, css('.columns { text-align: justify }')],
    ['overlapping', restyled, css('h2 { margin-top: -26px }')],
    ['centred', restyled, css('h1, h2, p { text-align: center }')],
    ['list-indent', shifted, css('ul { padding-left: 20px }')],
  ],
  restyled: [
    ['sister', restyled, sister],
    ['serif', plainlyRestyled, serif],
    ['3-percent-larger', shifted, css('body { font-size: 16.5px }')],
    ['12-percent-larger', plainlyRestyled, css('body { font-size: 18px }')],
    ['bold', plainlyRestyled, css('body { font-weight: 600 }')],
    ['italic', restyled, css('.columns { font-style: italic }')],
    ['letter-spacing', restyled, css('body { letter-spacing: 0.6px }')],
    ['upper-case-titles', restyled, css('h1, h2 { text-transform: uppercase }')],
    ['nearby-grey', restyled, css('body { color: #374151 }')],
    ['tinted-ground', restyled, css('html { background: #f6f6f4 }')],
    ['guessed', draft, guessedArticle],
    ['guessed-against-jpeg', draft, jpeg(85), guessedArticle],
    ['underline-lower', restyled, css('u { text-underline-offset: 4px }')],
  ],
  lost: [
    ['word-lost', one('lost|wording'), replace('are not', 'are')],
    ['sentence-lost', wrong('lost'), replace('Dogs are not allowed upstairs.', '')],
    ['item-lost', wrong('lost'), remove('li:nth-child(2)')],
    ['hairline-lost', one('lost'), hide('hr')],
    [
      'text-covered',
      wrong('lost', { also: ['added'] }),
      replace('<hr>', '<hr><div style="position: absolute; width: 400px; height: 30px; background: #fff"></div>'),
    ],
    ['little-left', large('lost', 45), hide('p, ul')],
    ['blank', large('lost', 90), hide('body')],
  ],
  added: [
    ['word-added', one('added|wording'), replace('are quiet', 'are never quiet')],
    ['item-added', wrong('added'), replace('</ul>', '<li>Breakfast on request</li></ul>')],
  ],
  wording: [
    ['word-other', one('wording'), replace('birches', 'factories')],
    ['letter-other', one('wording'), replace('boat', 'goat')],
    ['question-mark', one('wording'), replace('you pay.', 'you pay?')],
  ],
  swapped: [['prices-swapped', swapped(), swap('£480', '£395')]],
  marks: [
    ['strike-lost', one('mark'), css('s { text-decoration: none }')],
    ['strike-added', wrong('mark'), css('li:last-child { text-decoration: line-through }')],
    ['underline-lost', wrong('mark'), css('u { text-decoration: none }')],
    ['exponent-lowered', one('mark'), css('sup { vertical-align: baseline; font-size: inherit }')],
    ['bullets-lost', wrong('mark'), css('ul { list-style: none }')],
  ],
  changed: [['badge-red', one('changed'), css('.badge { background: #dc2626 }')]],
  displaced: [['badge-at-foot', one('displaced'), css('.badge { position: absolute; top: 340px; left: 640px }')]],
  'amid restyling': [
    ['word-lost-in-sister', amid('lost|wording'), sister, replace('rowing ', '')],
    ['word-lost-in-guessed', amid('lost|wording'), guessedArticle, replace('until breakfast', 'until')],
    ['word-other-in-serif', amid('wording'), serif, replace('birches', 'warehouses')],
    ['digit-in-guessed', letterAmid, guessedArticle, replace('£395', '£895')],
    ['strike-lost-in-sister', amid('mark'), sister, css('s { text-decoration: none }')],
    [
      'faulty-draft',
      amid('lost mark wording', { most: 10 }),
      guessedArticle,
      remove('.badge'),
      css('ul { list-style: none }'),
      replace('Firewood', 'Electricity'),
    ],
  ],
});

const diagram = pagePairs('diagram', {
  harmless: [
    ['subpixel', same, nudge(0.5)],
    ['finer', same, finerCandidate],
  ],
  moved: [
    ['labels-off', shifted, css('text { translate: 0 -4px }')],
    ['logos-apart', shifted, css('.logos { gap: 64px }')],
  ],
  restyled: [
    ['sister', restyled, sister],
    ['serif', restyled, serif],
    ['thicker', restyled, css('.shapes { stroke-width: 3 }')],
    ['smaller', restyled, css('.flow { scale: 0.9; transform-origin: 0 0 }')],
    ['larger-logos', restyled, css('.logos svg { scale: 1.2 }')],
    ['paler-lines', restyled, css('.shapes { stroke: #475569 } .heads { fill: #475569 }')],
  ],
  lost: [
    ['label-in-diamond-lost', one('lost'), hide('.question')],
    ['label-in-small-ring-lost', one('lost'), replace('Held', '')],
    ['ring-lost', one('lost'), hide('.start')],
    ['link-lost', one('lost'), hide('.link')],
    ['logo-lost', one('lost'), remove('.peak')],
  ],
  wording: [
    ['label-in-ring', one('wording'), replace('Arrived', 'Missing')],
    ['label-in-small-ring', one('wording'), replace('Held', 'Sent')],
  ],
  swapped: [['labels-swapped', swapped(), swap('Posted', 'Arrived')]],
  marks: [['arrowheads-lost', wrong('mark|lost'), hide('.heads')]],
  changed: [
    ['logo-mirrored', one('changed'), css('.arrow { scale: -1 1 }')],
    ['logo-other', one('changed'), replace('M2 44 18 6l10 22 6-10 12 26z', 'M4 4h40v12H30v28H18V16H4z')],
    ['logo-green', one('changed'), css('.peak path { fill: #16a34a }')],
  ],
  displaced: [['logo-far-off', one('displaced'), css('.arrow { translate: 360px -90px }')]],
  'amid restyling': [
    [
      'label-lost-in-smaller',
      amid('lost'),
      sister,
      css('.flow { scale: 0.9; transform-origin: 0 0 }'),
      hide('.question'),
    ],
  ],
});

const long = pagePairs('long', {
  moved: [
    ['gaps', shifted, css('h2 { margin-top: 20px }')],
    ['narrower', shifted, css('body { margin-right: 200px }')],
  ],
  restyled: [['sister', restyled, sister]],
  lost: [
    ['title-lost', wrong('lost'), remove('h1')],
    ['bars-lost', wrong('lost'), hide('.bars i')],
    ['section-lost', wrong('lost'), remove('#day12')],
  ],
  wording: [['price', one('wording'), replace('£249', '£349')]],
  'amid restyling': [['heading-lost-in-sister', amid('lost', { most: 3 }), sister, remove('#day15 h2')]],
});

const guessedHarbour = all(
  sister,
  css(
    'body { font-size: 14px; grid-template-columns: 170px 1fr } .panel { padding: 10px; border-radius: 0 } th { text-transform: none }',
  ),
);

const harbour = corpusPairs('harbour', {
  harmless: [
    ['jpeg', same, jpeg(90)],
    ['finer', same, finerCandidate],
  ],
  moved: [
    ['padding', shifted, css('.panel { padding: 17px }')],
    ['narrower-side', restyled, css('body { grid-template-columns: 160px 1fr }')],
    ['two-tiles-a-row', restyled, css('.tiles { grid-template-columns: 1fr 1fr }')],
  ],
  restyled: [
    ['sister', restyled, sister],
    ['heads-as-typed', restyled, css('th { text-transform: none }')],
    ['shadows', restyled, css('.panel { border-radius: 12px; box-shadow: 0 1px 4px #0002 }')],
    ['guessed', draft, guessedHarbour],
  ],
  lost: [
    ['repeated-word-lost', one('lost'), replace('Gannet', '')],
    ['tide-lost', wrong('lost'), hide('.tide')],
  ],
  wording: [['time', one('wording'), replace('09:45', '09:15')]],
  swapped: [['figures-swapped', swapped(), swap('>182<', '>214<')]],
  changed: [['bar-shorter', one('changed'), replace('92%"', '62%"')]],
  'amid restyling': [['row-lost-in-guessed', amid('lost', { most: 8 }), guessedHarbour, remove('tr:nth-child(6)')]],
});

const guessedRecipe = all(
  sister,
  css(
    'h1 { font-size: 44px } .lead { max-width: none } .columns { grid-template-columns: 1fr 2fr; gap: 32px } .photo { width: 90% }',
  ),
);

const recipe = corpusPairs('recipe', {
  moved: [['narrower-list', shifted, css('.columns { grid-template-columns: 240px 1fr }')]],
  restyled: [
    ['sister', restyled, sister],
    ['guessed', draft, guessedRecipe],
  ],
  lost: [['photo-lost', large('lost', 2), remove('.photo')]],
  wording: [['amount', one('wording'), replace('60 ml', '90 ml')]],
  marks: [['numbers-lost', wrong('mark|lost'), css('.steps { list-style: none }')]],
  'amid restyling': [
    [
      'faulty-draft',
      amid('lost changed', { most: 6 }),
      guessedRecipe,
      remove('.btn'),
      css('.photo { filter: grayscale(1) }'),
    ],
  ],
});

const observatory = corpusPairs('observatory', {
  moved: [['three-cards-a-row', restyled, css('.nights { grid-template-columns: repeat(3, 1fr) }')]],
  restyled: [
    ['sister', restyled, sister],
    ['eyebrows-as-typed', restyled, css('.eyebrow { text-transform: none; letter-spacing: 0 }')],
    ['nearby-ground', restyled, css('body, header { background: #111729 }')],
  ],
  lost: [['link-lost', one('lost'), remove('nav a:nth-child(3)')]],
  swapped: [['prices-swapped', swapped(), swap('£14', '£48')]],
});

export const pages = [prices, chart, hero, article, diagram, long, harbour, recipe, observatory].flat();
