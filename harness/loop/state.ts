import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Project } from '../plan/case.js';
import type { Report, Status } from '../run/results.js';
import { FidelityError } from '../support/errors.js';
import { shown, writeAtomically } from '../support/files.js';

export interface Budget {
  attempts: number;
  minutes?: number;
  attemptMinutes: number;
  stall: number;
}

/** A check in a few figures. A view without a score counts as 100 in the mean. */
export interface Standing {
  mean: number;
  views: number;
  passed: number;
  findings: number;
}

export interface Attempt {
  number: number;
  kept: boolean;
  /** Why it was kept or reverted. */
  reason: string;
  /** The files that it changed, and the protected ones that it tried to change. */
  files: string[];
  restored: string[];
  /** Absent where nothing was measured. */
  standing?: Standing;
  commit?: string;
  /** It ended badly, and had changed nothing. */
  agentFailed?: true;
  /** The end of what the agent printed. It decides nothing. */
  said: string;
  agentSeconds: number;
  checkSeconds: number;
}

export type StopReason = 'success' | 'attempts' | 'minutes' | 'stall' | 'objection';

export interface Flag {
  kind: 'stall' | 'fast-pass' | 'holdout-gap' | 'protected-files' | 'costly-check' | 'own-model' | 'unsteady';
  message: string;
}

/** What `loop --json` prints. */
export interface LoopResult {
  format: 1;
  status: Status;
  /** Where the recap, the attempts and the pictures are. */
  folder: string;
  message: string;
  /** Absent where the loop was interrupted, or could not go on. */
  stopped?: StopReason;
  branch?: string;
  start?: Standing;
  attempts: Attempt[];
  /** Of the last commit. Pictures are relative to `folder`. */
  results: Report['results'];
  critics?: Report['critics'];
  holdout?: Report['holdout'] & { status: Status };
  objection?: string;
  flags: Flag[];
  warnings: string[];
  cost?: { agentSeconds: number; checkSeconds: number };
}

/** All that a loop needs to go on after an interruption. */
export interface LoopState {
  format: 1;
  agent: string;
  branch: string;
  /** The commit that it began at, and the last one that it kept. */
  base: string;
  tip: string;
  /** The folder with the two copies. */
  scratch: string;
  budget: Budget;
  start: Standing;
  /** The folder, in the loop's own, with the report of `tip`. */
  best: string;
  attempts: Attempt[];
  /** How many attempts came before the loop was last given a new budget. They count towards no stall. */
  renewedAt: number;
  /** What the loop has taken so far, and how much of that went into calibration and the first check. */
  seconds: number;
  setupSeconds: number;
  /** The agent's copy holds an attempt that has not been judged. */
  isOpen?: boolean;
  stopped?: StopReason;
  objection?: string;
  /** Kept as soon as it is known, so that an interruption costs no second look. */
  holdout?: Pick<Report, 'status' | 'holdout' | 'message' | 'warnings'>;
  result?: LoopResult;
  warnings: string[];
}

export function loopsFolder(project: Project): string {
  return join(project.reports, 'loop');
}

export function saveState(folder: string, state: LoopState): Promise<void> {
  return writeAtomically(join(folder, 'state.json'), `${JSON.stringify(state, null, 2)}\n`);
}

export async function loopNumbers(project: Project): Promise<number[]> {
  const names = await readdir(loopsFolder(project)).catch(() => []);
  return names
    .filter((name) => /^\d+$/.test(name))
    .map(Number)
    .sort((a, b) => a - b);
}

export async function lastLoop(project: Project): Promise<{ folder: string; state: LoopState }> {
  for (const number of (await loopNumbers(project)).reverse()) {
    const folder = join(loopsFolder(project), String(number));
    const text = await readFile(join(folder, 'state.json'), 'utf8').catch(() => undefined);
    if (text === undefined) continue;
    const state = parsed(text);
    if (state?.format === 1 && Array.isArray(state.attempts)) return { folder, state };
    throw new FidelityError(
      `${shown(join(folder, 'state.json'))} is damaged, or of a newer Fidelity. Check out the loop's branch, and start a new loop there.`,
    );
  }
  throw new FidelityError(`There is no loop to resume in ${shown(loopsFolder(project))}. Start one with --agent.`);
}

function parsed(text: string): LoopState | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function standingOf({ results, critics = [] }: Report): Standing {
  return {
    mean: Math.ceil(Number((100 * meanOf(results.map(({ score }) => score))).toFixed(6))) / 100,
    views: results.length,
    passed: results.filter(({ status }) => status === 'pass').length,
    findings: critics.reduce((sum, { findings }) => sum + findings.length, 0),
  };
}

export function meanOf(scores: (number | null)[]): number {
  return scores.reduce((sum: number, score) => sum + (score ?? 100), 0) / (scores.length || 1);
}

export function costOf({ attempts, setupSeconds }: LoopState): NonNullable<LoopResult['cost']> {
  const sum = (field: 'agentSeconds' | 'checkSeconds'): number =>
    attempts.reduce((all, attempt) => all + attempt[field], 0);
  const tenths = (seconds: number): number => Math.round(seconds * 10) / 10;
  return { agentSeconds: tenths(sum('agentSeconds')), checkSeconds: tenths(sum('checkSeconds') + setupSeconds) };
}
