import { lstat, mkdir, readFile, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type ProgramResult, runProgram } from '../system/programs.js';
import { shellWord } from '../system/shell.js';
import { decodeText, oneLine, printable } from '../system/text.js';
import { WITHOUT_GIT_PATHS } from './repository.js';
import { BIN_FOLDER, NOTES_FOLDER, OBJECTION_FILE, type Workspace } from './workspace.js';

const CLI = fileURLToPath(new URL('../cli/main.js', import.meta.url));
const MAX_OBJECTION_BYTES = 2 ** 20;
const SAID_CHARACTERS = 300;

export interface AgentCall {
  command: string;
  prompt: string;
  attempt: number;
  seconds: number;
  signal?: AbortSignal;
}

/** Runs the agent in its copy. When it ends, so does all that it started. */
export async function runAgent(workspace: Workspace, call: AgentCall): Promise<ProgramResult> {
  const cwd = workspace.projectIn(workspace.work);
  const bin = join(cwd, BIN_FOLDER);
  await mkdir(bin, { recursive: true });
  const script = `#!/bin/sh\nexec ${shellWord(process.execPath)} ${shellWord(CLI)} "$@"\n`;
  await writeFile(join(bin, 'fidelity'), script, { mode: 0o755 });
  // npm and the shell say where the user's own folder is, and so where the holdout is.
  const clues = Object.keys(process.env).filter((name) =>
    /^(npm_(package|config_local|lifecycle)|INIT_CWD$|OLDPWD$)/.test(name),
  );
  const env = {
    ...Object.fromEntries(clues.map((name) => [name, undefined])),
    ...WITHOUT_GIT_PATHS,
    PWD: cwd,
    PATH: `${bin}${delimiter}${process.env.PATH}`,
    // With the loop's own cache, it could write its own scores.
    FIDELITY_CACHE: join(workspace.folder, 'agent-cache'),
    FIDELITY_ATTEMPT: String(call.attempt),
    FIDELITY_REPORT: join(cwd, NOTES_FOLDER, 'report.json'),
  };
  const spec = {
    command: ['sh', '-c', call.command],
    cwd,
    env,
    input: call.prompt,
    timeout: call.seconds,
    keepBytes: 2 ** 20,
  };
  return runProgram(spec, call.signal);
}

/** The end of the agent's answer. */
export function lastWordsOf({ stdout }: ProgramResult): string {
  const words = oneLine(stdout.slice(-4 * SAID_CHARACTERS)).trim();
  return words.length > SAID_CHARACTERS ? `…${words.slice(-SAID_CHARACTERS)}` : words;
}

export async function objectionIn(workspace: Workspace): Promise<string | undefined> {
  const path = join(workspace.projectIn(workspace.work), OBJECTION_FILE);
  const stats = await lstat(path).catch(() => undefined);
  if (!stats?.isFile()) return undefined;
  if (stats.size > MAX_OBJECTION_BYTES) return `${OBJECTION_FILE} is larger than the limit of 1 MiB, and was not read.`;
  return printable(decodeText(await readFile(path))).trim() || undefined;
}
