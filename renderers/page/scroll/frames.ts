import type { Box } from '../../../harness/model/geometry.js';
import { encodePng, pictureOfPng } from '../../picture.js';
import type { Picture } from '../../renderer.js';
import { allElements, nextFrame } from '../in-page/shared.js';
import { ProtocolError } from '../session.js';
import type { Tab } from '../tab.js';
import { countRestyles, isFixed, muteScrolling, restyle, undoRestyles, viewportSource } from './helpers.js';

/** Tells each frame's element how much of the frame is out of sight. Scripts cannot see that across origins. */
export async function measureFrames(tab: Tab): Promise<void> {
  for (const frameId of tab.childrenOf(tab.mainFrameId)) {
    try {
      await tab.runOnFrameOwner(frameId, noteHiddenHeight, await tab.runInFrame(frameId, 'isolated', readHiddenHeight));
    } catch (error) {
      // The frame has gone.
      if (!(error instanceof ProtocolError)) throw error;
    }
  }
}

function readHiddenHeight(): number {
  if (!document.scrollingElement || /hidden|clip/.test(getComputedStyle(viewportSource()).overflowY)) return 0;
  return document.scrollingElement.scrollHeight - innerHeight;
}

function noteHiddenHeight(this: HTMLElement, hiddenHeight: number): void {
  Object.assign(this, { hiddenHeight });
}

/**
 * Chromium does not paint a frame of another origin while it is off the screen. So each is scrolled to, and its own
 * picture is laid over that of the page.
 */
export async function withDistantFrames(
  tab: Tab,
  picture: Picture,
  area: Box,
  shoot: (area: Box) => Promise<Picture>,
): Promise<Picture> {
  const boxes = await tab.run('isolated', findDistantFrames, area);
  if (boxes.length === 0) return picture;
  const { scale } = picture;
  const whole = await picture.decode();
  const kept = await tab.run('isolated', hideFixed);
  for (const [index, box] of boxes.entries()) {
    await tab.run('isolated', scrollToFrame, index);
    const part = await (await shoot(box)).decode();
    const [left, top] = [box.x - area.x, box.y - area.y].map((px) => Math.round(px * scale));
    for (let y = 0; y < Math.min(part.height, whole.height - top); y++) {
      for (let x = 0; x < Math.min(part.width, whole.width - left); x++) {
        const [from, to] = [
          (y * part.width + x) * part.channels,
          ((top + y) * whole.width + left + x) * whole.channels,
        ];
        for (let channel = 0; channel < 3; channel++) whole.data[to + channel] = part.data[from + channel];
      }
    }
  }
  await tab.run('isolated', returnToTop, kept);
  return pictureOfPng(await encodePng(whole), scale);
}

/** Their boxes within `area`. */
function findDistantFrames(area: Box): Box[] {
  const FRAMES = 'iframe, frame, embed, object';
  const found = allElements<HTMLIFrameElement>(FRAMES).flatMap((frame) => {
    const { top, left, right, bottom } = frame.getBoundingClientRect();
    const isOnScreen = top + frame.clientTop < innerHeight - 1 && left < innerWidth && right > 0;
    const isOurs = frame.contentDocument && !frame.contentDocument.querySelector(FRAMES);
    const [x, y] = [Math.max(area.x, Math.floor(left)), Math.max(area.y, Math.floor(top))];
    const width = Math.min(area.x + area.width, Math.ceil(right)) - x;
    const height = Math.min(area.y + area.height, Math.ceil(bottom)) - y;
    const isShown =
      width > 2 && height > 2 && frame.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    return isShown && !isOnScreen && !isOurs ? [{ frame, box: { x, y, width, height } }] : [];
  });
  Object.assign(window, { distantFrames: found.map(({ frame }) => frame) });
  return found.map(({ box }) => box);
}

/** Bars would come along, and lie over the frame. Gives the count of restyles before. */
function hideFixed(): number {
  const kept = countRestyles();
  for (const element of allElements().filter(isFixed)) restyle(element, { opacity: '0' });
  return kept;
}

/** To the foot of the screen, where no sticky header covers it. */
async function scrollToFrame(index: number): Promise<void> {
  const frame = (window as unknown as { distantFrames: Element[] }).distantFrames[index];
  const { top, left, height } = frame.getBoundingClientRect();
  muteScrolling();
  scrollBy({ top: top + Math.min(height, innerHeight / 2) - innerHeight, left, behavior: 'instant' });
  // One frame tells it that it is on the screen, and the next paints it.
  for (let frames = 0; frames < 2; frames++) await nextFrame();
}

function returnToTop(kept: number): void {
  scrollTo({ top: 0, left: 0, behavior: 'instant' });
  undoRestyles(kept);
}
