import { KERNELS } from './kernels.generated.js';

/**
 * The inner loops, compiled from assembly/. `at` is a pixel's address in the first plane of a `Canvas`.
 * A cell is 8 × 8 pixels and a window 16 × 16, both given by their corner. `halfX` and `halfY` are shifts in half pixels.
 */
export interface Kernels {
  configure(stride: number, planeBytes: number, results: number): void;

  /** Adds `weight` (of 256) times each byte to 16-bit sums. */
  addRow(sums: number, source: number, bytes: number, weight: number): void;
  /** Writes four bytes a pixel, each from `tapCount` pairs of a distance into `sums` and a weight. */
  shrinkRow(target: number, sums: number, taps: number, tapCount: number, width: number): void;
  /** RGB to a row of luma and two of chroma, `gap` apart, each with its end pixels repeated. */
  convertRow(target: number, gap: number, source: number, channels: number, width: number): void;
  /** Writes a row of a picture's five planes from three converted rows. */
  smoothRow(at: number, above: number, row: number, below: number, gap: number, width: number, blur: boolean): void;
  /** Continues a row's end pixels through the padding. */
  extendRow(rowStart: number, left: number, width: number): void;
  areEqual(first: number, second: number, bytes: number): number;
  /** Gives the candidate a row of the original's five planes. */
  shareRow(rowStart: number): void;

  /** For each cell of a span plane, 32 bits: its weight (16), its pixels of content (8) and its highest span (8). */
  weighRow(at: number, cells: number, target: number): void;
  /** Writes the delta plane, and for each of an even number of cells 1 if it differs, + 2 in chroma, + 4 before the blur. */
  markRow(at: number, cells: number, colour: number, target: number): void;
  /** A cell's slack: `edge` (of 256) of the highest span within a pixel, and at least `floor`. */
  setSlack(at: number, floor: number, edge: number): void;
  /** 2 if a pixel lies outside the other picture's range within `radius`, else 1 if luma differs in place, else 0. */
  compareCell(at: number, channels: number, radius: number, floor: number): number;
  /** Whether only one picture has a hairline right through the cell's window. Adds its pixels to the delta plane. */
  markLoneLines(at: number, colour: number, radius: number): number;
  /** Leaves a cell's `Tally` in the results. */
  tallyCell(at: number): void;

  /** Whether all luma agrees within its slack. */
  windowFits(at: number, halfX: number, halfY: number): number;
  /** The summed difference in luma, under a mask of 256 bytes unless that is 0. */
  windowError(at: number, halfX: number, halfY: number, mask: number): number;
  /** Masks the pixels within one of a pixel that exceeds its slack, and counts those that do in the middle cell. */
  markMisfits(at: number, halfX: number, halfY: number, mask: number): number;
  /** Leaves n, Σa, Σb, Σa², Σb² and Σab in the results, for two planes of which the second is shifted. */
  windowMoments(at: number, first: number, second: number, halfX: number, halfY: number): void;

  /** How far one side's own differing pixels are from the other side, shifted. Leaves their count and summed delta. */
  cellError(at: number, backwards: boolean, halfX: number, halfY: number): number;
  /** The least summed error under `limit` of the listed pixels over a range of offsets. Leaves the nearest such offset. */
  searchOffsets(
    points: number,
    count: number,
    channel: number,
    left: number,
    top: number,
    right: number,
    bottom: number,
    limit: number,
  ): number;

  /** Luma to eight greys. */
  fadeRow(target: number, luma: number, width: number): void;
  /** Colours a row's differing pixels in the cells that have a byte set in `wrong`. Says whether there were any such cells. */
  paintRow(target: number, rowStart: number, wrong: number, cells: number, strong: number, pale: number): number;
}

export interface Machine {
  kernels: Kernels;
  memory: WebAssembly.Memory;
}

const PAGE = 65_536;
/** WebAssembly's memory never shrinks, so one that a huge picture needed is not kept for the next. */
const KEPT_BYTES = 512 * 2 ** 20;

let compiled: WebAssembly.Module | undefined;
let kept: Machine | undefined;

/** The kernels with at least `bytes` of memory, which holds whatever the last score left there. */
export function machineWith(bytes: number): Machine {
  const machine = kept ?? start();
  const lacking = Math.ceil((bytes - machine.memory.buffer.byteLength) / PAGE);
  if (lacking > 0) machine.memory.grow(lacking);
  kept = bytes > KEPT_BYTES ? undefined : machine;
  return machine;
}

function start(): Machine {
  compiled ??= new WebAssembly.Module(Uint8Array.from(atob(KERNELS), (letter) => letter.charCodeAt(0)));
  const memory = new WebAssembly.Memory({ initial: 1 });
  const { exports } = new WebAssembly.Instance(compiled, { env: { memory } });
  return { kernels: exports as unknown as Kernels, memory };
}
