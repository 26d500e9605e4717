import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { writeAtomically } from '../../harness/system/files.js';
import { NOT_RENDERED, sizeOfPng } from '../figma/export-files.js';
import type { NamedFrame } from '../figma/frames.js';
import { placeAtAnyScale, placeAtScales } from '../figma/placement.js';
import { referenceFolder } from '../references.js';
import type { FigmaApi } from './figma-api.js';
import { get } from './http.js';
import { readStored, writeStored } from './record.js';

/** Keeps the URL under 4 KB. */
const BATCH_SIZE = 200;
const PARALLEL_DOWNLOADS = 4;
const MAX_PICTURE_BYTES = 256 * 2 ** 20;
/** This many single frames refused in a row mean that Figma is down, not that the frames are too large. */
const MAX_REFUSALS = 3;
const LINK_EXPIRED = [403, 404, 410];

/** What an unfinished fetch has learnt from requests that it should not repeat. */
interface Progress {
  /** By node id: pictures that Figma has drawn, and that are not stored yet. */
  links: Record<string, string>;
  /** Node ids to ask for together, as far as they have been split. */
  batches: string[][];
}

export function progressPath(design: string): string {
  return join(dirname(design), `.${basename(design)}.pending`);
}

/** Gets the picture of each frame that lacks one, or else leaves a note that says why there is none. */
export class PictureFetch {
  private readonly missing: Map<string, NamedFrame>;
  private progress: Progress = { links: {}, batches: [] };

  constructor(
    private readonly api: FigmaApi,
    private readonly design: { path: string; version?: string; hasPictures: boolean },
    frames: NamedFrame[],
    private readonly signal?: AbortSignal,
  ) {
    this.missing = new Map(frames.map((frame) => [frame.id, frame]));
  }

  async run(): Promise<void> {
    const file = progressPath(this.design.path);
    const stored = await readStored<Progress>(file);
    this.progress = { links: stored?.links ?? {}, batches: stored?.batches ?? [] };
    try {
      await this.downloadAll({ mayHaveExpired: true });
      this.planBatches();
      await this.renderAll();
    } finally {
      if (this.missing.size > 0) await writeStored(file, this.progress);
      else await rm(file, { force: true });
    }
  }

  private planBatches(): void {
    const batches = this.progress.batches.map((ids) => ids.filter((id) => this.missing.has(id)));
    const planned = new Set(batches.flat());
    const rest = [...this.missing.keys()].filter((id) => !planned.has(id));
    while (rest.length > 0) batches.push(rest.splice(0, BATCH_SIZE));
    this.progress.batches = batches.filter((ids) => ids.length > 0);
  }

  private async renderAll(): Promise<void> {
    const { batches, links } = this.progress;
    const refused = new Map<string, string>();
    let works = this.design.hasPictures;
    while (batches.length > 0) {
      const [ids] = batches;
      const result = await this.api.render(ids, this.design.version);
      batches.shift();
      if ('links' in result) {
        works = true;
        for (const [id, link] of Object.entries(result.links)) if (link) links[id] = link;
        await writeStored(progressPath(this.design.path), this.progress);
        for (const id of ids.filter((one) => !links[one])) {
          await this.giveUp(id, "Figma's API gave no picture of it, as happens when a frame is empty or invisible.");
        }
        await this.giveUpRefused(refused);
        await this.downloadAll({ mayHaveExpired: false });
      } else if (ids.length > 1) {
        const half = Math.ceil(ids.length / 2);
        batches.unshift(ids.slice(0, half), ids.slice(half));
      } else if (refused.set(ids[0], result.refusal).size >= MAX_REFUSALS) {
        break;
      }
    }
    if (refused.size === 0 || (works && batches.length === 0)) return this.giveUpRefused(refused);
    // The refused frames go last, so that the next run gets past them if they are at fault after all.
    this.progress.batches = [batches.flat(), ...[...refused.keys()].map((id) => [id])];
    throw this.api.fault(`Figma draws no frame, even one at a time (${[...refused.values()][0]}). Run again later.`);
  }

  private async giveUpRefused(refused: Map<string, string>): Promise<void> {
    for (const [id, said] of refused) await this.giveUp(id, `Figma's API could not draw it, even alone (${said}).`);
    refused.clear();
  }

  private async downloadAll({ mayHaveExpired }: { mayHaveExpired: boolean }): Promise<void> {
    const queue = Object.keys(this.progress.links).filter((id) => this.missing.has(id));
    const work = async (): Promise<void> => {
      for (let id = queue.shift(); id !== undefined; id = queue.shift()) await this.download(id, mayHaveExpired);
    };
    const outcomes = await Promise.allSettled(Array.from({ length: PARALLEL_DOWNLOADS }, work));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  private async download(id: string, mayHaveExpired: boolean): Promise<void> {
    const frame = this.missing.get(id) as NamedFrame;
    const { status, body } = await get(this.progress.links[id], { maxBytes: MAX_PICTURE_BYTES, signal: this.signal });
    if (mayHaveExpired && LINK_EXPIRED.includes(status)) {
      delete this.progress.links[id];
      return;
    }
    const size = status === 200 && body.subarray(-64).includes('IEND') ? sizeOfPng(body) : undefined;
    if (!size) {
      const cause = status === 200 ? 'is not a whole PNG' : `did not come (${status})`;
      throw this.api.fault(`The picture of "${frame.view}" ${cause}. Run again: what has come so far is kept.`);
    }

    // Past 32 megapixels Figma shrinks a picture without a word. The file's name then records its true scale.
    const bare = { ...frame, overflows: [] };
    const scale = (placeAtScales(frame, size, [1]) ?? placeAtAnyScale(bare, size))?.scale;
    if (!scale)
      return this.giveUp(id, `Figma's API gave ${size.width} × ${size.height} pixels, which is another shape.`);
    await this.store(id, scale === 1 ? '.png' : `@${Number(scale.toFixed(6))}x.png`, body);
  }

  private giveUp(id: string, reason: string): Promise<void> {
    return this.store(id, NOT_RENDERED, `${reason}\n`);
  }

  private async store(id: string, ending: string, content: Buffer | string): Promise<void> {
    const { view } = this.missing.get(id) as NamedFrame;
    await writeAtomically(join(referenceFolder(this.design.path), view + ending), content);
    this.missing.delete(id);
    delete this.progress.links[id];
  }
}
