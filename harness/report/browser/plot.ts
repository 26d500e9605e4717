import { scoreText } from '../figures.js';
import type { PageView } from '../html-data.js';
import type { SuitePoint } from '../trends.js';
import { type Child, data, fill, viewAddress } from './dom.js';

interface PlotPoint {
  x: number;
  /** Null is drawn as a cross above the plot, and breaks the line. */
  y: number | null;
  label: string;
  title: string;
  className?: string;
  address?: string;
}

const PLOT = { width: 320, height: 136, left: 36, right: 12, top: 24, bottom: 20 };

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
  const marks = points.map(({ x, y, title, className = '', address }) => {
    const mark =
      y === null
        ? shape('path', { d: `M${across(x) - 3} 6l6 6m0 -6l-6 6`, class: 'gap' })
        : shape('circle', { cx: across(x), cy: down(y), r: points.length > 60 ? 1.5 : 3, class: className });
    fill(mark, shape('title', {}, title));
    return address ? shape('a', { href: address, tabindex: -1 }, mark) : mark;
  });
  const isLimitClear = limit !== undefined && down(0) - down(limit) > 10 && down(limit) - down(high) > 10;
  return shape(
    'svg',
    { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, class: 'plot', role: 'img', 'aria-label': name },
    ...[0, high].flatMap((y) => [rule(y, 'grid'), tick(y)]),
    limit !== undefined && rule(limit, 'limit'),
    isLimitClear && tick(limit),
    text(PLOT.left, PLOT.height - 4, 'start', first.label),
    text(right, PLOT.height - 4, 'end', last.label),
    shape('path', { d: line.join(''), class: 'line' }),
    ...marks,
  );
}

function widthOf({ view }: PageView): number {
  return Number(/^(\d+)(@[\d.]+x)?$/.exec(view)?.[1]);
}

/** Whether a case's views are widths, and not slide numbers or names. */
export function hasWidths(caseId: string): boolean {
  const views = viewsByCase.get(caseId) ?? [];
  const isAsWide = (view: PageView): boolean => view.pictures.original?.width === widthOf(view);
  return views.length > 1 && views.every((view) => widthOf(view) >= 100) && views.some(isAsWide);
}

/** A case's score over its widths, or else over its views in order. The dashed line is the pass line. */
export function casePlot(caseId: string, current?: PageView): SVGElement | undefined {
  const views = viewsByCase.get(caseId) ?? [];
  if (views.length < 2) return undefined;
  const byWidth = hasWidths(caseId);
  const points = views.map((view) => ({
    x: byWidth ? widthOf(view) : view.place,
    y: view.score,
    label: byWidth ? `${widthOf(view)} px` : view.view.slice(0, 24),
    title: `${view.view}: ${scoreText(view)}`,
    className: `${view.status}${view === current ? ' current' : ''}`,
    address: viewAddress(view.id),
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
