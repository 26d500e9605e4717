import type { Host } from '../../renderers/renderer.js';
import type { Case } from '../plan/case.js';
import { collectingErrors, type Findings } from './findings.js';
import { OriginalProof, type OriginalView, viewsOf } from './originals.js';
import type { Scoreboard } from './scoreboard.js';
import type { CalibrateOptions, Calibration } from './types.js';

export const DEFAULT_SAMPLE = 4;

/** Renders every view twice, and plants every fault in a sample of them. */
export async function proveOriginals(
  cases: Case[],
  hosts: Host[],
  board: Scoreboard,
  findings: Findings,
  { sample = DEFAULT_SAMPLE, signal, onProgress }: CalibrateOptions,
): Promise<Calibration['views']> {
  const listed = new Map<Case, OriginalView[]>();
  for (const each of cases) {
    listed.set(each, (await collectingErrors(findings, each.id, signal, () => viewsOf(each, hosts[0], signal))) ?? []);
  }
  const chosen = sampleOf(listed, sample);
  const total = [...listed.values()].flat().length;
  const counts = { rendered: 0, planted: 0 };
  for (const [subject, views] of listed) {
    const proof = new OriginalProof(subject, hosts, board, findings);
    let isOwed = false;
    for (const view of views) {
      const wanted: boolean = isOwed || chosen.has(view);
      const isPlanted: boolean | undefined = await collectingErrors(findings, subject.id, signal, () =>
        proof.prove(view, wanted),
      );
      // A blank slide passes its turn to the next.
      isOwed = wanted && !isPlanted;
      counts.rendered += Number(isPlanted !== undefined);
      counts.planted += Number(isPlanted === true);
      onProgress?.({ done: counts.rendered, total, casesLeft: 0, id: `${subject.id}@${view.view}` });
    }
    await proof.close();
  }
  return counts;
}

/** Spread over each suite's cases, and over their views. */
function sampleOf(listed: Map<Case, OriginalView[]>, count: number): Set<OriginalView> {
  const chosen = new Set<OriginalView>();
  for (const suite of new Set([...listed.keys()].map((each) => each.suite))) {
    const cases = [...listed].flatMap(([each, views]) => (each.suite === suite && views.length > 0 ? [views] : []));
    const all = cases.flat();
    for (let index = 0; index < Math.min(count, all.length); index++) {
      const views = cases[Math.floor((index * cases.length) / Math.min(count, cases.length)) % cases.length];
      const preferred = views[Math.floor((index * (views.length - 1)) / Math.max(1, count - 1))];
      chosen.add([preferred, ...views, ...all].find((view) => !chosen.has(view)) as OriginalView);
    }
  }
  return chosen;
}
