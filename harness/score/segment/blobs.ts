// Connected edge pixels, weighed, and told apart from the details of a photo.
import { glyphWeight, pictureWeight } from '../cost.js';
import { type Canvas, SHARP, type Side, SPAN } from '../pixels/canvas.js';
import type { Components, Runs } from './components.js';
import type { Blob } from './rows.js';
import type { CellSet } from './textures.js';

/** In place of a frame, for what looks like part of a photo. It joins no line of text. */
export const PHOTO_DETAIL = -2;
/** And from this down, for each shape with things written on it. */
const CONTAINER = -3;
/** Along this share of a drawn thing's outline, one side is within that share of its contrast of one colour. */
const [DRAWN, ONE_COLOUR] = [0.55, 0.12];

/** A picture's edge pixels, and the blobs that they form. */
export interface Edges extends Components {
  runs: Runs;
}

export function blobsOf(canvas: Canvas, side: Side, edges: Edges, textured: CellSet): Blob[] {
  const { bytes, stride } = canvas;
  const { runs, components, labels } = edges;
  const spans = canvas.at(0, 0, side + SPAN);
  const contrasts = contrastsOf(canvas, spans, edges);
  const doubtful = new Uint8Array(components.length);
  const blobs: Blob[] = [];
  for (let label = 0; label < components.length; label++) {
    const { x, y, width, height, area } = components[label];
    const isOnPicture = textured.has(x + (width >> 1), y + (height >> 1));
    const corner = spans + (y - 2) * stride + x - 2;
    const isOnSlope = width + height > 24 && bytes[corner] > 0 && bytes[corner + (height + 4) * stride + width + 4] > 0;
    doubtful[label] = Number((isOnPicture || isOnSlope) && area > 4);
    // A dense pattern, such as a QR code, weighs no more than a photo of its size.
    const weight = Math.min(glyphWeight(area, contrasts[label]), pictureWeight(width * height) + 4 * width);
    blobs.push({ x, y, width, height, weight, contrast: contrasts[label], frame: -1, isOnPicture, tone: -1 });
  }
  if (doubtful.includes(1)) markPhotoDetails(canvas, side, runs, labels, blobs, doubtful);
  markContainers(blobs);
  return blobs;
}

function contrastsOf({ bytes, stride }: Canvas, spans: number, { runs, components, labels }: Edges): Uint8Array {
  const { data, count } = runs;
  const contrasts = new Uint8Array(components.length);
  for (let run = 0; run < count; run++) {
    const span = bytes[spans + data[3 * run] * stride + ((data[3 * run + 1] + data[3 * run + 2]) >> 1)];
    if (span > contrasts[labels[run]]) contrasts[labels[run]] = span;
  }
  return contrasts;
}

/** A badge, a bubble or a diagram holds more, and smaller, things than a letter has holes. Blobs are in order from the top. */
function markContainers(blobs: Blob[]): void {
  for (let index = 0; index < blobs.length; index++) {
    const blob = blobs[index];
    const isWide = blob.width > 1.3 * blob.height;
    if (blob.height < (isWide ? 18 : 48) || blob.frame !== -1) continue;
    let held = 0;
    let width = 0;
    for (let n = index + 1; n < blobs.length && blobs[n].y < blob.y + blob.height && held < 8; n++) {
      const other = blobs[n];
      const isInside =
        other.x > blob.x &&
        other.x + other.width < blob.x + blob.width &&
        other.y + other.height < blob.y + blob.height;
      if (!isInside || other.height < 5 || other.height > 0.62 * blob.height) continue;
      held++;
      width += other.width;
    }
    if (held >= (isWide ? 4 : 8) || (isWide && held > 1 && width > 0.5 * blob.width)) blob.frame = CONTAINER - index;
  }
}

/** A letter has one colour all along one side of its outline. An edge in a photo has not. */
function markPhotoDetails(
  canvas: Canvas,
  side: Side,
  runs: Runs,
  labels: Int32Array,
  blobs: Blob[],
  doubtful: Uint8Array,
): void {
  const read = runsToRead(runs, labels, blobs, doubtful);
  const { lights, darks, lightest, darkest } = extremesOf(canvas, side, runs, read, labels, blobs.length);
  const all = new Int32Array(blobs.length);
  const light = new Int32Array(blobs.length);
  const dark = new Int32Array(blobs.length);
  for (let n = 0; n < read.length; n++) {
    const label = labels[read[n]];
    const allowance = (blobs[label].height < 14 ? 2 : 1) * ONE_COLOUR * (lightest[label] - darkest[label]);
    all[label]++;
    if (lightest[label] - lights[n] <= allowance) light[label]++;
    if (darks[n] - darkest[label] <= allowance) dark[label]++;
  }
  for (let label = 0; label < blobs.length; label++) {
    const blob = blobs[label];
    if (Math.max(light[label], dark[label]) < DRAWN * all[label]) blob.frame = PHOTO_DETAIL;
    else if (blob.isOnPicture)
      blob.tone = isLight(blob, lightest[label], darkest[label], light[label] - dark[label])
        ? lightest[label]
        : darkest[label];
  }
}

/** Every third row is enough, of all but small letters. */
function runsToRead({ data, count }: Runs, labels: Int32Array, blobs: Blob[], doubtful: Uint8Array): number[] {
  const read: number[] = [];
  for (let run = 0; run < count; run++) {
    if (!doubtful[labels[run]]) continue;
    const { y, height } = blobs[labels[run]];
    if (height <= 12 || ((data[3 * run] - y) | 0) % 3 === 0) read.push(run);
  }
  return read;
}

/** The lightest and darkest luma around each run that is read, and around each blob. */
function extremesOf(
  canvas: Canvas,
  side: Side,
  { data }: Runs,
  read: number[],
  labels: Int32Array,
  blobCount: number,
): Record<'lights' | 'darks' | 'lightest' | 'darkest', Uint8Array> {
  const { stride } = canvas;
  const plane = canvas.at(0, 0, side + SHARP);
  const lights = new Uint8Array(read.length);
  const darks = new Uint8Array(read.length);
  const lightest = new Uint8Array(blobCount);
  const darkest = new Uint8Array(blobCount).fill(255);
  for (let n = 0; n < read.length; n++) {
    const run = read[n];
    const start = plane + (data[3 * run] - 1) * stride + data[3 * run + 1] - 1;
    const range = canvas.kernels.rangeOf(start, Math.min(12, data[3 * run + 2] - data[3 * run + 1]) + 3, 4);
    lights[n] = range >> 8;
    darks[n] = range & 255;
    if (lights[n] > lightest[labels[run]]) lightest[labels[run]] = lights[n];
    if (darks[n] < darkest[labels[run]]) darkest[labels[run]] = darks[n];
  }
  return { lights, darks, lightest, darkest };
}

/** Where both sides are even, as around a small letter, the ink is the side that is nearer to white or black. */
function isLight({ height }: Blob, lightest: number, darkest: number, lead: number): boolean {
  return 3 * Math.abs(lead) > height ? lead > 0 : 255 - lightest < darkest + 32;
}
