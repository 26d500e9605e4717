import { readFile, realpath } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { shown, writeAtomically } from '../system/files.js';
import { decodeText } from '../system/text.js';
import type { Project } from './case.js';
import { parseConfig } from './config.js';

export type ConfigEdit = [path: string[], value: unknown];

/** Sets values in the config file. Its comments, layout and line ends stay. Returns the project as it is then. */
export async function editConfig(project: Project, edits: ConfigEdit[]): Promise<Project> {
  const jsonc: typeof import('jsonc-parser') = createRequire(import.meta.url)('jsonc-parser');
  let text = decodeText(await readFile(project.configFile));
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  for (const [path, value] of edits) {
    const tree = jsonc.parseTree(text, [], { allowTrailingComma: true }) as import('jsonc-parser').Node;
    let depth = path.length;
    while (!jsonc.findNodeAtLocation(tree, path.slice(0, depth))) depth--;
    const node = jsonc.findNodeAtLocation(tree, path.slice(0, depth)) as import('jsonc-parser').Node;
    const nested = path.slice(depth + 1).reduceRight((inner, key) => ({ [key]: inner }), value);
    if (depth === path.length) {
      text = text.slice(0, node.offset) + inline(value) + text.slice(node.offset + node.length);
      continue;
    }
    // A new entry goes first, where it comes between no comment and what that is about.
    const rest = text.slice(node.offset + 1);
    const [, sameLine, indent] = /^([ \t]*(?:\/\/.*)?)\r?\n\s*?([ \t]*)\S/.exec(rest) ?? [];
    const entry = `${JSON.stringify(path[depth])}: ${inline(nested)}${node.children?.length ? ',' : ''}`;
    const added = indent === undefined ? ` ${entry}` : `${sameLine}${eol}${indent}${entry}`;
    text = text.slice(0, node.offset + 1) + added + rest.slice(sameLine?.length ?? 0);
  }
  const config = parseConfig(text, shown(project.configFile));
  await writeAtomically(await realpath(project.configFile), text);
  return { ...project, config };
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (value === null || typeof value !== 'object') return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}: ${inline(inner)}`);
  return `{ ${entries.join(', ')} }`;
}
