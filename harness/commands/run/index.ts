import { FidelityError } from '../../model/errors.js';
import type { Report } from '../../model/results.js';
import { loadProject } from '../../plan/config.js';
import { checkOptions } from '../arguments.js';
import { errorReport } from '../check.js';
import { type RunOptions, runProject } from './project.js';

/** Scores the corpus and gives each view its verdict. Whatever prevents that is in the report, with the status `error`. */
export async function run(options: RunOptions = {}): Promise<Report> {
  try {
    checkOptions('run', options);
    if (options.reveal && !options.holdout) throw new FidelityError('usage', '--reveal goes with --holdout.');
    if (options.holdout && (options.shard ?? options.queue) !== undefined) {
      throw new FidelityError(
        'usage',
        'The holdout stays on one machine, so --holdout takes no --shard and no --queue.',
      );
    }
    if (options.fixes && options.holdout) {
      throw new FidelityError('usage', 'Fixes are never tried on the holdout, so --holdout takes no --fixes.');
    }
    if (options.fixes && (options.shard ?? options.queue) !== undefined) {
      throw new FidelityError(
        'usage',
        'Fixes are tried on all views together, so --fixes takes no --shard and no --queue.',
      );
    }
    const project = await loadProject(options);
    if (options.holdout) return await (await import('../holdout/index.js')).runHoldout(project, options);
    if (options.guarded) return await (await import('./guarded.js')).runGuarded(project, options);
    return await runProject(project, options);
  } catch (error) {
    return errorReport(error);
  }
}
