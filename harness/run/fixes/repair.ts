import { groupBy, sum } from '../../explain/causes/numbers.js';
import { EditedFiles, type SourceEdit } from '../../explain/fixes/edited-files.js';
import type { ProposedEdit } from '../../explain/fixes/search.js';
import type { Bench, Retake } from './bench.js';

/** `views` are the ids of the views that its `gains` stand for. */
export type FoundEdit = SourceEdit<ProposedEdit & { views: string[] }>;

/** Some edits, and views as they are with them. */
export interface Repair {
  files: EditedFiles<FoundEdit>;
  retakes: Retake[];
}

/** Draws views with these files. Undefined where that is no improvement on `last`. */
export type Check = (files: Repair['files'], last: Repair) => Promise<Retake[] | undefined>;

export const totalOf = (retakes: Retake[]): number => sum(retakes, ({ score }) => score);

export function has(edits: FoundEdit[], edit: FoundEdit): boolean {
  return edits.some(({ key, value }) => key === edit.key && value === edit.value);
}

/** Takes all the edits if they pass together, and else what passes of each half. So one bad edit costs no good one. */
export async function sift(start: Repair, edits: FoundEdit[], check: Check, bench: Bench): Promise<Repair> {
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
