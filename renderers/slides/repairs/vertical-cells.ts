// LibreOffice never wraps a cell's vertical text, and makes the row as tall as the line is long. It does wrap that of a
// text box. So the text moves into one, which lies over the emptied cell.
import { attribute, child, children, descendants, type Element, ensureChild, fragment } from '../archive.js';
import { tableIn } from '../pptx-geometry.js';
import { fillIn } from '../pptx-paint.js';
import { EMU_PER_POINT } from '../pptx-parts.js';
import { styleOfTable, stylePartsOf } from '../pptx-table-styles.js';
import { directionOf, gridWithTurnedText, type TableGrid } from '../pptx-tables.js';
import type { DeckRepair } from './copy.js';

const EMPTY = '<a:txBody><a:bodyPr/><a:p><a:endParaRPr sz="100"/></a:p></a:txBody>';

const emu = (points: number): number => Math.round(points * EMU_PER_POINT);

export const wrapVerticalCells: DeckRepair = ({ root }, parts) => {
  let isChanged = false;
  for (const frame of descendants(root, 'graphicFrame')) {
    const [table, grid] = [tableIn(frame), gridWithTurnedText(frame, parts)];
    if (!table || !grid) continue;
    const [rows, style, next] = [children(table, 'tr'), styleOfTable(table, parts), frame.nextSibling];
    for (const cell of grid.turned) {
      applyTextStyles(
        cell.element,
        stylePartsOf(cell, table, style).flatMap((each) => children(each, 'tcTxStyle')),
      );
      frame.parentNode?.insertBefore(movedText(cell), next);
    }
    for (const [index, row] of rows.entries()) row.setAttribute('h', String(emu(grid.heights[index])));
    isChanged = true;
  }
  return isChanged;
};

function movedText({ element: cell, box }: TableGrid['turned'][number]): Element {
  const shape = fragment(
    cell,
    `<p:sp><p:nvSpPr><p:cNvPr id="0" name=""/><p:cNvSpPr txBox="1"/><p:nvPr/></p:nvSpPr><p:spPr>
      <a:xfrm><a:off x="${emu(box.x)}" y="${emu(box.y)}"/><a:ext cx="${emu(Math.max(1, box.width))}" cy="${emu(Math.max(1, box.height))}"/></a:xfrm>
      <a:prstGeom prst="rect"/><a:noFill/></p:spPr>
      <p:txBody><a:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0"><a:noAutofit/></a:bodyPr></p:txBody></p:sp>`,
  );
  const [from, to, properties] = [child(cell, 'txBody'), child(shape, 'txBody'), child(cell, 'tcPr')] as Element[];
  const body = ensureChild(to, 'a:bodyPr');
  body.setAttribute('vert', directionOf(cell));
  body.setAttribute('anchor', attribute(properties, 'anchor') ?? 't');
  for (const content of [...children(from, 'lstStyle'), ...children(from, 'p')]) to.appendChild(content);
  cell.replaceChild(fragment(cell, EMPTY), from);
  properties.removeAttribute('vert');
  return shape;
}

function applyTextStyles(cell: Element, styles: Element[]): void {
  const colour = styles.flatMap((style) => children(style)).find(({ localName }) => localName?.endsWith('Clr'));
  for (const run of [...descendants(cell, 'r'), ...descendants(cell, 'fld')]) {
    const own = ensureChild(run, 'a:rPr');
    for (const flag of ['b', 'i']) {
      const given = styles.map((style) => attribute(style, flag)).find((value) => value === 'on' || value === 'off');
      if (given === 'on' && !own.hasAttribute(flag)) own.setAttribute(flag, '1');
    }
    if (colour && !fillIn(own)) ensureChild(own, 'a:solidFill').appendChild(colour.cloneNode(true));
  }
}
