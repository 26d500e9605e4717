import { open } from 'node:fs/promises';
import { join } from 'node:path';
import type { Size } from '../../harness/model/geometry.js';
import { isClutter, listFiles, statOrNothing } from '../../harness/system/files.js';
import { PICTURE_FILE, readPicture } from '../image/decode.js';
import type { NamedFrame } from './frames.js';
import { placeAtScales } from './placement.js';

/** Ends the name of the note that a fetch leaves in place of a picture that Figma did not give. */
export const NOT_RENDERED = '.not-rendered.txt';

const SCALE_SUFFIX = /@(\d*\.?\d+)x$/i;
const COPY_SUFFIX = /(-\d+| \(\d+\))$/;

export interface ExportFile {
  path: string;
  /** What its name says, or the preset that gave it that name. */
  scale?: number;
}

interface Listed extends ExportFile {
  /** Its path below the folder, without the extension. */
  full: string;
  /** The same without a scale. */
  stem: string;
}

/** Reads only the header of a PNG, so that listing views loads no decoder. */
export async function sizeOfPicture(path: string): Promise<Size> {
  const file = await open(path).catch(() => undefined);
  const head = await file?.read(Buffer.alloc(24), 0, 24, 0).finally(() => file.close());
  return (head && sizeOfPng(head.buffer.subarray(0, head.bytesRead))) ?? readPicture(path, '#ffffff');
}

export function sizeOfPng(bytes: Buffer): Size | undefined {
  if (bytes.length < 24 || bytes.toString('latin1', 0, 4) !== '\x89PNG') return undefined;
  return { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) };
}

/** The pictures in a reference folder, and the frame that each belongs to. */
export class ExportFiles {
  private readonly byName: Map<string, Listed[]>;
  private readonly byLooseName: Map<string, Listed[]>;
  private readonly namesakes: Map<string, NamedFrame[]>;
  private readonly lookalikes: Map<string, NamedFrame[]>;
  private readonly views: Set<string>;

  private constructor(
    private readonly files: Listed[],
    frames: NamedFrame[],
  ) {
    this.byName = grouped(files, (file) => [file.full, file.stem]);
    this.byLooseName = grouped(files, (file) => [loose(file.stem)]);
    this.namesakes = grouped(frames, (frame) => [exportName(frame).toLowerCase()]);
    this.lookalikes = grouped(frames, (frame) => [loose(frame.name)]);
    this.views = new Set(frames.map((frame) => frame.view));
  }

  static async in(folder: string, frames: NamedFrame[]): Promise<ExportFiles> {
    // Designers start the names of private components with a dot.
    const skip = (name: string): boolean => name.startsWith('._') || isClutter(name.replace(/^\./, ''));
    const names = (await statOrNothing(folder))?.isDirectory() ? await listFiles(folder, skip) : [];
    const files = names
      .filter((name) => PICTURE_FILE.test(name))
      .map((name): Listed => {
        const full = name.replace(PICTURE_FILE, '').normalize('NFC');
        const scale = Number(SCALE_SUFFIX.exec(full)?.[1]) || undefined;
        return { path: join(folder, name), full, stem: full.replace(SCALE_SUFFIX, ''), scale };
      });
    return new ExportFiles(files, frames);
  }

  hasNamesake(frame: NamedFrame): boolean {
    return this.namesakesOf(frame).length > 1;
  }

  /** Every export of the frame, by the most exact name that finds one. */
  async of(frame: NamedFrame): Promise<ExportFile[]> {
    const name = exportName(frame);
    const byView = this.named(frame.view).filter((file) => !this.belongsToAnother(file, frame));
    if (byView.length > 0) return byView;
    if (this.hasNamesake(frame)) return this.toldApartBySize(frame);

    const byPreset = frame.presets
      .filter(({ suffix }) => suffix)
      .flatMap(({ suffix, scale }) =>
        this.named(name + suffix).map((file) => ({ ...file, scale: scale ?? file.scale })),
      );
    const isOnlyOneLikeIt = loose(name) !== '' && this.lookalikes.get(loose(name))?.length === 1;
    const byLooseName = (isOnlyOneLikeIt && this.byLooseName.get(loose(name))) || [];
    const choices = [this.named(name), byPreset, byLooseName.filter((file) => !this.isNumberedCopy(file))];
    const own = choices.map((files) => files.filter((file) => !this.belongsToAnother(file, frame)));
    return own.find((files) => files.length > 0) ?? [];
  }

  private named(name: string): Listed[] {
    // In the export of a frame called "Logo@2x", that is no scale.
    return (this.byName.get(name) ?? []).map((file) => (file.stem === name ? file : { ...file, scale: undefined }));
  }

  private namesakesOf(frame: NamedFrame): NamedFrame[] {
    return this.namesakes.get(exportName(frame).toLowerCase()) ?? [];
  }

  private belongsToAnother({ full, stem }: Listed, frame: NamedFrame): boolean {
    const own = exportName(frame);
    if (full === own || full === frame.view || stem === frame.view) return false;
    const isAnothersName = (name: string): boolean =>
      name.toLowerCase() !== own.toLowerCase() && this.namesakes.has(name.toLowerCase());
    return this.views.has(stem) || isAnothersName(full) || isAnothersName(stem);
  }

  private isNumberedCopy(file: Listed): boolean {
    return (this.namesakes.get(withoutCopyNumber(file))?.length ?? 0) > 1;
  }

  /** Figma numbers the exports of namesakes in an order that it does not document, so only their sizes can tell. */
  private async toldApartBySize(frame: NamedFrame): Promise<ExportFile[]> {
    const name = exportName(frame).toLowerCase();
    const own: ExportFile[] = [];
    for (const file of this.files) {
      if (file.stem.toLowerCase() !== name && withoutCopyNumber(file) !== name) continue;
      if (this.belongsToAnother(file, frame)) continue;
      const scale = Number(/@(\d*\.?\d+)x/i.exec(file.full.slice(name.length))?.[1]) || 1;
      const size = await sizeOfPicture(file.path);
      const fitting = this.namesakesOf(frame).filter((one) => placeAtScales(one, size, [scale]));
      if (fitting.length === 1 && fitting[0] === frame) own.push({ path: file.path, scale });
    }
    return own;
  }
}

/** Figma makes a folder of what stands before a slash, and drops the spaces around it. */
function exportName(frame: NamedFrame): string {
  const segments = frame.name.normalize('NFC').split('/');
  return segments.map((segment) => segment.trim()).join('/');
}

function withoutCopyNumber(file: Listed): string {
  return file.stem.replace(COPY_SUFFIX, '').replace(SCALE_SUFFIX, '').toLowerCase();
}

/** Systems replace different characters in a file's name. */
function loose(name: string): string {
  const words = name.normalize('NFC').toLowerCase();
  return words.replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ').trim();
}

function grouped<T>(items: T[], keysOf: (item: T) => string[]): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) {
      if (!groups.get(key)?.push(item)) groups.set(key, [item]);
    }
  }
  return groups;
}
