import { expect, test } from 'vitest';
import { fidelity, folderWith } from '../../helpers/project.js';

// A form has each of its fields as a property, in place of its own member of that name.
const MEMBERS =
  `animate assignedSlot attributes childElementCount childNodes children classList clientHeight clientWidth
  closest contains firstChild id innerText localName matches nextSibling parentElement parentNode scrollHeight scrollTop
  shadowRoot style textContent`.split(/\s+/);

const LINES = '<p style="height: 300px">Sailings</p>'.repeat(5);
const FORMS = {
  'in the flow': ['', ''],
  'that is fixed': ['position: fixed; top: 80px; background: #eee', LINES],
  'that is painted only in view': ['content-visibility: auto', LINES],
  'in which the page scrolls': ['height: 85vh; overflow: auto', '', LINES],
};

test.each(Object.keys(FORMS))('a form %s gives the same result whatever its fields are called', async (kind) => {
  const [css, after, inside = ''] = FORMS[kind];
  const resultWith = async (names) => {
    const fields = names.map((name) => `<input type=hidden name=${name}>`).join('');
    const page = (padding, price) => `<!doctype html><style>.book { ${css}; padding-top: ${padding}px }</style>
      <h1>Tickets</h1><form class=book>Ferry <p>Two adults for ${price}</p>${fields}${inside}</form>
      <p>Open daily</p>${after}`;
    const folder = folderWith({ 'a.html': page(10, '€40'), 'b.html': page(60, '€60') });
    const { report } = await fidelity(folder, ['compare', 'a.html', 'b.html', '--widths', '320', '--json']);
    return [report.results.map(({ score, regions }) => ({ score, regions })), report.causes?.map(({ hint }) => hint)];
  };
  const usual = await resultWith([]);
  expect(usual[1]).toContain('.book p says "€60", and should say "€40"');
  expect(await resultWith(MEMBERS)).toEqual(usual);
});

test('a field that is called "id" is not taken for the id of its form', async () => {
  const form = (style) => `<h1>Tickets</h1><form style="${style}"><p>Two adults</p><input name=id></form>`;
  const folder = folderWith({ 'a.html': form(''), 'b.html': form('margin-top: 60px') });
  const { report } = await fidelity(folder, ['compare', 'a.html', 'b.html', '--widths', '320', '--json']);
  expect(report.causes[0].hint).toMatch(/^The gap between h1 and p is/);
});
