import { basename } from 'node:path';
import type { Chunks } from './png-chunks.js';

/** macOS counts 72 dots to an inch of px, and Windows 96, so 144 dpi is either's. Print densities give no scale. */
const SCALES: Record<number, number[]> = {
  108: [1.5],
  120: [1.25],
  144: [2, 1.5],
  168: [1.75],
  192: [2],
  216: [3],
  288: [3],
};
const MAC_NAME = /^Screen ?shot \d{4}-\d\d-\d\d at /i;
const INCHES_PER_METRE = 39.3701;

/** What a file says of its density. Editors keep that when they resize a picture, so it is only a hint. */
export interface Density {
  dpi: number;
  /** The scales of the screens that it stands for, likeliest first. */
  scales: number[];
  isFromMac: boolean;
}

export function dpiOfPng(chunks: Chunks): number | undefined {
  const size = chunks.get('pHYs');
  return size?.length === 9 && size[8] === 1 ? size.readUInt32BE(0) / INCHES_PER_METRE : undefined;
}

export function densityOf(stated: number | undefined, path: string, chunks?: Chunks): Density | undefined {
  if (!stated) return undefined;
  const dpi = Math.round(stated);
  // Only Apple's encoder writes iDOT.
  const isFromMac = MAC_NAME.test(basename(path)) || chunks?.has('iDOT') === true;
  return { dpi, scales: (SCALES[dpi] ?? []).filter((scale) => !isFromMac || scale === dpi / 72), isFromMac };
}
