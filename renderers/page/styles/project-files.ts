import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { editableText } from '../../../harness/system/editable-text.js';
import { isInside, withSlashes } from '../../../harness/system/files.js';
import type { RenderOptions } from '../../renderer.js';

export const OUTPUT_FOLDERS = ['dist', 'build', 'out', '_site'];
const MAX_BYTES = 20e6;

/** The files of a project that a page may lead to. A source map or a server can name any path, so all pass through here. */
export class ProjectFiles {
  readonly folder: string;
  private readonly realFolder: string;
  private readonly roots: string[];
  private readonly hidden: string[];

  /** `siteRoot` is the folder that a local page is served from, which may lie outside the project. */
  constructor({ project, hiddenFolders }: Pick<RenderOptions, 'project' | 'hiddenFolders'>, siteRoot?: string) {
    this.folder = project ?? process.cwd();
    this.realFolder = realpathSync(this.folder);
    this.roots = [this.realFolder, siteRoot ? realpathSync(siteRoot) : []].flat();
    this.hidden = hiddenFolders.filter((folder) => existsSync(folder)).map((folder) => realpathSync(folder));
  }

  /** From the project's folder. A file outside it keeps its absolute path. */
  nameOf(path: string): string {
    const root = [this.folder, this.realFolder].find((each) => isInside(each, path));
    return root ? withSlashes(relative(root, path)) : path;
  }

  /** Undefined outside the project, in a package, in a hidden or dotted folder, and for anything but text. */
  read(path: string): string | undefined {
    if (!existsSync(path)) return undefined;
    const real = realpathSync(path);
    const isOwn = (root: string): boolean =>
      isInside(root, real) &&
      !relative(root, real)
        .split(sep)
        .some((name) => name.startsWith('.'));
    if (isPackaged(real) || this.hidden.some((folder) => isInside(folder, real))) return undefined;
    const stats = this.roots.some(isOwn) ? statSync(real) : undefined;
    return stats?.isFile() && stats.size <= MAX_BYTES ? editableText(readFileSync(real))?.text : undefined;
  }

  /** The text of a file that someone writes by hand. */
  source(path: string): string | undefined {
    const text = this.read(path);
    return text === undefined || isBuilt(path, text) ? undefined : text;
  }
}

/** An edit to such a file would be lost at the next build or install. */
export function isBuilt(path: string, text: string): boolean {
  if (isPackaged(path) || /[*/][#@] sourceMappingURL=/.test(text)) return true;
  if (path.endsWith('.css') && isTailwindOutput(text)) return true;
  for (let folder = dirname(path); dirname(folder) !== folder; folder = dirname(folder)) {
    const manifest = join(dirname(folder), 'package.json');
    const isOutput = OUTPUT_FOLDERS.some((name) => folder.endsWith(sep + name)) && existsSync(manifest);
    if (isOutput && /"build"\s*:/.test(readFileSync(manifest, 'utf8'))) return true;
  }
  return false;
}

/** A minifier may drop the banner. */
export function isTailwindOutput(css: string): boolean {
  return /! tailwindcss v\d|--tw-ring-offset-shadow:\s*0 0 #0000|@property --tw-/.test(css);
}

function isPackaged(path: string): boolean {
  return path.split(sep).includes('node_modules');
}
