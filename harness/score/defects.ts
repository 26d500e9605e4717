// What the gate and the loop remember of a view: where its matches have a fault.

import { DEFECT_KINDS, type DefectKind, type Defects, formatPlaces, type Place } from '../model/defects.js';
import type { Match } from '../model/matches.js';
import { joinAreas, joinLines } from '../model/places.js';

const MOST_AREAS: Partial<Record<DefectKind, number>> = { style: 12, position: 12, shift: 3 };

export function defectsOf(matches: Match[]): Defects {
  const defects: Defects = {};
  for (const kind of DEFECT_KINDS) {
    const places = matches.filter((match) => hasDefect(match, kind)).map(placeOf);
    const most = MOST_AREAS[kind];
    // Critical defects stay piece by piece, since a single new one is a regression.
    const joined = most ? joinAreas(places, most) : kind === 'differs' ? joinLines(places) : places;
    if (joined.length > 0) defects[kind] = formatPlaces(joined);
  }
  return defects;
}

function hasDefect({ type, cost, defect, isSure }: Match, kind: DefectKind): boolean {
  if (kind === 'differs') return (type === 'lost' && !defect) || (type === 'paired' && !isSure);
  // A word in the colour of its ground is called changed, and is as gone as any.
  if (kind === 'lost' && type === 'lost' && defect === 'changed') return true;
  if (kind === 'style') return cost.style > 0 || (cost.added > 0 && !defect);
  return kind === 'position' || kind === 'shift' ? cost[kind] > 0 : defect === kind;
}

function placeOf({ original, candidate }: Match): Place {
  const { kind, x, y, width, height } = original ?? candidate;
  return {
    piece: kind,
    x: Math.round(x),
    y: Math.round(y),
    width: Math.max(1, Math.round(width)),
    height: Math.max(1, Math.round(height)),
  };
}
