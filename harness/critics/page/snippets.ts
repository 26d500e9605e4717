import { type DefaultTreeAdapterTypes, parse } from 'parse5';
import type { CodeFile } from './page-case.js';

/** CSS or JavaScript, from a file of its own or from inside a page. */
export interface Snippet {
  kind: 'css' | 'script';
  file: string;
  /** The line of the file at which it starts. */
  line: number;
  text: string;
}

const SCRIPT_TYPE = /^(module|(text|application)\/(java|ecma)script|)$/i;

export function snippetsOf({ name: file, kind, text }: CodeFile): Snippet[] {
  if (kind !== 'markup') return [{ kind, file, line: 1, text }];
  const snippets: Snippet[] = [];
  const nodes: DefaultTreeAdapterTypes.Node[] = [parse(text, { sourceCodeLocationInfo: true })];
  for (const node of nodes) {
    for (const child of 'childNodes' in node ? node.childNodes : []) nodes.push(child);
    if ('content' in node) nodes.push(node.content);
    if (!('tagName' in node)) continue;
    const place = node.sourceCodeLocation;
    const add = (kind: Snippet['kind'], text: string, line = place?.startLine ?? 1): void =>
      void snippets.push({ kind, file, line, text });
    const content = node.childNodes.map((child) => ('value' in child ? child.value : '')).join('');
    const type = node.attrs.find(({ name }) => name === 'type')?.value ?? '';
    if (node.tagName === 'style') add('css', content, place?.startTag?.endLine);
    if (node.tagName === 'script' && SCRIPT_TYPE.test(type)) add('script', content, place?.startTag?.endLine);
    for (const { name, value } of node.attrs) {
      const line = place?.attrs?.[name]?.startLine;
      if (name === 'style') add('css', `[style] { ${value} }`, line);
      if (name === 'media') add('css', `@media ${value} {}`, line);
      if (name === 'onload') add('script', value, line);
    }
  }
  return snippets.sort((a, b) => a.line - b.line);
}
