import { formatScore } from '../report/figures.js';
import { oneLine } from '../system/text.js';
import { escapeXml } from '../system/xml.js';
import type { Calibration, Fixture } from './types.js';
import { groupsOf } from './wording.js';

export const PLOT_FILE = 'margin.svg';
export const TICKS = [0, 1, 5, 10, 25, 50, 100];
const SIZE = { width: 760, left: 170, right: 30, top: 54, row: 28, bottom: 44 };
const COLOURS = { match: '#1a7f4b', fail: '#c62828', critical: '#8e24aa', region: '#b26a00', rank: '#2257d6' };

/** From 0 to 1. By the square root, since what matters happens near 0. */
export function placeOf(score: number): number {
  return Math.sqrt(Math.min(100, score) / 100);
}

export function passLinesOf(fixtures: Fixture[]): number[] {
  return [...new Set(fixtures.map(({ pass }) => pass))];
}

/** One row of dots for each fixture, with the margin as a band and the pass line across it. */
export function plotSvg({ fixtures, worstAcceptable, bestBad, margin }: Calibration): string {
  const groups = groupsOf(fixtures);
  const { width, left, right, top, row, bottom } = SIZE;
  const floor = top + groups.length * row;
  const x = (score: number): number => Number((left + placeOf(score) * (width - left - right)).toFixed(1));
  const text = (at: number, y: number, words: string, more = ''): string =>
    `<text x="${at}" y="${y}" ${more}>${escaped(words)}</text>`;
  const line = (score: number, style: string): string => `<path d="M${x(score)} ${top - 6}V${floor}" ${style}/>`;
  const [from, to] = [x(worstAcceptable?.score ?? 0), x(bestBad?.score ?? 0)].sort((a, b) => a - b);
  const parts = [
    `<rect width="100%" height="100%" fill="#fff"/>`,
    margin === null
      ? ''
      : `<rect x="${from}" y="${top - 6}" width="${to - from}" height="${floor - top + 6}" fill="${margin > 0 ? '#e3f4ea' : '#fde4e4'}"/>`,
    ...TICKS.flatMap((tick) => [
      line(tick, 'stroke="#ddd"'),
      text(x(tick), floor + 16, String(tick), 'text-anchor="middle"'),
    ]),
    ...passLinesOf(fixtures).flatMap((pass) => [
      line(pass, 'stroke="#222" stroke-dasharray="4 3"'),
      text(x(pass), top - 11, `pass line ${pass}`, 'text-anchor="middle"'),
    ]),
    ...groups.flatMap((group, index) => {
      const y = top + (index + 0.5) * row;
      const colour = COLOURS[group[0].expects];
      const dots = group.map(
        ({ id, score, holds }) =>
          `<circle cx="${x(score)}" cy="${y}" r="5" fill="${holds ? colour : '#fff'}" fill-opacity=".6" stroke="${colour}" ` +
          `stroke-width="${holds ? 0 : 2}"><title>${escaped(id)}: ${formatScore(score)}</title></circle>`,
      );
      return [text(left - 14, y + 4, group[0].name, `text-anchor="end" fill="${colour}"`), ...dots];
    }),
    text(12, 20, margin === null ? 'No margin' : `Margin ${margin.toFixed(2)}`, 'font-weight="bold" font-size="15"'),
    text(
      12,
      floor + 36,
      'Green must pass, red and purple must fail, amber must give a region, and blue must beat gutted. A hollow dot does not.',
      'fill="#555"',
    ),
  ];
  const frame = `xmlns="http://www.w3.org/2000/svg" width="${width}" height="${floor + bottom}" font-family="sans-serif" font-size="12"`;
  return `<svg ${frame}>\n${parts.filter(Boolean).join('\n')}\n</svg>\n`;
}

function escaped(words: string): string {
  return escapeXml(oneLine(words));
}
