// Where a cell states its top or left border and not the opposite one, LibreOffice draws it on both sides. So the
// opposite one is stated too: it is the neighbour's, or else the table style's.
import { attribute, child, children, descendants, type Element, fragment } from '../archive.js';
import { themeStyle } from '../pptx-paint.js';
import type { SlideParts } from '../pptx-parts.js';
import { styleOfTable, stylePartsOf } from '../pptx-table-styles.js';
import { type Cell, cellsOf } from '../pptx-tables.js';
import type { DeckRepair } from './copy.js';

/** `through` matches the parts of a style that go on past that side of a cell, where their inside border holds. */
const SIDES = [
  { stated: 'lnT', opposite: 'lnB', edge: 'bottom', inside: 'insideH', through: /Tbl|Col|V$/ },
  { stated: 'lnL', opposite: 'lnR', edge: 'right', inside: 'insideV', through: /Tbl|Row|H$/ },
];

export const stateCellBorders: DeckRepair = ({ root }, parts) => {
  let isChanged = false;
  for (const table of descendants(root, 'tbl')) {
    const open = cellsOf(table).flatMap((cell) =>
      SIDES.filter(
        ({ stated, opposite }) => child(cell.element, 'tcPr', stated) && !child(cell.element, 'tcPr', opposite),
      ).map((side) => ({ cell, ...side })),
    );
    const style = open.length > 0 ? styleOfTable(table, parts) : undefined;
    for (const { cell, stated, opposite, edge, inside, through } of style ? open : []) {
      const neighbour = neighbourOf(cell, table, edge);
      const [ofStyle] = stylePartsOf(cell, table, style).flatMap((part) =>
        children(child(part, 'tcStyle', 'tcBdr', neighbour && through.test(part.localName ?? '') ? inside : edge)),
      );
      const line = child(neighbour, 'tcPr', stated) ?? ofStyle;
      child(cell.element, 'tcPr')?.appendChild(borderLike(line, fragment(table, `<a:${opposite}/>`), parts));
      isChanged = true;
    }
  }
  return isChanged;
};

function neighbourOf({ row, column, endRow, endColumn }: Cell, table: Element, edge: string): Element | undefined {
  const [down, across] = edge === 'bottom' ? [endRow, column] : [row, endColumn];
  return children(children(table, 'tr')[down], 'tc')[across];
}

/** Fills `border` from a line, or from a reference to one of the theme's, which holds only its colour. */
function borderLike(line: Element | undefined, border: Element, parts: SlideParts): Element {
  const isReference = line?.localName === 'lnRef';
  const sized = isReference ? themeStyle('lnStyleLst', Number(attribute(line, 'idx')), parts) : line;
  border.setAttribute('w', attribute(sized, 'w') ?? '12700');
  if (!sized) border.appendChild(fragment(border, '<a:noFill/>'));
  const holder = isReference && sized ? border.appendChild(fragment(border, '<a:solidFill/>')) : border;
  for (const content of sized ? children(line) : []) holder.appendChild(content.cloneNode(true));
  return border;
}
