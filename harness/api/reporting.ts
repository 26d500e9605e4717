export { formatSummary, type SummaryOptions } from '../report/terminal.js';
export { formatScore } from '../report/wording.js';
