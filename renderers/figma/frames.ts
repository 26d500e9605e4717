import type { Box } from '../../harness/model/geometry.js';
import type { DesignElement } from './layers.js';

/** What is known about one frame of a design, whichever file it came from. */
export interface DesignFrame {
  /** As the API spells it: `1:2`. */
  id: string;
  name: string;
  page?: string;
  /** Of its bounding box, in px. */
  width: number;
  height: number;
  /** What an export may cover besides the frame's own bounds, relative to the frame's corner. Empty without overflow. */
  overflows: Box[];
  /** The frame's export settings. */
  presets: ExportPreset[];
  /** Its layers. They are many, so a stored list of frames leaves them out. */
  elements?(): DesignElement[];
}

export interface ExportPreset {
  suffix: string;
  /** Absent where the preset fixes a width or height. */
  scale?: number;
}

export interface NamedFrame extends DesignFrame {
  /** Safe in a path, and unique even where case is folded. */
  view: string;
}

const MAX_NAME_LENGTH = 50;
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Converters follow this rule too: docs/reference/designs.md states it. Namesakes get their id, which survives reordering. */
export function nameFrames(frames: DesignFrame[]): NamedFrame[] {
  const names = frames.map((frame) => plainName(frame.name));
  const uses = new Map<string, number>();
  for (const name of names) uses.set(name.toLowerCase(), (uses.get(name.toLowerCase()) ?? 0) + 1);
  const taken = new Set(uses.keys());
  return frames.map((frame, index) => {
    const name = names[index];
    if (name && uses.get(name.toLowerCase()) === 1) return { ...frame, view: name };
    const withId = `${name || 'frame'}-${frame.id.replace(/\D+/g, '-').slice(0, 40)}`;
    let view = withId;
    for (let count = 2; taken.has(view.toLowerCase()); count++) view = `${withId}_${count}`;
    taken.add(view.toLowerCase());
    return { ...frame, view };
  });
}

function plainName(name: string): string {
  const safe = name.normalize('NFC').replace(/[^\p{L}\p{M}\p{N} _.,()+-]+/gu, '-');
  const short = [...safe.slice(0, 1000).replace(/^[ .-]+/, '')].slice(0, MAX_NAME_LENGTH).join('');
  return short.replace(/[ .-]+$/, '').replace(RESERVED_ON_WINDOWS, '_$&');
}

/** Of the boxes in page coordinates, those that differ from the frame's, moved to the frame's corner. */
export function overflowsOf(frame: Box, covered: Box[]): Box[] {
  return covered
    .map((box) => ({ x: box.x - frame.x, y: box.y - frame.y, width: box.width, height: box.height }))
    .filter((box) => box.width - frame.width > 0.01 || box.height - frame.height > 0.01);
}
