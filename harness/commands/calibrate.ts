import { join, resolve } from 'node:path';
import { PLOT_FILE, plotSvg } from '../calibrate/plot.js';
import { proveProject } from '../calibrate/prove.js';
import { DEFAULT_SAMPLE } from '../calibrate/sample.js';
import { storeProposal } from '../calibrate/store.js';
import type { CalibrateOptions, Calibration } from '../calibrate/types.js';
import { diagnostic, withWarnings } from '../model/diagnostics.js';
import { FidelityError } from '../model/errors.js';
import { SCORE_VERSION } from '../model/matches.js';
import type { Project } from '../plan/case.js';
import { planCases } from '../plan/cases.js';
import { loadProject } from '../plan/config.js';
import { withReportFolder } from '../report/folder.js';
import { writeOwnFiles } from '../report/own-files.js';
import { readSeal } from '../store/seal.js';
import { redactedData } from '../system/secrets.js';
import { checkOptions } from './arguments.js';
import { errorReport } from './check.js';

const RESULT_FILE = 'calibration.json';

export async function calibrate(options: CalibrateOptions = {}): Promise<Calibration> {
  try {
    checkOptions('calibrate', options);
    const { sample = DEFAULT_SAMPLE, write, search = true, out, cwd = '.' } = options;
    if (!Number.isInteger(sample) || sample < 1)
      throw new FidelityError('usage', '--sample is a whole number of views, from 1.');
    if (write && !search)
      throw new FidelityError('usage', '--write stores what the search finds, so it takes no --no-search.');
    const project = await loadProject(options);
    const target = out === undefined ? join(project.reports, 'calibration') : resolve(cwd, out);
    const prove = (
      subject: Project,
      more: CalibrateOptions,
      change = (same: Calibration) => same,
    ): Promise<Calibration> =>
      withReportFolder(
        { folder: target, isChosen: out !== undefined, names: [RESULT_FILE, PLOT_FILE] },
        async (folder) => {
          const calibration = redactedData(
            change(await proveProject(subject, { ...options, sample, search, ...more }, folder)),
          );
          await writeOwnFiles(folder, {
            [PLOT_FILE]: () => plotSvg(calibration),
            [RESULT_FILE]: () => `${JSON.stringify(calibration, null, 2)}\n`,
          });
          return calibration;
        },
      );
    const first = await prove(project, {});
    const { proposal } = first;
    if (!write || proposal?.state !== 'proposed' || first.status === 'error') return first;
    await storeProposal(project, await planCases(project, options), proposal);
    const next = (await readSeal(project)) ? '"fidelity seal", and "fidelity ratchet"' : '"fidelity ratchet"';
    const note = `The config changed. If it has ceilings, run ${next} with --raise '**' and a --reason.`;
    return await prove(await loadProject(options), { search: false }, (second) => ({
      ...withWarnings(second, [diagnostic('config-changed', note)]),
      proposal: { ...proposal, state: 'written' },
    }));
  } catch (error) {
    const { code, message = '' } = errorReport(error);
    const nothing = { problems: [], problemDiagnostics: [], warnings: [], unstable: [], fixtures: [], margin: null };
    return {
      format: 1,
      scoreVersion: SCORE_VERSION,
      status: 'error',
      folder: '',
      code,
      message,
      results: [],
      views: { rendered: 0, planted: 0 },
      ...nothing,
    };
  }
}
