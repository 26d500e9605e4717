// The colour chunks that libvips ignores and browsers honour. In order of rank: cICP, iCCP, sRGB, then gAMA with cHRM.
import { SourceFault } from '../../harness/model/errors.js';
import type { Chunks } from './png-chunks.js';

/** x and y of white, red, green and blue. */
type Chromaticities = number[];
type Matrix = number[][];
/** From a stored value to light, both from 0 to 1. */
type Transfer = (value: number) => number;

export interface ColourSpace {
  chromaticities: Chromaticities;
  transfer: Transfer;
}

const D65 = [0.3127, 0.329];
const SRGB = [...D65, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06];
const SMPTE_C = [...D65, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07];
const P3 = [0.68, 0.32, 0.265, 0.69, 0.15, 0.06];
const BRADFORD = [
  [0.8951, 0.2664, -0.1614],
  [-0.7502, 1.7135, 0.0367],
  [0.0389, -0.0685, 1.0296],
];

const power =
  (gamma: number): Transfer =>
  (value) =>
    value ** gamma;
const fromSrgb: Transfer = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
const toSrgb: Transfer = (light) => (light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055);

/** By their numbers in ITU-T H.273. */
const PRIMARIES: Record<number, Chromaticities> = {
  1: SRGB,
  4: [0.31, 0.316, 0.67, 0.33, 0.21, 0.71, 0.14, 0.08],
  5: [...D65, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06],
  6: SMPTE_C,
  7: SMPTE_C,
  8: [0.31, 0.316, 0.681, 0.319, 0.243, 0.692, 0.145, 0.049],
  9: [...D65, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046],
  10: [1 / 3, 1 / 3, 1, 0, 0, 1, 0, 0],
  11: [0.314, 0.351, ...P3],
  12: [...D65, ...P3],
  22: [...D65, 0.63, 0.34, 0.295, 0.605, 0.155, 0.077],
};
const VIDEO = power(2.4);
const TRANSFERS: Record<number, Transfer> = {
  1: VIDEO,
  4: power(2.2),
  5: power(2.8),
  6: VIDEO,
  7: (value) => (value < 0.0913 ? value / 4 : ((value + 0.1115) / 1.1115) ** (1 / 0.45)),
  8: power(1),
  11: VIDEO,
  13: fromSrgb,
  14: VIDEO,
  15: VIDEO,
  17: (value) => (52.37 / 48) * value ** 2.6,
};
const HDR_TRANSFERS = [16, 18];

/** Undefined where the file is in sRGB, or its ICC profile counts. */
export function colourSpaceOf(chunks: Chunks, name: string): ColourSpace | undefined {
  const [primaries, transfer, matrix, isFullRange] = chunks.get('cICP') ?? [];
  if (HDR_TRANSFERS.includes(transfer)) {
    const message = `${name} is an HDR picture, which each screen shows in other colours. Export it as SDR.`;
    throw new SourceFault('picture-hdr', message, { path: name });
  }
  if (PRIMARIES[primaries] && TRANSFERS[transfer] && matrix === 0 && isFullRange === 1) {
    return { chromaticities: PRIMARIES[primaries], transfer: TRANSFERS[transfer] };
  }
  const [gamma] = fractionsIn(chunks.get('gAMA'), 1) ?? [];
  if (chunks.has('iCCP') || chunks.has('sRGB') || !gamma) return undefined;
  const chromaticities = fractionsIn(chunks.get('cHRM'), 8);
  if (chromaticities && !matrixOf(chromaticities).every(Number.isFinite)) return undefined;
  // Encoders write a bare gamma of 1/2.2 to mean sRGB.
  if (!chromaticities && Math.abs(gamma * 2.2 - 1) < 0.05) return undefined;
  return { chromaticities: chromaticities ?? SRGB, transfer: power(1 / gamma) };
}

function fractionsIn(chunk: Buffer | undefined, count: number): number[] | undefined {
  if (chunk?.length !== 4 * count) return undefined;
  return Array.from({ length: count }, (_, index) => chunk.readUInt32BE(4 * index) / 100_000);
}

/** Samples of 8 or 16 bits as 8-bit sRGB. Colours outside it are clipped, as on a screen. */
export function inSrgb(samples: Uint8Array | Uint16Array, channels: number, space: ColourSpace): Uint8Array {
  const most = 256 ** samples.BYTES_PER_ELEMENT - 1;
  const light = Float32Array.from({ length: most + 1 }, (_, value) => space.transfer(value / most));
  const encoded = Uint8Array.from({ length: 2 ** 14 }, (_, step) => Math.round(255 * toSrgb(step / (2 ** 14 - 1))));
  const matrix = matrixOf(space.chromaticities);
  const data = new Uint8Array(samples.length);
  for (let at = 0; at < samples.length; at += channels) {
    const [red, green, blue] = [light[samples[at]], light[samples[at + 1]], light[samples[at + 2]]];
    for (let c = 0; c < 3; c++) {
      const mixed = matrix[3 * c] * red + matrix[3 * c + 1] * green + matrix[3 * c + 2] * blue;
      data[at + c] = encoded[Math.round(Math.min(1, Math.max(0, mixed)) * (encoded.length - 1))];
    }
    if (channels === 4) data[at + 3] = Math.round((255 * samples[at + 3]) / most);
  }
  return data;
}

/** To linear sRGB, row by row. Not finite where the chromaticities span no space. */
function matrixOf(chromaticities: Chromaticities): number[] {
  return times(inverse(toCones(SRGB)), toCones(chromaticities)).flat();
}

/** From linear RGB to cone responses in which the space's own white is 1, 1, 1 (Bradford's adaptation). */
function toCones(xy: Chromaticities): Matrix {
  const columns = (...at: number[]): Matrix => [
    at.map((i) => xy[i]),
    at.map((i) => xy[i + 1]),
    at.map((i) => 1 - xy[i] - xy[i + 1]),
  ];
  const [white, primaries] = [times(BRADFORD, columns(0)), times(BRADFORD, columns(2, 4, 6))];
  const weights = times(inverse(primaries), white);
  return primaries.map((row, y) => row.map((value, x) => (value * weights[x][0]) / white[y][0]));
}

function times(a: Matrix, b: Matrix): Matrix {
  return a.map((row) => b[0].map((_, x) => row.reduce((sum, value, k) => sum + value * b[k][x], 0)));
}

function inverse(m: Matrix): Matrix {
  const cofactor = (y: number, x: number): number =>
    m[(y + 1) % 3][(x + 1) % 3] * m[(y + 2) % 3][(x + 2) % 3] -
    m[(y + 1) % 3][(x + 2) % 3] * m[(y + 2) % 3][(x + 1) % 3];
  const determinant = m[0].reduce((sum, value, x) => sum + value * cofactor(0, x), 0);
  return m.map((row, y) => row.map((_, x) => cofactor(x, y) / determinant));
}
