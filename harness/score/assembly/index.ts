// The score's inner loops, in AssemblyScript. ../pixels/kernels.ts says what each one does.
export { compareCell, markRow, setSlack, weighRow } from './cells';
export { countUneven, findRuns, findUprights, markEdges, rangeOf } from './edges';
export { configure } from './layout';
export { markLoneLines } from './lines';
export { fadeRow, overlayRow, paintCell, paintInk } from './paint';
export { drawProfile, fitError, profileDistance, weighInk } from './profiles';
export { addRow, areEqual, convertRow, extendRow, shareRow, shrinkRow, smoothRow } from './rows';
export { markMismatches, windowError, windowFits, windowMoments } from './windows';
