import type { Box } from '../../harness/model/geometry.js';
import type { Layout } from '../../harness/model/layout.js';
import { ProtocolError } from './devtools.js';
import { placeOfFrame, readLayout } from './in-page/layout.js';
import type { Tab } from './tab.js';

/** The layout of a page, with that of each frame that shows in it. */
export async function layoutWithFrames(tab: Tab, area: Box): Promise<Layout> {
  const layout = await tab.run('isolated', readLayout, area);
  await addFrames(tab, tab.ids.target, layout);
  return layout;
}

async function addFrames(tab: Tab, parentId: string, layout: Layout): Promise<void> {
  for (const frameId of tab.childrenOf(parentId)) {
    try {
      const place = await tab.runOnFrameOwner(frameId, placeOfFrame);
      if (!place) continue;
      const inner = await tab.runInFrame(frameId, 'isolated', readLayout, place.area);
      await addFrames(tab, frameId, inner);
      const { x, y, zoom, index } = place;
      const moved = (box: Box): Box => ({
        x: x + box.x * zoom,
        y: y + box.y * zoom,
        width: box.width * zoom,
        height: box.height * zoom,
      });
      const { elements, texts } = layout;
      const [first, owner] = [elements.length, elements[index].selector];
      const indexOf = (own = -1): number => (own < 0 ? index : first + own);
      for (const each of inner.elements) {
        elements.push({
          ...each,
          ...moved(each),
          selector: `${owner} >>> ${each.selector}`,
          parent: indexOf(each.parent),
        });
      }
      for (const each of inner.texts) texts.push({ ...each, ...moved(each), element: indexOf(each.element) });
    } catch (error) {
      // The frame has gone.
      if (!(error instanceof ProtocolError)) throw error;
    }
  }
}
