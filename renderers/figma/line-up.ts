import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Diagnostic, diagnostic } from '../../harness/model/diagnostics.js';
import { SourceFault } from '../../harness/model/errors.js';
import type { Size } from '../../harness/model/geometry.js';
import { shown } from '../../harness/system/files.js';
import { oneLine } from '../../harness/system/text.js';
import { checkPixelCount } from '../limits.js';
import { loadSharp } from '../picture.js';
import { referenceFolder } from '../references.js';
import { type ExportFile, type ExportFiles, NOT_RENDERED, sizeOfPicture } from './export-files.js';
import type { NamedFrame } from './frames.js';
import { type FramePlacement, placeAtAnyScale, placeAtScales, placeByOpacity, USUAL_SCALES } from './placement.js';

/** A frame's export, and where the frame lies in it. */
export interface LinedUp {
  path: string;
  size: Size;
  placement: FramePlacement;
  warnings: Diagnostic[];
}

/** Throws a `SourceFault` that says what to export, where the frame has no picture that fits it. */
export async function lineUp(design: string, frame: NamedFrame, files: ExportFiles, scale: number): Promise<LinedUp> {
  const [file] = (await files.of(frame)).sort(bestFirst(scale));
  if (!file) throw await noExport(design, frame, files.hasNamesake(frame));
  const { path } = file;
  const { width, height } = await sizeOfPicture(path);
  const size = { width, height };
  checkPixelCount(shown(path), width, height);

  const expected = [file.scale ?? 1, ...frame.presets.flatMap((preset) => preset.scale ?? [])];
  const placement =
    placeAtScales(frame, size, [...expected, ...USUAL_SCALES]) ??
    (await placeByAlpha(frame, path, size, expected[0])) ??
    placeAtAnyScale(frame, size);
  if (!placement) throw wrongSize(design, frame, path, size);
  return { path, size, placement, warnings: scaleWarnings(frame, file, placement.scale) };
}

/** A PNG before a lossy picture, then the scale of the settings, then the sharpest. */
function bestFirst(wanted: number): (a: ExportFile, b: ExportFile) => number {
  const isPng = (file: ExportFile): number => Number(/\.png$/i.test(file.path));
  const isWanted = (file: ExportFile): number => Number((file.scale ?? 1) === wanted);
  return (a, b) => isPng(b) - isPng(a) || isWanted(b) - isWanted(a) || (b.scale ?? 1) - (a.scale ?? 1);
}

async function placeByAlpha(frame: Size, path: string, size: Size, scale: number): Promise<FramePlacement | undefined> {
  // Decoding is slow, and overflow is rarely larger than the frame itself.
  const growth = [size.width / (frame.width * scale), size.height / (frame.height * scale)];
  if (growth.some((factor) => factor < 0.99) || growth.every((factor) => factor > 2)) return undefined;
  const image = (await loadSharp())(path, { limitInputPixels: false }).ensureAlpha().extractChannel('alpha');
  const alpha = await image
    .raw({ depth: 'uchar' })
    .toBuffer()
    .catch(() => {
      throw new SourceFault('file-damaged', `${shown(path)} is truncated or damaged. Export it again.`, {
        path: shown(path),
      });
    });
  return placeByOpacity(frame, size, alpha, scale);
}

function scaleWarnings(frame: NamedFrame, file: ExportFile, scale: number): Diagnostic[] {
  const name = shown(file.path);
  if (file.scale && Math.abs(file.scale - scale) > 0.005) {
    return [
      diagnostic(
        'scale-misnamed',
        `${name} is named as ${rounded(file.scale)}×, but its size says ${rounded(scale)}×, which is used.`,
        { path: name, scale },
      ),
    ];
  }
  const isExplained = file.scale || frame.presets.some((preset) => (preset.scale ?? scale) === scale);
  if (!isExplained && !USUAL_SCALES.includes(scale)) {
    return [
      diagnostic(
        'scale-inferred',
        `${name} is taken to be at ${rounded(scale)}×. If the frame has been resized since, export it again.`,
        { path: name, scale },
      ),
    ];
  }
  return scale < 1
    ? [
        diagnostic('scale-low', `${name} shows its frame at only ${rounded(scale)}×, so fine detail is not compared.`, {
          path: name,
          scale,
        }),
      ]
    : [];
}

async function noExport(design: string, frame: NamedFrame, hasNamesake: boolean): Promise<SourceFault> {
  const folder = referenceFolder(design);
  const note = join(folder, frame.view + NOT_RENDERED);
  const refusal = await readFile(note, 'utf8').catch(() => undefined);
  const sentences = [
    `${shown(design)} has no export of ${described(frame)}.`,
    refusal && `${oneLine(refusal.trim()).slice(0, 300)} Delete ${shown(note)} to ask again, or export it by hand.`,
    hasNamesake && 'Another frame has the same name, so the file needs the id in its name.',
    `In Figma, select the frame, export it as PNG at any scale, and save it as "${shown(join(folder, `${frame.view}.png`))}".`,
  ];
  return new SourceFault('export-missing', sentences.filter(Boolean).join(' '));
}

function wrongSize(design: string, frame: NamedFrame, path: string, size: Size): SourceFault {
  const overflow = frame.overflows[0] ? ` or its overflow (${dimensions(frame.overflows[0])} px)` : '';
  return new SourceFault(
    'export-misfit',
    `${shown(path)} is ${dimensions(size)} pixels, which at no scale fits ${described(frame)}${overflow} in ${shown(design)}. ` +
      'Export the frame again from this version of the file. If the sizes still differ, turn on "Clip content" first.',
    { path: shown(path), other: shown(design) },
  );
}

function described(frame: NamedFrame): string {
  const quoted = (text: string): string => `"${oneLine(text.slice(0, 200))}"`;
  const page = frame.page ? `page ${quoted(frame.page)}, ` : '';
  return `the frame ${quoted(frame.name)} (${page}id ${oneLine(frame.id.slice(0, 60))}, ${dimensions(frame)} px)`;
}

function dimensions({ width, height }: Size): string {
  return `${rounded(width)} × ${rounded(height)}`;
}

function rounded(value: number): number {
  return Number(value.toFixed(2));
}
