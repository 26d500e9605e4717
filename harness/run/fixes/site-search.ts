import { dirname, join } from 'node:path';
import { Site } from '../../../renderers/page/site.js';
import { ProjectFiles } from '../../../renderers/page/styles/project-files.js';
import { groupBy, highest, sum } from '../../explain/causes/numbers.js';
import { EditedFiles } from '../../explain/fixes/edited-files.js';
import { Sources } from '../../explain/fixes/sources.js';
import { isAt } from '../../explain/fixes/tried-causes.js';
import type { ViewCause } from '../../model/causes.js';
import { isInside, isUrl } from '../../system/files.js';
import type { Bench, FixableView, Retake } from './bench.js';
import { openViews, repairPage } from './page-search.js';
import { type Check, type FoundEdit, has, type Repair, sift, totalOf } from './repair.js';

const SEARCHED_WIDTHS = 4;
/** A right value can uncover a small error that it had made up for. */
const SETBACK = { points: 0.1, share: 0.1 };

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
    const sources = await sourcesOf(unedited, views, bench);
    all.push(sources);
    const { files } = repair;
    const start = files.edits.length > 0 ? await bench.retake(searched, files, { keepsOpen: true }) : unedited;
    const found = await repairPage({ files, retakes: start }, sources, bench);
    const holdsEverywhere: Check = async (edited, last) => {
      const isWorse = (retake: Retake): boolean =>
        retake.score > scoreOf(retake.view) * (1 + SETBACK.share) + SETBACK.points ||
        (!page.includes(retake.view) && edited.edits.some((edit) => breaks(edit, retake)));
      const known = found.files.edits.every((edit) => has(edited.edits, edit)) ? found.retakes : [];
      const rest = views.filter((view) => !known.some((each) => each.view === view));
      // `breaks` needs the causes of other pages.
      const draw = async (): Promise<Retake[]> =>
        pages.length > 1 ? bench.retake(rest, edited) : bench.score(rest, await edited.trial(), isWorse);
      const drawn = known.some(isWorse) ? known : [...known, ...(await draw())];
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

/** An original is never a source, though it has the very classes that are looked for. */
function sourcesOf(retakes: Retake[], all: FixableView[], { host }: Bench): Promise<Sources> {
  const { pair, settings } = retakes[0].view;
  const { location } = pair.candidate.source;
  const page = isUrl(location) ? undefined : { path: location, root: new Site(location, settings.render).root };
  const views = openViews(retakes).map(({ page, lab }) => ({ styles: page.evidence.dom.page, lab }));
  const { project = process.cwd(), hiddenFolders } = settings.render;
  const originals = all.map((view) => view.pair.original.source.location).filter((path) => !isUrl(path));
  const hidden = [
    ...hiddenFolders,
    join(project, 'corpus'),
    ...new Set(originals.flatMap((path) => [path, dirname(path)])),
  ].filter((folder) => !isInside(folder, project) && !(page && isInside(folder, page.path)));
  // A guarded check runs no code of the agent's, but for what its server has run already.
  const run = settings.confined && page ? undefined : host.run;
  return Sources.of(views, new ProjectFiles({ project, hiddenFolders: hidden }, page?.root), page, run);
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

/** Whether a value that was right in a view is now blamed there, which the gains of other edits would hide. */
function breaks(edit: FoundEdit, { view, found }: Retake): boolean {
  const blames = ({ cost, declarations = [] }: ViewCause): boolean =>
    cost > SETBACK.points && declarations.length === 1 && isAt(declarations[0], edit);
  const wasNamed = view.measurement.causes?.some(({ declarations }) =>
    declarations?.some((place) => isAt(place, edit)),
  );
  return !wasNamed && Boolean(found?.causes?.some(blames));
}
