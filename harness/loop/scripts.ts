import { readFile, realpath } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { isInside, statOrNothing, withSlashes } from '../system/files.js';
import { commandsIn, type ParsedWord, shellWord } from '../system/shell.js';
import { decodeText } from '../system/text.js';

const PACKAGE_MANAGER = /^(npm|npx|pnpm|yarn|bun)$/;
const INTERPRETER = /(^|[/\\])(node|deno|bun|tsx|python[\d.]*|ruby|perl|(ba|z)?sh)(\.exe)?$/;
/** What may stand before a program, and only passes on to it. */
const PREFIX = /^(env$|exec$|\w+=)/;

/** The files that say what a critic's command does. Those that it is run on stay free, as in `eslint src/a.js`. */
export async function scriptsOf(command: string[], folder: string, followed: string[] = []): Promise<string[]> {
  const [program = '', ...args] = command;
  const inLine = async (line: string, names = followed): Promise<string[]> =>
    (await Promise.all(programsIn(line).map((each) => scriptsOf(valuesOf(each), folder, names)))).flat();
  if (INTERPRETER.test(program) && /^-\w*c$/.test(args[0] ?? '')) return inLine(args[1] ?? '');
  if (program === 'make') return [join(folder, 'Makefile')];
  if (/(^|\/)tsc$/.test(program)) return [join(folder, 'tsconfig.json')];
  const script = await scriptIn(command, folder);
  const own = script !== undefined && isInside(folder, resolve(folder, script)) ? [resolve(folder, script)] : [];
  if (!PACKAGE_MANAGER.test(program)) return own;
  // .npmrc can name another shell for the scripts.
  const manifests = [...own, join(folder, 'package.json'), join(folder, '.npmrc')];
  const [name = '', ...rest] = args.filter((word) => !/^(-|(run|run-script|exec)$)/.test(word));
  const line = program === 'npx' ? undefined : await packageScript(folder, name);
  if (line === undefined) return [...manifests, ...(await scriptsOf([name, ...rest], folder, followed))];
  return followed.includes(name) ? manifests : [...manifests, ...(await inLine(line, [...followed, name]))];
}

/** The agent's command as it runs in a copy of the project, where a path from the user's own folder would miss. */
export async function withScriptFound(
  line: string,
  places: { cwd: string; project: string; top: string },
): Promise<string> {
  const [words = []] = programsIn(line);
  const script = await scriptIn(valuesOf(words), places.cwd);
  const word = words.find((each) => each.value === script);
  if (script === undefined || word === undefined || script.startsWith('/')) return line;
  const path = resolve(await realpath(places.cwd), script);
  const fromCopy = `./${withSlashes(relative(await realpath(places.project), path))}`;
  return line.slice(0, word.pos) + shellWord(isInside(places.top, path) ? fromCopy : path) + line.slice(word.end);
}

/** The word that names the file which a command runs, if that exists. */
async function scriptIn([program = '', ...args]: string[], folder: string): Promise<string | undefined> {
  const runsArgument = INTERPRETER.test(program) && !args.includes('--check');
  for (const word of runsArgument ? args : [program].filter((each) => each.includes('/'))) {
    if ((await statOrNothing(resolve(folder, word)).catch(() => undefined))?.isFile()) return word;
  }
  return undefined;
}

function programsIn(line: string): ParsedWord[][] {
  return commandsIn(line).map((words) => words.slice(words.findIndex(({ value }) => !PREFIX.test(value))));
}

function valuesOf(words: ParsedWord[]): string[] {
  return words.map(({ value }) => value);
}

async function packageScript(folder: string, name: string): Promise<string | undefined> {
  try {
    const line = JSON.parse(decodeText(await readFile(join(folder, 'package.json')))).scripts?.[name];
    return typeof line === 'string' ? line : undefined;
  } catch {
    return undefined;
  }
}
