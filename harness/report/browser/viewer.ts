import { formatLimit, formatScore, scoreText, statusText } from '../figures.js';
import type { PageView } from '../html-data.js';
import { button, byId, type Child, changeBadge, data, el, fill, image, plural, viewAddress } from './dom.js';
import { blinkOnce, extentOf, MODES, moveSplit, stopBlinking } from './modes.js';
import { casePlot, hasWidths, viewPlot } from './plot.js';
import { shownViews } from './sheet.js';
import { fitWidth, jumpTo, panBy, placed, showPanes, stage, zoomBy } from './stage.js';

const ZOOM_STEP = Math.SQRT2;
const PAN_PX = 120;

export const viewer = byId<HTMLDialogElement>('viewer');
export let openView: PageView | undefined;
let mode = MODES[0];
let chosenRegion = -1;

export function startViewer(): void {
  fill(
    byId('modes'),
    ...MODES.map((each, index) =>
      Object.assign(
        button('', () => setMode(index), each.name),
        { title: `${each.name} (${index + 1})` },
      ),
    ),
  );
  const keysOfButtons = { earlier: 'k', later: 'j', 'zoom-out': '-', 'zoom-fit': '0', 'zoom-in': '+', outlines: 'o' };
  for (const [id, key] of Object.entries(keysOfButtons)) byId(id).onclick = () => onViewerKey(key, false);
  byId('close').onclick = () => viewer.close();
  viewer.addEventListener('close', () => viewer.open || stopBlinking());
  addEventListener('resize', () => viewer.open && drawStage(true));
}

export function showView(view: PageView, region = -1): void {
  openView = view;
  chosenRegion = -1;
  if (!viewer.open) viewer.showModal();
  const place = shownViews.indexOf(view);
  fill(byId('name'), view.id, place >= 0 && el('small', '', ` ${place + 1} of ${shownViews.length}`));
  fill(byId('side'), ...sideOf(view)).scrollTo(0, 0);
  drawStage(false);
  chooseRegion(region);
}

function setMode(index: number): void {
  mode = MODES[index] ?? mode;
  drawStage(true);
}

function drawStage(keepPlace: boolean): void {
  const view = openView as PageView;
  stopBlinking();
  for (const [index, each] of [...byId('modes').children].entries()) each.ariaPressed = String(MODES[index] === mode);
  const outlines = (): HTMLElement => el('div', 'outlines', ...view.regions.map(outlineOf));
  const hasPictures = view.pictures.original ?? view.pictures.candidate;
  showPanes(hasPictures ? mode.panes(view, outlines) : [], extentOf(view, mode), keepPlace);
  if (!hasPictures) fill(stage, el('p', 'absent', view.message ?? 'This view has no pictures.'));
  markRegion();
}

function outlineOf(region: PageView['regions'][number], index: number): HTMLElement {
  const outline = placed(el('div', 'outline', el('span', '', String(index + 1))), region);
  outline.dataset.region = String(index);
  // A small region stays within reach inside a large one.
  outline.style.zIndex = String(Math.max(1, 100_000 - Math.round(Math.sqrt(region.width * region.height))));
  return Object.assign(outline, { title: region.hint, onclick: () => chooseRegion(index) });
}

function chooseRegion(index: number): void {
  const region = openView?.regions[index];
  if (!openView || !region) return;
  chosenRegion = index;
  history.replaceState(null, '', viewAddress(openView.id, index));
  jumpTo(region);
  markRegion();
  byId('side').querySelector('.chosen')?.scrollIntoView({ block: 'nearest' });
}

function markRegion(): void {
  for (const each of viewer.querySelectorAll<HTMLElement>('[data-region]')) {
    each.classList.toggle('chosen', each.dataset.region === String(chosenRegion));
  }
}

function regionItem(
  { hint, kind, x, y, width, height, cost, crop }: PageView['regions'][number],
  index: number,
): HTMLElement {
  const [left, top, wide, tall] = [x, y, width, height].map(Math.round);
  const facts = `${kind} · x ${left}, y ${top}, ${wide} × ${tall}${cost ? ` · costs ${formatScore(cost)}` : ''}`;
  const words = el(
    'span',
    '',
    el('span', 'text', hint),
    el('small', '', facts),
    crop && image(crop, 'Original, candidate and diff'),
  );
  const item = button('region', () => chooseRegion(index), el('b', '', String(index + 1)), words);
  item.dataset.region = String(index);
  return item;
}

function sideOf(view: PageView): Child[] {
  const part = (title: string, ...children: Child[]): Child =>
    children.some(Boolean) && el('section', '', el('h3', '', title), ...children);
  const limit = view.ceiling === undefined ? `pass line ${view.pass}` : `ceiling ${formatLimit(view.ceiling)}`;
  const earlier = view.change?.score;
  const unlisted = view.regionCount - view.regions.length;
  return [
    el(
      'div',
      `outcome ${view.status}`,
      el('b', 'score', scoreText(view)),
      el('span', `chip ${view.status}`, statusText(view)),
      el('small', '', limit),
      changeBadge(view),
    ),
    earlier !== undefined &&
      el('p', 'aside', `Before: ${scoreText({ score: earlier })} (${data.previous?.label || 'the earlier run'})`),
    view.message && el('p', 'text', view.message),
    part(`Score over ${hasWidths(view.caseId) ? 'width' : 'views'}`, casePlot(view.caseId, view)),
    part('Warnings', ...view.warnings.map((warning) => el('p', 'text', warning))),
    part(
      plural(view.regionCount, 'region'),
      view.regions.length > 0 && el('div', 'regions', ...view.regions.map(regionItem)),
      unlisted > 0 && el('p', 'aside', `And ${unlisted} more.`),
    ),
    part('Trend', viewPlot(view)),
    part('Details', ...view.facts.map(([name, value]) => el('p', 'text', el('small', '', `${name} `), value))),
  ];
}

function stepView(by: number): void {
  const next = shownViews[shownViews.indexOf(openView as PageView) + by];
  if (!next) return;
  history.replaceState(null, '', viewAddress(next.id));
  showView(next);
}

/** Whether the key was one of the viewer's. */
export function onViewerKey(key: string, shift: boolean): boolean {
  const regions = openView?.regions.length ?? 0;
  const actions: Record<string, () => void> = {
    j: () => stepView(1),
    k: () => stepView(-1),
    ArrowRight: () => (shift ? panBy(PAN_PX, 0) : stepView(1)),
    ArrowLeft: () => (shift ? panBy(-PAN_PX, 0) : stepView(-1)),
    ArrowDown: () => panBy(0, PAN_PX),
    ArrowUp: () => panBy(0, -PAN_PX),
    PageDown: () => panBy(0, stage.clientHeight * 0.8),
    PageUp: () => panBy(0, -stage.clientHeight * 0.8),
    n: () => chooseRegion((chosenRegion + 1) % regions),
    p: () => chooseRegion((Math.max(chosenRegion, 0) + regions - 1) % regions),
    '+': () => zoomBy(ZOOM_STEP),
    '=': () => zoomBy(ZOOM_STEP),
    '-': () => zoomBy(1 / ZOOM_STEP),
    0: fitWidth,
    '[': () => moveSplit(-5),
    ']': () => moveSplit(5),
    b: () => {
      stopBlinking();
      blinkOnce();
    },
    o: () => {
      byId('outlines').ariaPressed = String(!stage.classList.toggle('plain'));
    },
    ...Object.fromEntries(MODES.map((_each, index) => [index + 1, () => setMode(index)])),
  };
  actions[key]?.();
  return key in actions;
}
