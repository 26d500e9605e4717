// These functions are sent to the page as text, so they use nothing from outside themselves.
import type { Box } from '../../model/geometry.js';

export function readText(): string[] {
  const fields = [
    ...document.querySelectorAll<HTMLInputElement>('input:not([type=hidden], [type=password]), textarea'),
  ];
  const inFields = fields.filter((field) => field.checkVisibility() && !/checkbox|radio/.test(field.type));
  // biome-ignore lint/performance/useDomNodeTextContent: textContent holds scripts and styles, and no line breaks.
  const text = [document.body?.innerText ?? '', ...inFields.map((field) => field.value || field.placeholder)];
  return text
    .flatMap((part) => part.split('\n'))
    .map((line) => line.trim())
    .filter(Boolean);
}

/** An inline drawing gets the colours that the page's styles gave it, and loses their names. */
export function readDrawings(): { svg: string; place: Box }[] {
  const drawings = [...document.querySelectorAll('svg')].filter((svg) => !svg.ownerSVGElement && svg.checkVisibility());
  return drawings.map((svg) => {
    const copy = svg.cloneNode(true) as SVGSVGElement;
    const originals = [svg, ...svg.querySelectorAll('*')];
    for (const [index, node] of [copy, ...copy.querySelectorAll('*')].entries()) {
      const style = getComputedStyle(originals[index]);
      for (const { name } of [...node.attributes])
        if (/^(class|style|on\w+|data-.*)$/.test(name)) node.removeAttribute(name);
      for (const name of ['fill', 'stroke', 'stroke-width', 'opacity'])
        node.setAttribute(name, style.getPropertyValue(name));
    }
    for (const node of copy.querySelectorAll('script, style, foreignObject')) node.remove();
    for (const use of copy.querySelectorAll('use')) {
      const target = document.getElementById(use.href.baseVal.slice(1));
      if (target && !svg.contains(target))
        copy.appendChild(document.createElementNS(svg.namespaceURI, 'defs')).append(target.cloneNode(true));
    }
    const { x, y, width, height } = svg.getBoundingClientRect();
    copy.setAttribute('width', String(width));
    copy.setAttribute('height', String(height));
    return { svg: new XMLSerializer().serializeToString(copy), place: { x, y, width, height } };
  });
}

/** Where each picture shows, and how it fills its box. */
export function readPictures(): { url: string; how: string; place: Box }[] {
  return [...document.querySelectorAll('*')].flatMap((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    if (width * height === 0 || !element.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
      return [];
    const place = { x, y, width, height };
    const { objectFit } = getComputedStyle(element);
    const source = element instanceof HTMLImageElement ? element.currentSrc : (element as HTMLVideoElement).poster;
    const own = source ? [{ url: source, how: objectFit === 'fill' ? 'image' : `image, ${objectFit}`, place }] : [];
    const behind = [null, '::before', '::after'].flatMap((pseudo) => {
      const { backgroundImage, backgroundSize, content } = getComputedStyle(element, pseudo);
      const urls = pseudo && content === 'none' ? [] : [...backgroundImage.matchAll(/url\("(.*?)"\)/g)];
      const how = /cover|contain/.test(backgroundSize) ? `background, ${backgroundSize}` : 'background';
      return urls.map(([, url]) => ({ url, how, place }));
    });
    return [...own, ...behind];
  });
}
