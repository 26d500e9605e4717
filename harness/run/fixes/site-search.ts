import { groupBy, highest, sum } from '../../explain/causes/numbers.js';
import type { PageAnalysis } from '../../explain/causes/page.js';
import { EditedFiles } from '../../explain/fixes/edited-files.js';
import { type Proposal, proposeEdits } from '../../explain/fixes/search.js';
import { TrialView } from '../../explain/fixes/trial-view.js';
import type { StyleLab } from '../../model/styles.js';
import type { Bench, FixableView, Retake } from './bench.js';

/** Edits that lower the score of a site, and its views as they are with them. */
export interface Repair {
  files: EditedFiles;
  /** In the order in which they were made, each with the ids of the views that its `gains` stand for. */
  proposals: (Proposal & { views: string[] })[];
  retakes: Map<FixableView, Retake>;
}

const MAX_ROUNDS = 4;
const SEARCHED_WIDTHS = 4;
/** A right value can uncover a small error that it had made up for. */
const SETBACK = { points: 0.1, share: 0.1 };

/** Pages that may share stylesheets are searched one after the other, the worst first, and checked together. */
export async function repairSite(views: FixableView[], bench: Bench): Promise<Repair> {
  let repair: Repair = { files: new EditedFiles(), proposals: [], retakes: new Map() };
  const scoreOf = (view: FixableView): number => repair.retakes.get(view)?.score ?? (view.measurement.score as number);
  const pages = [...groupBy(views, ({ pair }) => pair.candidate.source.location).values()];
  for (const page of pages.sort((a, b) => sum(b, scoreOf) - sum(a, scoreOf))) {
    if (sum(page, scoreOf) === 0 || bench.isSpent()) continue;
    const searched = searchedOf(page, scoreOf);
    const steps = await stepsFrom(repair, searched, bench);
    // The last step that holds at every width and on every page.
    for (const step of steps.reverse().slice(0, 2)) {
      const others = await bench.retake(
        views.filter((view) => !searched.includes(view)),
        step.files,
      );
      const all = [...step.retakes.values(), ...others];
      const isWorse = ({ view, score }: Retake): boolean =>
        score > scoreOf(view) * (1 + SETBACK.share) + SETBACK.points;
      if (all.some(isWorse) || sum(all, ({ score }) => score) >= sum(views, scoreOf)) continue;
      repair = { ...step, retakes: new Map(all.map((retake) => [retake.view, retake])) };
      break;
    }
    bench.forgetOriginals();
  }
  return repair;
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

/** Each round matches anew, and so sees what the faults of the last one hid. */
async function stepsFrom(start: Repair, searched: FixableView[], bench: Bench): Promise<Repair[]> {
  const steps: Repair[] = [];
  const totalOf = (retakes: Retake[]): number => sum(retakes, ({ score }) => score);
  const ids = searched.map(({ measurement }) => measurement.id);
  let retakes = await bench.retake(searched, start.files, { keepsOpen: true });
  while (steps.length < MAX_ROUNDS && totalOf(retakes) > 0 && retakes.every(({ lab }) => lab) && !bench.isSpent()) {
    const [last, before] = [steps.at(-1) ?? start, totalOf(retakes)];
    const pages = retakes.map(({ page }) => page as PageAnalysis);
    const names = pages.flatMap(({ findings, evidence }) =>
      findings.flatMap(({ target }) => (target ? evidence.dom.name(target.node) : [])),
    );
    const trialViews = await Promise.all(
      retakes.map(({ lab }, index) => TrialView.open(pages[index], lab as StyleLab, [...new Set(names)])),
    );
    const proposals = await proposeEdits(trialViews, bench);
    const count = steps.length;
    for (const some of subsetsOf(proposals)) {
      const files = last.files.with(some, pages[0].evidence.dom.page);
      retakes = await bench.retake(searched, files, { keepsOpen: true });
      if (totalOf(retakes) >= before) continue;
      steps.push({
        files,
        proposals: [...last.proposals, ...some.map((proposal) => ({ ...proposal, views: ids }))],
        retakes: new Map(retakes.map((retake) => [retake.view, retake])),
      });
      break;
    }
    if (steps.length === count) break;
  }
  return steps;
}

/** All of them, then the better half, then the best alone. */
function subsetsOf(proposals: Proposal[]): Proposal[][] {
  const counts = new Set([proposals.length, Math.ceil(proposals.length / 2), 1]);
  return proposals.length === 0 ? [] : [...counts].map((count) => proposals.slice(0, count));
}
