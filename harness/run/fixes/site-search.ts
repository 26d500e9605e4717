import { Site } from '../../../renderers/page/site.js';
import { ProjectFiles } from '../../../renderers/page/styles/project-files.js';
import { groupBy, highest, sum } from '../../explain/causes/numbers.js';
import type { PageAnalysis } from '../../explain/causes/page.js';
import { ClassLists } from '../../explain/fixes/classes/class-lists.js';
import { EditedFiles, inSources, type SourceEdit } from '../../explain/fixes/edited-files.js';
import { type Proposal, proposeEdits } from '../../explain/fixes/search.js';
import { Sources } from '../../explain/fixes/sources.js';
import { TrialView } from '../../explain/fixes/trial-view.js';
import { isAt } from '../../explain/fixes/tried-causes.js';
import type { ViewCause } from '../../model/causes.js';
import type { StyleLab } from '../../model/styles.js';
import { isUrl } from '../../system/files.js';
import type { Bench, FixableView, Retake } from './bench.js';
import { StatedValues } from './stated-values.js';

/** `views` are the ids of the views that its `gains` stand for. */
export type FoundEdit = SourceEdit<Proposal & { views: string[] }>;

/** Some edits, and views as they are with them. */
export interface Repair {
  files: EditedFiles<FoundEdit>;
  retakes: Retake[];
}

/** Draws views with these files. Undefined where that is no improvement on `last`. */
type Check = (files: Repair['files'], last: Repair) => Promise<Retake[] | undefined>;

const MAX_ROUNDS = 5;
const SEARCHED_WIDTHS = 4;
/** A right value can uncover a small error that it had made up for. */
const SETBACK = { points: 0.1, share: 0.1 };

const totalOf = (retakes: Retake[]): number => sum(retakes, ({ score }) => score);

/** Pages that may share stylesheets are searched one after the other, the worst first, and checked together. */
export async function repairSite(views: FixableView[], bench: Bench): Promise<Repair & { sources: Sources[] }> {
  const retakes = views.map((view) => ({ view, score: view.measurement.score as number }));
  let repair: Repair = { files: new EditedFiles(), retakes };
  const scoreOf = (view: FixableView): number => repair.retakes[views.indexOf(view)].score;
  const pages = [...groupBy(views, ({ pair }) => pair.candidate.source.location).values()];
  const all: Sources[] = [];
  for (const page of pages.sort((a, b) => sum(b, scoreOf) - sum(a, scoreOf))) {
    if (sum(page, scoreOf) === 0 || bench.isSpent()) continue;
    const searched = searchedOf(page, scoreOf);
    const unedited = await bench.retake(searched, new EditedFiles(), { keepsOpen: true });
    if (!unedited.every(({ lab }) => lab)) continue;
    const sources = await sourcesOf(unedited);
    all.push(sources);
    const { files } = repair;
    const start = files.edits.length > 0 ? await bench.retake(searched, files, { keepsOpen: true }) : unedited;
    const found = await climb({ files, retakes: start }, sources, bench);
    const holdsEverywhere: Check = async (edited, last) => {
      const isWorse = (retake: Retake): boolean =>
        retake.score > scoreOf(retake.view) * (1 + SETBACK.share) + SETBACK.points ||
        (!page.includes(retake.view) && edited.edits.some((edit) => breaks(edit, retake)));
      const known = found.files.edits.every((edit) => has(edited.edits, edit)) ? found.retakes : [];
      const rest = views.filter((view) => !known.some((each) => each.view === view));
      const hasOtherPages = pages.length > 1;
      const drawn = [
        ...known,
        ...(known.some(isWorse)
          ? []
          : await (hasOtherPages ? bench.retake(rest, edited) : bench.score(rest, await edited.trial(), isWorse))),
      ];
      if (drawn.some(isWorse) || totalOf(drawn) >= totalOf(last.retakes)) return undefined;
      return drawn.sort((a, b) => views.indexOf(a.view) - views.indexOf(b.view));
    };
    const made = found.files.edits.filter((edit) => !has(files.edits, edit));
    repair = await sift(repair, made, holdsEverywhere, bench);
    if (pages.length > 1) bench.forgetOriginals();
  }
  const { files } = repair;
  const unexplained = files.edits.length > 0 ? repair.retakes.filter(({ found }) => !found) : [];
  const explained = await bench.retake(
    unexplained.map(({ view }) => view),
    files,
  );
  return { files, retakes: repair.retakes.map((each) => explained[unexplained.indexOf(each)] ?? each), sources: all };
}

function sourcesOf(retakes: Retake[]): Promise<Sources> {
  const { pair, settings } = retakes[0].view;
  const { location } = pair.candidate.source;
  const page = isUrl(location) ? undefined : { path: location, root: new Site(location, settings.render).root };
  const views = openViews(retakes).map(({ page, lab }) => ({ styles: page.evidence.dom.page, lab }));
  return Sources.of(views, new ProjectFiles(settings.render, page?.root), page);
}

