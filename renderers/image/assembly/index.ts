// Unpacks a PNG's rows, in AssemblyScript. ../quick-png.ts says what each function does.
export { inflate } from './inflate';
export { unfilter } from './unfilter';
