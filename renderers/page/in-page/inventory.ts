// These functions run in the isolated world. See ./shared.ts.
import type { Box } from '../../../harness/model/geometry.js';
import { membersOf } from './shared.js';

export interface ShownPicture extends Box {
  how: 'image' | 'background' | 'canvas' | 'frame';
  /** Of a canvas, its pixels as a data URL. Empty where they cannot be read. */
  url: string;
  /** Such as `img.hero`. */
  element: string;
}

export interface Inventory {
  /** Where the page ended up. */
  url: string;
  /** In px from the view's corner. */
  pictures: ShownPicture[];
  sheets: string[];
  scripts: string[];
  /** Styles that stand in the page now, whether it was written with them or a script added them. */
  liveStyles: string[];
  /** Visible characters: all, and those in absolutely placed boxes. */
  text: { all: number; placed: number; boxes: number; firstBox?: string };
}

export function takeInventory(scope: { selector?: string; index: number }): Inventory {
  const view = scope.selector ? document.querySelectorAll(scope.selector)[scope.index] : undefined;
  const origin = view?.getBoundingClientRect() ?? { x: -scrollX, y: -scrollY };
  const inventory: Inventory = {
    url: location.href,
    pictures: [],
    sheets: [],
    scripts: [...document.scripts].map(({ src }) => src).filter(Boolean),
    liveStyles: [],
    text: { all: 0, placed: 0, boxes: 0 },
  };
  const nameOf = ({ localName, id, classList }: Element): string =>
    `${localName}${id ? `#${id}` : classList[0] ? `.${classList[0]}` : ''}`;
  const pixelsOf = (canvas: HTMLCanvasElement): string => {
    try {
      return canvas.toDataURL();
    } catch {
      return '';
    }
  };
  const notePictures = (element: Element): void => {
    const isPage = element === document.body || element === document.documentElement;
    const rect = element.getBoundingClientRect();
    const { scrollWidth, scrollHeight } = document.documentElement;
    const { x, y, width, height } = isPage ? new DOMRect(-scrollX, -scrollY, scrollWidth, scrollHeight) : rect;
    const add = (how: ShownPicture['how'], url: string): void =>
      void inventory.pictures.push({
        how,
        url,
        element: nameOf(membersOf(element)),
        x: x - origin.x,
        y: y - origin.y,
        width,
        height,
      });
    if (element instanceof HTMLImageElement) add('image', element.currentSrc);
    else if (element instanceof HTMLInputElement && element.type === 'image') add('image', element.src);
    else if (element instanceof SVGImageElement) add('image', new URL(element.href.baseVal, document.baseURI).href);
    else if (element instanceof HTMLVideoElement) add('image', element.poster);
    else if (element instanceof HTMLCanvasElement) add('canvas', pixelsOf(element));
    else if (element instanceof HTMLObjectElement) add('frame', element.data);
    else if (membersOf(element).matches('iframe, frame, embed')) add('frame', (element as HTMLIFrameElement).src);
    for (const pseudo of [undefined, '::before', '::after']) {
      const { backgroundImage, borderImageSource, maskImage, content } = getComputedStyle(element, pseudo);
      if (pseudo && content === 'none') continue;
      const values = [backgroundImage, borderImageSource, maskImage, content].join();
      for (const [, url] of values.matchAll(/url\("(.*?)(?<!\\)"\)/gs))
        add('background', url.replace(/\\(["\\])/g, '$1'));
    }
  };
  const noteSheet = (sheet: CSSStyleSheet): void => {
    if (sheet.href) inventory.sheets.push(sheet.href);
    try {
      const rules = [...sheet.cssRules];
      for (const rule of rules) if (rule instanceof CSSImportRule && rule.styleSheet) noteSheet(rule.styleSheet);
      if (!sheet.href) inventory.liveStyles.push(rules.map(({ cssText }) => cssText).join('\n'));
    } catch {
      // That of another origin.
    }
  };

  const placedBoxes = new Set<Element>();
  const walk = (parent: Element | Document | ShadowRoot, placedIn?: Element): void => {
    if (!(parent instanceof Element))
      for (const sheet of [...parent.styleSheets, ...parent.adoptedStyleSheets]) noteSheet(sheet);
    for (const node of membersOf(parent).childNodes) {
      if (!(node instanceof Element)) continue;
      const { position, display } = getComputedStyle(node);
      if (display === 'none') continue;
      const holder = /absolute|fixed/.test(position) ? node : placedIn;
      const isShown = node.checkVisibility({ opacityProperty: true, visibilityProperty: true });
      if (isShown && (!view || membersOf(view).contains(node) || node.getRootNode() !== document)) {
        notePictures(node);
        const own = [...membersOf(node).childNodes]
          .map((child) => (child instanceof Text ? child.data.trim() : ''))
          .join('');
        // Text for screen readers sits in a box of one px.
        const length = (holder ?? node).getBoundingClientRect().width > 1 ? own.length : 0;
        inventory.text.all += length;
        if (holder && length > 0) {
          inventory.text.placed += length;
          inventory.text.firstBox ??= nameOf(membersOf(holder));
          placedBoxes.add(holder);
        }
      }
      const { shadowRoot } = membersOf(node);
      if (shadowRoot) walk(shadowRoot, holder);
      walk(node, holder);
    }
  };
  walk(document);
  inventory.text.boxes = placedBoxes.size;
  return inventory;
}

/** As base64. */
export async function bytesOfBlob(url: string): Promise<string> {
  const bytes = new Uint8Array(await (await fetch(url)).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}
