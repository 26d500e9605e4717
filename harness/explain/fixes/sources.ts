import { resolve } from 'node:path';
import { isTailwindOutput, type ProjectFiles } from '../../../renderers/page/styles/project-files.js';
import type { Host } from '../../../renderers/renderer.js';
import type { PageStyles, StyleLab, StyleRule } from '../../model/styles.js';
import { digestOf } from '../../system/digest.js';
import { type ClassList, namesIn, readClassLists } from './classes/class-lists.js';
import { tailwindOf } from './classes/tailwind.js';
import { classesIn, classOf, Utilities, type Utility } from './classes/utilities.js';

/** What the user writes of one page, as it is without any edit. */
export class Sources {
  private readonly classes = new Map<string, string | undefined>();

  private constructor(
    readonly files: ProjectFiles,
    /** The rules that may be edited, by id. */
    readonly rules: Map<string, StyleRule>,
    /** The texts that the page got, by digest. */
    readonly sheets: Map<string, string>,
    readonly end: PageStyles['end'],
    readonly utilities: Utilities,
    readonly lists: ClassList[],
  ) {}

  /** `views` show the page at several widths. `page` is given for a local one, and `run` where the project's code may run. */
  static async of(
    views: { styles: PageStyles; lab: StyleLab }[],
    files: ProjectFiles,
    page?: { path: string; root: string },
    run?: Host['run'],
  ): Promise<Sources> {
    const served = await Promise.all(views.map(({ lab }) => lab.served()));
    const sheets = [...new Set(served.flatMap((each) => each.sheets))];
    const paths = new Set(
      views.flatMap(({ styles }) => [...styles.rules, styles.end].flatMap((each) => (each?.served && each.path) || [])),
    );
    const barred = [...paths].filter((path) => files.source(resolve(files.folder, path)) === undefined);
    const rules = views
      .flatMap(({ styles }) => styles.rules)
      .filter(({ end, path }) => end !== undefined && !barred.includes(path as string));
    const { end } = views[0].styles;
    const own = new Set(rules.flatMap(({ matches }) => matches.flatMap(({ selector }) => classesIn(selector))));
    const { isLocal } = served[0];
    const tailwind = run && isLocal && sheets.some(isTailwindOutput) ? await tailwindOf(files, run) : undefined;
    const utilities = await Utilities.of(sheets, own, tailwind);
    const asked = served.flatMap((each) => each.paths);
    const hasLists = isLocal && utilities.inSheets.size > 0;
    return new Sources(
      files,
      new Map(rules.map((rule) => [rule.id, rule])),
      new Map(sheets.map((text) => [digestOf(text), text])),
      end && !barred.includes(end.path) ? end : undefined,
      utilities,
      hasLists ? await readClassLists(files, page, asked, (name) => utilities.inSheets.has(name)) : [],
    );
  }

  /** A rule that no file can take is offered only where there is no patch that it would be missing from. */
  get takesNewRules(): boolean {
    return this.end !== undefined || (this.rules.size === 0 && this.lists.length === 0);
  }

  /** Whether a fix could reach what a rule with this selector sets. */
  reaches(selector: string): boolean {
    const name = this.utilities.named(classOf(selector))?.name;
    const isWritten = [...this.rules.values()].some((rule) => rule.selector === selector);
    return isWritten || (name ? this.lists.some(({ written }) => namesIn(written).includes(name)) : this.takesNewRules);
  }

  isEditable({ id }: StyleRule): boolean {
    return this.rules.has(id);
  }

  /** The utility class by which a rule applies, to one node or to any. */
  utilityOf({ matches }: StyleRule, node?: number): Utility | undefined {
    const selector = matches.find(({ nodes }) => node === undefined || nodes.includes(node))?.selector ?? '';
    if (!this.classes.has(selector)) this.classes.set(selector, classOf(selector));
    const utility = this.utilities.named(this.classes.get(selector));
    return this.utilities.usesTailwind || selector === `.${utility?.name}` ? utility : undefined;
  }

  /** Whether a new rule for it is what the author would write. With Tailwind, that is only one for a class of their own. */
  maySelect(selector: string): boolean {
    const names = classesIn(selector);
    if (!this.takesNewRules || names.some((name) => this.utilities.named(name))) return false;
    return !this.utilities.usesTailwind || [...this.rules.values()].some((rule) => rule.selector === selector);
  }
}
