import type { PageView } from '../html-data.js';
import { address, go, record, viewAddress } from './address.js';
import { causeCard, openExample, stepExample } from './cause-card.js';
import { diffKey } from './diff-key.js';
import { button, byId, el, fill } from './dom.js';
import { blinkByHand, extentOf, MODES, moveSplit, stopBlinking } from './modes.js';
import { closeUps, piecesOf } from './pieces.js';
import { shownViews } from './sheet.js';
import { sideOf } from './side.js';
import { fitWidth, panBy, showChosen, showPanes, stage, toggleLiningUp, zoomBy } from './stage.js';

/** What can be chosen in a view, by its name in the address and in an element's data. */
type ListName = 'region' | 'row';

const ZOOM_STEP = Math.SQRT2;
const PAN_PX = 120;

export const viewer = byId<HTMLDialogElement>('viewer');
export let openView: PageView | undefined;
let mode = MODES[0];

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
  const keysOfButtons = {
    earlier: 'k',
    later: 'j',
    'zoom-out': '-',
    'zoom-fit': '0',
    'zoom-in': '+',
    outlines: 'o',
    'line-up': 'l',
  };
  for (const [id, key] of Object.entries(keysOfButtons)) byId(id).onclick = () => onViewerKey(key, false);
  byId('close').onclick = () => viewer.close();
  viewer.onclick = (event) => {
    for (const list of ['region', 'row'] as const) choose(list, indexAt(event, list));
  };
  viewer.onpointerover = (event) => {
    const pointed = String(indexAt(event, 'region'));
    for (const each of viewer.querySelectorAll<HTMLElement>('[data-region]'))
      each.classList.toggle('pointed', each.dataset.region === pointed);
  };
  addEventListener('resize', () => viewer.open && drawStage(true));
}

function indexAt({ target }: Event, list: ListName): number {
  return Number((target as Element).closest<HTMLElement>(`[data-${list}]`)?.dataset[list] ?? -1);
}

export function closeViewer(): void {
  openView = undefined;
  stopBlinking();
  viewer.close();
}

export function showView(view: PageView): void {
  const { mode: modeId, region, row } = address();
  mode = MODES.find(({ id }) => id === modeId) ?? MODES[0];
  openView = view;
  if (!viewer.open) viewer.showModal();
  const place = shownViews.indexOf(view);
  const name = Object.assign(el('span', 'id', el('bdi', '', view.id)), { title: view.id });
  fill(byId('name'), name, place >= 0 && el('small', '', ` ${place + 1} of ${shownViews.length}`));
  fill(byId('side'), causeCard(), ...sideOf(view)).scrollTo(0, 0);
  drawStage(false);
  const pieces = openExample()?.example.pieces;
  if (region) choose('region', Number(region) - 1);
  else if (row) choose('row', Number(row) - 1);
  else if (pieces) showChosen({ pieces });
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
  const panes = hasPictures ? mode.panes(view) : [];
  fill(byId('stage-key'), ...diffKey(panes.some(({ isDiff }) => isDiff) ? [view] : []));
  showPanes(panes, extentOf(view, mode), keepPlace);
  if (!hasPictures) fill(stage, el('p', 'absent', view.message ?? 'This view has no pictures.'));
}

function choose(list: ListName, index: number): void {
  const view = openView;
  const item = byId('side').querySelector(`[data-${list}="${index}"]`);
  if (!view || !item) return;
  const isRegion = list === 'region';
  const pieces = isRegion ? piecesOf(view.regions[index]) : view.spacing[index].pieces;
  record({ region: undefined, row: undefined, [list]: String(index + 1) });
  showChosen({ pieces, region: isRegion ? index : undefined });
  byId('side').querySelector('.chosen')?.classList.remove('chosen');
  item.classList.add('chosen');
  if (isRegion && !item.querySelector('.close-ups')) item.lastElementChild?.append(closeUps(view, pieces) || '');
  item.scrollIntoView({ block: 'nearest' });
}

/** To the next of whatever is chosen, and else to a region. */
function stepChoice(by: number): void {
  const { region, row } = address();
  const { regions, spacing } = openView as PageView;
  const after = (number: string | undefined, count: number): number =>
    ((number ? Number(number) - 1 : Math.min(0, -by)) + by + count) % count;
  if (row) choose('row', after(row, spacing.length));
  else if (region || !openExample()) choose('region', after(region, regions.length));
  else stepExample(by);
}

function stepView(by: number): void {
  const next = shownViews[shownViews.indexOf(openView as PageView) + by];
  if (next) go(viewAddress(next.id));
}

/** Whether the key was one of the viewer's. */
export function onViewerKey(key: string, shift: boolean): boolean {
  const actions: Record<string, () => void> = {
    j: () => stepView(1),
    k: () => stepView(-1),
    ArrowRight: () => (shift ? panBy(PAN_PX, 0) : stepView(1)),
    ArrowLeft: () => (shift ? panBy(-PAN_PX, 0) : stepView(-1)),
    ArrowDown: () => panBy(0, PAN_PX),
    ArrowUp: () => panBy(0, -PAN_PX),
    PageDown: () => panBy(0, stage.clientHeight * 0.8),
    PageUp: () => panBy(0, -stage.clientHeight * 0.8),
    n: () => stepChoice(1),
    p: () => stepChoice(-1),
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
    l: () => {
      byId('line-up').ariaPressed = String(toggleLiningUp());
    },
    ...Object.fromEntries(MODES.map((_each, index) => [index + 1, () => setMode(index)])),
  };
  actions[key]?.();
  return key in actions;
}
