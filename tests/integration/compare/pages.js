import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../helpers/project.js';

export const FONTS = {
  'sans.ttf': readFileSync(join(ROOT, 'fonts/CorpusSans-Regular.ttf')),
  'inter.woff2': readFileSync(join(ROOT, 'corpus/pages/harbour/fonts/inter-400.woff2')),
};

/** A small page, with more CSS and with some of its words replaced. */
export function pageWith(css = '', [before, after] = ['', '']) {
  return `<!doctype html><meta charset="utf-8"><style>
    @font-face { font-family: Sans; src: url(../sans.ttf) }
    @font-face { font-family: Inter; src: url(../inter.woff2) }
    body { margin: 24px; font: 16px/24px Inter; color: #212529 }
    p { margin: 16px 0 }
    h1 { margin: 0; font: 28px/40px Inter }
    .banner { height: 60px; margin: 16px 0; border-radius: 8px; background: #81c3d7 }
    .btn { display: inline-block; padding: 8px 20px; background: #c1440e; color: #fff }
    ${css}</style>
    <h1>Harbour ferry</h1><p class="lead">Boats leave the north quay on the hour.</p><div class="banner"></div>
    <p class="fare">A ticket costs 16 pounds.</p><p class="clock">Sailed at 10:15</p><a class="btn">Buy a ticket</a>
    <p class="end">Bicycles and dogs travel free.</p>`.replace(before, after);
}
