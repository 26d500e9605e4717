import { loadSharp } from '../../renderers/picture.js';
import type { Box } from '../score/types.js';

/** Low, so that a pale panel is a mark too. */
const CONTRAST = 12;
/** The widest gap inside a word, in px. */
const MAX_GAP = 3;

type Colour = [red: number, green: number, blue: number];

/** Edges that hang together: a word, an icon, the outline of a panel. It is the same wherever it stands. */
export interface Mark extends Box {
  /** How many px of edge it has. */
  ink: number;
  darkest: Colour;
  lightest: Colour;
}

interface Run {
  y: number;
  from: number;
  to: number;
  ink: number;
  /** Places in the picture's data. */
  darkest: number;
  lightest: number;
  group?: Run;
}

/** Of a picture with `scale` pixels for each px. */
export async function marksIn(png: string, scale: number): Promise<Mark[]> {
  const image = (await loadSharp())(png, { limitInputPixels: false });
  if (scale !== 1) image.resize({ width: Math.max(1, Math.round((await image.metadata()).width / scale)) });
  const { data, info } = await image.toColourspace('srgb').removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const lightOf = (at: number): number => data[at] + data[at + 1] + data[at + 2];
  const differs = (a: number, b: number): boolean =>
    Math.abs(data[a] - data[b]) > CONTRAST ||
    Math.abs(data[a + 1] - data[b + 1]) > CONTRAST ||
    Math.abs(data[a + 2] - data[b + 2]) > CONTRAST;
  const note = (run: Run, at: number): void => {
    if (lightOf(at) < lightOf(run.darkest)) run.darkest = at;
    if (lightOf(at) > lightOf(run.lightest)) run.lightest = at;
  };

  const rows: Run[][] = [];
  for (let y = 0; y < info.height - 1; y++) {
    const row: Run[] = [];
    for (let x = 0, at = y * info.width * 3; x < info.width - 1; x++, at += 3) {
      const other = differs(at, at + 3) ? at + 3 : at + info.width * 3;
      if (!differs(at, other)) continue;
      if (x - (row.at(-1)?.to ?? -Infinity) > MAX_GAP)
        row.push({ y, from: x, to: x, ink: 0, darkest: at, lightest: at });
      const run = row[row.length - 1];
      run.to = x;
      run.ink++;
      note(run, at);
      note(run, other);
    }
    join(rows.at(-1) ?? [], row);
    rows.push(row);
  }

  const tops = new Map<Run, number>();
  for (const run of rows.flat()) {
    const root = rootOf(run);
    if (!tops.has(root)) tops.set(root, run.y);
    if (root === run) continue;
    root.from = Math.min(root.from, run.from);
    root.to = Math.max(root.to, run.to);
    root.y = Math.max(root.y, run.y);
    root.ink += run.ink;
    note(root, run.darkest);
    note(root, run.lightest);
  }
  const colourAt = (at: number): Colour => [data[at], data[at + 1], data[at + 2]];
  return [...tops].map(([{ from, to, y, ink, darkest, lightest }, top]) => ({
    ...{ x: from, y: top, width: to + 1 - from, height: y + 1 - top, ink },
    ...{ darkest: colourAt(darkest), lightest: colourAt(lightest) },
  }));
}

/** Both rows are sorted from left to right. */
function join(above: Run[], row: Run[]): void {
  let first = 0;
  for (const run of row) {
    while (first < above.length && above[first].to + MAX_GAP < run.from) first++;
    for (let at = first; at < above.length && above[at].from <= run.to + MAX_GAP; at++) {
      const [own, upper] = [rootOf(run), rootOf(above[at])];
      if (own !== upper) own.group = upper;
    }
  }
}

function rootOf(run: Run): Run {
  let root = run;
  while (root.group) root = root.group;
  if (root !== run) run.group = root;
  return root;
}
