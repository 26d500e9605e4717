import { isSvg, kindOf } from '../../renderers/kinds.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics.js';
import { FidelityError } from '../model/errors.js';
import { shown } from '../system/files.js';
import { counted } from '../system/text.js';
import type { Case, Project } from './case.js';
import { planCases } from './cases.js';
import { ascending, type HeldOutWidths, readHeldOutWidths, WIDTHS_NAME } from './held-out-widths.js';
import type { SettingsInput } from './schema.js';
import { atHeldOutWidths } from './states.js';

/** What is held out. Nothing in `warnings` gives a name or a width away. */
export interface Holdout {
  /** Originals under the holdout's folder. */
  files: Case[];
  /** Visible pages, at their held-out widths alone. */
  atWidths: Case[];
  widths: HeldOutWidths;
  warnings: Diagnostic[];
}

export function takesAnyWidth({ original, settings }: Case): boolean {
  return kindOf(original) === 'page' && !isSvg(original) && !settings.render.viewSelector;
}

/** The names in widths.json that apply to a case. */
export function widthKeysOf({ suite, id }: Case, widths: HeldOutWidths): string[] {
  return [suite, id].filter((key) => Object.hasOwn(widths, key));
}

/** `visible` are the corpus's cases. Only with `namesFaults` may an error name a held-out file. */
export async function planHoldout(
  project: Project,
  visible: Case[],
  { namesFaults, overrides }: { namesFaults?: boolean; overrides?: SettingsInput } = {},
): Promise<Holdout> {
  const hidden = (what: string) => (error: unknown) => {
    if (namesFaults || !(error instanceof FidelityError)) throw error;
    throw new FidelityError('holdout-unusable', `${what} cannot be used. "fidelity run --holdout --reveal" says why.`);
  };
  const suites = [...new Set(visible.map(({ suite }) => suite))];
  const widths = await readHeldOutWidths(project).catch(hidden(`${shown(project.holdout)}/${WIDTHS_NAME}`));
  const found = await planCases(project, { from: 'holdout', filters: suites, overrides }).catch(
    hidden('A held-out file'),
  );
  const heldOut = (each: Case): number[] =>
    takesAnyWidth(each) ? widthKeysOf(each, widths).flatMap((key) => widths[key]) : [];
  const at = (each: Case, heldOut: number[], keepsOwn: boolean): Case => {
    const { widths, states } = each.settings;
    const fixed = ascending([...(keepsOwn ? widths.fixed : []), ...heldOut]);
    const own = {
      widths: { fixed, auto: keepsOwn && widths.auto, given: true },
      states: atHeldOutWidths(states, heldOut, keepsOwn),
    };
    return { ...each, settings: { ...each.settings, ...own } };
  };

  const files = found
    .filter(({ suite }) => suites.includes(suite))
    .map((each) => {
      if (takesAnyWidth(each)) return heldOut(each).length > 0 ? at(each, heldOut(each), true) : each;
      // Held-out screenshots are at other widths than those that a state names.
      return { ...each, settings: { ...each.settings, states: atHeldOutWidths(each.settings.states, [], false) } };
    });
  const taken = new Set(files.map(({ id }) => id));
  const seen = new Set<number>();
  const atWidths = visible.flatMap((each) => {
    const isSeen = (width: number): boolean => each.settings.widths.fixed.includes(width);
    for (const width of heldOut(each).filter(isSeen)) seen.add(width);
    const unseen = heldOut(each).filter((width) => !isSeen(width));
    return unseen.length > 0 && !taken.has(each.id) ? [at(each, unseen, false)] : [];
  });
  const used = new Set([...visible, ...files].filter(takesAnyWidth).flatMap((each) => widthKeysOf(each, widths)));
  const idle = Object.keys(widths).filter((key) => {
    const suite = key.split('/')[0];
    return !used.has(key) && (suites.includes(suite) || !Object.hasOwn(project.config.suites, suite));
  });
  const warnings = [
    seen.size > 0 &&
      diagnostic(
        'held-out-width-visible',
        `${counted(seen.size, 'held-out width is', 'held-out widths are')} in the config too, and left out.`,
        { count: seen.size },
      ),
    idle.length > 0 &&
      diagnostic(
        'held-out-name-unused',
        `${counted(idle.length, 'name')} in ${WIDTHS_NAME} fit no page. Screenshots exist only at their own widths: ` +
          'new held-out widths need the live page, and "fidelity capture".',
        { count: idle.length },
      ),
  ];
  return { files, atWidths, widths, warnings: warnings.filter((warning) => warning !== false) };
}

export async function hasHoldout(project: Project): Promise<boolean> {
  const { files, atWidths } = await planHoldout(project, await planCases(project));
  return files.length + atWidths.length > 0;
}
