import { formatLimit, formatScore, partsOf, scoreText, statusText } from '../figures.js';
import type { PageView } from '../html-data.js';
import { go, record, viewAddress } from './address.js';
import { spacingOf } from './causes.js';
import { button, byId, type Child, changeBadge, el, fill, plural } from './dom.js';
import { blinkByHand, extentOf, MODES, moveSplit, stopBlinking } from './modes.js';
import { closeUps } from './pieces.js';
import { casePlot, hasWidths, viewPlot } from './plot.js';
import { shownViews } from './sheet.js';
import { drawNumbers, fitWidth, jumpTo, panBy, showPanes, stage, zoomBy } from './stage.js';

const ZOOM_STEP = Math.SQRT2;
const PAN_PX = 120;
/** The top regions show both sides at once. The others do when they are chosen. */
const ALWAYS_PICTURED = 3;

export const viewer = byId<HTMLDialogElement>('viewer');
export let openView: PageView | undefined;
let mode = MODES[0];
let chosenRegion = -1;
const foldedParts = new Set<string>();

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
  viewer.onclick = (event) => chooseRegion(regionAt(event));
  viewer.onpointerover = (event) => markRegion('pointed', regionAt(event));
  addEventListener('resize', () => viewer.open && drawStage(true));
}

function regionAt({ target }: Event): number {
  return Number((target as Element).closest<HTMLElement>('[data-region]')?.dataset.region ?? -1);
}

export function closeViewer(): void {
  openView = undefined;
  stopBlinking();
  viewer.close();
}

/** Without a mode, the last one stays. */
export function showView(view: PageView, region: number, modeId?: string): void {
  mode = MODES.find(({ id }) => id === modeId) ?? mode;
  openView = view;
  chosenRegion = -1;
  if (!viewer.open) viewer.showModal();
  const place = shownViews.indexOf(view);
  const name = Object.assign(el('span', 'id', el('bdi', '', view.id)), { title: view.id });
  fill(byId('name'), name, place >= 0 && el('small', '', ` ${place + 1} of ${shownViews.length}`));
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
  record({ mode: mode === MODES[0] ? undefined : mode.id });
  for (const [index, each] of [...byId('modes').children].entries()) each.ariaPressed = String(MODES[index] === mode);
  const hasPictures = view.pictures.original ?? view.pictures.candidate;
  showPanes(hasPictures ? mode.panes(view) : [], extentOf(view, mode), keepPlace);
  if (!hasPictures) fill(stage, el('p', 'absent', view.message ?? 'This view has no pictures.'));
  markChosen();
}

function chooseRegion(index: number): void {
  const region = openView?.regions[index];
  if (!openView || !region) return;
  chosenRegion = index;
  record(viewAddress(openView.id, index));
  jumpTo(index, region);
  markChosen();
  const item = byId('side').querySelector('.region.chosen');
  if (!item?.querySelector('.close-ups')) item?.lastElementChild?.append(closeUps(openView, region) || '');
  item?.scrollIntoView({ block: 'nearest' });
}

function markChosen(): void {
  drawNumbers(chosenRegion);
  markRegion('chosen', chosenRegion);
  stage.classList.toggle('has-chosen', chosenRegion >= 0);
}

function markRegion(className: string, index: number): void {
  for (const each of viewer.querySelectorAll<HTMLElement>('[data-region]')) {
    each.classList.toggle(className, each.dataset.region === String(index));
  }
}

function regionItem(view: PageView, index: number, isPictured: boolean): HTMLElement {
  const region = view.regions[index];
  const { hint, kind, x, y, width, height, cost, critical } = region;
  const [left, top, wide, tall] = [x, y, width, height].map(Math.round);
  const facts = `${cost ? `costs ${formatScore(cost)} · ` : ''}${critical ? `critical: ${critical}` : kind} · x ${left}, y ${top}, ${wide} × ${tall}`;
  const words = el('span', '', el('span', 'text', hint), el('small', '', facts), isPictured && closeUps(view, region));
  const item = Object.assign(el('button', 'region', el('b', '', String(index + 1)), words), { type: 'button' });
  item.dataset.region = String(index);
  return item;
}

function earlierText({ change }: PageView): string | undefined {
  if (change?.direction === 'incomparable')
    return 'Its last result was scored in another way, so the two are not compared.';
  if (change?.before === undefined) return undefined;
  return `Before: ${scoreText({ score: change.before })}${change.run ? ` (${change.run})` : ''}`;
}

/** One that is folded away stays so in the next view, as the spacing table can lie below 100 regions. */
function part(title: string, ...children: Child[]): Child {
  if (!children.some(Boolean)) return false;
  const kind = title.replace(/^[\d,]+ |s$/g, '');
  const section = Object.assign(el('details', '', el('summary', '', title), ...children), {
    open: !foldedParts.has(kind),
  });
  section.ontoggle = () => (section.open ? foldedParts.delete(kind) : foldedParts.add(kind));
  return section;
}

function sideOf(view: PageView): Child[] {
  const limit = view.ceiling === undefined ? `pass line ${view.pass}` : `ceiling ${formatLimit(view.ceiling)}`;
  const earlier = earlierText(view);
  const parts = [...partsOf(view.parts), ...(view.realText ? [`real text ${view.realText}`] : [])];
  const { newDefects = [] } = view;
  const critical = (view.criticalDefects ?? []).filter((index) => !newDefects.includes(index));
  const first = [...newDefects, ...critical];
  const others = [...view.regions.keys()].filter((index) => !first.includes(index));
  const unlisted = view.regionCount - view.regions.length;
  const list = (indexes: number[]): Child =>
    indexes.length > 0 &&
    el('div', 'regions', ...indexes.map((index, at) => regionItem(view, index, at < ALWAYS_PICTURED)));
  return [
    el(
      'div',
      `outcome ${view.status}`,
      el('b', 'score', scoreText(view)),
      el('span', `chip ${view.status}`, statusText(view)),
      el('small', '', limit),
      changeBadge(view),
    ),
    (parts.length > 0 || earlier) && el('div', 'aside', el('p', '', parts.join(' · ')), el('p', '', earlier)),
    part(plural(newDefects.length, 'new defect'), list(newDefects)),
    part(plural(critical.length, newDefects.length > 0 ? 'other critical defect' : 'critical defect'), list(critical)),
    view.message && el('p', 'text', view.message),
    part(
      first.length > 0 ? 'Other regions' : plural(view.regionCount, 'region'),
      list(others),
      unlisted > 0 && el('p', 'aside', `And ${unlisted} more.`),
    ),
    part('Spacing', spacingOf(view)),
    part('Warnings', ...view.warnings.map((warning) => el('p', 'text', warning))),
    part(`Score over ${hasWidths(view.caseId) ? 'width' : 'views'}`, casePlot(view.caseId, view)),
    part('Trend', viewPlot(view)),
    part('Details', ...view.facts.map(([name, value]) => el('p', 'text', el('small', '', `${name} `), value))),
  ];
}

function stepView(by: number): void {
  const next = shownViews[shownViews.indexOf(openView as PageView) + by];
  if (next) go(viewAddress(next.id));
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
    b: blinkByHand,
    o: () => {
      byId('outlines').ariaPressed = String(!stage.classList.toggle('plain'));
    },
    ...Object.fromEntries(MODES.map((_each, index) => [index + 1, () => setMode(index)])),
  };
  actions[key]?.();
  return key in actions;
}
