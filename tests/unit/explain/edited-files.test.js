import { join } from 'node:path';
import { applyPatch } from 'diff';
import { expect, it } from 'vitest';
import { EditedFiles } from '#harness/explain/fixes/edited-files.js';
import { parseSheet } from '#renderers/page/styles/parse.js';
import { folderWith } from '../../helpers/project.js';

function rulesIn(text) {
  return parseSheet(text).rules.map((rule) => ({ ...rule, id: rule.selector, file: 'a.css', media: undefined }));
}

it.each([
  ['LF', (text) => text],
  ['CRLF and a byte order mark', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
])('edits a file with %s over two rounds, and keeps its line numbers', (_, saved) => {
  const css = saved('/* é */\nh1 {\n  margin: 1px 0 !important;\n}\np { color: red }\n');
  const root = folderWith({ 'a.css': css });
  const [h1, p] = rulesIn(css);
  const first = new EditedFiles().with(
    [
      { rule: h1, declaration: h1.declarations[0], property: 'margin', value: '16px 0' },
      { rule: h1, property: 'line-height', value: '1.2' },
      { rule: p, property: 'font-size', value: '2rem' },
      { rule: { id: 'new', selector: '.a', media: '(min-width: 600px)' }, property: 'gap', value: '8px' },
    ],
    { root, end: { file: 'a.css', offset: css.length } },
  );
  const [, later] = rulesIn(first.replaced[join(root, 'a.css')].toString());
  const second = first.with([{ rule: later, declaration: later.declarations[0], property: 'color', value: '#00f' }], {
    root,
  });

  expect([...second.fixes.values()].map(({ line, property, was }) => [line, property, was])).toEqual([
    [3, 'margin', '1px 0'],
    [2, 'line-height', undefined],
    [5, 'font-size', undefined],
    [undefined, 'gap', undefined],
    [5, 'color', 'red'],
  ]);
  expect(applyPatch(css, second.patch(root).toString())).toBe(
    saved(
      '/* é */\nh1 {\n  margin: 16px 0 !important;\n  line-height: 1.2;\n}\np { color: #00f; font-size: 2rem }\n' +
        '@media (min-width: 600px) { .a { gap: 8px; } }\n',
    ),
  );
});
