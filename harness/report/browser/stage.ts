import type { Box, Point, Size } from '../../model/geometry.js';
import type { SideBoxes } from '../html-causes.js';
import { byId, type Child, el, fill } from './dom.js';
import { around, type Side } from './pieces.js';

/** One window on the pictures. All panes share one zoom and one position. */
export interface Pane {
  label: Child;
  layers: Child[];
  /** Stays in place while the pictures move. */
  overlay?: Child;
  /** The regions' places in this pane, by their index. They are numbered in its margin. */
  regions?: SideBoxes[];
  isDiff?: boolean;
}

/** A region, a cause's example or a row of the spacing table. */
export interface Chosen {
  pieces: SideBoxes;
  /** Its index, where it is a region. */
  region?: number;
}

const ZOOM = { least: 0.02, most: 32, onRegion: 4 };
/** An example or a row is often about the space around it, so zooming in stops while this many px are in sight. */
const CONTEXT_PX = 400;
const DRAG_THRESHOLD = 4;
/** In px of the screen. A number goes up to `reach` lines from its region, and is left out where those are taken. */
const NUMBERS = { height: 16, reach: 3 };
/** What a pane's label and margin take. */
const PANE_CHROME = { width: 42, height: 30 };
/** Panes go one above the other where that shows this much more of the pictures. */
const STACKING_GAIN = 1.3;
/** A picture is fitted whole where that takes no less than this share of the zoom that fits its width. */
const WHOLE_FIT = 0.66;

export const stage = byId('stage');
let panesShown: Pane[] = [];
let ports: HTMLElement[] = [];
let chosen: Chosen | undefined;
let isLiningUp = true;
/** How far the candidate is moved, so that its chosen piece lies on the original's. */
let slide: Point = { x: 0, y: 0 };
let extent: Size = { width: 1, height: 1 };
let zoom = 1;
/** What sets the zoom and position again for other panes or another window, until the reader takes over. */
let framing: (() => void) | undefined;

/** Sets a box's place in the pictures' px, at whatever zoom. */
export function placed<T extends HTMLElement>(element: T, { x = 0, y = 0, width, height }: Size & Partial<Point>): T {
  for (const [name, px] of Object.entries({ left: x, top: y, width, height })) {
    element.style.setProperty(name, `calc(${Number(px)}px * var(--zoom))`);
  }
  return element;
}

export function showPanes(panes: Pane[], size: Size, keepPlace: boolean): void {
  const middle = keepPlace && ports[0] && panes[0] ? pointAt(middleOfPort()) : undefined;
  extent = size;
  panesShown = panes;
  if (!keepPlace) [chosen, framing] = [undefined, fitWidth];
  // Before anything is measured, since its note takes room.
  lineUp();
  stage.classList.toggle('stacked', shownArea(1, panes.length) > STACKING_GAIN * shownArea(panes.length, 1));
  ports = panes.map(({ layers }) => el('div', 'port', placed(el('div', 'canvas', ...layers), size)));
  fill(
    stage,
    ...panes.map(({ label, overlay }, index) =>
      el('div', 'pane', el('div', 'label', label), el('div', 'frame', el('div', 'numbers'), ports[index], overlay)),
    ),
  );
  for (const port of ports) listenTo(port);
  outlineChosen();
  if (middle) moveTo(middle, middleOfPort());
  framing?.();
}

/** How much of the screen one picture fills, with the panes in this many columns and rows. */
function shownArea(across: number, down: number): number {
  const width = Math.min(extent.width, stage.clientWidth / across - PANE_CHROME.width);
  return width * Math.min(stage.clientHeight / down - PANE_CHROME.height, (extent.height * width) / extent.width);
}

/** Beside the picture, so that they hide nothing, and the costliest regions first, so that none hides another. */
function drawNumbers(): void {
  for (const [at, { regions = [] }] of panesShown.entries()) {
    const port = ports[at];
    const corner = cornerIn(port);
    const lines = Math.floor(port.clientHeight / NUMBERS.height);
    const taken = new Map<number, HTMLElement>();
    for (const index of new Set([chosen?.region ?? -1, ...regions.keys()])) {
      const box = regions[index]?.original ?? slid(regions[index]?.candidate);
      if (!box) continue;
      const [left, top] = [corner.x + box.x * zoom, corner.y + box.y * zoom];
      if (top + box.height * zoom < 0 || top > port.clientHeight) continue;
      if (left + box.width * zoom < 0 || left > port.clientWidth) continue;
      const wanted = Math.max(0, Math.round(top / NUMBERS.height));
      const line = Array.from(
        { length: 2 * NUMBERS.reach + 1 },
        (_, step) => wanted + Math.ceil(step / 2) * (step % 2 ? 1 : -1),
      ).find((each) => each >= 0 && each < lines && !taken.has(each));
      if (line === undefined) continue;
      const number = el('span', index === chosen?.region ? 'number chosen' : 'number', String(index + 1));
      number.dataset.region = String(index);
      number.style.cssText = `top:${line * NUMBERS.height}px;left:${Math.max(0, corner.x)}px`;
      taken.set(line, number);
    }
    fill(port.previousElementSibling as Element, ...taken.values());
  }
}

