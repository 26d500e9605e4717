import type { Box, Point } from '../harness/model/geometry.js';
import type { Layout } from '../harness/model/layout.js';

/** Enlarged by `zoom`, and then shifted. */
export function movedBox<T extends Box>(box: T, zoom: number, by: Point = { x: 0, y: 0 }): T {
  return { ...box, x: by.x + box.x * zoom, y: by.y + box.y * zoom, width: box.width * zoom, height: box.height * zoom };
}

export function movedLayout({ elements, texts, passages, graphics }: Layout, zoom: number, by?: Point): Layout {
  const moved = <T extends Box>(box: T): T => movedBox(box, zoom, by);
  return {
    elements: elements.map(moved),
    texts: texts.map((run) => ({ ...moved(run), words: run.words.map(moved) })),
    ...(passages && { passages: passages.map(moved) }),
    ...(graphics && { graphics: graphics.map(moved) }),
  };
}
