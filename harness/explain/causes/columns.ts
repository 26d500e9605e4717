import type { Box } from '../../model/geometry.js';
import type { StyleRule } from '../../model/styles.js';
import { counted, listed } from '../../system/text.js';
import type { InForce } from '../css/cascade.js';
import { partsOf, pxOf } from '../css/longhands.js';
import type { Evidence, Mark } from './evidence.js';
import type { Finding } from './finding.js';
import { groupBy, median, sharesColumns, unionOf } from './numbers.js';
import { partsInside } from './widths.js';

const LEAST_MOVE = 24;

/** Containers whose children stand in other rows and columns. */
export function columnFindings(evidence: Evidence): Finding[] {
  const { dom, cascade, words } = evidence;
  const findings: Finding[] = [];
  const visit = (node: number, marks: Mark[]): void => {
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
      const [found, asked] = [own, wanted].map((boxes) => unionOf(boxes));
      findings.push({
        kind: 'columns',
        key: `columns|${dom.name(node)}|${count}`,
        ...(count !== wantedCount && { found: String(count), wanted: String(wantedCount) }),
        subject: dom.name(node),
        nodes: [node, child],
        pushes: [{ y: found.y, by: found.height - asked.height }],
        target: isGrid ? { node, longhand: 'grid-template-columns' } : undefined,
        declarations: places.filter((place) => place !== undefined),
        say: (subjects) =>
          count === wantedCount
            ? `${subjects} has rows of ${listed(rows.map(String))} items, and should have rows of ${listed(wantedRows.map(String))}`
            : `${subjects} has ${counted(count, 'column')}, and should have ${wantedCount}`,
        explains: (match, owner) => partsInside(dom, node, owner, match.candidate?.kind === 'word'),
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

function isCell({ dom }: Evidence, node: number): boolean {
  const { display, position } = dom.style(node);
  return !/^(inline|contents)$/.test(display) && !/absolute|fixed/.test(position);
}

/** Of most of a cell's words: one that is matched in another cell must not stretch it. */
function extentOf(marks: Mark[], side: 'found' | 'wanted'): Box {
  const [x, y] = (['x', 'y'] as const).map((axis) =>
    median(marks.map(({ found, wanted }) => found[axis] - wanted[axis])),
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

const LONGHANDS: Partial<Record<Finding['kind'], string[]>> = {
  'font-size': ['font-size'],
  'line-height': ['line-height'],
  columns: ['grid-template-columns', 'flex-direction', 'width'],
};

/**
 * Where the wanted value is what the page has on the other side of one of its own breakpoints, it is the breakpoint that
 * is wrong. One like value may be chance, so it takes the columns, or two declarations under the same query.
 */
export function withBreakpoints({ dom, cascade }: Evidence, findings: Finding[], width: number): Finding[] {
  const queries = new Set(cascade.rules.flatMap(({ media }) => (media && /width/.test(media) ? media : [])));
  const solvedBy = (finding: Finding, query: string): InForce | undefined => {
    const toggled = (rule: StyleRule): StyleRule =>
      rule.media === query ? { ...rule, state: rule.state === 'on' ? 'off' : 'on' } : rule;
    const places = LONGHANDS[finding.kind]
      ? finding.nodes
          .slice(0, 2)
          .flatMap((node) => (LONGHANDS[finding.kind] as string[]).map((longhand) => ({ node, longhand })))
      : finding.declarations;
    for (const { node, longhand } of places) {
      const [now, then] = [cascade.declared(node, longhand), cascade.declared(node, longhand, toggled)];
      if (now?.declaration === then?.declaration) continue;
      const [found, wanted] = [finding.found, finding.wanted].map((value) => Number.parseFloat(value ?? ''));
      const isSolved =
        finding.kind === 'columns'
          ? columnsBy(longhand, then?.part.value, dom.children[finding.nodes[0]].length) === wanted
          : Math.abs(pxOf(then?.part.value) - pxOf(now?.part.value) - (wanted - found)) <=
            Math.abs(wanted - found) / 10 + 0.3;
      if (isSolved) return then?.rule.media === query ? then : now;
    }
    return undefined;
  };
  const replaced = new Map<Finding, Finding>();
  for (const query of queries) {
    const solved = findings.flatMap((finding) => {
      const place = replaced.has(finding) ? undefined : solvedBy(finding, query);
      return place ? { finding, place } : [];
    });
    const lead = solved.find(({ finding }) => finding.kind === 'columns') ?? solved[0];
    if (lead?.finding.kind !== 'columns' && new Set(solved.map(({ place }) => place.declaration)).size < 2) continue;
    const isOn = cascade.rules.some(({ media, state }) => media === query && state === 'on');
    const symptom = lead.finding.say(lead.finding.subject, false).replace(/^The /, 'the ');
    for (const { finding } of solved) {
      replaced.set(finding, {
        ...finding,
        kind: 'breakpoint',
        key: `breakpoint|${query}|${isOn}|${width}`,
        found: query,
        wanted: undefined,
        declarations: [lead, ...solved].map(({ place }) => place),
        say: () =>
          `The breakpoint ${query} is in the wrong place: at ${width} px ${symptom}, as it would ${isOn ? 'without' : 'with'} that query`,
      });
    }
  }
  return findings.map((finding) => replaced.get(finding) ?? finding);
}

function columnsBy(longhand: string, value: string | undefined, cells: number): number | undefined {
  if (longhand === 'flex-direction') return value?.startsWith('column') ? 1 : cells;
  if (longhand === 'width') return value?.endsWith('%') ? Math.floor(100.1 / Number.parseFloat(value)) : undefined;
  const tracks = partsOf(value ?? 'none').map((part) => Number(/^repeat\(\s*([^,]+)/.exec(part.value)?.[1] ?? 1));
  return tracks.reduce((total, count) => total + count, 0);
}
