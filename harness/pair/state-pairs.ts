// The views of a page in its states. Each is judged against the view of the same width at rest.
import { isSvg, kindOf } from '../../renderers/kinds.js';
import type { State } from '../model/states.js';
import { nameAtRest, nameOfView, stateInName, widthInName } from '../model/view-names.js';
import type { Case, Settings } from '../plan/case.js';
import { shown } from '../system/files.js';
import { inNaturalOrder } from '../system/text.js';
import type { Pair, Side, Unpaired } from './pair.js';

/** A view of a page that takes any width. */
export interface PageView {
  view: string;
  width: number;
  state?: State;
}

/** By width, each followed by its states. `atRest` may add the widths of `auto`, which have none. */
export function pageViews({ widths, states = [] }: Settings, atRest = widths.fixed): PageView[] {
  const inStates = states.flatMap(({ widths: own = widths.fixed, cases: _cases, ...state }) =>
    own.map((width) => ({ view: nameOfView(width, state.name), width, state })),
  );
  return [...atRest.map((width) => ({ view: String(width), width })), ...inStates].sort((a, b) => a.width - b.width);
}

/** Where one side is a page and the other a folder of screenshots, those named `390+menu` become views of that state. */
export function withStates(pairs: (Pair | Unpaired)[], { settings, original, candidate }: Case): (Pair | Unpaired)[] {
  const byName = new Map(pairs.map((pair) => [pair.view, pair]));
  const manifest = pairs.flatMap((pair) => ('fault' in pair ? [] : (pair.original.manifest ?? [])))[0];
  const states = new Map([...(settings.states ?? []), ...(manifest?.states ?? [])].map((each) => [each.name, each]));
  const lacking = (view: string, what: string, advice: string): Unpaired => ({
    view,
    fault: 'other',
    code: 'state-screenshot-missing',
    fields: { view },
    message: `${shown(kindOf(original) === 'page' ? candidate : original)} has no screenshot of ${what}. ${advice}`,
  });
  const views = pairs.map((pair): Pair | Unpaired => {
    const defined = states.get(stateInName(pair.view) ?? '');
    if (!defined || 'fault' in pair) return pair;
    const { name, steps, colorScheme } = defined;
    const rest = byName.get(nameAtRest(pair.view));
    if (rest)
      return 'fault' in rest ? { ...rest, view: pair.view } : { ...pair, state: { name, steps, colorScheme }, rest };
    return lacking(pair.view, `the page at rest beside ${pair.view}`, `Add one named ${nameAtRest(pair.view)}.`);
  });
  const widths = pairs.flatMap(({ view }) => widthInName(view) ?? []);
  const isShot = (name: string, width?: number): boolean =>
    pairs.some(({ view }) => stateInName(view) === name && (width === undefined || widthInName(view) === width));
  const unshot = (widths.length > 0 ? (settings.states ?? []) : []).flatMap(({ name, widths: own }) =>
    (own?.filter((width) => !isShot(name, width)) ?? (isShot(name) ? [] : [widths[0]])).map((width) => {
      const view = nameOfView(width, name);
      return lacking(view, `the state "${name}"`, `Add one named ${view}, or capture the page again with --force.`);
    }),
  );
  return states.size > 0 ? [...views, ...unshot].sort(byWidth) : views;
}

/** A state that no view stands for would go unchecked without a word. */
export function checkStatesAreViews(views: (Pair | Unpaired)[], { settings, original }: Case): Unpaired | undefined {
  const state = settings.states?.find(({ widths }) => widths?.length !== 0);
  const hasStates = views.some((each) => ('fault' in each ? !each.view || stateInName(each.view) : each.state));
  if (!state || hasStates) return undefined;
  return {
    view: '',
    fault: 'other',
    code: 'states-unusable',
    fields: { state: state.name },
    message:
      `The state "${state.name}" cannot be checked in ${shown(original)}: it needs a page on one side, and a page or screenshots by width on the other. ` +
      'Move it into a suite of pages, or give it "cases".',
  };
}

/** Views of one width share a loaded page, so they follow each other. */
function byWidth(a: { view: string }, b: { view: string }): number {
  const [first, second] = [a, b].map(({ view }) => widthInName(view));
  if (first === undefined || second === undefined) return inNaturalOrder(a.view, b.view);
  return first - second || inNaturalOrder(stateInName(a.view) ?? '', stateInName(b.view) ?? '');
}

/** A page's outline is checked in its narrowest and widest layout, and where a click may have brought more. */
export function withOutlineChecks(pairs: (Pair | Unpaired)[]): (Pair | Unpaired)[] {
  const pages = pairs.filter((pair): pair is Pair => !('fault' in pair) && hasOutlines(pair));
  const atRest = pages.filter(({ state, auto }) => !state && !auto);
  const opened = pages.filter(({ state }) => state?.steps.some((step) => 'click' in step));
  const checked = new Set<unknown>([atRest[0], atRest.at(-1), ...opened]);
  return pairs.map((pair) => (checked.has(pair) ? { ...pair, checksOutline: true } : pair));
}

/** Only a whole page, or a capture of one, is known to have one. */
function hasOutlines({ original, candidate }: Pair): boolean {
  const isPage = ({ source, viewSelector }: Side): boolean =>
    source.kind === 'page' && !viewSelector && !isSvg(source.location);
  return isPage(candidate) && (isPage(original) || original.manifest !== undefined);
}
