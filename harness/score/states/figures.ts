// Joins the score of the areas that both sides change with the faults of their reactions.
import { areaOf, shareInside } from '../../model/boxes.js';
import { CRITICAL_KINDS } from '../../model/defects.js';
import type { Match, ScoreParts } from '../../model/matches.js';
import type { Region } from '../../model/regions.js';
import { NO_FAULTS, noCost, PARTS } from '../cost.js';
import { roundUp } from '../points.js';
import type { Figures } from '../types.js';

const PART_OF: Partial<Record<Region['kind'], keyof ScoreParts>> = { missing: 'lost', added: 'added' };

/** The cost of each of `reactions` is a share, which it takes of what the pieces leave. */
export function withReactions(figures: Figures, reactions: Region[]): Figures {
  const added = reactions.flatMap((region) => {
    // Where the pieces tell of the fault already, it is not charged twice.
    const told = figures.regions.filter((other) => region.kind === 'changed' && shareInside(other, region) > 0.3);
    const cost = region.cost * (100 - figures.score) - told.reduce((sum, other) => sum + other.cost, 0);
    return cost > 0 ? { ...region, cost: roundUp(cost) } : [];
  });
  if (added.length === 0) return figures;
  const regions = [...figures.regions, ...added].sort((a, b) => b.cost - a.cost);
  const rankOf = (index: number): number => regions.indexOf(figures.regions[index]);
  const matches = added.map((region) => matchOf(region, regions.indexOf(region)));
  const parts = { ...noCost(), ...figures.parts };
  for (const part of PARTS) parts[part] = roundUp(matches.reduce((sum, { cost }) => sum + cost[part], parts[part]));
  const defects = added.flatMap((region) => {
    const { critical: kind, hint, boxes } = region;
    return kind
      ? { kind, hint, box: boxes?.original ?? boxes?.candidate ?? region, region: regions.indexOf(region) }
      : [];
  });
  const areaOfAll = (some: Region[]): number => some.reduce((sum, region) => sum + areaOf(region), 0);
  return {
    ...figures,
    score: roundUp(added.reduce((sum, { cost }) => sum + cost, figures.score)),
    parts,
    regions,
    matches: [
      ...figures.matches.map((match) =>
        match.region === undefined ? match : { ...match, region: rankOf(match.region) },
      ),
      ...matches,
    ],
    criticalDefects: [
      ...defects,
      ...figures.criticalDefects.map((each) => ({ ...each, region: rankOf(each.region) })),
    ].sort((a, b) => CRITICAL_KINDS.indexOf(a.kind) - CRITICAL_KINDS.indexOf(b.kind)),
    defectArea: figures.defectArea + areaOfAll(added),
    lostArea: figures.lostArea + areaOfAll(added.filter(({ kind }) => kind === 'missing')),
  };
}

function matchOf({ kind, critical, cost: points, x, y, width, height }: Region, region: number): Match {
  const piece = { x, y, width, height, kind: 'change' as const };
  const cost = { ...noCost(), [PART_OF[kind] ?? 'style']: points };
  const priced = { weight: points, cost, faults: NO_FAULTS, isSure: true, defect: critical, region };
  if (kind === 'missing') return { type: 'lost', original: piece, expected: piece, ...priced };
  return kind === 'added'
    ? { type: 'added', candidate: piece, ...priced }
    : { type: 'area', original: piece, candidate: piece, ...priced };
}
