import type { Size } from '../../score/types.js';
import { scoreText } from '../figures.js';
import type { PagePicture, PageView } from '../html-data.js';
import { type Child, data, el, fill, image } from './dom.js';
import { type Pane, placed, stage } from './stage.js';

export interface Mode {
  name: string;
  /** `outlines` makes a new layer of the regions' boxes. */
  panes(view: PageView, outlines: () => Child): Pane[];
}

const BLINK_MS = 600;
const NOT_HERE = 'This picture is not beside the report. Keep the whole folder together.';
const EARLIER_NOT_HERE = "The earlier run's pictures are not here: only its score is known.";

let split = 50;
let blinker: number | undefined;

function layer(picture: PagePicture | undefined, name: string, ifMissing = NOT_HERE): HTMLElement {
  if (!picture) return el('div', `layer ${name}`, el('p', 'absent', ifMissing));
  const loaded = Object.assign(image(picture.url, name.split(' ')[0], ifMissing), { loading: 'eager' });
  return el('div', `layer ${name}`, placed(loaded, picture));
}

/** Once a report has itself become the earlier run, the way to the earlier pictures leads to its own. */
function earlierPictures({ change }: PageView): NonNullable<PageView['change']>['pictures'] {
  const folderOf = (path: string): string => new URL(`${path}/`, location.href).href;
  return data.previous?.folder && folderOf(data.previous.folder) !== folderOf('.') ? change?.pictures : undefined;
}

export function extentOf(view: PageView, mode: Mode): Size {
  const earlier = mode === BEFORE_AND_AFTER ? earlierPictures(view)?.candidate : undefined;
  const sizes = [...Object.values(view.pictures), earlier];
  const most = (side: keyof Size): number => Math.max(1, ...sizes.map((size) => size?.[side] ?? 0));
  return { width: most('width'), height: most('height') };
}

function diffPane({ pictures, score }: PageView): Pane {
  const label = score === 0 ? 'Diff: nothing differs, so this is the candidate' : 'Diff';
  return { label, layers: [layer(score === 0 ? pictures.candidate : pictures.diff, 'diff')] };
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

export function blinkOnce(): void {
  const label = stage.querySelector('.blinking');
  if (label) fill(label, stage.classList.toggle('original-on-top') ? 'Original' : 'Candidate');
}

const BEFORE_AND_AFTER: Mode = {
  name: 'Before and after',
  panes(view, outlines) {
    const { score } = view.change ?? {};
    const before = score === undefined ? 'not in that run' : scoreText({ score });
    const why = typeof score === 'number' ? EARLIER_NOT_HERE : 'The earlier run has no picture of this view.';
    return [
      { label: 'Original', layers: [layer(view.pictures.original, 'original')] },
      { label: `Before: ${before}`, layers: [layer(earlierPictures(view)?.candidate, 'before', why)] },
      { label: `After: ${scoreText(view)}`, layers: [layer(view.pictures.candidate, 'after'), outlines()] },
    ];
  },
};

export const MODES: Mode[] = [
  {
    name: 'Side by side',
    panes(view, outlines) {
      const { original, candidate, diff } = view.pictures;
      const hasRoomForDiff = diff !== undefined && stage.clientWidth / 3 >= diff.width * 0.6;
      return [
        { label: 'Original', layers: [layer(original, 'original'), outlines()] },
        { label: 'Candidate', layers: [layer(candidate, 'candidate'), outlines()] },
        ...(hasRoomForDiff ? [diffPane(view)] : []),
      ];
    },
  },
  {
    name: 'Slider',
    panes({ pictures }, outlines) {
      const range = Object.assign(el('input'), {
        type: 'range',
        step: 'any',
        value: String(split),
        ariaLabel: 'Slider',
      });
      range.oninput = () => moveSplit(Number(range.value) - split);
      const layers = [
        layer(pictures.original, 'original'),
        layer(pictures.candidate, 'candidate right-part'),
        outlines(),
      ];
      const label = el('span', 'both-sides', el('span', '', 'Original'), el('span', '', 'Candidate'));
      return [{ label, layers, overlay: el('div', 'slider', range) }];
    },
  },
  {
    name: 'Blink',
    panes({ pictures }, outlines) {
      stage.classList.remove('original-on-top');
      if (!matchMedia('(prefers-reduced-motion: reduce)').matches) blinker = window.setInterval(blinkOnce, BLINK_MS);
      const layers = [
        layer(pictures.original, 'original'),
        layer(pictures.candidate, 'candidate flashing'),
        outlines(),
      ];
      return [{ label: el('span', 'blinking', 'Candidate'), layers }];
    },
  },
  {
    name: 'Diff',
    panes(view, outlines) {
      const { label, layers } = diffPane(view);
      return [{ label, layers: [...layers, outlines()] }];
    },
  },
  ...(data.previous ? [BEFORE_AND_AFTER] : []),
];
