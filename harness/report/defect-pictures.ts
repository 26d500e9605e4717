import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { readPicture } from '../../renderers/image/decode.js';
import { cropOf } from '../explain/crop.js';
import type { Pixels } from '../model/pixels.js';
import type { Report, Result } from '../model/results.js';

const CROPPED_DEFECTS = 3;

/** A new defect is often not among the costliest of its view, which are the only ones that have a crop already. */
export async function withDefectPictures(report: Report): Promise<Report> {
  const results: Result[] = [];
  for (const result of report.results) results.push(await withCrops(result, report.folder));
  return { ...report, results };
}

async function withCrops(result: Result, folder: string): Promise<Result> {
  const { newDefects = [], images, scale = 1 } = result;
  const { original, candidate, diff } = images;
  if (!original || !candidate || !diff || newDefects.slice(0, CROPPED_DEFECTS).every(({ crop }) => crop)) return result;
  const read = async (path: string): Promise<Pixels> => (await readPicture(resolve(folder, path), '#ffffff')).decode();
  const panels = await Promise.all([read(original), read(candidate), read(diff)]);
  const cropped = newDefects.map(async (defect, index) => {
    if (defect.crop || index >= CROPPED_DEFECTS) return defect;
    const crop = diff.replace(/diff\.png$/, `new-${index + 1}.png`);
    await writeFile(resolve(folder, crop), await cropOf(defect, scale, panels));
    return { ...defect, crop };
  });
  return { ...result, newDefects: await Promise.all(cropped) };
}
