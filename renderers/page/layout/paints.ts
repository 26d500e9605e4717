// What an element paints besides text. These functions run in the isolated world. See ../in-page/shared.ts.
import type { Box, Size } from '../../../harness/model/geometry.js';
import type { Graphic } from '../../../harness/model/layout.js';
import { membersOf } from '../in-page/shared.js';
import { alphaOf, cutTo, innerBox, plainBox, zoomOf } from './measures.js';

export interface Paint {
  kind: Graphic['kind'];
  box: Box;
  /** It is painted with the element's content, and not with its background. */
  isContent?: boolean;
  /** It is a fill with no transparency. */
  isSolid?: boolean;
  /** Of a picture: its pixels, and where one whole copy of them lies. */
  image?: { source: CanvasImageSource; tile: Box };
}

/** Splits a computed list at the separators that are in no brackets or quotes. */
export function itemsOf(list: string, separator: string): string[] {
  const items = [''];
  let depth = 0;
  for (const [token] of list.matchAll(/"[^"]*"|[^"(), ]+|./g)) {
    depth += Number(token === '(') - Number(token === ')');
    if (token === separator && depth === 0) items.push('');
    else items[items.length - 1] += token;
  }
  return items.map((item) => item.trim());
}

/** Where a picture lies in `area`, by `object-fit` or `background-size` and a position. */
export function fitted(natural: Size, area: Box, size: string, position: string, zoom: number): Box {
  const lengthOf = (value: string, whole: number): number =>
    [...value.replace(/([+-]) /g, '$1').matchAll(/([+-]?[\d.]+(?:e[+-]?\d+)?)(%|px)/g)].reduce(
      (sum, [, number, unit]) => sum + +number * (unit === '%' ? whole / 100 : zoom),
      0,
    );
  const ratios = [area.width / natural.width, area.height / natural.height];
  const [contain, cover] = [Math.min(...ratios), Math.max(...ratios)];
  const keyword = { contain, cover, none: zoom, 'scale-down': Math.min(zoom, contain) }[size];
  const [across = 'auto', down = 'auto'] = keyword === undefined ? itemsOf(size.replace('fill', '100% 100%'), ' ') : [];
  const scaleX = across === 'auto' ? undefined : lengthOf(across, area.width) / natural.width;
  const scaleY = down === 'auto' ? undefined : lengthOf(down, area.height) / natural.height;
  const width = natural.width * (keyword ?? scaleX ?? scaleY ?? zoom);
  const height = natural.height * (keyword ?? scaleY ?? scaleX ?? zoom);
  const [left, top = '50%'] = itemsOf(position, ' ');
  return {
    x: area.x + lengthOf(left, area.width - width),
    y: area.y + lengthOf(top, area.height - height),
    width,
    height,
  };
}

/** The picture at an address that the page has loaded, which the browser has at once. */
export function loadedImage(address: string): HTMLImageElement | undefined {
  const image = Object.assign(new Image(), { src: address });
  return image.naturalWidth > 0 ? image : undefined;
}

/** The gradients and pictures of a background, bottom first. `ground` is given where it fills the whole page. */
export function backgroundsOf(style: CSSStyleDeclaration, rect: Box, zoom: number, ground?: Box): Paint[] {
  const layers = itemsOf(style.backgroundImage, ',').map((layer, index): Paint[] => {
    const own = (list: string): string => itemsOf(list, ',')[index % itemsOf(list, ',').length];
    const clip = ground ?? innerBox(rect, style, own(style.backgroundClip), zoom);
    const size = own(style.backgroundSize);
    if (layer === 'none') return [];
    // Which of its pictures was chosen cannot be asked.
    if (layer.startsWith('image-set(')) return [{ kind: 'picture', box: clip }];
    const address = /^url\("((?:[^"\\]|\\.)*)"/.exec(layer)?.[1].replace(/\\(.)/g, '$1');
    if (address === undefined) {
      const isSolid =
        /^(auto|cover)$/.test(size) && (layer.match(/\w+\([^()]*\)/g) ?? []).every((each) => alphaOf(each) === 1);
      return [{ kind: 'box', box: clip, isSolid }];
    }
    const source = loadedImage(address);
    if (!source) return [];
    const isOnScreen = own(style.backgroundAttachment) === 'fixed';
    const area = isOnScreen
      ? { x: 0, y: 0, width: innerWidth, height: innerHeight }
      : innerBox(rect, style, own(style.backgroundOrigin), zoom);
    const natural = { width: source.naturalWidth, height: source.naturalHeight };
    const tile = fitted(natural, area, size, own(style.backgroundPosition), zoom);
    const repeat = own(style.backgroundRepeat);
    const { x, width } = /^(no-repeat|repeat-y)/.test(repeat) ? tile : clip;
    const { y, height } = /(no-repeat|repeat-x)$/.test(repeat) ? tile : clip;
    return [{ kind: 'picture', box: cutTo({ x, y, width, height }, clip), image: { source, tile } }];
  });
  return layers.reverse().flat();
}