function listenTo(port: HTMLElement): void {
  port.onscroll = () => syncFrom(port);
  port.addEventListener(
    'wheel',
    (event) => {
      letGo();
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
    letGo();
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

/** Scrolling keeps the width fitted, but leaves the chosen piece. */
function letGo(): void {
  if (framing === frameChosen) framing = undefined;
}

function syncFrom(source: HTMLElement | undefined): void {
  if (!source?.isConnected) return;
  for (const port of ports) {
    const gap = Math.abs(port.scrollLeft - source.scrollLeft) + Math.abs(port.scrollTop - source.scrollTop);
    if (gap >= 1) port.scrollTo(source.scrollLeft, source.scrollTop);
  }
  stage.style.setProperty('--hidden-left', `${-cornerIn(ports[0]).x}px`);
  stage.style.setProperty('--port-width', `${source.clientWidth}px`);
  drawNumbers();
}

function middleOfPort(): Point {
  return { x: ports[0].clientWidth / 2, y: ports[0].clientHeight / 2 };
}

function cornerIn(port: HTMLElement): Point {
  const [outer, canvas] = [port, port.firstElementChild as Element].map((each) => each.getBoundingClientRect());
  return { x: canvas.left - outer.left, y: canvas.top - outer.top };
}

/** The point of the pictures, in px, that lies under a spot of the pane. */
function pointAt(spot: Point): Point {
  const corner = cornerIn(ports[0]);
  return { x: (spot.x - corner.x) / zoom, y: (spot.y - corner.y) / zoom };
}

function moveTo(point: Point, spot: Point): void {
  const now = pointAt(spot);
  ports[0].scrollBy((point.x - now.x) * zoom, (point.y - now.y) * zoom);
  syncFrom(ports[0]);
}

export function panBy(x: number, y: number): void {
  letGo();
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
  framing = fitWidth;
  if (!ports[0]) return;
  const middle = pointAt(middleOfPort());
  const isAtTop = ports[0].scrollTop === 0;
  const [byWidth, byHeight] = [ports[0].clientWidth / extent.width, ports[0].clientHeight / extent.height];
  const isWhole = stage.classList.contains('stacked') && byHeight >= WHOLE_FIT * byWidth;
  setZoom(Math.min(1, byWidth, isWhole ? byHeight : 1));
  moveTo(isAtTop ? { x: 0, y: 0 } : middle, middleOfPort());
}

export function zoomBy(factor: number, centre?: Point): void {
  if (!ports[0]) return;
  const spot = centre ?? middleOfPort();
  const point = pointAt(spot);
  framing = undefined;
  setZoom(zoom * factor);
  moveTo(point, spot);
}

/** Outlines it on each side, and brings it into sight in every pane. */
export function showChosen(wanted: Chosen): void {
  chosen = wanted;
  lineUp();
  outlineChosen();
  frameChosen();
}

/** Gives whether pieces are lined up from now on. */
export function toggleLiningUp(): boolean {
  isLiningUp = !isLiningUp;
  lineUp();
  if (framing === frameChosen) frameChosen();
  else drawNumbers();
  return isLiningUp;
}

function slid(box?: Box): Box | undefined {
  return box && { ...box, x: box.x + slide.x, y: box.y + slide.y };
}

function lineUp(): void {
  const { original, candidate } = chosen?.pieces ?? {};
  const along = (axis: keyof Point): number =>
    isLiningUp && original && candidate ? Math.round(original[axis] - candidate[axis]) : 0;
  slide = { x: along('x'), y: along('y') };
  stage.style.setProperty('--slide', `calc(${slide.x}px * var(--zoom)) calc(${slide.y}px * var(--zoom))`);
  const way = (px: number, less: string, more: string): string[] =>
    px ? [`${Math.abs(px)} px ${px < 0 ? less : more}`] : [];
  const ways = [...way(slide.y, 'above', 'below'), ...way(slide.x, 'left of', 'right of')].join(' and ');
  const isSeen = ways !== '' && panesShown.some(({ isDiff }) => !isDiff);
  fill(byId('moved'), isSeen && `To line up, the candidate is shown ${ways} its place.`);
}

function outlineChosen(): void {
  stage.classList.toggle('has-chosen', chosen !== undefined);
  const { original, candidate } = chosen?.pieces ?? {};
  const boxes = { original, candidate, diff: original ?? candidate };
  for (const outlines of stage.querySelectorAll<HTMLElement>('.outlines')) {
    outlines.querySelector('.chosen')?.remove();
    const box = boxes[outlines.dataset.side as Side | 'diff'];
    if (box) outlines.append(placed(el('div', 'outline chosen'), box));
  }
}

function frameChosen(): void {
  const pieces = [chosen?.pieces.original, slid(chosen?.pieces.candidate)];
  const [first, second = first] = pieces.filter((piece) => piece !== undefined);
  if (!ports[0] || !first) return;
  framing = frameChosen;
  const box = around(first, second);
  const room = { width: ports[0].clientWidth, height: ports[0].clientHeight };
  const most = chosen?.region === undefined ? Math.max(1, room.width / CONTEXT_PX) : ZOOM.onRegion;
  const wanted = Math.min(most, room.width / (box.width + 48), room.height / (box.height + 48));
  // Whole steps keep pixels square, and a very tall piece is better scrolled than shrunk.
  setZoom(wanted >= 1 ? Math.floor(wanted) : Math.max(wanted, Math.min(1, room.width / extent.width)));
  moveTo({ x: box.x + box.width / 2, y: box.y + Math.min(box.height, room.height / zoom - 48) / 2 }, middleOfPort());
}
