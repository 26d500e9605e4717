import { formatChange, scoreText } from '../figures.js';
import type { PageNote } from '../html-data.js';
import { type Child, data, el, image, link, plural, viewAddress } from './dom.js';
import { casePlot, hasWidths, suitePlot } from './plot.js';
import { shownViews } from './sheet.js';

export interface Panel {
  name: string;
  count?: number;
  /** Whether the search and the filters apply to it. */
  filtered?: boolean;
  draw?(): Child[];
}

const MOST_PLOTS = 120;
const knownIds = new Set(data.views.map(({ id }) => id));

function noteList(notes: PageNote[]): HTMLElement {
  const items = notes.map(({ where = '', text, view, region, crop }) => {
    const parts = [
      el('div', '', el('span', 'where', where), el('span', 'text', text)),
      crop && image(crop, 'Original, candidate and diff'),
    ];
    const leadsOn = view !== undefined && knownIds.has(view);
    return el('li', '', leadsOn ? link('note', viewAddress(view, region), ...parts) : el('div', 'note', ...parts));
  });
  return el('ul', 'notes', ...items);
}

function drawWidths(): Child[] {
  const cases = [...new Set(shownViews.map(({ caseId }) => caseId))].filter(hasWidths);
  const figures = cases.slice(0, MOST_PLOTS).map((id) => el('figure', '', el('figcaption', '', id), casePlot(id)));
  const rest = cases.length - figures.length;
  return [
    el(
      'p',
      'aside',
      'Score over width. The dashed line is the pass line, and × a width without a score. Click a point to open it.',
    ),
    el('div', 'figures', ...figures),
    rest > 0 && el('p', 'aside', `And ${plural(rest, 'more case')}: search to find one.`),
  ];
}

function drawTrends(): Child[] {
  const { suites = [], worse = [] } = data.trends ?? {};
  const figures = suites.map(({ suite, runs }) => {
    const { mean, worst, change, unscored } = runs[runs.length - 1];
    const facts = [
      `mean ${scoreText({ score: mean })}${change ? ` (${formatChange(change)})` : ''}`,
      `worst ${scoreText({ score: worst })}`,
      unscored > 0 ? `${unscored} without a score` : plural(runs.length, 'run'),
    ];
    return el('figure', '', el('figcaption', '', suite), el('p', 'aside', facts.join(' · ')), suitePlot(suite, runs));
  });
  return [
    el('p', 'aside', 'The mean score of each suite. Views that come, go or lose their score do not move the line.'),
    el('div', 'figures', ...figures),
    el('h2', '', 'Got worse'),
    worse.length > 0 ? noteList(worse) : el('p', 'aside', 'Every view is at its best score.'),
  ];
}

/** The tabs that have something to show. The first is the contact sheet. */
export function panelsOfRun(): Panel[] {
  const notes = data.sections.reduce((sum, section) => sum + section.notes.length, 0);
  const drawNotes = (): Child[] =>
    data.sections.flatMap((section) => [el('h2', '', section.title), noteList(section.notes)]);
  const panels: (Panel | false)[] = [
    { name: 'Views', count: data.views.length, filtered: true },
    data.defects.length > 0 && {
      name: 'Defects',
      count: data.defects.filter(({ view }) => view).length,
      draw: () => [noteList(data.defects)],
    },
    data.views.some(({ caseId }) => hasWidths(caseId)) && { name: 'Widths', filtered: true, draw: drawWidths },
    data.trends !== undefined && { name: 'Trend', draw: drawTrends },
    notes > 0 && { name: 'Notes', count: notes, draw: drawNotes },
  ];
  return panels.filter((panel) => panel !== false);
}
