// The support table, as text.
import type { Support } from '../model/features.js';
import type { Report } from '../model/results.js';
import { formatScore } from './figures.js';

export const SUPPORT_KEY =
  "right: shapes that show no error that the feature could explain. cost: its causes' part of the mean";
export const SUPPORT_FIGURES = ['shapes', 'files', 'right', 'cost'];

export function supportTable({ features = [] }: Report): { head: string[]; rows: string[][] } {
  const columns: Record<string, (row: Support) => string> = {
    ...(features.some(({ suite }) => suite !== features[0].suite) && { suite: ({ suite }: Support) => suite }),
    feature: ({ feature, variant }) => (variant === undefined ? feature : `${feature}: ${variant}`),
    shapes: ({ shapes }) => String(shapes),
    files: ({ files }) => String(files),
    right: ({ right }) => String(right),
    cost: ({ cost }) => (cost > 0 ? formatScore(cost) : ''),
  };
  return { head: Object.keys(columns), rows: features.map((row) => Object.values(columns).map((cell) => cell(row))) };
}
