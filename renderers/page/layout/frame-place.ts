import type { Box } from '../../../harness/model/geometry.js';

/** For a frame's element that `readLayout` has listed: the part of the frame that shows, and where in the picture. */
export function placeOfFrame(
  this: HTMLElement,
): (Pick<Box, 'x' | 'y'> & { area: Box; zoom: number; index: number }) | null {
  type Listed = Map<Element, { index: number; seen: Box; whole: Box }>;
  const listed = (window as { listedFrames?: Listed }).listedFrames?.get(this);
  if (!listed) return null;
  const { index, seen, whole } = listed;
  const rect = this.getBoundingClientRect();
  const zoom = rect.width / (this.offsetWidth || rect.width);
  const style = getComputedStyle(this);
  const [left, top, right, bottom] = ['left', 'top', 'right', 'bottom'].map((side) =>
    Number.parseFloat(style.getPropertyValue(`padding-${side}`)),
  );
  const [originX, originY] = [rect.x + (this.clientLeft + left) * zoom, rect.y + (this.clientTop + top) * zoom];
  const [x, y] = [Math.max(originX, seen.x), Math.max(originY, seen.y)];
  const width = Math.min(originX + (this.clientWidth - left - right) * zoom, seen.x + seen.width) - x;
  const height = Math.min(originY + (this.clientHeight - top - bottom) * zoom, seen.y + seen.height) - y;
  const area = { x: (x - originX) / zoom, y: (y - originY) / zoom, width: width / zoom, height: height / zoom };
  return width > 0 && height > 0 ? { x: x - whole.x, y: y - whole.y, area, zoom, index } : null;
}
