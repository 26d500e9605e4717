import type { Box } from '../../../model/geometry.js';
import { counted, listed } from '../../../system/text.js';
import type { Landmark, PageEvidence } from '../evidence.js';
import { type CssFinding, type Detector, partsInside, setOn } from '../finding.js';
import { groupBy, sharesColumns, unionOf, upperMedian } from '../numbers.js';

const LEAST_MOVE = 24;

/** Containers whose children stand in other rows and columns. */
export const columns: Detector = { find: ({ rearranged }) => rearranged };

export function columnFindings(evidence: PageEvidence): CssFinding[] {
  const { dom, cascade, words } = evidence;
  const findings: CssFinding[] = [];
  const visit = (node: number, marks: Landmark[]): void => {
    const byChild = groupBy(marks, (mark) => dom.children[node].findLast((child) => child <= mark.node));
    byChild.delete(undefined);
    const cells = [...byChild].filter(([child]) => isCell(evidence, child as number));
    const [own, wanted] = (['found', 'wanted'] as const).map((side) =>
      cells.map(([, inside]) => extentOf(inside, side)),
    );
    const [rows, wantedRows] = [rowsOf(own), rowsOf(wanted)];
    const [count, wantedCount] = [Math.max(...rows), Math.max(...wantedRows)];
    // Cells of one row need not have their text at one height, so one of them must have moved sideways too.
    const isElsewhere = own.some((cell, index) => Math.abs(cell.x - wanted[index].x) > LEAST_MOVE);
    if (rows.join() !== wantedRows.join() && isElsewhere && isOrderly(own) && isOrderly(wanted)) {
      const child = cells[0][0] as number;
      const isGrid = dom.style(node).display.includes('grid');
      const places = isGrid
        ? [cascade.declared(node, 'grid-template-columns')]
        : [
            cascade.declared(node, 'flex-direction'),
            ...['width', 'flex', 'flex-basis'].map((each) => cascade.declared(child, each)),
          ];
      const template = { display: 'grid', 'grid-template-columns': `repeat(${wantedCount}, minmax(0, 1fr))` };
      const freed = isGrid ? [] : setOn(dom.children[node], { width: 'auto' });
      findings.push({
        kind: 'columns',
        key: `columns|${dom.name(node)}|${count}`,
        ...(count !== wantedCount && { found: String(count), wanted: String(wantedCount) }),
        subject: dom.name(node),
        nodes: [node, child],
        trial: count === wantedCount ? [] : [...setOn([node], template), ...freed],
        target: isGrid ? { node, longhand: 'grid-template-columns' } : undefined,
        declarations: places.filter((place) => place !== undefined),
        say: (subjects) =>
          count === wantedCount
            ? `${subjects} has rows of ${listed(rows.map(String))} items, and should have rows of ${listed(wantedRows.map(String))}`
            : `${subjects} has ${counted(count, 'column')}, and should have ${wantedCount}`,
        explains: (match, owner) => partsInside(dom, node, owner, match),
      });
    }
    for (const [child, inside] of byChild)
      visit(
        child as number,
        inside.filter((mark) => mark.node !== child),
      );
  };
  visit(
    0,
    words.filter(({ node }) => node > 0),
  );
  return findings;
}

function isCell({ dom }: PageEvidence, node: number): boolean {
  const { display, position } = dom.style(node);
  return !/^(inline|contents)$/.test(display) && !/absolute|fixed/.test(position);
}

/** Of most of a cell's words: one that is matched in another cell must not stretch it. */
function extentOf(marks: Landmark[], side: 'found' | 'wanted'): Box {
  const [x, y] = (['x', 'y'] as const).map((axis) =>
    upperMedian(marks.map(({ found, wanted }) => found[axis] - wanted[axis])),
  );
  const reach = unionOf(marks.map(({ found }) => found));
  const near = marks.filter(
    ({ found, wanted }) =>
      Math.abs(found.x - wanted.x - x) <= reach.width && Math.abs(found.y - wanted.y - y) <= reach.height,
  );
  return unionOf((near.length > 0 ? near : marks).map((mark) => mark[side]));
}

function isOnRow(a: Box, b: Box): boolean {
  return a.y < b.y + b.height && b.y < a.y + a.height;
}

/** How many cells each row has. */
function rowsOf(cells: Box[]): number[] {
  const rows: number[] = [];
  for (const [index, cell] of cells.entries()) {
    if (index > 0 && isOnRow(cells[index - 1], cell)) rows[rows.length - 1]++;
    else rows.push(1);
  }
  return rows;
}

/** Each cell is beside the one before it or below it. Otherwise the matches are too mixed up to count. */
function isOrderly(cells: Box[]): boolean {
  return cells
    .slice(1)
    .every((cell, index) =>
      isOnRow(cells[index], cell) ? !sharesColumns(cells[index], cell) : cell.y > cells[index].y,
    );
}
