// Finds the states that a rebuild must have too. Each is tried, and kept only if a page that ignored it would fail.
import type { OpenSource, Rendering } from '../../../renderers/renderer.js';
import { groupBy } from '../../explain/causes/numbers.js';
import { grown, shareInside } from '../../model/boxes.js';
import { SourceFault } from '../../model/errors.js';
import type { Region } from '../../model/regions.js';
import type { State, Step } from '../../model/states.js';
import { DEFAULT_PASS } from '../../plan/settings.js';
import { type Shot, scoreState } from '../../score/states/index.js';
import type { Control } from './controls.js';
import { frameAt, type Shooting } from './screenshots.js';

/** How many of each sort are kept, and how many times as many are tried. */
const MOST = { open: 6, hover: 6, focus: 4 };
const TRIED = 2;
/** How far a page is scrolled to see what stays, in px. */
const SCROLL = { least: 100, most: 600 };
const HEADER_HEIGHT = 200;
/** In px: how far a focus ring reaches, and from what height on a link is a picture or a card. */
const RING = 8;
const TALLEST = 120;
const MOST_LETTERS = 24;

export interface FoundState extends State {
  widths: number[];
}

export interface Search extends Shooting {
  /** A phone's width and a desktop's, as near as the task has them. */
  narrow: number;
  wide: number;
  viewportHeight: number;
  hasMouse: boolean;
  isDark: boolean;
  /** The names of the config's states. */
  taken: string[];
  controlsAt(width: number): Promise<Control[]>;
}

export class StateFinder {
  private readonly found: FoundState[] = [];
  private readonly rests = new Map<number, Shot>();

  constructor(
    private readonly page: OpenSource,
    private readonly search: Search,
  ) {}

  async find(): Promise<FoundState[]> {
    const { narrow, wide, hasMouse, isDark, controlsAt } = this.search;
    const both = [...new Set([wide, narrow])];
    const [onWide, onNarrow] = [await controlsAt(wide), narrow === wide ? [] : await controlsAt(narrow)];
    const kinds = oneOfEachKind(onWide).map((control) => ({ control, width: wide }));
    if (hasMouse) await this.tryControls('hover', kinds);
    await this.tryControls('focus', kinds);

    const onlyNarrow = onNarrow.filter(
      ({ selector }) => !onWide.some((other) => other.selector === selector && other.opens),
    );
    const openers = [
      ...onlyNarrow.map((control) => ({ control, width: narrow })),
      ...inTurns(onWide).map((control) => ({ control, width: wide })),
    ];
    await this.tryControls(
      'open',
      openers.filter(({ control }) => control.opens),
    );
    await this.tryHeader(both);
    if (!isDark) await this.tryAt(both, { name: 'dark', steps: [], colorScheme: 'dark' });
    return this.found;
  }

  private async tryControls(sort: keyof typeof MOST, targets: { control: Control; width: number }[]): Promise<void> {
    const first = this.found.length;
    for (const { control, width } of targets.slice(0, TRIED * MOST[sort])) {
      if (this.found.length - first === MOST[sort]) return;
      const step = { [sort === 'open' ? 'click' : sort]: control.selector } as Step;
      // A button that only gets its focus ring has opened nothing.
      const counts = (change: Region): boolean => sort !== 'open' || shareInside(change, grown(control, RING)) < 1;
      await this.tryAt([width], { name: this.nameFor(sort, control.name), steps: [step] }, counts);
    }
  }

  private async tryHeader(widths: number[]): Promise<void> {
    const { viewportHeight, height = Infinity, scale } = this.search;
    const rests = [];
    for (const width of widths) rests.push(await this.restAt(width));
    const shortest = Math.min(...rests.map(({ pixels }) => pixels.height / scale));
    // Of a page that is cut off, half of the screen must still lie within the picture at rest.
    const room = shortest - (shortest < height ? viewportHeight : viewportHeight / 2);
    const scroll = Math.floor(Math.min(SCROLL.most, room));
    if (scroll >= SCROLL.least)
      await this.tryAt(widths, { name: 'scrolled', steps: [{ scroll }] }, ({ y }) => y < HEADER_HEIGHT);
  }

  private async tryAt(widths: number[], state: State, counts = (_: Region): boolean => true): Promise<void> {
    if (this.search.taken.includes(state.name)) return;
    const kept: number[] = [];
    for (const width of widths) {
      const regions = await this.changesOf(state, width);
      if (regions.some(counts) && regions.reduce((sum, { cost }) => sum + cost, 0) > DEFAULT_PASS) kept.push(width);
    }
    if (kept.length > 0) this.found.push({ ...state, widths: kept.sort((a, b) => a - b) });
  }

  /** What a page that does not react would be told. */
  private async changesOf(state: State, width: number): Promise<Region[]> {
    const { search, page } = this;
    search.signal?.throwIfAborted();
    const before = await this.restAt(width);
    try {
      const rendering = await page.render('', { ...frameAt(width, search), state, isGuarded: true });
      if (rendering.unstable) return [];
      const { reached, isCut } = rendering;
      const original = {
        ...reached,
        before,
        after: await shotOf(rendering),
        isCut: isCut && search.height !== undefined,
      };
      const idle = { before, after: before, isCut: original.isCut };
      return scoreState(original, idle, { scale: search.scale }).regions;
    } catch (error) {
      // A control that is covered, or that would leave the page, is no state.
      if (error instanceof SourceFault) return [];
      throw error;
    }
  }

  private async restAt(width: number): Promise<Shot> {
    const shot = this.rests.get(width) ?? (await shotOf(await this.page.render('', frameAt(width, this.search))));
    this.rests.set(width, shot);
    return shot;
  }

  private nameFor(sort: string, label: string): string {
    const words = label.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const isMenu = sort === 'open' && (words.length === 0 || /\b(menu|navigation)\b/i.test(label));
    const fitting = words.filter((_, at) => at === 0 || words.slice(0, at + 1).join('-').length <= MOST_LETTERS);
    const stem = isMenu
      ? 'menu'
      : [...[sort, ...fitting].join('-').normalize('NFC')].slice(0, 2 * MOST_LETTERS).join('');
    const names = [...this.search.taken, ...this.found.map(({ name }) => name)];
    let name = stem;
    for (let count = 2; names.includes(name); count++) name = `${stem}-${count}`;
    return name;
  }
}

async function shotOf({ picture, layout }: Rendering): Promise<Shot> {
  return { pixels: await picture.decode(), layout: await layout?.() };
}

/** Buttons first, and then the kinds that the page has most of. */
function oneOfEachKind(controls: Control[]): Control[] {
  const styled = controls.filter(({ name, height }) => name && height <= TALLEST);
  return [...groupBy(styled, ({ kind }) => kind).values()]
    .sort((a, b) => Number(b[0].isBoxed) - Number(a[0].isBoxed) || b.length - a.length)
    .map(([first]) => first);
}

/** The first of each kind, then the second, so that one long accordion does not take every place. */
function inTurns(controls: Control[]): Control[] {
  const openers = [
    ...groupBy(
      controls.filter(({ opens }) => opens),
      ({ kind }) => kind,
    ).values(),
  ];
  return openers
    .flatMap((alike) => alike.map((control, turn) => ({ control, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ control }) => control);
}
