import type { PageAnalysis } from '../../explain/causes/page.js';
import { ClassLists } from '../../explain/fixes/classes/class-lists.js';
import { inSources } from '../../explain/fixes/edited-files.js';
import { proposeEdits } from '../../explain/fixes/search.js';
import type { Sources } from '../../explain/fixes/sources.js';
import { TrialView } from '../../explain/fixes/trial-view.js';
import type { StyleLab } from '../../model/styles.js';
import type { Bench, Retake } from './bench.js';
import { type Check, type FoundEdit, has, type Repair, sift, totalOf } from './repair.js';
import { StatedValues } from './stated-values.js';

const MAX_ROUNDS = 5;

/**
 * Each round matches anew, and so sees what the faults of the last one hid. It may set one view back, which the next
 * can make good. `start` has its pages open.
 */
export async function repairPage(start: Repair, sources: Sources, bench: Bench): Promise<Repair> {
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

export function openViews(retakes: Retake[]): { page: PageAnalysis; lab: StyleLab }[] {
  return retakes.map(({ page, lab }) => ({ page: page as PageAnalysis, lab: lab as StyleLab }));
}
