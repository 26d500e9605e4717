// Where the lines of text are, and what they say.
import { bottomOf, gapBetween, grown, rightOf, shareInside, union } from '../boxes.js';
import { type Canvas, ORIGINAL, SHARP } from '../canvas.js';
import type { Box, Layout, TextRun } from '../types.js';

/** The least step in luma at the side of a stroke. */
const STROKE = 24;
/** Strokes this close, in pixels, are one word. */
const LETTER_GAP = 6;
const LETTER_HEIGHT = { least: 5, most: 120 };
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;

export function isOnOneLine(a: Box, b: Box): boolean {
  return -gapBetween(a, b).y > 0.5 * Math.min(a.height, b.height);
}

/** Joins runs that follow each other on a line. Each source cuts its text in places of its own. */
export function linesOf(runs: TextRun[]): TextRun[] {
  const lines: TextRun[] = [];
  const byBand = new Map<number, TextRun[]>();
  for (const run of runs.toSorted((a, b) => a.x - b.x)) {
    const band = Math.floor((run.y + run.height / 2) / 32);
    const line = [band, band - 1, band + 1]
      .flatMap((near) => byBand.get(near) ?? [])
      .find((other) => {
        const [low, high] = [Math.min(other.height, run.height), Math.max(other.height, run.height)];
        return isOnOneLine(other, run) && high < 2 * low && run.x - rightOf(other) < 0.6 * high;
      });
    if (line) {
      Object.assign(line, union(line, run), { text: `${line.text} ${run.text}` });
      continue;
    }
    lines.push({ ...run });
    byBand.set(band, [...(byBand.get(band) ?? []), lines[lines.length - 1]]);
  }
  return lines;
}

/** Wording without what sources disagree on: spaces, ligatures, bullets, and the order of right-to-left letters. */
export function wordingOf(text: string): string {
  const plain = text.normalize('NFKC').replace(/[\s\p{Cf}\p{Co}•◦▪●]/gu, '');
  return RIGHT_TO_LEFT.test(plain) ? [...plain].sort().join('') : plain;
}

/**
 * The lines of an original that is only a picture, in px: rows of upright strokes. A short one could as well be an
 * icon, and is text only where the candidate has text too.
 */
export function linesInPicture(canvas: Canvas, candidate: Layout | undefined): TextRun[] {
  const words = strokeGroups(canvas)
    .filter(({ box, strokes }) => {
      const isLetterHigh = box.height >= LETTER_HEIGHT.least && box.height <= LETTER_HEIGHT.most;
      return isLetterHigh && box.width > 2 && strokes > 0.5 * box.width;
    })
    .map(({ box }) => ({ ...canvas.toPx(box), text: '' }));
  const isKnownAsText = (line: Box): boolean =>
    candidate?.texts.some((run) => shareInside(line, grown(run, 2)) > 0.5) ?? false;
  return linesOf(words)
    .filter((line) => line.width >= 1.8 * line.height || isKnownAsText(line))
    .map((line) => ({ ...line, ...grown(line, 0, Math.ceil(0.15 * line.height)) }));
}

interface StrokeGroup {
  box: Box;
  /** How often a row of pixels crosses the side of a stroke. */
  strokes: number;
  joined?: StrokeGroup;
}

function strokeGroups(canvas: Canvas): StrokeGroup[] {
  const { bytes } = canvas;
  const area = canvas.areaOf(ORIGINAL);
  const rootOf = (group: StrokeGroup): StrokeGroup => {
    let root = group;
    while (root.joined) root = root.joined;
    if (root !== group) group.joined = root;
    return root;
  };
  const groups: StrokeGroup[] = [];
  let above: { left: number; right: number; group: StrokeGroup }[] = [];
  for (let y = area.y; y < bottomOf(area); y++) {
    const row = canvas.at(0, y, ORIGINAL + SHARP);
    const stretches: { left: number; right: number; strokes: number }[] = [];
    for (let x = area.x + 1, before = 0; x < rightOf(area); x++) {
      const step = bytes[row + x] - bytes[row + x - 1];
      const direction = Math.abs(step) < STROKE ? 0 : Math.sign(step);
      if (direction) {
        if (x - (stretches.at(-1)?.right ?? -Infinity) > LETTER_GAP) stretches.push({ left: x, right: x, strokes: 0 });
        stretches[stretches.length - 1].right = x + 1;
        if (direction !== before) stretches[stretches.length - 1].strokes++;
      }
      before = direction;
    }
    above = stretches.map(({ left, right, strokes }) => {
      let group: StrokeGroup = { box: { x: left, y, width: right - left, height: 1 }, strokes };
      let isNew = true;
      for (const touching of above.filter((other) => other.left <= right + 1 && left <= other.right + 1)) {
        const root = rootOf(touching.group);
        if (root === group) continue;
        Object.assign(root, { box: union(root.box, group.box), strokes: root.strokes + group.strokes });
        group.joined = root;
        [group, isNew] = [root, false];
      }
      if (isNew) groups.push(group);
      return { left, right, group };
    });
  }
  return groups.filter(({ joined }) => !joined);
}
