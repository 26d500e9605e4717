import { resolve } from 'node:path';
import { quote } from 'shlex';
import type { Report } from '../model/results.js';
import { shown } from '../system/files.js';
import { causesOf } from './causes.js';
import { LONGEST_PATH } from './wrap.js';

/** Where `show` finds a report without being told. */
const USUAL_FOLDERS = ['reports/latest', 'reports/compare'];

/** The one command that suits the outcome, and what it does. `config` is what --config named. */
export function nextStep(report: Report, config?: string): { first?: string; command: string; purpose: string } {
  const { results, fixes, folder } = report;
  const step = (words: string, purpose: string) => ({
    command: `fidelity ${words}${config ? ` --config ${pathWord(config)}` : ''}`,
    purpose,
  });
  const show = `show${USUAL_FOLDERS.includes(folder) ? '' : ` ${pathWord(folder)}`}`;
  const failing = results.filter(({ status, knownFailure }) => status !== 'pass' && !knownFailure);
  const failsOnlyBy = (code: string): boolean => failing.length > 0 && failing.every((each) => each.code === code);

  if (failing.some(({ code }) => code === 'program-missing')) return step('doctor', 'says what to install');
  if (report.code === 'environment-changed')
    return step('gate --base REF', 'compares with that commit on this machine');
  if (report.code === 'check-loosened') return step(`${show} --all`, 'lists all that was loosened');
  if (failsOnlyBy('ceiling-missing') && !failing.some(({ unstable }) => unstable))
    return step('ratchet', 'records the missing ceilings');
  if (failsOnlyBy('ceiling-obsolete')) return step('ratchet --prune', 'drops the ceilings of views that are gone');
  if (failing.some(({ status }) => status === 'error') || (failing.length > 0 && failing.every(hasNoScore)))
    return { first: 'Fix what is under "Not measured"', ...step(`${show} --all`, 'prints it all') };
  if (fixes?.patch) {
    const [patch, isHere] = [resolve(folder, fixes.patch), !fixes.applyIn || fixes.applyIn === '.'];
    const command = isHere
      ? `git apply ${pathWord(shown(patch))}`
      : `git -C ${pathWord(fixes.applyIn as string)} apply ${pathWord(patch)}`;
    return { command, purpose: 'applies the fixes' };
  }
  return step(show, 'opens the report');
}

/** Whether `--fixes` has declarations to try. */
export function mayHaveFixes(report: Report): boolean {
  return (
    !report.gate && !report.shard && !report.fixes && causesOf(report).some(({ cause }) => cause.declarations?.length)
  );
}

function pathWord(path: string): string {
  return path.length > LONGEST_PATH ? 'PATH' : quote(path);
}

function hasNoScore({ score }: { score: number | null }): boolean {
  return score === null;
}
