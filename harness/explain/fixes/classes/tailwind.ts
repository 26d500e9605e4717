import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import postcss from 'postcss';
import type { ProjectFiles } from '../../../../renderers/page/styles/project-files.js';
import { sourcesIn } from './class-lists.js';

/** The project's own Tailwind, with its own theme. */
export interface Tailwind {
  classes: string[];
  /** The rules and variables for these classes, in Tailwind's order. */
  cssFor(classes: string[]): Promise<string>;
}

const ENTRY = /@import\s+["']tailwindcss|@tailwind\s+utilities/;
/** Under pnpm, only these can reach `@tailwindcss/node`. */
const FRONTS = ['@tailwindcss/vite', '@tailwindcss/postcss', '@tailwindcss/cli'];
const CONFIGS = ['js', 'cjs', 'mjs', 'ts'].map((extension) => `tailwind.config.${extension}`);

/** Undefined where the project has no stylesheet that uses Tailwind, or has not installed it. */
export async function tailwindOf(files: ProjectFiles): Promise<Tailwind | undefined> {
  const entry = (await sourcesIn(files, '**/*.{css,pcss,scss}')).find(({ text }) => ENTRY.test(text));
  if (!entry) return undefined;
  const installed = (name: string): string | undefined => upFrom(entry.path, [`node_modules/${name}/package.json`]);
  const [core, front] = [installed('tailwindcss'), FRONTS.map(installed).find(Boolean)];
  if (core && createRequire(core)(core).version.startsWith('3.')) return version3(entry.path);
  return front ? version4(realpathSync(front), entry.path, entry.text) : undefined;
}

async function version4(front: string, path: string, css: string): Promise<Tailwind> {
  const { compile, __unstable__loadDesignSystem: loadDesign } = createRequire(front)('@tailwindcss/node');
  const options = { base: dirname(path), onDependency: (): void => {} };
  const listed: [string][] = (await loadDesign(css, options)).getClassList();
  return {
    classes: listed.map(([name]) => name),
    async cssFor(classes) {
      const { nodes } = postcss.parse((await compile(css, options)).build(classes));
      const isWanted = /^@(layer (theme|utilities|properties)\b|property )/;
      return nodes
        .map(String)
        .filter((text) => isWanted.test(text) && text.endsWith('}'))
        .join('\n');
    },
  };
}

function version3(path: string): Tailwind {
  const load = createRequire(path);
  const file = upFrom(path, CONFIGS);
  const config = file ? load('tailwindcss/loadConfig')(file) : {};
  const context = load('tailwindcss/lib/lib/setupContextUtils').createContext(
    load('tailwindcss/resolveConfig')(config),
  );
  return {
    classes: context.getClassList(),
    async cssFor(classes) {
      const plugin = load('tailwindcss')({ ...config, content: [{ raw: classes.join(' ') }] });
      return (await postcss([plugin]).process('@tailwind utilities;', { from: undefined })).css;
    },
  };
}

function upFrom(path: string, names: string[]): string | undefined {
  const folder = dirname(path);
  if (folder === path) return undefined;
  return names.map((name) => join(folder, name)).find((each) => existsSync(each)) ?? upFrom(folder, names);
}
