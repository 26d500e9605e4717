import { beforeAll, describe, expect, test } from 'vitest';
import {
  findManyBreakpoints,
  findNarrowRanges,
  findNudges,
  parseSheet,
  widthQueriesOf,
} from '#harness/critics/page/css-rules.js';
import { findWidthScripts } from '#harness/critics/page/width-scripts.js';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith } from '../../helpers/project.js';
import { BODY, findingsIn, page } from './pages.js';

const sheetOf = (text) => parseSheet({ file: 'a.css', line: 1, text });

/** 21 queries, 25 to 50 px wide. */
function narrowQueries() {
  let from = 320;
  return Array.from({ length: 21 }, (_, index) => {
    const [min, max] = [from, from + 24 + ((index * 5) % 26)];
    from = max + 1;
    return `@media (min-width: ${min}px) and (max-width: ${max}px) { h1 { padding-left: 16px } }`;
  }).join('\n');
}

describe('through the CLI', () => {
  const linked = page(`<link rel="stylesheet" href="more.css">${BODY}`);
  const placed = [0, 40, 80, 120, 160]
    .map((top, index) => `body > :nth-child(${index + 1}) { top: ${top}px }`)
    .join(' ');
  const candidates = {
    plain: { 'index.html': page(BODY, '@media (max-width: 767.98px) { a { color: red } }') },
    queries: { 'index.html': linked, 'more.css': narrowQueries() },
    imported: { 'index.html': linked, 'more.css': '@import "deep.css";', 'deep.css': '\nb { letter-spacing: .03px }' },
    attribute: { 'index.html': page(`${BODY}\n<i style="word-spacing: -0.02px"></i>`) },
    script: { 'index.html': page(`${BODY}\n<script>\nif (innerWidth < 500) document.body.id = 'small';</script>`) },
    injected: {
      'index.html': page(
        `${BODY}<script>document.styleSheets[0].insertRule('@media (width: 4' + '01px) { a { top: 0 } }')</script>`,
      ),
    },
    absolute: { 'index.html': page(BODY, `h1, p { position: absolute }\n${placed}`) },
    vendored: { 'index.html': linked.replace('more', 'vendor/x'), 'vendor/x.css': narrowQueries() },
  };
  let result;
  beforeAll(async () => {
    const suites = { pages: { originals: '*/index.html', candidate: 'site/{case}/index.html', widths: [400] } };
    const files = { 'fidelity.config.json': { suites, critics: { codeQuality: { allow: ['vendor/**'] } } } };
    for (const [name, own] of Object.entries(candidates)) {
      files[`corpus/${name}/index.html`] = page();
      for (const [path, content] of Object.entries(own)) files[`site/${name}/${path}`] = content;
    }
    result = await fidelity(folderWith(files), ['run', '--json']);
  });

  test('21 media queries, 25 to 50 px wide, pass the pixels and fail the critic', () => {
    expect(result.report.results.find(({ id }) => id === 'pages/queries@400').score).toBe(0);
    const narrow = Array.from({ length: 21 }, (_, index) => `narrow-range more.css:${index + 1}`);
    expect(findingsIn(result.report, 'codeQuality', 'queries')).toEqual(['many-breakpoints more.css:1', ...narrow]);
    expect(result.code).toBe(1);
  });

  test.each([
    ['plain', []],
    ['vendored', []],
    ['imported', ['nudge deep.css:2']],
    ['attribute', ['nudge index.html:15']],
    ['script', ['width-script index.html:16']],
    ['injected', ['narrow-range index.html:1']],
    ['absolute', ['absolute-layout index.html:7']],
  ])('%s', (name, findings) => {
    expect(findingsIn(result.report, 'codeQuality', name)).toEqual(findings);
  });

  test('absolute positions are fine for slides', async () => {
    const slide = page(
      `<section style="position: relative; width: 400px; height: 300px">${BODY}</section>`,
      'h1, p { position: absolute }',
    );
    const suites = { deck: { originals: '*.html', candidate: 'site/{case}/index.html', viewSelector: 'section' } };
    const folder = folderWith({
      'fidelity.config.json': { suites, critics: { codeQuality: true, pastedPictures: true } },
      'corpus/a.html': slide,
      'site/a/index.html': slide,
    });
    const { report } = await fidelity(folder, ['run', '--json']);
    expect(report.critics.map(({ status }) => status)).toEqual(['pass', 'pass']);
  });
});

