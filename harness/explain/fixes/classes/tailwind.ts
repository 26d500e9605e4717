import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ProjectFiles } from '../../../../renderers/page/styles/project-files.js';
import type { Host } from '../../../../renderers/renderer.js';
import { FidelityError } from '../../../model/errors.js';
import { badEnding } from '../../../system/programs.js';
import { sourcesIn } from './class-lists.js';
import type { TailwindQuestion } from './tailwind-runner.js';

/** The rules and variables that the project's own Tailwind makes for some classes, or for its whole theme, in its order. */
export type Tailwind = (classes?: string[]) => Promise<string>;

const RUNNER = fileURLToPath(new URL('./tailwind-runner.js', import.meta.url));
const SECONDS = 60;
const ENTRY = /@import\s+["']tailwindcss|@tailwind\s+utilities/;
/** Under pnpm, only these can reach `@tailwindcss/node`. */
const FRONTS = ['@tailwindcss/vite', '@tailwindcss/postcss', '@tailwindcss/cli'];
const CONFIGS = ['js', 'cjs', 'mjs', 'ts'].map((extension) => `tailwind.config.${extension}`);

/** Undefined where the project has no stylesheet that uses Tailwind, or has not installed it. */
export async function tailwindOf(files: ProjectFiles, run: Host['run']): Promise<Tailwind | undefined> {
  const entry = (await sourcesIn(files, '**/*.{css,pcss,scss}')).find(({ text }) => ENTRY.test(text));
  if (!entry) return undefined;
  const installed = (name: string): string | undefined => upFrom(entry.path, [`node_modules/${name}/package.json`]);
  const [core, front] = [installed('tailwindcss'), FRONTS.map(installed).find(Boolean)];
  const isVersion3 = core && JSON.parse(readFileSync(core, 'utf8')).version.startsWith('3.');
  if (!isVersion3 && !front) return undefined;
  const project = isVersion3 ? { config: upFrom(entry.path, CONFIGS) } : { front: realpathSync(front as string) };
  const ask = async (question: TailwindQuestion): Promise<string> => {
    const spec = { cwd: files.folder, input: JSON.stringify(question), timeout: SECONDS, keepBytes: 2 ** 26 };
    const result = await run({ ...spec, command: [process.execPath, RUNNER] });
    const ending = badEnding(result, SECONDS);
    if (!ending) return JSON.parse(result.stdout.slice(result.stdout.lastIndexOf('\n')));
    const reason = /^\w*Error\b.*/m.exec(result.stderr)?.[0] ?? '';
    throw new FidelityError('fixes-failed', `Tailwind ${ending} on ${files.nameOf(entry.path)}. ${reason}`.trim());
  };
  const answers = new Map<string, Promise<string>>();
  return (classes) => {
    const key = String(classes?.toSorted());
    if (!answers.has(key)) answers.set(key, ask({ entry, ...project, classes }));
    return answers.get(key) as Promise<string>;
  };
}

function upFrom(path: string, names: string[]): string | undefined {
  const folder = dirname(path);
  if (folder === path) return undefined;
  return names.map((name) => join(folder, name)).find((each) => existsSync(each)) ?? upFrom(folder, names);
}
