// PowerPoint fits text and shape to each other only while they are edited, and shows what it saved. LibreOffice fits
// them again, by rules of its own. So the saved shrink goes into the text, and autofit is turned off.
import {
  attribute,
  child,
  children,
  descendants,
  type Element,
  ensureChild,
  fragment,
  replaceElement,
} from '../archive.js';
import { runStyles, stylesOfParagraph } from '../pptx-fonts.js';
import { fractionOf, lineageOf, placeholderOf, type SlideParts } from '../pptx-parts.js';
import { sizeOfRun } from '../pptx-text.js';
import type { DeckRepair } from './copy.js';

const FITS = ['noAutofit', 'normAutofit', 'spAutoFit'];

export const applyAutofit: DeckRepair = (part, parts) => {
  let isChanged = false;
  for (const shape of descendants(part.root, 'sp')) {
    const body = child(shape, 'txBody');
    // The placeholders of a layout or master are not drawn, and slides inherit from them as they are.
    if (!body || (part !== parts.slide && placeholderOf(shape))) continue;
    const [fit] = lineageOf(shape, parts).flatMap(fitsOf);
    if (!fit || fit.localName === 'noAutofit') continue;
    const [scale, reduction] = [fractionOf(fit, 'fontScale') || 1, fractionOf(fit, 'lnSpcReduction')];
    for (const paragraph of children(body, 'p')) {
      if (scale < 1) scaleText(paragraph, scale, parts);
      if (reduction > 0) reduceSpacing(paragraph, reduction, parts);
    }
    const [own] = fitsOf(shape);
    if (own) replaceElement(own, 'noAutofit', []);
    else ensureChild(body, 'a:bodyPr').appendChild(fragment(body, '<a:noAutofit/>'));
    isChanged = true;
  }
  return isChanged;
};

function fitsOf(shape: Element): Element[] {
  return children(child(shape, 'txBody', 'bodyPr')).filter(({ localName }) => FITS.includes(localName ?? ''));
}

function scaleText(paragraph: Element, scale: number, parts: SlideParts): void {
  // PowerPoint rounds to whole points. Sizes are in hundredths.
  const scaled = (size: number): string => String(100 * Math.max(1, Math.round(size * scale)));
  const styles = stylesOfParagraph(paragraph, parts);
  const runs = children(paragraph).filter(({ localName }) => ['r', 'br', 'fld'].includes(localName ?? ''));
  const end = child(paragraph, 'endParaRPr') ?? paragraph.appendChild(fragment(paragraph, '<a:endParaRPr/>'));
  for (const own of [...runs.map((run) => ensureChild(run, 'a:rPr')), end as Element]) {
    own.setAttribute('sz', scaled(sizeOfRun(runStyles(own, styles))));
  }
  const bullet = styles.flatMap((style) => children(style)).find(({ localName }) => localName?.startsWith('buSz'));
  if (bullet?.localName !== 'buSzPts') return;
  const size = scaled(Number(attribute(bullet, 'val')) / 100);
  ensureChild(ensureChild(paragraph, 'a:pPr'), 'a:buSzPts').setAttribute('val', size);
}

/** Spacing that is given in points stays. */
function reduceSpacing(paragraph: Element, reduction: number, parts: SlideParts): void {
  const [spacing] = stylesOfParagraph(paragraph, parts).flatMap((style) => children(child(style, 'lnSpc')));
  if (spacing?.localName === 'spcPts') return;
  const share = Math.max(0.01, (fractionOf(spacing, 'val') || 1) - reduction);
  const own = ensureChild(ensureChild(ensureChild(paragraph, 'a:pPr'), 'a:lnSpc'), 'a:spcPct');
  own.setAttribute('val', String(Math.round(share * 100_000)));
}
