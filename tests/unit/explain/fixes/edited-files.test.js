import { join } from 'node:path';
import { applyPatch } from 'diff';
import { expect, it } from 'vitest';
import { EditedFiles, fixesOf, inSources } from '#harness/explain/fixes/edited-files.js';
import { Sources } from '#harness/explain/fixes/sources.js';
import { withClass } from '#harness/explain/fixes/splices.js';
import { rewritten } from '#renderers/page/rewrites.js';
import { parseSheet } from '#renderers/page/styles/parse.js';
import { ProjectFiles } from '#renderers/page/styles/project-files.js';
import { folderWith } from '../../../helpers/project.js';

function rulesIn(text) {
  return parseSheet(text).rules.map((rule) => ({
    ...rule,
    id: rule.selector,
    path: 'a.css',
    media: undefined,
    matches: [],
  }));
}

it.each([
  ['LF', (text) => text],
  ['CRLF and a byte order mark', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
])('edits a file with %s over two rounds, and keeps its line numbers', async (_, saved) => {
  const css = saved('/* é */\nh1 {\n  margin: 1px 0 !important;\n}\np { color: red }\n');
  const project = folderWith({ 'a.css': css });
  const [h1, p] = rulesIn(css);
  const styles = { rules: [h1, p], end: { sheet: 'a.css', path: 'a.css', offset: css.length } };
  const lab = { served: async () => ({ sheets: [css], paths: [], isLocal: true }) };
  const sources = await Sources.of([{ styles, lab }], new ProjectFiles({ project, hiddenFolders: [] }));
  const first = [
    { rule: h1, declaration: h1.declarations[0], property: 'margin', value: '16px 0' },
    { rule: h1, property: 'line-height', value: '1.2' },
    { rule: p, property: 'font-size', value: '2rem' },
    { rule: { id: 'new', selector: '.a', media: '(min-width: 600px)' }, property: 'gap', value: '8px' },
  ].map((edit) => inSources(edit, sources));
  const { replaced } = await new EditedFiles(first).trial();
  const [, later] = rulesIn(replaced[join(project, 'a.css')].toString());
  const last = { rule: later, declaration: later.declarations[0], property: 'color', value: '#00f' };
  const second = new EditedFiles([...first, inSources(last, sources)]);

  expect(second.edits.flatMap(fixesOf).map(({ line, property, was }) => [line, property, was])).toEqual([
    [3, 'margin', '1px 0'],
    [2, 'line-height', undefined],
    [5, 'font-size', undefined],
    [undefined, 'gap', undefined],
    [5, 'color', 'red'],
  ]);
  expect(applyPatch(css, second.patch(project).toString())).toBe(
    saved(
      '/* é */\nh1 {\n  margin: 16px 0 !important;\n  line-height: 1.2;\n}\np { color: #00f; font-size: 2rem }\n' +
        '@media (min-width: 600px) { .a { gap: 8px; } }\n',
    ),
  );
});

it.each([
  ['md:p-4 p-4', 'p-4', 'p-6', 'md:p-4 p-6'],
  ['a b c', 'b', '', 'a c'],
  ['a b ', 'b', '', 'a '],
  ['b', 'b', '', ''],
  ['a ', undefined, 'b', 'a b '],
])('in the classes "%s", %s as "%s" gives "%s"', (list, from, to, expected) => {
  expect(withClass(list, from, to)).toBe(expected);
});

it('rewrites a list of classes as compilers write it, and no longer list', () => {
  const script = String.raw`f("w-1/2 p-4", 'w-1/2\n  p-4', "w-1/2 p-4 svelte-1x", "w-1/2 p-4 flex", "w-1/2 p-40")`;
  const rewrite = { from: 'w-1/2 p-4', to: 'x', isClassList: true, at: '/a.js' };
  expect(`${rewritten(Buffer.from(script), '/a.js', [rewrite])}`).toBe(
    `f("x", 'x', "x svelte-1x", "w-1/2 p-4 flex", "w-1/2 p-40")`,
  );
  expect(`${rewritten(Buffer.from(script), '/b.js', [rewrite])}`).toBe(script);
});
