// Asks a project's Tailwind in a process of its own, since that runs the project's config and plugins.
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { json } from 'node:stream/consumers';
import postcss from 'postcss';

/** `front` is a package that can reach Tailwind 4's compiler. Without `classes`, all of the theme's are meant. */
export interface TailwindQuestion {
  entry: { path: string; text: string };
  front?: string;
  config?: string;
  classes?: string[];
}

/** Thousands of Tailwind's classes, which set nothing that a cause names. */
const UNEXPLAINED =
  /^-?(mask|inset|scroll|translate|outline|accent|caret|drop|fill|from|via|to|placeholder|ring|stroke|text-shadow|border-[a-z]{1,2}-[a-z])/;

const explained = (names: string[]): string[] => names.filter((name) => !UNEXPLAINED.test(name));

async function version4({ entry: { path, text }, classes }: TailwindQuestion, front: string): Promise<string> {
  const { compile, __unstable__loadDesignSystem: loadDesign } = createRequire(front)('@tailwindcss/node');
  const options = { base: dirname(path), onDependency: (): void => {} };
  const names = classes ?? explained((await loadDesign(text, options)).getClassList().map(([name]: [string]) => name));
  const { nodes } = postcss.parse((await compile(text, options)).build(names));
  const isWanted = /^@(layer (theme|utilities|properties)\b|property )/;
  return nodes
    .map(String)
    .filter((rule) => isWanted.test(rule) && rule.endsWith('}'))
    .join('\n');
}

async function version3({ entry, config: file, classes }: TailwindQuestion): Promise<string> {
  const load = createRequire(entry.path);
  const config = file ? load('tailwindcss/loadConfig')(file) : {};
  const { createContext } = load('tailwindcss/lib/lib/setupContextUtils');
  const names = classes ?? explained(createContext(load('tailwindcss/resolveConfig')(config)).getClassList());
  const plugin = load('tailwindcss')({ ...config, content: [{ raw: names.join(' ') }] });
  return (await postcss([plugin]).process('@tailwind utilities;', { from: undefined })).css;
}

const question = (await json(process.stdin)) as TailwindQuestion;
const css = await (question.front ? version4(question, question.front) : version3(question));
// On the last line, since plugins print too.
process.stdout.write(`\n${JSON.stringify(css)}`, () => process.exit());