test.each([
  ['@media (400px <= width < 430px) {}', 1],
  ['@media (min-width: 25em) and (max-width: 27em) {}', 1],
  ['@media (min-width: 400px) { @media (max-width: 420px) {} }', 1],
  ['a { @container (width > 400px) and (width < 420px) { top: 0 } }', 1],
  ['@media (min-width: 400px) {} @media (min-width: 430px) {} @media (min-width: 460px) {}', 1],
  ['@media (max-width: 400px), (min-width: 420px) {}', 0],
  ['@media (min-width: 992px) {} @media (min-width: 1024px) {}', 0],
  ['@media (min-width: 576px) and (max-width: 767.98px) {}', 0],
  ['/* @media (width: 400px) {} */ a { content: "@media (width: 400px)" }', 0],
  ['} a { oops } @media (width: 400px) { a { top: 0', 1],
])('narrow ranges in %s', (css, count) => {
  expect(findNarrowRanges(widthQueriesOf(sheetOf(css)), 64)).toHaveLength(count);
});

test('a framework that repeats its five breakpoints has five', () => {
  const css = [576, 768, 992, 1200, 1400].map(
    (at) => `@media (min-width: ${at}px) {} @media (max-width: ${at - 0.02}px) {}`,
  );
  const queries = widthQueriesOf(sheetOf(css.join('').repeat(12)));
  expect(findManyBreakpoints(queries, 5)).toEqual([]);
  expect(findManyBreakpoints(queries, 4)).toHaveLength(1);
});

test.each([
  ['letter-spacing: 0.03px', 1],
  ['LETTER-SPACING: -.002em', 1],
  ['font-size: 16.04px', 1],
  ['transform: scaleX(1.003)', 1],
  ['margin: 0 calc(1em + 0.05px)', 1],
  ['letter-spacing: 0.1px', 0],
  ['letter-spacing: -0.01em', 0],
  ['margin: 0.5px 12.25px 0', 0],
  ['transform: scale(1.05)', 0],
])('nudges in %s', (declaration, count) => {
  expect(findNudges(sheetOf(`a { ${declaration} }`), false)).toHaveLength(count);
});

test.each([
  ['if (window.innerWidth === 768) go()', 1],
  ['const w = document.documentElement.clientWidth; go(w > 600 ? 1 : 2)', 1],
  ['const { innerWidth: w } = window; if (w > 600) go()', 1],
  ['switch (innerWidth) { case 390: go() }', 1],
  ['go(layouts[innerWidth])', 1],
  ['link.href = "fit-" + innerWidth + ".css"', 1],
  ['[390, 768].find((at) => innerWidth <= at)', 1],
  ['if (matchMedia("(max-width: 600px)").matches) go()', 1],
  ['addEventListener("load", () => { if ($(window).width() < 768) go() })', 1],
  ['onresize = () => { if (innerWidth < 768) go() }; onresize()', 1],
  ['$(window).resize(function () { if ($(window).width() < 768) closeMenu() })', 0],
  ['canvas.style.width = innerWidth + "px"; if (tip.right > innerWidth) flip()', 0],
  ['matchMedia("(prefers-color-scheme: dark)") // innerWidth < 500', 0],
])('scripts such as %s', (text, count) => {
  expect(findWidthScripts({ file: 'a.js', line: 1, text })).toHaveLength(count);
});
