import { between, bottomOf, clamp, rightOf, shifted } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { Pixels } from '../../model/pixels.js';
import { BLUE, CANDIDATE, type Canvas, CELL, LUMA, ORIGINAL, RED, SHARP, type Side, SLACK, SPAN } from './canvas.js';

/** Puts one row of a picture, at the canvas's resolution, where a kernel can read it. */
interface RowSource {
  channels: number;
  read(y: number): number;
}

/** Fills the canvas's planes from both pictures. Gives 1 for each row of the canvas that is the same in both. */
export function loadPictures(canvas: Canvas, blur: boolean): Uint8Array {
  const { kernels } = canvas;
  canvas.bytes.fill(0, canvas.at(0, 0, SLACK), canvas.at(0, 0, SLACK + 1));
  const original = new SideLoader(canvas, ORIGINAL, blur, canvas.scratchAt);
  const candidate = new SideLoader(canvas, CANDIDATE, blur, canvas.scratchAt + canvas.scratchBytes / 2);
  const isAsWide = canvas.original.width === canvas.candidate.width;
  const shared = new Uint8Array(canvas.rows * CELL);

  // A row is smoothed once the next is read, so it is the same in both after three equal rows.
  for (let y = canvas.area.y, equalRows = 0; y <= bottomOf(canvas.area); y++) {
    const first = original.read(y);
    const second = candidate.read(y);
    const isEqual = isAsWide && first && second && original.isSameRow(first, second);
    equalRows = isEqual ? equalRows + 1 : 0;
    original.smooth(y - 1);
    if (equalRows < 3) {
      candidate.smooth(y - 1);
    } else {
      kernels.shareRow(canvas.at(0, y - 1));
      shared[y - 1] = 1;
    }
  }
  original.pad();
  candidate.pad();
  fillOverhang(canvas, ORIGINAL, CANDIDATE);
  fillOverhang(canvas, CANDIDATE, ORIGINAL);
  return shared;
}

class SideLoader {
  private readonly area: Box;
  private readonly last: number;
  private readonly source: RowSource;

  constructor(
    private readonly canvas: Canvas,
    private readonly side: Side,
    private readonly blur: boolean,
    private readonly scratchAt: number,
  ) {
    this.area = canvas.areaOf(side);
    this.last = bottomOf(this.area) - 1;
    this.source = rowSource(canvas, canvas.pictureOf(side), this.area, scratchAt + 10 * canvas.stride);
  }

  /** Converts a row, and gives its address. 0 past the picture's end. */
  read(y: number): number {
    if (y > this.last) return 0;
    const { canvas, source } = this;
    canvas.kernels.convertRow(this.ring(y), canvas.stride, source.read(y), source.channels, this.area.width);
    return this.ring(y);
  }

  isSameRow(own: number, other: number): boolean {
    const { kernels, stride } = this.canvas;
    for (let at = 0; at < 3 * stride; at += stride)
      if (!kernels.areEqual(own + at, other + at, this.area.width)) return false;
    return true;
  }

  smooth(y: number): void {
    const { canvas, area, side } = this;
    if (y < area.y || y > this.last) return;
    const target = canvas.at(area.x, y, side);
    canvas.kernels.smoothRow(
      target,
      this.ring(y - 1),
      this.ring(y),
      this.ring(y + 1),
      canvas.stride,
      area.width,
      this.blur,
    );
    canvas.kernels.extendRow(canvas.at(0, y, side), area.x, area.width);
  }

  pad(): void {
    const { canvas, area, side, last } = this;
    for (let y = 0; y < area.y; y++) repeatRow(canvas, side, area.y, y);
    for (let y = last + 1; y < canvas.rows * CELL; y++) repeatRow(canvas, side, last, y);
  }

  /** Where the last three converted rows take turns. */
  private ring(y: number): number {
    return this.scratchAt + 16 + 3 * this.canvas.stride * (clamp(y, this.area.y, this.last) % 3);
  }
}

function repeatRow(canvas: Canvas, side: Side, from: number, to: number): void {
  for (let plane = LUMA; plane <= SHARP; plane++) {
    const [target, source] = [canvas.at(0, to, side + plane), canvas.at(0, from, side + plane)];
    if (plane === SPAN) canvas.bytes.fill(0, target, target + canvas.stride);
    else canvas.bytes.copyWithin(target, source, source + canvas.stride);
  }
}

