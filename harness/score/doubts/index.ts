// A doubt marks a shape that the original is known to draw wrongly. Its appearance is not compared, but its presence
// and its words are.

import type { Layout } from '../../model/layout.js';
import type { Matching } from '../match/pairs.js';
import { findingOf, type PieceFinding } from '../measure/findings.js';
import type { Alignment } from '../text/align.js';
import { DoubtedArea } from './area.js';
import { DoubtedShape } from './shape.js';

export interface DoubtSplit {
  counted: PieceFinding[];
  /**
   * The findings that a doubt forgives. They keep only their boxes, since their offsets say nothing about their
   * neighbours.
   */
  doubted: PieceFinding[];
  /** The cells whose ground is in doubt. */
  cells: Set<number>;
}

export function sortOutDoubts(
  matching: Matching,
  findings: PieceFinding[],
  alignment: Alignment,
  layout?: Layout,
): DoubtSplit {
  const [doubted, cells, more] = [new Set<PieceFinding>(), new Set<number>(), [] as PieceFinding[]];
  for (const doubt of layout?.doubts ?? []) {
    const area = new DoubtedArea(matching.canvas, doubt, layout as Layout);
    const shape = new DoubtedShape(matching, area, alignment);
    if (!shape.isPresent(findings)) continue;
    for (const finding of findings) if (shape.forgive(finding)) doubted.add(finding);
    more.push(...shape.wrongWords(findings, doubted));
    for (const cell of area.cells) cells.add(cell);
  }
  return {
    counted: [...findings.filter((each) => !doubted.has(each)), ...more],
    doubted: [...doubted].map(({ kind, original, candidate }) => ({
      ...findingOf(kind, original, candidate, 0),
      isForgiven: true,
    })),
    cells,
  };
}
