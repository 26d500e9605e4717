import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Report } from '../model/results.js';
import { printable } from '../system/text.js';
import { pageData } from './html-data.js';
import type { Background } from './markdown.js';

const ENTRY = new URL('browser/main.js', import.meta.url);
const IMPORT = /^import\s[^;]*?from '([^']+)';$/gm;
/** Cleaning every string is slow, and seldom needed. */
const UNPRINTABLE_IN_JSON = /\\[ubfr]|[\p{Cc}\u202a-\u202e\u2066-\u2069]/u;

let shell: string[] | undefined;

/** One page that needs nothing but the pictures beside it. */
export function formatHtml(report: Report, background: Background = {}): string {
  shell ??= buildShell();
  const data = pageData(report, background);
  let json = JSON.stringify(data);
  if (UNPRINTABLE_IN_JSON.test(json))
    json = JSON.stringify(data, (_key, value) => (typeof value === 'string' ? printable(value) : value));
  return shell.join(json.replaceAll('<', '\\u003c'));
}

/** The page before and after its data. */
function buildShell(): string[] {
  const read = (name: string): string => readFileSync(new URL(name, ENTRY), 'utf8');
  const script = joinModules(ENTRY, new Set());
  const style = read('sheet.css') + read('viewer.css');
  const hash = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const policy = `default-src 'none'; img-src 'self' file: data:; script-src ${hash(script)}; style-src ${hash(style)}`;
  const parts: Record<string, string> = {
    policy: `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    style: `<style>${style}</style>`,
    script: `<script type="module">${script}</script>`,
  };
  return read('page.html')
    .split('{{data}}')
    .map((half) => half.replace(/<!-- (policy|style|script) -->/g, (_comment, name: string) => parts[name]));
}

/** Browsers load no modules from disk. Ours share one scope instead, so their top-level names must differ. */
function joinModules(file: URL, seen: Set<string>): string {
  if (seen.has(file.href)) return '';
  seen.add(file.href);
  const source = readFileSync(file, 'utf8');
  const imported = [...source.matchAll(IMPORT)].map(([, path]) => joinModules(new URL(path, file), seen));
  return imported.join('') + source.replace(IMPORT, '').replace(/^export /gm, '');
}
