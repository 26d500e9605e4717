// Changes to a page's source.
import { readFileSync } from 'node:fs';
import { all, onCandidate, pairsOf } from './rows.js';

export function pagePairs(name, groups, path = `tests/accuracy/pages/${name}.html`) {
  const html = readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');
  return pairsOf(name, { kind: 'page', path, html }, groups);
}

export const css = (rules) => onCandidate(({ html }) => ({ html: `${html}<style>${rules}</style>` }));
export const hide = (selector) => css(`${selector} { visibility: hidden }`);
export const remove = (selector) => css(`${selector} { display: none !important }`);

export const replace = (from, to) =>
  onCandidate(({ html }) => {
    const edited = html.replace(from, to);
    // Beside other changes, the pixels would differ even if this one did nothing.
    if (edited === html) throw new Error(`The page has no ${from}.`);
    return { html: edited };
  });

export const swap = (first, second) => all(replace(first, '\0'), replace(second, first), replace('\0', second));

const font = (regular, bold = regular) =>
  css(`@font-face { font-family: Other; src: url(${regular}) }
    @font-face { font-family: Other; font-weight: 600; src: url(${bold}) }
    * { font-family: Other !important }`);

export const sister = font('/fonts/CorpusSans-Regular.ttf', '/fonts/CorpusSans-Bold.ttf');
export const serif = font('/corpus/pages/recipe/fonts/fraunces-600.woff2');
export const nudge = (px) => css(`body { transform: translate(${px}px, ${px}px) } html { overflow-x: clip }`);
