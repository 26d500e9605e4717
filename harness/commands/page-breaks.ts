// Whether an original holds together at a width that nobody has seen. No rebuild can be asked to match one that does not.
import type { OpenSource } from '../../renderers/renderer.js';
import { shareInside } from '../model/boxes.js';
import { Grid } from '../model/grid.js';
import type { Word } from '../model/layout.js';

/** The share of a word that the edge of a box must cut off, or another word cover, to spoil it. */
const CUT = 0.2;
const COVERED = 0.4;

interface Health {
  overflow: number;
  /** The letters that show whole. */
  letters: number;
}

/** Whether, at any of these widths, the page overflows more or shows less of its text whole than at `known`. */
export async function breaksAt(page: OpenSource, widths: number[], known: number): Promise<boolean> {
  const sound = await healthAt(page, known);
  for (const width of widths) {
    const { overflow, letters } = await healthAt(page, width);
    if (overflow > sound.overflow || letters < sound.letters) return true;
  }
  return false;
}

async function healthAt(page: OpenSource, width: number): Promise<Health> {
  const { picture, layout } = await page.render('', { width, scale: 1 });
  const { texts = [], graphics = [] } = (await layout?.()) ?? {};
  const words = texts.flatMap((run) => run.words);
  const [wordGrid, boxGrid] = [Grid.of(words), Grid.of(graphics)];
  const isSpoilt = (word: Word): boolean =>
    boxGrid.near(word).some((box) => shareInside(word, box) > CUT && shareInside(word, box) < 1 - CUT) ||
    wordGrid.near(word).some((other) => other !== word && shareInside(word, other) > COVERED);
  return {
    overflow: picture.width - width,
    letters: words.reduce((sum, word) => sum + (isSpoilt(word) ? 0 : word.text.length), 0),
  };
}
