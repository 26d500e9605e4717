// Charts, SmartArt and tables. None of them is in doubt as a class.
import { attribute, child, children, descendants } from '../archive.js';
import { tableIn } from '../pptx-geometry.js';
import { fillIn } from '../pptx-paint.js';
import { styleOfTable } from '../pptx-table-styles.js';
import { gridWithTurnedText } from '../pptx-tables.js';
import { type DoubtRule, named, type ResolvedShape } from './rule.js';

/** In points. Rows that are estimated to within this of the saved height are taken to be right. */
const ROW_TOLERANCE = 4;
/** In percent of a doughnut's width. */
const HOLE = { drawn: 50, tolerance: 5 };

export const GRAPHIC_RULES: DoubtRule[] = [
  {
    feature: 'c:surfaceChart',
    reason: 'LibreOffice draws a surface chart as columns.',
    aspect: 'all',
    applies: (subject) => hasPlot(subject, 'surfaceChart', 'surface3DChart'),
  },
  {
    feature: 'c:ofPieChart',
    reason: 'LibreOffice does not split a pie of pie or a bar of pie as the file says.',
    aspect: 'all',
    applies: (subject) => hasPlot(subject, 'ofPieChart'),
  },
  {
    feature: 'c:holeSize',
    reason: "LibreOffice ignores the size of a doughnut chart's hole.",
    aspect: 'paint',
    applies: ({ graphic }) => {
      const hole = child(graphic, 'chart', 'plotArea', 'doughnutChart', 'holeSize');
      return Math.abs(Number.parseFloat(attribute(hole, 'val') ?? '') - HOLE.drawn) > HOLE.tolerance;
    },
  },
  {
    feature: 'dgm:dataModel',
    reason: 'The file has no saved drawing of this SmartArt, and LibreOffice lays it out in its own way.',
    aspect: 'all',
    applies: ({ graphic }) => graphic?.localName === 'dataModel',
  },
  {
    feature: 'a:lnTlToBr',
    reason: "LibreOffice does not draw a cell's diagonal border.",
    aspect: 'effects',
    applies: ({ shape }) =>
      descendants(shape && tableIn(shape), 'tcPr').some((cell) =>
        named(children(cell), 'lnTlToBr', 'lnBlToTr').some((line) => fillIn(line)?.localName === 'solidFill'),
      ),
  },
  {
    feature: 'a:tcPr/@vert',
    reason:
      "LibreOffice cannot wrap a cell's vertical text, and the file does not give the rows' heights or the style.",
    aspect: 'all',
    applies: ({ shape, parts }) => {
      const [table, grid] = shape ? [tableIn(shape), gridWithTurnedText(shape, parts)] : [];
      if (!grid) return false;
      const lacksStyle = Boolean(child(table, 'tblPr', 'tableStyleId')) && !styleOfTable(table, parts);
      return grid.error > ROW_TOLERANCE || lacksStyle;
    },
  },
];

function hasPlot({ graphic }: ResolvedShape, ...types: string[]): boolean {
  return named(children(child(graphic, 'chart', 'plotArea')), ...types).length > 0;
}
