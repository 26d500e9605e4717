import type { Size } from '../../model/geometry.js';
import { scoreText } from '../figures.js';
import type { PagePicture, PageView } from '../html-data.js';
import { button, type Child, data, el, fill, image } from './dom.js';
import { piecesOf, type Side } from './pieces.js';
import { type Pane, placed, stage } from './stage.js';

export interface Mode {
  /** As the address has it. */
  id: string;
  name: string;
  panes(view: PageView): Pane[];
}

const BLINK_MS = 600;
const NOT_HERE = 'This picture is not beside the report. Keep the whole folder together.';

let split = 50;
let blinker: number | undefined;

function layer(picture: PagePicture | undefined, name: string, outlines?: Child, ifMissing = NOT_HERE): HTMLElement {
  if (!picture) return el('div', `layer ${name}`, el('p', 'absent', ifMissing), outlines);
  const loaded = Object.assign(image(picture.url, name.split(' ')[0], ifMissing), { loading: 'eager' });
  return el('div', `layer ${name}`, placed(loaded, picture), outlines);
}

/** Around one side's pieces, or in the diff around all that a region covers. */
function outlinesOf({ regions }: PageView, side: Side | 'diff'): HTMLElement {
  const outlines = regions.map((region, index) => {
    const box = side === 'diff' ? region : piecesOf(region)[side];
    if (!box) return false;
    const outline = placed(el('div', 'outline'), box);
    outline.dataset.region = String(index);
    // A small region stays within reach inside a large one.
    outline.style.zIndex = String(Math.max(1, 100_000 - Math.round(Math.sqrt(box.width * box.height))));
    return Object.assign(outline, { title: `${index + 1}. ${region.hint}` });
  });
  const all = el('div', 'outlines', ...outlines);
  all.dataset.side = side;
  return all;
}

function sidePane(view: PageView, side: Side, label: string): Pane {
  const regions = view.regions.map((region) => ({ [side]: piecesOf(region)[side] }));
  return { label, layers: [layer(view.pictures[side], side, outlinesOf(view, side))], regions };
}

/** The candidate lies on the original, and `className` says how much of it shows. */
function overlaidPane(view: PageView, label: Child, className: string): Pane {
  const layers = [
    layer(view.pictures.original, 'original', outlinesOf(view, 'original')),
    layer(view.pictures.candidate, `candidate ${className}`, outlinesOf(view, 'candidate')),
  ];
  return { label, layers, regions: view.regions.map(piecesOf) };
}

export function extentOf(view: PageView, mode: Mode): Size {
  const earlier = mode === BEFORE_AND_AFTER ? view.change?.picture : undefined;
  const sizes = [...Object.values(view.pictures), earlier];
  const most = (side: keyof Size): number => Math.max(1, ...sizes.map((size) => size?.[side] ?? 0));
  return { width: most('width'), height: most('height') };
}

function diffPane(view: PageView): Pane {
  const { pictures, score } = view;
  const isSame = score === 0 && !pictures.diff;
  const label = isSame ? 'Diff: nothing differs, so this is the candidate' : 'Diff';
  const layers = [layer(isSame ? pictures.candidate : pictures.diff, 'diff', outlinesOf(view, 'diff'))];
  return { label, layers, regions: view.regions.map((original) => ({ original })), isDiff: true };
}

export function moveSplit(by: number): void {
  split = Math.max(0, Math.min(100, split + by));
  stage.style.setProperty('--split', String(split / 100));
  const range = stage.querySelector('input');
  if (range) range.value = String(split);
}

export function stopBlinking(): void {
  clearInterval(blinker);
}

function blinkOnce(): void {
  const label = stage.querySelector('.blinking');
  if (label) fill(label, stage.classList.toggle('original-on-top') ? 'Original' : 'Candidate');
}

export function blinkByHand(): void {
  stopBlinking();
  blinkOnce();
}

function whyNoEarlierPicture({ change }: PageView): string {
  if (!change) return 'The score is the same as before, so the earlier picture was not kept.';
  if (change.direction === 'new') return 'This view has no earlier result.';
  if (change.direction === 'incomparable') return 'The earlier result was scored in another way.';
  return change.before === null ? 'It had no score, and no picture.' : 'Only its score is known.';
}

const BEFORE_AND_AFTER: Mode = {
  id: 'before',
  name: 'Before and after',
  panes(view) {
    const { change } = view;
    const score = change ? change.before : view.score;
    const earlier = layer(change?.picture, 'before', undefined, change?.picture ? NOT_HERE : whyNoEarlierPicture(view));
    return [
      sidePane(view, 'original', 'Original'),
      { label: score === undefined ? 'Before' : `Before: ${scoreText({ score })}`, layers: [earlier] },
      sidePane(view, 'candidate', `After: ${scoreText(view)}`),
    ];
  },
};

export const MODES: Mode[] = [
  {
    id: 'side',
    name: 'Side by side',
    panes(view) {
      const { diff } = view.pictures;
      const hasRoomForDiff = diff !== undefined && stage.clientWidth / 3 >= diff.width * 0.6;
      return [
        sidePane(view, 'original', 'Original'),
        sidePane(view, 'candidate', 'Candidate'),
        ...(hasRoomForDiff ? [diffPane(view)] : []),
      ];
    },
  },
  {
    id: 'slider',
    name: 'Slider',
    panes(view) {
      const range = Object.assign(el('input'), {
        type: 'range',
        step: 'any',
        value: String(split),
        ariaLabel: 'Slider',
      });
      range.oninput = () => moveSplit(Number(range.value) - split);
      const label = el('span', 'both-sides', el('span', '', 'Original'), el('span', '', 'Candidate'));
      return [{ ...overlaidPane(view, label, 'right-part'), overlay: el('div', 'slider', range) }];
    },
  },
  {
    id: 'blink',
    name: 'Blink',
    panes(view) {
      stage.classList.remove('original-on-top');
      if (!matchMedia('(prefers-reduced-motion: reduce)').matches) blinker = window.setInterval(blinkOnce, BLINK_MS);
      const byHand = Object.assign(button('switch', blinkByHand, 'Switch'), { title: 'Show the other side (b)' });
      return [overlaidPane(view, el('span', '', el('span', 'blinking', 'Candidate'), byHand), 'flashing')];
    },
  },
  { id: 'diff', name: 'Diff', panes: (view) => [diffPane(view)] },
  ...(data.hasChanges ? [BEFORE_AND_AFTER] : []),
];
