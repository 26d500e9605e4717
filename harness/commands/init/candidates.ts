import { posix } from 'node:path';
import { type Group, isNamedAsOriginal, isOutput, kindOfFile } from './project-files.js';

const CONVERTER = /^((scripts|bin|src|tools)\/)?convert(er)?\.(m?js|cjs|py|sh)$/;
const INTERPRETERS: Record<string, string> = { '.py': 'python3', '.sh': 'sh' };

/** The path, with `{case}` and `{view}`, under which the project has output for the most of a group's cases. */
export function findCandidate(group: Group, files: string[]): string | undefined {
  const cases = new Set(group.cases);
  const matches = new Map<string, Set<string>>();
  for (const path of files.filter((file) => couldBeOutput(group, file))) {
    for (const [name, pattern] of patternsOf(path, group)) {
      if (cases.has(name)) matches.set(pattern, (matches.get(pattern) ?? new Set<string>()).add(name));
    }
  }
  const weight = ([pattern, names]: [string, Set<string>]): number =>
    names.size + (pattern.split('/').includes(group.name) ? 0.5 : 0) + (isOutput(pattern) ? 0.25 : 0);
  return [...matches].sort((a, b) => weight(b) - weight(a))[0]?.[0];
}

/** A second copy of the originals would score a perfect 0 and mean nothing. */
function couldBeOutput({ kind }: Group, path: string): boolean {
  const own = kindOfFile(path);
  if (!own || /[{}]/.test(path)) return false;
  if (isOutput(path)) return true;
  return !isNamedAsOriginal(path) && (own === 'pages' || (own === 'pdf' && kind === 'slides'));
}

/** Each way to read a path as the output of some case. */
function* patternsOf(path: string, { kind }: Group): Generator<[name: string, pattern: string]> {
  const extension = posix.extname(path);
  const stem = path.slice(0, -extension.length);
  const endings: [rest: string, ending: string][] = [[stem, extension]];
  if (stem.endsWith('/index')) endings.push([stem.slice(0, -'/index'.length), `/index${extension}`]);
  const numbered = /^(.+?)(\/[^/\d]*|[-_.](?:slide|page)?[-_]?)\d+$/.exec(stem);
  if (numbered && kind !== 'images') endings.push([numbered[1], `${numbered[2]}{view}${extension}`]);
  for (const [rest, ending] of endings) {
    const steps = rest.split('/');
    for (let start = 0; start < steps.length; start++) {
      yield [steps.slice(start).join('/'), [...steps.slice(0, start), `{case}${ending}`].join('/')];
    }
  }
}

/** The command of a script that is called "convert". Its arguments are a guess. */
export function findConverter(files: string[]): string[] | undefined {
  const script = files.filter((path) => CONVERTER.test(path)).sort((a, b) => a.length - b.length)[0];
  return script ? [INTERPRETERS[posix.extname(script)] ?? 'node', script, '{original}', '{out}'] : undefined;
}
