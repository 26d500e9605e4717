import { allElements } from './shared.js';

export interface AssetState {
  /** The families of the font faces of which no source loaded. */
  failedFaces: string[];
  /** Linked stylesheets that the browser did not apply. */
  unappliedSheets: string[];
  brokenImages: string[];
  /** In quirks mode, a stylesheet may have any type. */
  isQuirks: boolean;
}

export function readAssets(): AssetState {
  const failed = [...document.fonts].filter(({ status }) => status === 'error');
  const links = allElements<HTMLLinkElement>(
    'link[rel~="stylesheet" i]:not([rel~="alternate" i], [disabled], [href=""])',
  );
  const images = allElements<HTMLImageElement>('img').filter((image) => image.currentSrc && image.complete);
  return {
    failedFaces: failed.map(({ family }) => family.replace(/^"|"$/g, '')),
    unappliedSheets: links
      .filter(({ sheet, href, type }) => !sheet && href && /^(text\/css)?$/i.test(type))
      .map(({ href }) => href),
    brokenImages: images
      .filter(({ naturalWidth, currentSrc }) => naturalWidth === 0 && !/\.svg\b|^data:image\/svg/.test(currentSrc))
      .map(({ currentSrc }) => currentSrc.slice(0, 500)),
    isQuirks: document.compatMode === 'BackCompat',
  };
}
