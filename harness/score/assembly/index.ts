// The score's inner loops, in AssemblyScript. ../kernels.ts says what each one does.
export { compareCell, markRow, setSlack, tallyCell, weighRow } from './cells';
export { configure } from './layout';
export { markLoneLines } from './lines';
export { cellError, searchOffsets } from './motion';
export { fadeRow, paintRow } from './paint';
export { addRow, areEqual, convertRow, extendRow, shareRow, shrinkRow, smoothRow } from './rows';
export { markMisfits, windowError, windowFits, windowMoments } from './windows';
