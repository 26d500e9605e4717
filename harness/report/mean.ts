import type { ScoreParts } from '../model/matches.js';
import type { Report, Result, ViewChange } from '../model/results.js';
import { counted, listed } from '../system/text.js';
import { formatChange, formatScore, PARTS, partsOf } from './figures.js';

/** The mean with its parts, and its change since the last run. Nothing in them is users' text. */
export function meanLines(report: Report): string[] {
  return [meanText(report.results), changeText(report)].filter((line) => line !== '');
}

function meanText(results: Result[]): string {
  const scored = results.filter(({ score }) => score !== null);
  if (scored.length === 0) return '';
  const meanOf = (value: (result: Result) => number | null | undefined): number =>
    Number((scored.reduce((sum, result) => sum + (value(result) ?? 0), 0) / scored.length).toFixed(9));
  const names = Object.keys(PARTS) as (keyof ScoreParts)[];
  // Parts that leave out some views would not add up to the mean.
  const hasParts = scored.every(({ score, parts }) => parts || score === 0);
  const parts = hasParts
    ? partsOf(Object.fromEntries(names.map((name) => [name, meanOf((each) => each.parts?.[name])])))
    : [];
  const scope = scored.length < results.length ? ` over the ${counted(scored.length, 'view')} with a score` : '';
  const mean = `${results.length > 1 ? 'Mean' : 'Score'} ${formatScore(meanOf(({ score }) => score))}${scope}`;
  return parts.length > 0 ? `${mean}: ${parts.join(', ')}.` : results.length > 1 ? `${mean}.` : '';
}

function changeText({ changes, results }: Report): string {
  if (!changes) return '';
  const { mean, compared } = changes;
  const views = Object.values(changes.views);
  const count = (wanted: ViewChange['direction']): number =>
    views.filter(({ direction }) => direction === wanted).length;
  const lost = views.filter(({ direction, by }) => direction === 'worse' && by === undefined).length;
  const tally = (['worse', 'better', 'new'] as const).flatMap((word) => {
    const note = word === 'worse' && lost > 0 ? ` (${lost} now without a score)` : '';
    return count(word) > 0 ? `${counted(count(word), 'view')} ${word}${note}` : [];
  });
  const scope = compared < results.length ? ` of the ${counted(compared, 'view')} that both scored` : '';
  const unlike = count('incomparable');
  const sentences = [
    views.length === 0 ? 'no change' : mean !== null && `${formatChange(mean)} in the mean${scope}`,
    listed(tally),
    unlike > 0 &&
      `${counted(unlike, 'view is', 'views are')} not compared, since the score's version or the settings changed`,
  ];
  return `${changes.sinceNamedRun ? 'Against the earlier run' : 'Since the last run'}: ${sentences.filter(Boolean).join('. ')}.`;
}
