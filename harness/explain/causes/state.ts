import { MAX_VIEW_CAUSES, type ViewExplanation } from '../../model/causes.js';
import type { Region } from '../../model/regions.js';
import { describeState, type State } from '../../model/states.js';
import { groupBy, rounded, sum } from './numbers.js';

/** The causes of a state name no CSS: the rule in force is the one for the page at rest, and is right as it is. */
export function explainState(state: State, regions: Region[], score: number): ViewExplanation {
  const keyOf = ({ kind, colours }: Region): string => `state|${state.name}|${colours ? colours.original : kind}`;
  const causes = [...groupBy(regions, keyOf)].map(([key, alike]) => {
    const [{ x, y, width, height, hint, boxes }] = alike;
    const box = boxes?.original ?? boxes?.candidate ?? { x, y, width, height };
    return {
      kind: 'state' as const,
      key,
      hint: `In the state "${state.name}" (${describeState(state)}), ${hint}`,
      cost: rounded(
        sum(alike, ({ cost }) => cost),
        3,
      ),
      region: regions.indexOf(alike[0]),
      box,
      candidateBox: boxes?.candidate ?? box,
    };
  });
  return { causes: causes.sort((a, b) => b.cost - a.cost).slice(0, MAX_VIEW_CAUSES), byContent: { state: score } };
}
