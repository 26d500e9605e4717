import type { Box, Point, Size } from '../../score/types.js';
import { byId, type Child, el, fill } from './dom.js';

/** One window on the pictures. All panes share one zoom and one position. */
export interface Pane {
  label: Child;
  layers: Child[];
  /** Stays in place while the pictures move. */
  overlay?: Child;
}

const ZOOM = { least: 0.02, most: 32, onRegion: 4 };
const DRAG_THRESHOLD = 4;

export const stage = byId('stage');
let ports: HTMLElement[] = [];
let extent: Size = { width: 1, height: 1 };
let zoom = 1;
let isFitted = true;

/** Sets a box's place in the pictures' px, at whatever zoom. */
export function placed<T extends HTMLElement>(element: T, { x = 0, y = 0, width, height }: Size & Partial<Point>): T {
  for (const [name, px] of Object.entries({ left: x, top: y, width, height })) {
    element.style.setProperty(name, `calc(${Number(px)}px * var(--zoom))`);
  }
  return element;
}

export function showPanes(panes: Pane[], size: Size, keepPlace: boolean): void {
  const middle = keepPlace && ports[0] ? pointAt(middleOfPort()) : undefined;
  extent = size;
  ports = panes.map(({ layers }) => el('div', 'port', placed(el('div', 'canvas', ...layers), size)));
  fill(
    stage,
    ...panes.map(({ label, overlay }, index) => el('div', 'pane', el('div', 'label', label), ports[index], overlay)),
  );
  for (const port of ports) listenTo(port);
  if (isFitted || !keepPlace) fitWidth();
  if (middle) moveTo(middle, middleOfPort());
  else syncFrom(ports[0]);
}

function listenTo(port: HTMLElement): void {
  port.onscroll = () => syncFrom(port);
  port.addEventListener(
    'wheel',
    (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const { left, top } = port.getBoundingClientRect();
      zoomBy(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 120), {
        x: event.clientX - left,
        y: event.clientY - top,
      });
    },
    { passive: false },
  );
  port.onpointerdown = (down) => {
    if (down.pointerType !== 'mouse' || down.button !== 0 || down.target === port) return;
    const start = { x: port.scrollLeft, y: port.scrollTop };
    port.onpointermove = (move) => {
      const [dx, dy] = [move.clientX - down.clientX, move.clientY - down.clientY];
      if (move.buttons === 0) port.onpointermove = null;
      else if (port.hasPointerCapture(down.pointerId)) port.scrollTo(start.x - dx, start.y - dy);
      // Capturing at once would swallow a click on a region.
      else if (Math.hypot(dx, dy) > DRAG_THRESHOLD) port.setPointerCapture(down.pointerId);
    };
  };
}

function syncFrom(source: HTMLElement | undefined): void {
  if (!source?.isConnected) return;
  for (const port of ports) {
    const gap = Math.abs(port.scrollLeft - source.scrollLeft) + Math.abs(port.scrollTop - source.scrollTop);
    if (gap >= 1) port.scrollTo(source.scrollLeft, source.scrollTop);
  }
  stage.style.setProperty('--hidden-left', `${-canvasCorner().x}px`);
  stage.style.setProperty('--port-width', `${source.clientWidth}px`);
}

function middleOfPort(): Point {
  return { x: ports[0].clientWidth / 2, y: ports[0].clientHeight / 2 };
}

function canvasCorner(): Point {
  const [port, canvas] = [ports[0], ports[0].firstElementChild as Element].map((each) => each.getBoundingClientRect());
  return { x: canvas.left - port.left, y: canvas.top - port.top };
}

/** The point of the pictures, in px, that lies under a spot of the pane. */
function pointAt(spot: Point): Point {
  const corner = canvasCorner();
  return { x: (spot.x - corner.x) / zoom, y: (spot.y - corner.y) / zoom };
}

function moveTo(point: Point, spot: Point): void {
  const now = pointAt(spot);
  panBy((point.x - now.x) * zoom, (point.y - now.y) * zoom);
}

export function panBy(x: number, y: number): void {
  ports[0]?.scrollBy(x, y);
  syncFrom(ports[0]);
}

function setZoom(wanted: number): void {
  zoom = Math.max(ZOOM.least, Math.min(ZOOM.most, wanted));
  stage.style.setProperty('--zoom', String(zoom));
  stage.classList.toggle('enlarged', zoom >= 2);
  fill(byId('zoom-fit'), `${Math.round(zoom * 100)}%`);
}

export function fitWidth(): void {
  isFitted = true;
  if (!ports[0]) return;
  const middle = pointAt(middleOfPort());
  const isAtTop = ports[0].scrollTop === 0;
  setZoom(Math.min(1, ports[0].clientWidth / extent.width));
  moveTo(isAtTop ? { x: 0, y: 0 } : middle, middleOfPort());
}

export function zoomBy(factor: number, around?: Point): void {
  if (!ports[0]) return;
  const spot = around ?? middleOfPort();
  const point = pointAt(spot);
  isFitted = false;
  setZoom(zoom * factor);
  moveTo(point, spot);
}

export function jumpTo({ x, y, width, height }: Box): void {
  if (!ports[0]) return;
  const room = { width: ports[0].clientWidth, height: ports[0].clientHeight };
  const fitting = Math.min(ZOOM.onRegion, room.width / (width + 48), room.height / (height + 48));
  isFitted = false;
  // Whole steps keep pixels square, and a very tall region is better scrolled than shrunk.
  setZoom(fitting >= 1 ? Math.floor(fitting) : Math.max(fitting, Math.min(1, room.width / extent.width)));
  moveTo({ x: x + width / 2, y: y + Math.min(height, room.height / zoom - 48) / 2 }, middleOfPort());
}