function openViews(retakes: Retake[]): { page: PageAnalysis; lab: StyleLab }[] {
  return retakes.map(({ page, lab }) => ({ page: page as PageAnalysis, lab: lab as StyleLab }));
}

function has(edits: FoundEdit[], edit: FoundEdit): boolean {
  return edits.some(({ key, value }) => key === edit.key && value === edit.value);
}

/** The worst, and others spread from the narrowest to the widest. */
function searchedOf(views: FixableView[], scoreOf: (view: FixableView) => number): FixableView[] {
  if (views.length <= SEARCHED_WIDTHS) return views;
  const widthOf = ({ measurement }: FixableView): number => measurement.sizes?.original.width ?? 0;
  const picked = [highest(views, scoreOf) as FixableView];
  while (picked.length < SEARCHED_WIDTHS) {
    const rest = views.filter((view) => !picked.includes(view));
    picked.push(
      highest(rest, (view) =>
        Math.min(...picked.map((each) => Math.abs(Math.log(widthOf(view) / widthOf(each))))),
      ) as FixableView,
    );
  }
  return picked;
}

/**
 * Each round matches anew, and so sees what the faults of the last one hid. It may set one view back, which the next
 * can make good. `start` has its pages open.
 */
async function climb(start: Repair, sources: Sources, bench: Bench): Promise<Repair> {
  const searched = start.retakes.map(({ view }) => view);
  const views = searched.map(({ measurement }) => measurement.id);
  const [failed, refused]: FoundEdit[][] = [[], []];
  const stated = new StatedValues();
  let repair = start;
  const lowersTotal: Check = async (files, last) => {
    const drawn = await bench.score(searched, await files.trial());
    const isDrawn = (edit: FoundEdit): boolean =>
      edit.sources !== sources || drawn.some(({ styles }) => styles && files.isDrawn(edit, styles));
    return totalOf(drawn) < totalOf(last.retakes) && files.edits.every(isDrawn) ? drawn : undefined;
  };
  for (let round = 0; round < MAX_ROUNDS && totalOf(repair.retakes) > 0 && !bench.isSpent(); round++) {
    if (!repair.retakes[0].lab)
      repair = { ...repair, retakes: await bench.retake(searched, repair.files, { keepsOpen: true }) };
    const open = repair.retakes;
    if (!open.every(({ lab }) => lab)) break;
    await stated.draw(open, repair.files, bench);
    const { files } = repair;
    const lists = new ClassLists(sources.lists, (list) => files.textOf(list));
    const proposals = await proposeEdits(
      await TrialView.open(openViews(open), sources, lists, stated.borneOut),
      bench,
      refused,
    );
    if (proposals.length === 0) break;
    const edits = proposals.map((proposal) => inSources({ ...proposal, views }, sources));
    repair = await sift(repair, edits, lowersTotal, bench);
    // Other faults can hide the gain of a right edit, so it gets a second round once some of those are fixed.
    for (const edit of edits.filter((each) => !has(repair.files.edits, each))) {
      (repair.files === files || has(failed, edit) ? refused : failed).push(edit);
    }
  }
  return repair;
}

/** Takes all the edits if they pass together, and else what passes of each half. So one bad edit costs no good one. */
async function sift(start: Repair, edits: FoundEdit[], check: Check, bench: Bench): Promise<Repair> {
  // What moves nothing goes first. The rest goes from the top down, since an error shifts all that lies below it.
  const groups = [...groupBy(edits, ({ group }) => group).values()].sort((a, b) => a[0].top - b[0].top || 0);
  const take = async (last: Repair, some: FoundEdit[][]): Promise<Repair> => {
    if (some.length === 0 || (some !== groups && bench.isSpent({ forChecks: true }))) return last;
    const files = new EditedFiles<FoundEdit>([...last.files.edits, ...some.flat()]);
    const retakes = await check(files, last);
    if (retakes || some.length === 1) return retakes ? { files, retakes } : last;
    const half = Math.ceil(some.length / 2);
    return take(await take(last, some.slice(0, half)), some.slice(half));
  };
  return take(start, groups);
}

/** Whether a value that was right in a view is now blamed there, which the gains of other edits would hide. */
function breaks(edit: FoundEdit, { view, found }: Retake): boolean {
  const blames = ({ cost, declarations = [] }: ViewCause): boolean =>
    cost > SETBACK.points && declarations.length === 1 && isAt(declarations[0], edit);
  const wasNamed = view.measurement.causes?.some(({ declarations }) =>
    declarations?.some((place) => isAt(place, edit)),
  );
  return !wasNamed && Boolean(found?.causes?.some(blames));
}
