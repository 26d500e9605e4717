import { MessageChannel, parentPort } from 'node:worker_threads';
import { workerData } from 'piscina';
import type { HostSettings } from '../../../renderers/host.js';
import { ProgramCrash } from '../../model/errors.js';
import { listPairs } from '../../pair/case-pairs.js';
import { faultOf, type Pair } from '../../pair/pair.js';
import { OpenSources } from '../../pair/sources.js';
import { tuneCompiler } from '../../system/compiler.js';
import { RenderingCache } from '../cache/renderings.js';
import { ViewCache } from '../cache/views.js';
import { measureView, type ViewOutcome } from '../measure-view.js';
import { savePictures } from '../pictures.js';
import { unmeasured } from '../unmeasured.js';
import { borrowHost } from './host-link.js';
import type { MeasureJob, PostedJob } from './jobs.js';

const { port1, port2 } = new MessageChannel();
parentPort?.postMessage({ host: port2 }, [port2]);
const host = borrowHost(port1, workerData as HostSettings);

export default async function work({ port, ...job }: PostedJob): Promise<void> {
  port.postMessage({ started: true });
  if (job.type === 'listPairs') port.postMessage({ item: await listPairs(job.subject, host, job.failure) });
  else await measure(job, (item) => port.postMessage({ item }));
  port.postMessage({ ended: true });
}

async function measure(job: MeasureJob, post: (outcome: ViewOutcome) => void): Promise<void> {
  const { subject, pairs, unclaimed, folder, cache } = job;
  const views = cache && new ViewCache(cache, subject, folder);
  const renderings = cache && views && new RenderingCache(views.store, cache.environment, cache.out?.folder);
  const sources = new OpenSources(subject.settings, host, renderings);
  const attempt = async (pair: Pair, isLast: boolean): Promise<ViewOutcome> => {
    try {
      const outcome = savePictures(await measureView(pair, subject.settings, sources), subject, pair.view, folder);
      await views?.write(pair, outcome);
      return outcome;
    } catch (error) {
      if (!(error instanceof ProgramCrash)) {
        const [original, candidate] = [
          await sources.loadedAtFault('original'),
          await sources.loadedAtFault('candidate'),
        ];
        return { ...unmeasured(faultOf(error)), loaded: { original, candidate } };
      }
      await sources.close();
      return isLast ? unmeasured(faultOf(error)) : attempt(pair, true);
    }
  };
  for (const pair of pairs) {
    post(await attempt(pair, false));
    tuneCompiler();
    if (unclaimed && Atomics.sub(unclaimed, 0, 1) <= 0) break;
  }
  await sources.close();
}
