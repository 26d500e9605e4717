import { alike, amid, draft, large, one, restyled, same, shifted, wrong } from '../labels.js';
import { css, hide, nudge, pagePairs, remove, replace, sister, swap } from './html.js';
import { all, finerCandidate, jpeg } from './rows.js';

const guessed = all(
  sister,
  css('.gallery { gap: 28px } figure { padding: 12px; border-radius: 8px } figcaption { font-size: 16px }'),
);

const gallery = pagePairs('gallery', {
  harmless: [
    ['subpixel', same, nudge(0.5)],
    ['jpeg', same, jpeg(80)],
    ['finer', same, finerCandidate],
    ['slightly-brighter', alike, css('img { filter: brightness(1.02) }')],
  ],
  moved: [
    ['wider-gaps', shifted, css('.gallery { gap: 24px }')],
    ['four-a-row', { ...restyled, band: [2, 50] }, css('.gallery { grid-template-columns: repeat(4, 1fr) }')],
    ['captions-centred', shifted, css('figcaption { text-align: center }')],
  ],
  restyled: [
    ['smaller-pictures', restyled, css('img { width: 85% }')],
    ['round-corners', restyled, css('img, figure { border-radius: 10px }')],
    ['thicker-frames', restyled, css('figure { border-width: 2px }')],
    ['guessed', draft, guessed],
  ],
  lost: [
    ['picture-lost', one('lost', { band: [2, 50] }), hide('.soup')],
    ['card-lost', wrong('lost'), remove('.fifth')],
  ],
  added: [
    [
      'picture-added',
      wrong('added'),
      replace('</div>', '<figure><img src="/site/nursery/plant-4.webp"></figure></div>'),
    ],
  ],
  pictures: [
    ['grey', one('changed'), css('.soup { filter: grayscale(1) }')],
    ['blurred', one('changed'), css('.fig { filter: blur(3px); clip-path: inset(0) }')],
    ['mirrored', one('changed'), css('.sky { scale: -1 1 }')],
    ['upside-down', one('changed'), css('.fig { rotate: 180deg }')],
    ['recropped', one('changed'), css('.soup { object-position: right }')],
    ['other-hue', one('changed'), css('.soup { filter: hue-rotate(140deg) }')],
    ['another', one('changed'), replace('/site/nursery/plant-1.webp', '/corpus/pages/recipe/soup.webp')],
    ['another-plant', one('changed'), replace('plant-2', 'plant-4')],
    ['placeholder', one('changed|lost'), css('.sky { object-position: 999px; background: #ccc }')],
    ['two-swapped', wrong('swapped|changed'), swap('observatory/sky', 'recipe/soup')],
    ['all-grey', large('changed', 5), css('img { filter: grayscale(1) }')],
  ],
  'amid restyling': [
    ['grey-in-guessed', amid('changed'), guessed, css('.soup { filter: grayscale(1) }')],
    ['mirrored-in-guessed', amid('changed'), guessed, css('.sky { scale: -1 1 }')],
    ['picture-lost-in-guessed', amid('lost'), guessed, hide('.fig')],
  ],
});

const photo = pagePairs('photo', {
  harmless: [
    ['jpeg', same, jpeg(75)],
    ['finer', same, finerCandidate],
    ['subpixel', same, css('img { translate: 0.4px 0 }')],
  ],
  moved: [['lower', shifted, css('body { margin-top: 8px }')]],
  restyled: [['smaller', restyled, css('div { width: 720px; height: 288px }')]],
  pictures: [
    ['grey', large('changed', 10), css('img { filter: grayscale(1) }')],
    ['blurred', large('changed', 5), css('img { filter: blur(4px) }')],
    ['mirrored', large('changed', 10), css('img { scale: -1 1 }')],
    ['zoomed-in', large('changed', 5), css('img { scale: 1.5 }')],
    ['another', large('changed', 45), replace('recipe/soup', 'observatory/sky')],
    [
      'stamped',
      large('added|changed', 0.001),
      replace('</div>', '<h1 style="position: absolute; top: 120px; left: 190px; color: #fff">SAMPLE</h1></div>'),
    ],
  ],
});

const canvas = pagePairs('canvas', {
  harmless: [['subpixel', same, replace('60, 60', '60.4, 60')]],
  moved: [['lower', shifted, css('h1 { margin-bottom: 22px }')]],
  restyled: [['smaller', restyled, css('canvas { width: 660px }')]],
  pictures: [
    ['pin-lost', one('lost|changed'), replace(/pen.fill\(.*/, '')],
    ['words-lost', wrong('lost|changed'), replace('North gate', '')],
    ['word-other', one('wording|changed'), replace('North gate', 'Lower gate')],
  ],
  'amid restyling': [
    ['pin-lost-in-smaller', amid('lost|changed'), css('canvas { width: 660px }'), replace(/pen.fill\(.*/, '')],
  ],
});

export const pictures = [...gallery, ...photo, ...canvas];
