import { readFile, realpath } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { isInside, statOrNothing, withSlashes } from '../support/files.js';
import { decodeText } from '../support/text.js';

const PACKAGE_MANAGER = /^(npm|npx|pnpm|yarn|bun)$/;
const INTERPRETER = /(^|[/\\])(node|deno|bun|tsx|python[\d.]*|ruby|perl|(ba|z)?sh)(\.exe)?$/;
const WORD = /(?:'[^']*'|"[^"]*"|[^\s'";&|()<>])+|[;&|()\n]+/g;
const ASSIGNMENT = /^\w+=/;

/** The files that say what a critic's command does. Those that it is run on stay free, as in `eslint src/a.js`. */
export async function scriptsOf(command: string[], folder: string, followed: string[] = []): Promise<string[]> {
  const [program = '', ...args] = command;
  const inLine = async (line: string, names = followed): Promise<string[]> =>
    (await Promise.all(commandsIn(line).map((each) => scriptsOf(each.map(unquoted), folder, names)))).flat();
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
  quote: (word: string) => string,
): Promise<string> {
  const [words = []] = commandsIn(line);
  const script = await scriptIn(words.map(unquoted), places.cwd);
  const word = words.find((each) => unquoted(each) === script);
  if (script === undefined || word === undefined || script.startsWith('/')) return line;
  const path = resolve(await realpath(places.cwd), script);
  const fromCopy = `./${withSlashes(relative(await realpath(places.project), path))}`;
  return line.replace(word, () => quote(isInside(places.top, path) ? fromCopy : path));
}

/** The word that names the file which a command runs, if that exists. */
async function scriptIn([program = '', ...args]: string[], folder: string): Promise<string | undefined> {
  const runsArgument = INTERPRETER.test(program) && !args.includes('--check');
  for (const word of runsArgument ? args : [program].filter((each) => each.includes('/'))) {
    if ((await statOrNothing(resolve(folder, word)).catch(() => undefined))?.isFile()) return word;
  }
  return undefined;
}

/** The plain commands of a line of shell, each as its words. */
function commandsIn(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const word of line.match(WORD) ?? []) {
    const last = commands[commands.length - 1];
    if (/^[;&|()\n]/.test(word)) commands.push([]);
    else if (last.length > 0 || !(ASSIGNMENT.test(word) || /^(env|exec|do|then)$/.test(word))) last.push(word);
  }
  return commands.filter((words) => words.length > 0);
}

function unquoted(word: string): string {
  return word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2');
}

async function packageScript(folder: string, name: string): Promise<string | undefined> {
  try {
    const line = JSON.parse(decodeText(await readFile(join(folder, 'package.json')))).scripts?.[name];
    return typeof line === 'string' ? line : undefined;
  } catch {
    return undefined;
  }
}