function rowSource(canvas: Canvas, { data, width, height, channels }: Pixels, area: Box, at: number): RowSource {
  const { bytes, kernels, step, anchor, anchorOnCanvas } = canvas;
  const rowBytes = width * channels;
  const plain = new Uint8Array(data.buffer, data.byteOffset, data.length);
  const copy = (y: number): number => {
    bytes.set(plain.subarray(y * rowBytes, (y + 1) * rowBytes), at);
    return at;
  };
  if (step === 1) return { channels, read: (y) => copy(y - area.y) };

  const sums = 16 * Math.ceil((at + rowBytes + 16) / 16);
  const shrunk = sums + 16 * Math.ceil((2 * rowBytes + 32) / 16);
  const tapsAt = shrunk + 4 * canvas.stride;
  const tapCount = Math.ceil(step) + (Number.isInteger(step) ? 0 : 1);
  const taps = new Uint32Array(bytes.buffer, tapsAt, 2 * tapCount * area.width);
  for (let x = 0, n = 0; x < area.width; x++) {
    eachTap(area.x + x - anchorOnCanvas.x, step, tapCount, (column, weight) => {
      taps[n++] = 2 * channels * clamp(anchor.x + column, 0, width - 1);
      taps[n++] = weight;
    });
  }
  const read = (y: number): number => {
    bytes.fill(0, sums, shrunk);
    eachTap(y - anchorOnCanvas.y, step, tapCount, (row, weight) => {
      if (weight) kernels.addRow(sums, copy(clamp(anchor.y + row, 0, height - 1)), rowBytes, weight);
    });
    kernels.shrinkRow(shrunk, sums, tapsAt, tapCount, area.width);
    return shrunk;
  };
  return { channels: 4, read };
}

/** The device pixels under one pixel of the canvas, both counted from the anchor, with weights that add up to 256. */
function eachTap(index: number, step: number, count: number, visit: (device: number, weight: number) => void): void {
  const start = index * step;
  const covered = (edge: number): number => Math.round(256 * clamp((edge - start) / step, 0, 1));
  for (let device = Math.floor(start), n = 0; n < count; n++, device++)
    visit(device, covered(device + 1) - covered(device));
}

/** Continues the smaller picture in its background colour, so that only the other's content differs there. */
function fillOverhang(canvas: Canvas, side: Side, other: Side): void {
  const [own, others] = [canvas.areaOf(side), canvas.areaOf(other)];
  const [right, bottom] = [rightOf(own), bottomOf(own)];
  const fill = (rest: Box, lastLine: Box, overhang: Box): void => {
    const [there, page] = [commonColour(canvas, other, overhang), commonColour(canvas, side, own)];
    const colour = there === page ? page : commonColour(canvas, side, lastLine);
    for (const plane of [LUMA, BLUE, RED]) canvas.fill(side + plane, rest, (colour >> (8 * plane)) & 255);
    // The first line still repeats the rim, so that the other picture's size cannot change how this one is cut.
    canvas.fill(side + SHARP, shifted(rest, { x: Math.sign(rest.x), y: Math.sign(rest.y) }), colour & 255);
  };
  if (right < rightOf(others)) {
    const rest = between(right, 0, canvas.stride, canvas.rows * CELL);
    fill(rest, { ...own, x: right - 1, width: 1 }, between(right, own.y, rightOf(others), bottomOf(others)));
  }
  if (bottom < bottomOf(others)) {
    const rest = between(0, bottom, canvas.stride, canvas.rows * CELL);
    fill(rest, { ...own, y: bottom - 1, height: 1 }, between(own.x, bottom, rightOf(others), bottomOf(others)));
  }
}

function commonColour(canvas: Canvas, side: Side, box: Box): number {
  const { bytes, planeBytes } = canvas;
  const counts = new Map<number, number>();
  let [common, most] = [0, 0];
  for (let y = box.y; y < bottomOf(box); y += Math.ceil(box.height / 40)) {
    for (let x = box.x; x < rightOf(box); x += Math.ceil(box.width / 40)) {
      const at = canvas.at(x, y, side);
      const colour = bytes[at] | (bytes[at + planeBytes] << 8) | (bytes[at + 2 * planeBytes] << 16);
      const count = (counts.get(colour) ?? 0) + 1;
      counts.set(colour, count);
      if (count > most) [common, most] = [colour, count];
    }
  }
  return common;
}
