import { expect, test } from 'vitest';
import { commandsIn, shellWord } from '#harness/system/shell.js';
import { escapeXml } from '#harness/system/xml.js';
import { isReference, originalStemOf, referenceFolder, referencePdf } from '#renderers/references.js';

const wordsIn = (line) => commandsIn(line).map((words) => words.map(({ value }) => value));

test.each([
  ['A=1 node "my dir"/a\\ b.js > log 2>&1', [['node', 'my dir/a b.js']]],
  ['a && b | c # d\ne \\\n f', [['a'], ['b'], ['c'], ['e', 'f']]],
  ['if a; then b; else c "x;y"; fi', [['a'], ['b'], ['c', 'x;y']]],
  [
    'echo "$(sh count.sh)"',
    [
      ['echo', '$(sh count.sh)'],
      ['sh', 'count.sh'],
    ],
  ],
])('the commands in %j', (line, commands) => {
  expect(wordsIn(line)).toEqual(commands);
});

test('a quoted word reads back as itself, and a plain one stays bare', () => {
  const words = ['a b', "it's", '$HOME', '{a,b}', '', '*', 'x\ny', '{out}/a b'];
  expect(wordsIn(`run ${words.map(shellWord).join(' ')}`)).toEqual([['run', ...words]]);
  expect(['{out}/a.html', '--x=1', '{a,b}'].map(shellWord)).toEqual(['{out}/a.html', '--x=1', "'{a,b}'"]);
});

test('XML gets no markup, and no character that it cannot hold', () => {
  expect(escapeXml(`<a b="c">'&\n😀\0\ud800\uffff`)).toBe('&lt;a b=&quot;c&quot;&gt;&apos;&amp;\n😀\ufffd\ufffd\ufffd');
});

test('references lie beside their original, under its name', () => {
  expect([referenceFolder('v1.2/a.b.pptx'), referencePdf('v1.2/a')]).toEqual([
    'v1.2/a.b.reference',
    'v1.2/a.reference.pdf',
  ]);
  const references = ['d/a.reference', 'd/a.Reference.PDF', 'd/a.reference/1.png'];
  expect(references.filter(isReference).map(originalStemOf)).toEqual(['d/a', 'd/a', 'd/a']);
  expect(['reference.pdf', 'a.references/1.png', 'a.reference.png'].some(isReference)).toBe(false);
});
