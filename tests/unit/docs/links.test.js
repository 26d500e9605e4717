import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { marked } from 'marked';
import { expect, test } from 'vitest';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const DOCS = readdirSync(join(ROOT, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'));

function tokensOf(file) {
  const tokens = [];
  marked.walkTokens(marked.lexer(readFileSync(file, 'utf8')), (token) => void tokens.push(token));
  return tokens;
}

/** As GitHub names them: a repeated heading gets -1, -2 and so on. */
function anchorsOf(file) {
  const textOf = (token) => token.tokens?.map(textOf).join('') ?? token.text;
  const slugs = tokensOf(file)
    .filter(({ type }) => type === 'heading')
    .map((heading) =>
      textOf(heading)
        .toLowerCase()
        .replace(/[^\p{L}\p{N}_ -]/gu, '')
        .replaceAll(' ', '-'),
    );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

function linksOf(file) {
  return tokensOf(file).flatMap(({ type, href, raw }) => {
    if (type === 'html') return [...raw.matchAll(/\b(?:href|src)="([^"]+)"/g)].map(([, address]) => address);
    return type === 'link' || type === 'image' ? [href] : [];
  });
}

function faultOf(link, file) {
  const [path, anchor] = link.split('#').map(decodeURIComponent);
  const target = path === '' ? file : join(dirname(file), path);
  if (!existsSync(target)) return `${link}: there is no ${relative(ROOT, target)}`;
  if (anchor && target.endsWith('.md') && !anchorsOf(target).includes(anchor)) return `${link}: no such heading`;
}

test.each(['README.md', 'CHANGELOG.md', ...DOCS.map((name) => `docs/${name}`)])(
  'the links in %s lead somewhere',
  (name) => {
    const file = join(ROOT, name);
    const links = linksOf(file).filter((link) => !/^[a-z]+:/.test(link));
    expect(links.flatMap((link) => faultOf(link, file) ?? [])).toEqual([]);
  },
);
