import { allElements, allRoots } from './shared.js';

export interface AssetState {
  /** The families of the font faces of which no source loaded. */
  failedFaces: string[];
  /** Linked stylesheets that the browser did not apply. */
  unappliedSheets: string[];
  brokenImages: string[];
  /** In quirks mode, a stylesheet may have any type. */
  isQuirks: boolean;
}

/** `empty`: it shows no text and no picture. `shell`: only a word about loading, or an app's root has no content. */
export function readBlankness(): 'empty' | 'shell' | undefined {
  if (!document.body) return undefined;
  const shows = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true });
  const isMount = (element: Element): boolean => element.childElementCount === 0 && !element.textContent?.trim();
  const inShadows = allRoots()
    .slice(1)
    .map(({ textContent }) => textContent);
  // biome-ignore lint/performance/useDomNodeTextContent: textContent holds scripts and styles.
  const text = [document.body.innerText, ...inShadows].join('').trim();
  const paints = (element: Element): boolean => getComputedStyle(element).backgroundImage !== 'none' && shows(element);
  const hasPictures = allElements('img, svg, canvas, video, iframe, embed, object, input').some(shows);
  if (!text && !hasPictures && !allElements('body *').some(paints)) return 'empty';
  const isWaiting = text.length < 60 && /^$|loading|please wait|javascript/i.test(text);
  const roots = allElements('body > :is(#root, #app, #__next, #__nuxt, app-root)').filter((each) => !each.shadowRoot);
  return (isWaiting && (text || !hasPictures)) || (text.length < 300 && roots.some(isMount)) ? 'shell' : undefined;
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

/** A script may add its font face to the page only once that has loaded, so a failed one would leave no trace. */
export function watchScriptedFaces(): void {
  const faces: FontFace[] = [];
  window.FontFace = new Proxy(FontFace, {
    construct(...call) {
      faces.push(Reflect.construct(...call));
      return faces[faces.length - 1];
    },
  });
  Object.defineProperty(window, Symbol.for('fidelity.faces'), { value: faces });
}

export function readFailedScriptedFaces(): string[] {
  const faces = (window as unknown as Record<symbol, FontFace[] | undefined>)[Symbol.for('fidelity.faces')] ?? [];
  return faces.filter(({ status }) => status === 'error').map(({ family }) => family.replace(/^"|"$/g, ''));
}
