import { KERNELS } from '../kernels.generated.js';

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

  /** Whether all luma agrees within its slack. */
  windowFits(at: number, halfX: number, halfY: number): number;
  /** The summed difference in luma, under a mask of 256 bytes unless that is 0. */
  windowError(at: number, halfX: number, halfY: number, mask: number): number;
  /** Masks the pixels within one of a pixel that exceeds its slack, and counts those that do in the middle cell. */
  markMismatches(at: number, halfX: number, halfY: number, mask: number): number;
  /** Leaves n, Σa, Σb, Σa², Σb² and Σab in the results, for two planes of which the second is shifted. */
  windowMoments(at: number, first: number, second: number, halfX: number, halfY: number): void;

  /** For each cell of a span plane, a byte: how many of its pixels are not quite flat. */
  countUneven(at: number, cells: number, target: number): void;
  /** Writes a row of the edge plane from one picture's planes. `floors` has the least contrast that counts in each cell. */
  markEdges(at: number, width: number, floors: number, target: number): void;
  /** The highest byte of a box that is at most 16 wide, times 256, plus its lowest. */
  rangeOf(at: number, width: number, height: number): number;
  /** Lists the start and end of each stretch of at least `least` bytes with `bit` set, and counts them. */
  findRuns(at: number, width: number, bit: number, least: number, target: number): number;
  /** Counts `UPRIGHT` pixels down each column, and lists the columns in which at least `least` end above this row. */
  findUprights(at: number, width: number, counts: number, least: number, target: number): number;

  /** Leaves the figures of an `InkProfile` in the results, for a box of one picture. */
  weighInk(at: number, width: number, height: number, isOnPicture: boolean): void;
  /** Draws the ink that was last weighed as `columns` columns of 16 bytes, and then a thumbnail of 48 bytes. */
  drawProfile(at: number, width: number, height: number, columns: number, target: number, scratch: number): void;
  /** From 0 to about 1: how unlike two ink profiles are, once their columns are lined up as well as they can be. */
  profileDistance(first: number, firstColumns: number, second: number, secondColumns: number, scratch: number): number;
  /** The summed difference between a box and another, times `gain` plus `bias`, at a fraction of a pixel. Leaves the peak. */
  fitError(
    first: number,
    second: number,
    width: number,
    height: number,
    right: number,
    down: number,
    gain: number,
    bias: number,
  ): number;

  /** Luma to eight greys. */
  fadeRow(target: number, luma: number, width: number): void;
  /** Copies the bytes that are not 0, and says whether there were any. */
  overlayRow(target: number, marks: number, width: number): number;
  /** Colours a cell's differing pixels in another plane, except where the original's span is above `widestSpan`. */
  paintCell(target: number, at: number, widestSpan: number, colour: number): void;
  /** Colours a box in another plane where one picture has ink: further than `faintest` from `ground`, or for -1 an outline. */
  paintInk(
    target: number,
    at: number,
    width: number,
    height: number,
    ground: number,
    faintest: number,
    colour: number,
  ): void;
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
