import { rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { errorReport } from '../api/check.js';
import { withReportFolder } from '../api/report-folder.js';
import { readSeal } from '../judge/seal.js';
import type { Project } from '../plan/case.js';
import { planCases } from '../plan/cases.js';
import { loadProject } from '../plan/config.js';
import { FidelityError } from '../support/errors.js';
import { PLOT_FILE, plotSvg } from './plot.js';
import { proveProject } from './prove.js';
import { DEFAULT_SAMPLE } from './sample.js';
import { storeProposal } from './store.js';
import type { CalibrateOptions, Calibration } from './types.js';

const RESULT_FILE = 'calibration.json';

export async function calibrate(options: CalibrateOptions = {}): Promise<Calibration> {
  try {
    const { sample = DEFAULT_SAMPLE, write, search = true, out, cwd = '.' } = options;
    if (!Number.isInteger(sample) || sample < 1)
      throw new FidelityError('--sample is a whole number of views, from 1.');
    if (write && !search) throw new FidelityError('--write stores what the search finds, so it takes no --no-search.');
    const project = await loadProject(options);
    const target = out === undefined ? join(project.reports, 'calibration') : resolve(cwd, out);
    const prove = (
      subject: Project,
      more: CalibrateOptions,
      change = (same: Calibration) => same,
    ): Promise<Calibration> =>
      withReportFolder({ folder: target, isChosen: out !== undefined }, async (folder) => {
        for (const name of [RESULT_FILE, PLOT_FILE]) await rm(join(folder, name), { force: true });
        const calibration = change(await proveProject(subject, { ...options, sample, search, ...more }, folder));
        await writeFile(join(folder, PLOT_FILE), plotSvg(calibration));
        await writeFile(join(folder, RESULT_FILE), `${JSON.stringify(calibration, null, 2)}\n`);
        return calibration;
      });
    const first = await prove(project, {});
    const { proposal } = first;
    if (!write || proposal?.state !== 'proposed' || first.status === 'error') return first;
    await storeProposal(project, await planCases(project, options), proposal);
    const next = (await readSeal(project)) ? '"fidelity seal", and "fidelity ratchet"' : '"fidelity ratchet"';
    const note = `The config changed. If it has ceilings, run ${next} with --raise '**' and a --reason.`;
    return await prove(await loadProject(options), { search: false }, (second) => ({
      ...second,
      proposal: { ...proposal, state: 'written' },
      warnings: [...second.warnings, note],
    }));
  } catch (error) {
    const { message = '' } = errorReport(error);
    const nothing = { problems: [], warnings: [], unstable: [], fixtures: [], margin: null };
    return {
      format: 1,
      status: 'error',
      folder: '',
      message,
      results: [],
      views: { rendered: 0, planted: 0 },
      ...nothing,
    };
  }
}
