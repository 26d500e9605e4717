import { formatChange, scoreText } from '../figures.js';
import { viewAddress } from './address.js';
import { drawCauses } from './causes.js';
import { type Child, data, el, link, plural } from './dom.js';
import { noteList } from './notes.js';
import { casePlot, hasWidths, suitePlot } from './plot.js';
import { nothingFound } from './search.js';
import { shownViews } from './sheet.js';
import { drawSupport } from './support.js';

export interface Panel {
  name: string;
  count?: number;
  /** Which of the filters apply to it. */
  filters?: 'all' | 'search';
  draw?(): Child[];
}

const MOST_PLOTS = 120;

function drawWidths(): Child[] {
  const suitesOfPages = new Set(data.views.filter(({ caseId }) => hasWidths(caseId)).map(({ suite }) => suite));
  // A page that failed before its widths were known has one result, without a view.
  const pages = shownViews.filter(
    ({ caseId, view, suite }) => hasWidths(caseId) || (!view && suitesOfPages.has(suite)),
  );
  const cases = [...new Map(pages.map((view) => [view.caseId, view])).values()];
  if (cases.length === 0) return [nothingFound('page')];
  const figures = cases.slice(0, MOST_PLOTS).map(({ id, caseId, message = '' }) => {
    const plot = casePlot(caseId) ?? link('absent', viewAddress(id), `No score at any width. ${message}`);
    return el('figure', '', el('figcaption', '', caseId), plot);
  });
  const rest = cases.length - figures.length;
  return [
    el(
      'p',
      'aside',
      'Score over width. The dashed line is the pass line, and × a width without a score. A point opens its view, and the arrow keys move between points.',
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
    data.trends?.note && el('p', 'aside', data.trends.note),
    el('div', 'figures', ...figures),
    el('h2', '', 'Regressions'),
    worse.length > 0 ? noteList(worse) : el('p', 'aside', 'Every view is at its best score.'),
  ];
}

/** The tabs that have something to show. */
export function panelsOfRun(): Panel[] {
  const notes = data.sections.reduce((sum, section) => sum + section.notes.length, 0);
  const drawNotes = (): Child[] =>
    data.sections.flatMap((section) => [el('h2', '', section.title), noteList(section.notes)]);
  const { list, unlisted, fixes } = data.causes;
  const panels: (Panel | false)[] = [
    data.newDefects.length > 0 && {
      name: 'New defects',
      count: data.newDefects.filter(({ view }) => view).length,
      draw: () => [el('p', 'aside lead', 'What is wrong now, and was right before.'), noteList(data.newDefects)],
    },
    (list.length > 0 || fixes !== '') && {
      name: 'Causes',
      count: list.length + unlisted,
      filters: 'search',
      draw: drawCauses,
    },
    data.criticalDefects.length > 0 && {
      name: 'Critical defects',
      count: data.criticalDefects.filter(({ view }) => view).length,
      draw: () => [
        el('p', 'aside lead', 'What a reader would call wrong, however little it adds to the score.'),
        noteList(data.criticalDefects),
      ],
    },
    data.support.rows.length > 0 && { name: 'Features', count: data.support.rows.length, draw: drawSupport },
    { name: 'Views', count: data.views.length, filters: 'all' },
    data.defects.length > 0 && {
      name: 'Defects',
      count: data.defects.filter(({ view }) => view).length,
      draw: () => [noteList(data.defects)],
    },
    data.views.some(({ caseId }) => hasWidths(caseId)) && { name: 'Widths', filters: 'all', draw: drawWidths },
    data.trends !== undefined && { name: 'Trend', draw: drawTrends },
    notes > 0 && { name: 'Notes', count: notes, draw: drawNotes },
  ];
  return panels.filter((panel) => panel !== false);
}
