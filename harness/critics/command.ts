import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { FidelityError } from '../model/errors.js';
import type { Finding } from '../model/results.js';
import { quoted } from '../run/convert/converter.js';
import { portable } from '../run/digests.js';
import { isInside, statOrNothing } from '../system/files.js';
import { badEnding, runProgram } from '../system/programs.js';
import { printable } from '../system/text.js';
import type { CriticAnswer } from './answer.js';
import { type CommandCritic, DEFAULT_TIMEOUT } from './configured.js';

const KEPT_BYTES = 2 ** 20;
const MAX_LINE = 300;
/** `src/a.ts:3:1`, as most tools write it, or `src/a.ts(3,1)`, as tsc does. */
const PLACE = /(?:^|[\s('"])((?:file:\/\/)?[^\s:('"]+\.\w+)(?::(\d+)|\((\d+),\d+\))/;
/** A digit inside a word, as in "p90", is no number. */
const NUMBER = /(?<![\w.])-?(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d*\.?\d+)(?:e[+-]?\d+)?/gi;

export async function runCommandCritic(
  critic: CommandCritic,
  cwd: string,
  signal?: AbortSignal,
): Promise<CriticAnswer> {
  const { command, name, max, margin, timeout = DEFAULT_TIMEOUT } = critic;
  const result = await runProgram({ command, cwd, timeout, keepBytes: KEPT_BYTES }, signal);
  const output = printable(`${result.stdout}\n${result.stderr}`);
  const ending = badEnding(result, timeout);
  const call = `"${command.join(' ')}"`;
  if (ending) {
    const [message, fix] = [`${call} ${ending}.${quoted(output)}`, `Run ${call}, and fix what it reports.`];
    const located = await locatedLines(output, cwd);
    if (located.length === 0) return { findings: [{ rule: name, message, fix }] };
    return { message, findings: located.map((place) => ({ rule: name, ...place, fix })) };
  }
  if (!critic.number) return {};
  const value = numberIn(critic.number === true ? printable(result.stdout) : output, critic.number);
  if (value === undefined) {
    const wanted = critic.number === true ? 'no number on stdout' : `no number that matches /${critic.number}/`;
    throw new FidelityError(
      'critic-output-invalid',
      `${call} printed ${wanted}. Fix the command, or "number".${quoted(output)}`,
    );
  }
  if (max === undefined || value <= max) return { value, margin };
  const message = `${call} measured ${value}, and "max" allows ${max}.`;
  return { value, margin, findings: [{ rule: name, message, fix: `Bring it down to ${max} or less.` }] };
}

function numberIn(output: string, how: true | string): number | undefined {
  const place = how === true ? output : [...output.matchAll(new RegExp(how, 'gm'))].at(-1)?.[1];
  // With a decimal comma, the last "number" would be the digits after it.
  const text = place?.replace(/(?<![\d,.])(\d+),(\d{1,2}|\d{4,})(?![\d,])/g, '$1.$2');
  const value = Number(text?.match(NUMBER)?.at(-1)?.replaceAll(',', ''));
  const endsInNonNumber = /\b(NaN|Infinity|undefined|null)\W*$/.test(text ?? '');
  return Number.isFinite(value) && !endsInNonNumber ? value : undefined;
}

/** The lines of output that point into the project's own files. */
async function locatedLines(output: string, cwd: string): Promise<Pick<Finding, 'file' | 'line' | 'message'>[]> {
  const found = [];
  for (const whole of output.split('\n')) {
    const text = whole.trim().slice(0, MAX_LINE);
    const [, name, line, tscLine] = PLACE.exec(text) ?? [];
    if (!name || name.includes('node_modules')) continue;
    const path = name.startsWith('file:///') ? fileURLToPath(name) : resolve(cwd, name);
    if (!isInside(cwd, path) || !(await statOrNothing(path).catch(() => undefined))) continue;
    found.push({ file: portable(path, cwd), line: Number(line ?? tscLine), message: text.replaceAll(`${cwd}/`, '') });
  }
  return found;
}