/** What an `img`, `video` or `canvas` shows. */
export function pictureOf(element: Element, style: CSSStyleDeclaration, rect: Box): Paint[] {
  const source = element as HTMLImageElement & HTMLVideoElement;
  const natural = {
    width: source.naturalWidth ?? source.videoWidth ?? source.width,
    height: source.naturalHeight ?? source.videoHeight ?? source.height,
  };
  const zoom = zoomOf(element, rect);
  const content = innerBox(rect, style, 'content-box', zoom);
  if (natural.width * natural.height === 0)
    return element.matches('video[poster]') ? [{ kind: 'picture', box: content, isContent: true }] : [];
  const tile = fitted(natural, content, style.objectFit, style.objectPosition, zoom);
  return [{ kind: 'picture', box: cutTo(tile, content), isContent: true, image: { source, tile } }];
}

/** Of a box that CSS lays out, bottom first. That of a `::before` or `::after` has no element. */
export function paintsOfBox(
  element: Element | undefined,
  style: CSSStyleDeclaration,
  rect: Box,
  withBorders: boolean,
  ground?: Box,
): Paint[] {
  const alpha = alphaOf(style.backgroundColor);
  const hasImage = style.backgroundImage !== 'none';
  const isPicture = element !== undefined && /^(img|video|canvas)$/.test(membersOf(element).localName);
  if (alpha === 0 && !hasImage && !isPicture && (!withBorders || style.borderWidth === '0px')) return [];
  const hasBackground = (alpha > 0 || hasImage) && !style.backgroundClip.includes('text');
  const zoom = (): number => (element ? zoomOf(element, rect) : 1);
  const layers = hasBackground && hasImage ? backgroundsOf(style, rect, zoom(), ground) : [];
  const pictures = [
    ...layers.filter(({ kind }) => kind === 'picture'),
    ...(isPicture ? pictureOf(element, style, rect) : []),
  ];
  const fills = layers.filter(({ kind }) => kind === 'box');
  const isFilled = hasBackground && !ground && (alpha > 0 || fills.length > 0);
  const hasBorder = (side: string): boolean =>
    style.getPropertyValue(`border-${side}-width`) !== '0px' &&
    alphaOf(style.getPropertyValue(`border-${side}-color`)) > 0;
  const sides = isFilled || !withBorders ? [] : ['left', 'top', 'right', 'bottom'].filter(hasBorder);
  if (!isFilled && sides.length === 0) return pictures;
  // A fill through a mask is how CSS draws an icon.
  if (style.maskImage.includes('url(')) return [{ kind: 'drawing', box: rect }, ...pictures];
  const isSolid = isFilled && (alpha === 1 || fills.some((fill) => fill.isSolid));
  const boxes = element && style.display === 'inline' ? [...element.getClientRects()].map(plainBox) : [rect];
  const shown = (box: Box): Box => {
    if (sides.length !== 1) return box;
    // One border alone shows as a line.
    const thick = Number.parseFloat(style.getPropertyValue(`border-${sides[0]}-width`)) * zoom();
    if (/top|bottom/.test(sides[0]))
      return { ...box, y: box.y + (sides[0] === 'top' ? 0 : box.height - thick), height: thick };
    return { ...box, x: box.x + (sides[0] === 'left' ? 0 : box.width - thick), width: thick };
  };
  return [...boxes.map((box): Paint => ({ kind: 'box', box: shown(box), isSolid })), ...pictures];
}

/** Of an element inside an `svg`. */
export function paintsOfShape(element: SVGElement, style: CSSStyleDeclaration, rect: Box): Paint[] {
  if (element instanceof SVGImageElement) {
    const { naturalWidth: width = 0, naturalHeight: height = 0 } = loadedImage(element.href.baseVal) ?? {};
    const fit = element.getAttribute('preserveAspectRatio') ?? '';
    const size = fit.includes('none') ? 'fill' : fit.includes('slice') ? 'cover' : 'contain';
    const share = (axis: string): string =>
      fit.includes(`${axis}Min`) ? '0%' : fit.includes(`${axis}Max`) ? '100%' : '50%';
    const tile = width ? fitted({ width, height }, rect, size, `${share('x')} ${share('Y')}`, 1) : rect;
    return [{ kind: 'picture', box: cutTo(tile, rect), isContent: true, image: { source: element, tile } }];
  }
  if (element instanceof SVGUseElement) return [{ kind: 'drawing', box: rect }];
  if (!(element instanceof SVGGeometryElement)) return [];
  const fill = element instanceof SVGLineElement ? 0 : alphaOf(style.fill) * +style.fillOpacity;
  const stroke = alphaOf(style.stroke) * +style.strokeOpacity > 0 ? Number.parseFloat(style.strokeWidth) || 0 : 0;
  if (fill === 0 && stroke === 0) return [];
  const isRect = element instanceof SVGRectElement;
  const { a = 1, b = 0 } = (stroke > 0 || isRect ? element.getScreenCTM() : undefined) ?? {};
  const half = (stroke * (style.vectorEffect === 'none' ? Math.hypot(a, b) : 1)) / 2;
  const box = { x: rect.x - half, y: rect.y - half, width: rect.width + 2 * half, height: rect.height + 2 * half };
  if (!isRect || Math.abs(a * b) > 1e-6) return [{ kind: 'drawing', box }];
  return [{ kind: 'box', box, isContent: true, isSolid: fill === 1 && !style.fill.startsWith('url') }];
}

export const PAINT_HELPERS = [itemsOf, fitted, loadedImage, backgroundsOf, pictureOf, paintsOfBox, paintsOfShape];
