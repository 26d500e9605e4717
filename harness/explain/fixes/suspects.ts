import { penalty } from '../causes/numbers.js';
import type { Dom } from '../css/dom.js';
import { addedTunables, DOWNWARD, SIDEWAYS, tunablesAt } from './css-tunables.js';
import type { LossTerm } from './layout-loss.js';
import type { TrialView } from './trial-view.js';
import type { Tunable } from './tunable.js';

const GLYPHS = ['font-size', 'font-weight', 'letter-spacing'];
const MAX_NEIGHBOURS = 24;
const MAX_TUNABLES = 70;
const MAX_EXTRA_TUNABLES = 30;
const NOTICEABLE = 1.2;

/** The tunables that can have caused the errors, by view and term, the likeliest first. */
export function suspects(views: TrialView[], errors: number[][]): Tunable[] {
  const found = new Map<string, { tunable: Tunable; blame: number }>();
  for (const [index, view] of views.entries()) {
    const { loss, page, cascade } = view;
    const blames = new Map<string, number>();
    for (const [at, term] of loss.terms.entries()) {
      const error = errors[index][at];
      if (Math.abs(error) < NOTICEABLE) continue;
      const [nodes, longhands] = suspectsOf(term, cascade.dom);
      for (const key of new Set(nodes.flatMap((node) => longhands.map((longhand) => `${node} ${longhand}`)))) {
        blames.set(key, (blames.get(key) ?? 0) + term.weight * penalty(error));
      }
    }
    for (const { kind, target } of page.findings)
      if (kind === 'columns' && target) blames.set(`${target.node} ${target.longhand}`, 100);
    for (const [key, blame] of blames) {
      const [node, longhand] = key.split(' ');
      for (const tunable of tunablesAt(view, Number(node), longhand)) {
        const known = found.get(tunable.id);
        const choices = [...new Set([...(known?.tunable.choices ?? []), ...tunable.choices])];
        found.set(tunable.id, {
          tunable: { ...(known?.tunable ?? tunable), choices },
          blame: (known?.blame ?? 0) + blame,
        });
      }
    }
  }
  const likeliest = [...found.values()]
    .filter(({ tunable, blame }) => blame > tunable.price)
    .sort((a, b) => a.tunable.price - b.tunable.price || b.blame - a.blame)
    .map(({ tunable }) => tunable);
  return [
    ...likeliest.filter(({ sides }) => !sides).slice(0, MAX_TUNABLES),
    ...likeliest.filter(({ sides }) => sides).slice(0, MAX_EXTRA_TUNABLES),
  ];
}

/**
 * New declarations: a bottom margin above each gap that is still wrong, the worst first, and one for each finding that
 * still holds.
 */
export function additions(views: TrialView[], errors: number[][]): Tunable[] {
  const wrong = views.map(({ loss }, view) =>
    loss.terms
      .map((term, at) => ({ term, error: Math.abs(errors[view][at]) }))
      .filter(({ error }) => error >= NOTICEABLE),
  );
  const belowBlocks = views
    .flatMap((view, index) => wrong[index].map((each) => ({ ...each, view })))
    .filter(({ term, error }) => term.about === 'between' && error >= 3 * NOTICEABLE)
    .sort((a, b) => b.term.weight * penalty(b.error) - a.term.weight * penalty(a.error))
    .flatMap(({ term, view }) => {
      const { dom } = view.cascade;
      const [above, below] = term.nodes.map((node) => dom.blockOf(node));
      return dom.holds(above, below) ? [] : addedTunables(view, above, 'margin-bottom');
    });
  const forFindings = views.flatMap((view, index) => {
    const suspects = wrong[index].map(({ term }) => suspectsOf(term, view.cascade.dom));
    const holds = (node: number, longhand: string): boolean =>
      suspects.some(
        ([nodes, names]) => (names.includes(longhand) || longhand.startsWith('grid')) && nodes.includes(node),
      );
    return view.page.findings.flatMap(({ target }) =>
      target && holds(target.node, target.longhand) ? addedTunables(view, target.node, target.longhand) : [],
    );
  });
  const distinct = (tunables: Tunable[]): Tunable[] => [
    ...new Map(tunables.map((tunable) => [tunable.id, tunable])).values(),
  ];
  return distinct([
    ...distinct(belowBlocks).slice(0, MAX_EXTRA_TUNABLES),
    ...distinct(forFindings).slice(0, MAX_TUNABLES),
  ]);
}

/** The nodes and longhands that can have caused an error. */
function suspectsOf({ about, nodes }: LossTerm, dom: Dom): [nodes: number[], longhands: string[]] {
  const [first, second] = nodes;
  if (about === 'drift') return [[], []];
  if (about === 'glyphs') return [nodes, GLYPHS];
  if (about === 'sideways') {
    const path = dom.pathUp(first);
    const rows = path.filter((node) => /flex|grid|table-row/.test(dom.style(node).display));
    return [[...path, ...rows.flatMap((row) => dom.children[row]).slice(0, MAX_NEIGHBOURS)], SIDEWAYS];
  }
  if (about !== 'between') return [nodes, [about]];
  const holder = dom.commonAncestor(first, second);
  const count = Math.min(MAX_NEIGHBOURS, Math.abs(second - first));
  const between = Array.from({ length: count }, (_, index) => Math.max(first, second) - index);
  return [[holder, ...dom.pathUp(first, second), ...dom.pathUp(second, first), ...between], DOWNWARD];
}
