// The score's inner loops, in AssemblyScript. ../kernels.ts says what each one does.
export { compareCell, markRow, setSlack, weighRow } from './cells';
export { countUneven, findRuns, findUprights, markEdges, rangeOf } from './edges';
export { configure } from './layout';
export { markLoneLines } from './lines';
export { difference, drawLook, lookDistance, misfit, weighInk } from './looks';
export { fadeRow, overlayRow, paintCell, paintInk } from './paint';
export { addRow, areEqual, convertRow, extendRow, shareRow, shrinkRow, smoothRow } from './rows';
export { markMisfits, windowError, windowFits, windowMoments } from './windows';
