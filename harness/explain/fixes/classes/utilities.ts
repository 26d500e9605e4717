import selectorParser from 'postcss-selector-parser';
import { type ParsedRule, parseSheet } from '../../../../renderers/page/styles/parse.js';
import { isTailwindOutput } from '../../../../renderers/page/styles/project-files.js';
import type { Declaration } from '../../../model/styles.js';
import { groupBy } from '../../causes/numbers.js';
import { partsIn } from '../../css/cascade.js';
import type { Tailwind } from './tailwind.js';

/** A class that stands for one step of a scale, such as `mb-4` or `md:text-lg`. */
export interface Utility {
  name: string;
  /** The same for classes that can stand in for each other. */
  family: string;
  /** Its condition: Tailwind's prefix, such as `md:`, or else its media query. */
  variant: string;
  /** It styles the children of its element, as `space-y-4` does. */
  isOnChildren: boolean;
  declarations: Declaration[];
  longhands: string[];
}

const MOST_DECLARATIONS = 4;
const LEAST_STEPS = 3;

/** The utility classes in a page's stylesheets, and the others that its Tailwind could make. */
export class Utilities {
  readonly usesTailwind: boolean;
  readonly inSheets = new Map<string, Utility>();
  private readonly families: Map<string, Utility[]>;
  private readonly ofTheme: Map<string, Utility>;
  /** The names of all classes in Tailwind's sheets. */
  private readonly generated: string[] = [];

  /** `own` are classes whose rules the user writes. */
  constructor(
    sheets: string[],
    own: Set<string>,
    private readonly theme?: { css: string; cssFor: Tailwind },
  ) {
    this.usesTailwind = sheets.some(isTailwindOutput);
    for (const text of sheets) {
      const isTailwind = isTailwindOutput(text);
      const found = utilitiesIn(parseSheet(text).rules, isTailwind);
      if (isTailwind) this.generated.push(...found.map(({ name }) => name));
      for (const utility of isTailwind ? found.filter(({ name }) => !own.has(name)) : scalesAmong(found)) {
        this.inSheets.set(utility.name, utility);
      }
    }
    const ofTheme = theme ? utilitiesIn(withVariablesResolved(parseSheet(theme.css, { keep: false }).rules), true) : [];
    this.ofTheme = new Map(ofTheme.map((each) => [each.name, each]));
    // An arbitrary value is no step of the theme.
    const steps = [...ofTheme, ...this.inSheets.values()].filter(({ name }) => !/[[(]/.test(name));
    this.families = groupBy(new Map(steps.map((each) => [each.name, each])).values(), ({ family }) => family);
  }

  static async of(sheets: string[], own: Set<string>, tailwind?: Tailwind): Promise<Utilities> {
    return new Utilities(sheets, own, tailwind && { css: await tailwind(), cssFor: tailwind });
  }

  named(name: string | undefined): Utility | undefined {
    if (name === undefined) return undefined;
    const variant = variantOf(name);
    const base = this.inSheets.has(name) ? undefined : this.ofTheme.get(name.slice(variant.length));
    return base ? { ...base, name, variant } : this.inSheets.get(name);
  }

  siblings(family: string, variant: string): Utility[] {
    const all = this.families.get(family) ?? [];
    if (!this.theme || !/^$|:$/.test(variant)) return all.filter((each) => each.variant === variant);
    return all.filter((each) => !each.variant).map((each) => ({ ...each, name: variant + each.name, variant }));
  }

  /** For each number of longhands, the family with the shortest name that sets this one: `mt-`, `my-` and `m-`. */
  familiesFor(longhands: (string | undefined)[]): Utility[] {
    const fitting = [...this.families.values()]
      .map(([first]) => first)
      .filter((each) => !each.isOnChildren && each.longhands.some((name) => longhands.includes(name)))
      .sort((a, b) => a.longhands.length - b.longhands.length || a.name.length - b.name.length);
    return [...groupBy(fitting, (each) => each.longhands.length).values()].map(([first]) => first);
  }

  /** What a build would add for these classes. It repeats the page's, since their order decides between them. */
  async cssFor(names: string[]): Promise<string> {
    if (!this.theme || names.every((name) => this.inSheets.has(name))) return '';
    return this.theme.cssFor([...new Set([...this.generated, ...names])]);
  }
}

/** The class that a selector is for. Beside a variant's, such as `dark:bg-black`, there may be others. */
export function classOf(selector: string): string | undefined {
  const names = classesIn(selector);
  return names.length === 1 ? names[0] : names.find((name) => name.includes(':'));
}

export function classesIn(selector: string): string[] {
  const names: string[] = [];
  if (selector.includes('.'))
    selectorParser((root) => root.walkClasses(({ value }) => void names.push(value))).processSync(selector);
  return names;
}

function variantOf(name: string): string {
  return /^[^[(]*:/.exec(name)?.[0] ?? '';
}

function utilitiesIn(rules: ParsedRule[], isTailwind: boolean): Utility[] {
  const named = rules.flatMap((rule) =>
    rule.selectors.flatMap((selector) => {
      const name = (isTailwind ? selector.includes('.') : /^\.[\w-]+$/.test(selector)) && classOf(selector);
      return name ? { ...rule, name, isOnChildren: /[^\\]>/.test(selector) } : [];
    }),
  );
  return [...groupBy(named, ({ name }) => name)].map(([name, all]) => {
    const [{ media, isOnChildren }] = all;
    const written = all.filter((each) => `${each.media}` === `${media}`).flatMap((each) => each.declarations);
    const declarations = [...new Map(written.map((each) => [each.property, each])).values()];
    const longhands = declarations.flatMap((each) => (each.property.startsWith('--') ? [] : [...partsIn(each).keys()]));
    const family = [isTailwind ? isOnChildren : name.replace(/-[^-]*$/, ''), longhands.toSorted()].join('|');
    return {
      name,
      family,
      variant: isTailwind ? variantOf(name) : media.join(),
      isOnChildren,
      declarations,
      longhands,
    };
  });
}

/** In any other sheet, those that set the same few properties to several values, under names that start alike. */
function scalesAmong(classes: Utility[]): Utility[] {
  const valuesOf = ({ declarations }: Utility): string => declarations.map(({ value }) => value).join();
  const plain = classes.filter(
    ({ declarations, longhands }) => longhands.length > 0 && declarations.length <= MOST_DECLARATIONS,
  );
  return [...groupBy(plain, ({ family, variant }) => family + variant).values()]
    .filter((steps) => new Set(steps.map(valuesOf)).size >= LEAST_STEPS)
    .flat();
}

/** The page has only those variables of the theme that it uses. */
function withVariablesResolved(rules: ParsedRule[]): ParsedRule[] {
  const variables = new Map(
    rules
      .filter(({ selectors }) => selectors.includes(':root'))
      .flatMap(({ declarations }) => declarations.map(({ property, value }) => [property, value])),
  );
  const resolved = (value: string): string =>
    value.replace(/var\((--[\w-]+)\)/g, (use, name) => variables.get(name) ?? use);
  return rules.map((rule) => ({
    ...rule,
    declarations: rule.declarations.map((each) => ({ ...each, value: resolved(each.value) })),
  }));
}
