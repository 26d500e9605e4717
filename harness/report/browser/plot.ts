import { scoreText } from '../figures.js';
import type { PageView } from '../html-data.js';
import type { SuitePoint } from '../trends.js';
import { type Address, leadTo, viewAddress } from './address.js';
import { type Child, data, fill } from './dom.js';

interface PlotPoint {
  x: number;
  /** Null is drawn as a cross above the plot, and breaks the line. */
  y: number | null;
  label: string;
  title: string;
  className?: string;
  address?: Address;
  isCurrent?: boolean;
}

const PLOT = { width: 320, height: 136, left: 36, right: 12, top: 24, bottom: 20 };

/** About the width of a character in a label. */
const LETTER = 6.2;

const viewsByCase = new Map<string, PageView[]>();
for (const view of data.views) viewsByCase.get(view.caseId)?.push(view) ?? viewsByCase.set(view.caseId, [view]);

function shape(tag: string, attributes: Record<string, string | number>, ...children: Child[]): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, ...children);
}

function plot(name: string, points: PlotPoint[], limit?: number): SVGElement {
  const values = points.flatMap(({ y }) => y ?? []);
  const highest = Math.max(limit ?? 0, ...values) || 1;
  const unit = 10 ** Math.floor(Math.log10(highest)) / 2;
  const [low, high] = [Math.min(0, ...values), Math.ceil(highest / unit) * unit];
  const [first, last] = [points[0], points[points.length - 1]];
  const [right, bottom] = [PLOT.width - PLOT.right, PLOT.height - PLOT.bottom];
  const across = (x: number): number => PLOT.left + ((x - first.x) / (last.x - first.x || 1)) * (right - PLOT.left);
  const down = (y: number): number => bottom - ((y - low) / (high - low)) * (bottom - PLOT.top);
  const text = (x: number, y: number, anchor: string, words: string): SVGElement =>
    shape('text', { x, y, 'text-anchor': anchor }, words);
  const rule = (y: number, className: string): SVGElement =>
    shape('path', { d: `M${PLOT.left} ${down(y)}H${right}`, class: className });
  const tick = (y: number): SVGElement => text(PLOT.left - 8, down(y) + 3, 'end', String(Number(y.toPrecision(3))));
  const line = points.map(({ x, y }, index) =>
    y === null ? '' : `${typeof points[index - 1]?.y === 'number' ? 'L' : 'M'}${across(x)} ${down(y)}`,
  );
  const entry = Math.max(
    0,
    points.findIndex(({ isCurrent }) => isCurrent),
  );
  const marks = points.map(({ x, y, title, className = '', address }, index) => {
    const mark =
      y === null
        ? shape('path', { d: `M${across(x) - 3} 6l6 6m0 -6l-6 6`, class: 'gap' })
        : shape('circle', { cx: across(x), cy: down(y), r: points.length > 60 ? 1.5 : 3, class: className });
    fill(mark, shape('title', {}, title));
    if (!address) return mark;
    // One stop for Tab in each plot, or 28 widths of 100 pages would take 2,800.
    const anchor = shape('a', { tabindex: index === entry ? 0 : -1, 'aria-label': title }, mark);
    return Object.assign(leadTo(anchor, address), { onkeydown: onPointKey });
  });
  const taken: [number, number][] = [];
  const labels = [first, last, ...points].flatMap(({ x, label }, index) => {
    const half = (label.length * LETTER) / 2;
    const middle = Math.max(half, Math.min(PLOT.width - half, across(x)));
    const isRepeat = index > 1 && [last, points[index - 3]].some((point) => point?.label === label);
    if (isRepeat || taken.some(([from, to]) => middle - half < to + LETTER && middle + half > from - LETTER)) return [];
    taken.push([middle - half, middle + half]);
    const mark = shape('path', { d: `M${across(x)} ${PLOT.top}V${bottom + 4}`, class: 'grid' });
    return [mark, text(middle, PLOT.height - 4, 'middle', label)];
  });
  const isLimitClear = limit !== undefined && down(0) - down(limit) > 10 && down(limit) - down(high) > 10;
  return shape(
    'svg',
    { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, class: 'plot', role: 'group', 'aria-label': name },
    ...[0, high].flatMap((y) => [rule(y, 'grid'), tick(y)]),
    limit !== undefined && rule(limit, 'limit'),
    isLimitClear && tick(limit),
    ...labels,
    shape('path', { d: line.join(''), class: 'line' }),
    ...marks,
  );
}

function onPointKey(event: KeyboardEvent): void {
  const point = event.currentTarget as SVGElement;
  const points = [...(point.parentElement?.querySelectorAll<SVGElement>('a') ?? [])];
  const at = points.indexOf(point);
  const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: points.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  points[to]?.focus();
}

function widthOf({ view }: PageView): number {
  return Number(/^(\d+)(\+[^@]+)?(@[\d.]+x)?$/.exec(view)?.[1]);
}

const viewsIn = (caseId: string, state?: string): PageView[] =>
  viewsByCase.get(caseId)?.filter((view) => view.state === state) ?? [];

/** Whether a case's views are widths, and not slide numbers or names. */
export function hasWidths(caseId: string): boolean {
  const views = viewsIn(caseId);
  const isAsWide = (view: PageView): boolean => view.pictures.original?.width === widthOf(view);
  const couldBeWidths = views.length > 1 && views.every((view) => widthOf(view) >= 100);
  return couldBeWidths && (views.some(isAsWide) || views.every(({ pictures }) => !pictures.original));
}

/** A case's score in one state over its widths, or else over its views in order. The dashed line is the pass line. */
export function casePlot(caseId: string, current?: PageView): SVGElement | undefined {
  const views = viewsIn(caseId, current?.state);
  if (views.length < 2) return undefined;
  const byWidth = hasWidths(caseId);
  const points = views.map((view) => ({
    x: byWidth ? widthOf(view) : view.place,
    y: view.score,
    label: byWidth ? String(widthOf(view)) : view.view.slice(0, 24),
    title: `${view.view}: ${scoreText(view)}`,
    className: `${view.status}${view === current ? ' current' : ''}`,
    address: viewAddress(view.id),
    isCurrent: view === current,
  }));
  return plot(
    `Score over ${byWidth ? 'width' : 'views'} of ${caseId}`,
    points.sort((a, b) => a.x - b.x),
    views[0].pass,
  );
}

function runPoint(run: SuitePoint, x: number, y: number | null, figures: string): PlotPoint {
  const label = run.startedAt.slice(0, 10);
  return { x, y, label, title: `${label} ${run.commit?.slice(0, 8) ?? ''}: ${figures}` };
}

export function suitePlot(suite: string, runs: SuitePoint[]): SVGElement {
  const points = runs.map((run, index) => ({
    ...runPoint(run, index, run.level, `mean ${scoreText({ score: run.mean })}, ${run.unscored} without a score`),
    className: run.unscored > 0 ? 'error' : '',
  }));
  return plot(`Trend of ${suite}`, points);
}

export function viewPlot({ id, suite, trend, pass }: PageView): SVGElement | undefined {
  const runs = data.trends?.suites.find((each) => each.suite === suite)?.runs ?? [];
  if (trend === undefined || runs.length < 2) return undefined;
  const points = runs.map((run, index) => {
    const score = typeof trend === 'number' ? trend : trend[index];
    return runPoint(run, index, score, scoreText({ score }));
  });
  return plot(`Trend of ${id}`, points, pass);
}
