import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FidelityError, messageOf } from '../../model/errors.js';
import type { Project } from '../../plan/case.js';
import { pathFrom } from '../../plan/settings.js';
import { listFiles, shown, statOrNothing } from '../../system/files.js';
import { decodeText, listed } from '../../system/text.js';
import { configuredCritics, type ModelCritic } from '../configured.js';
import { askModel } from './ask.js';

const MAX_LABELS = 500;
const LEAST_AGREEMENT = 0.8;

/** How well one model critic agrees with the user's labelled diffs. */
export interface Agreement {
  critic: string;
  /** `fail` below 80% for either label, `skipped` without labels, and `error` where a diff got no verdict. */
  status: 'pass' | 'fail' | 'error' | 'skipped';
  /** The outcome in a sentence or two, with the next step. */
  message: string;
  total: number;
  agreed: number;
  /** Diffs labelled `fail` that the model passed, and the reverse. */
  missed: string[];
  falseAlarms: string[];
}

/** One entry for each model critic of the project. */
export async function measureAgreement(
  project: Project,
  { signal }: { signal?: AbortSignal } = {},
): Promise<Agreement[]> {
  const agreements: Agreement[] = [];
  for (const critic of configuredCritics(project.config).models) {
    const nothing = { critic: critic.name, total: 0, agreed: 0, missed: [], falseAlarms: [] };
    try {
      const message = `The critic ${critic.name} has no "labels", so nothing shows that it judges as you would.`;
      agreements.push(
        critic.labels ? await agreementOf(critic, project, signal) : { ...nothing, status: 'skipped', message },
      );
    } catch (error) {
      signal?.throwIfAborted();
      agreements.push({ ...nothing, status: 'error', message: `The critic ${critic.name}: ${messageOf(error)}` });
    }
  }
  return agreements;
}

async function agreementOf(critic: ModelCritic, { folder }: Project, signal?: AbortSignal): Promise<Agreement> {
  const labels = pathFrom(folder, critic.labels as string);
  const [good, bad] = [await diffsIn(join(labels, 'pass')), await diffsIn(join(labels, 'fail'))];
  const misjudged = async (paths: string[], shouldPass: boolean): Promise<string[]> => {
    const wrong: string[] = [];
    for (const path of paths) {
      const verdict = await askModel(critic, decodeText(await readFile(path)), folder, signal).catch((error) => {
        throw new FidelityError('model-no-verdict', `${shown(path)} got no verdict. ${messageOf(error)}`, {
          path: shown(path),
        });
      });
      if ((verdict.findings.length === 0) !== shouldPass) wrong.push(shown(path));
    }
    return wrong;
  };
  const [falseAlarms, missed] = [await misjudged(good, true), await misjudged(bad, false)];
  const total = good.length + bad.length;
  const agreed = total - falseAlarms.length - missed.length;
  // By label, or a model that always says PASS would do well where most diffs are good.
  const holds = (all: string[], wrong: string[]): boolean =>
    (all.length - wrong.length) / all.length >= LEAST_AGREEMENT;
  const status = holds(good, falseAlarms) && holds(bad, missed) ? 'pass' : 'fail';
  const message = [
    `The critic ${critic.name} agrees with ${agreed} of ${total} labelled diffs.`,
    missed.length > 0 && `It passed ${listed(missed)}.`,
    falseAlarms.length > 0 && `It failed ${listed(falseAlarms)}.`,
    status === 'fail' && `It needs ${LEAST_AGREEMENT * 100}% of each label: sharpen the rules, or take another model.`,
  ];
  return {
    critic: critic.name,
    status,
    message: message.filter(Boolean).join(' '),
    total,
    agreed,
    missed,
    falseAlarms,
  };
}

async function diffsIn(folder: string): Promise<string[]> {
  const names = (await statOrNothing(folder))?.isDirectory() ? await listFiles(folder) : [];
  const diffs = names.filter((name) => /\.(diff|patch)$/i.test(name));
  if (diffs.length === 0)
    throw new FidelityError('labels-missing', `${shown(folder)} holds no .diff or .patch file. Add at least one.`, {
      path: shown(folder),
    });
  if (diffs.length > MAX_LABELS)
    throw new FidelityError(
      'limit-exceeded',
      `${shown(folder)} holds more than the limit of ${MAX_LABELS} diffs. Keep a sample.`,
      { path: shown(folder), limit: MAX_LABELS },
    );
  return diffs.map((name) => join(folder, name));
}
