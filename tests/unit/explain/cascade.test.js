import { describe, expect, it } from 'vitest';
import { Cascade, placeOf } from '#harness/explain/css/cascade.js';
import { Dom } from '#harness/explain/css/dom.js';
import { longhandsOf } from '#harness/explain/css/longhands.js';
import { readRules } from '#renderers/page/styles/rules.js';

/** body > div.card > p#lead.note, at a width where only `(min-width: 600px)` holds. */
async function cascadeOf(css, { attributes = [], markup, direction = 'ltr' } = {}) {
  const matches = {
    body: [0],
    '.card': [1],
    p: [2],
    '.note': [2],
    '#lead': [2],
    ':where(#lead)': [2],
    ':is(.card) p': [2],
  };
  const nodes = ['body', 'div.card', 'p.note'].map((name, index) => ({ name, parent: index - 1, style: 0 }));
  const sheet = markup ? { text: css, media: [] } : { href: 'style.css', media: [] };
  const { rules } = await readRules(
    { nodes, attributes, sheets: [sheet] },
    {
      markup: markup && { file: 'index.html', path: 'index.html', isBuilt: false, text: markup },
      files: { folder: '/' },
      localFileAt: async (file) => ({ file, path: file, isBuilt: false, text: css }),
      servedFrom: () => undefined,
      ask: async ({ selectors }) => ({
        matches: selectors.filter((each) => matches[each]).map((each) => [each, matches[each]]),
        media: ['(min-width: 600px)'],
        supports: ['(display: grid)'],
      }),
    },
  );
  return new Cascade(new Dom({ nodes, computed: [{ direction }], words: [], rules }));
}

describe('the declaration in force', () => {
  it.each([
    ['the later of equals', 'p { color: a }\np { color: b }', 'color', 2],
    ['the more specific', '#lead { color: a }\n.note { color: b }', 'color', 1],
    [':where() adds no specificity', 'p { color: a }\n:where(#lead) { color: b }', 'color', 1],
    ['an important one', 'p { color: a !important }\n#lead { color: b }', 'color', 1],
    ['a query that holds', 'p { color: a }\n@media (min-width: 600px) {\np { color: b } }', 'color', 3],
    ['no query that fails', 'p { color: a }\n@media (min-width: 900px) { p { color: b } }', 'color', 1],
    ['no unsupported rule', 'p { color: a }\n@supports (x: y) { p { color: b } }', 'color', 1],
    ['a rule outside layers', 'p { color: a }\n@layer base { #lead { color: b } }', 'color', 1],
    ['the later layer', '@layer b, a;\n@layer a { p { color: a } }\n@layer b { #lead { color: b } }', 'color', 2],
    ['a nested rule', '.note { color: a }\n.card {\np { color: b } }', 'color', 3],
    ["an ancestor's", 'body { font: 16px/1.5 serif }\n.card { margin: 0 }', 'line-height', 1],
    ['past inherit', 'body { color: a }\np { color: inherit }', 'color', 1],
    ['a shorthand', 'p { margin-top: 1px }\np { margin: 2px 0 }', 'margin-top', 2],
    ['a logical side', 'p { padding-left: 1px }\np { padding-inline: 2px 0 }', 'padding-left', 2],
    ['one after a syntax error', 'p { color a; ; }}\n.note { color: b }', 'color', 2],
    ['none that is not inherited', 'body { margin: 0 }', 'margin-top', undefined],
    [
      'none under a container query',
      'p { color: a }\n@container (width > 1px) { #lead { color: b } }',
      'color',
      undefined,
    ],
  ])('is %s', async (_, css, longhand, line) => {
    expect((await cascadeOf(css)).inForce(2, longhand)?.declaration.line).toBe(line);
  });

  it('leads on to the custom property that it uses', async () => {
    const cascade = await cascadeOf('body { --a: 4px }\n.card { --b: var(--a) }\np { padding: 0 calc(var(--b) * 2) }');
    expect(cascade.chain(2, 'padding-left').map(({ declaration }) => declaration.property)).toEqual([
      'padding',
      '--b',
      '--a',
    ]);
  });

  it('follows the direction of the text', async () => {
    const cascade = await cascadeOf('p { margin-inline-start: 1px }', { direction: 'rtl' });
    expect([cascade.declared(2, 'margin-right')?.part.value, cascade.declared(2, 'margin-left')]).toEqual([
      '1px',
      undefined,
    ]);
  });

  it('has its place in markup with CRLF', async () => {
    const markup = '<html>\r\n<style>\r\np { color: red }\r\n</style>\r\n<p style="margin: 3px">';
    const cascade = await cascadeOf('\np { color: red }\n', { markup, attributes: [[2, 'margin: 3px']] });
    const places = ['color', 'margin-top'].map((longhand) => cascade.inForce(2, longhand));
    expect(places.map(placeOf)).toMatchObject([
      { file: 'index.html', line: 3 },
      { file: 'index.html', line: 5 },
    ]);
    expect(places.map(({ declaration }) => markup.slice(...declaration.span))).toEqual(['red', '3px']);
  });
});

it.each([
  ['padding', '1px calc(2px + 1em) 3px', 'padding-left', 'calc(2px + 1em)'],
  ['gap', '1px 2px', 'column-gap', '2px'],
  ['font', 'italic 700 16px/28px "Roboto Slab", serif', 'line-height', '28px'],
  ['font', 'bold 2rem serif', 'font-weight', 'bold'],
  ['font', '2rem serif', 'line-height', 'normal'],
  ['background', 'url(a/b.png) center / cover #222', 'background-color', '#222'],
])('%s: %s gives %s %s', (property, value, longhand, part) => {
  expect(longhandsOf(property, value).get(longhand).value).toBe(part);
});
