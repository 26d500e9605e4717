// What stands beside a view's pictures.
import { formatLimit, formatScore, partsOf, scoreText, statusText } from '../figures.js';
import type { PageView } from '../html-data.js';
import { type Child, changeBadge, el, plural } from './dom.js';
import { closeUps, piecesOf } from './pieces.js';
import { casePlot, hasWidths, viewPlot } from './plot.js';

/** The top regions show both sides at once. The others do when they are chosen. */
const ALWAYS_PICTURED = 3;

const foldedParts = new Set<string>();

function regionItem(view: PageView, index: number, isPictured: boolean): HTMLElement {
  const region = view.regions[index];
  const { hint, kind, x, y, width, height, cost, critical } = region;
  const [left, top, wide, tall] = [x, y, width, height].map(Math.round);
  const facts = `${cost ? `costs ${formatScore(cost)} · ` : ''}${critical ? `critical: ${critical}` : kind} · x ${left}, y ${top}, ${wide} × ${tall}`;
  const words = el(
    'span',
    '',
    el('span', 'text', hint),
    el('small', '', facts),
    isPictured && closeUps(view, piecesOf(region)),
  );
  const item = Object.assign(el('button', 'region', el('b', '', String(index + 1)), words), { type: 'button' });
  item.dataset.region = String(index);
  return item;
}

function spacingOf({ spacing }: PageView): Child {
  const rows = spacing.map(({ y, block, errors }, index) => {
    const words = el('span', 'text', el('span', 'where', block), errors);
    const item = Object.assign(el('button', 'row', el('small', '', `y ${y}`), words), { type: 'button' });
    item.dataset.row = String(index);
    return item;
  });
  return rows.length > 0 && el('div', 'spacing', el('p', 'aside', 'Candidate minus original, in px'), ...rows);
}

function earlierText({ change }: PageView): string | undefined {
  if (change?.direction === 'incomparable')
    return 'Its last result was scored in another way, so the two are not compared.';
  if (change?.before === undefined) return undefined;
  return `Before: ${scoreText({ score: change.before })}${change.run ? ` (${change.run})` : ''}`;
}

/** One that is folded away stays so in the next view. */
function part(title: string, ...children: Child[]): Child {
  if (!children.some(Boolean)) return false;
  const kind = title.replace(/^[\d,]+ |s$/g, '');
  const section = Object.assign(el('details', '', el('summary', '', title), ...children), {
    open: !foldedParts.has(kind),
  });
  section.ontoggle = () => (section.open ? foldedParts.delete(kind) : foldedParts.add(kind));
  return section;
}

export function sideOf(view: PageView): Child[] {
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
    part('Spacing', spacingOf(view)),
    part(
      first.length > 0 ? 'Other regions' : plural(view.regionCount, 'region'),
      list(others),
      unlisted > 0 && el('p', 'aside', `And ${unlisted} more.`),
    ),
    part('Warnings', ...view.warnings.map((warning) => el('p', 'text', warning))),
    part(`Score over ${hasWidths(view.caseId) ? 'width' : 'views'}`, casePlot(view.caseId, view)),
    part('Trend', viewPlot(view)),
    part('Details', ...view.facts.map(([name, value]) => el('p', 'text', el('small', '', `${name} `), value))),
  ];
}
