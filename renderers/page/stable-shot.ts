import { SourceFault } from '../../harness/model/errors.js';
import type { Box } from '../../harness/model/geometry.js';
import { checkPixelCount } from '../limits.js';
import type { Frame, Picture, RenderOptions } from '../renderer.js';
import type { Viewport } from './emulation.js';
import { boxOfExposed, exposeElement } from './in-page/element.js';
import { type PageState, readPageState } from './in-page/page-state.js';
import { readSensors } from './in-page/sensors.js';
import { isSamePicture, screenshot } from './screenshot.js';
import { withDistantFrames } from './scroll/frames.js';
import type { Settler } from './settle.js';
import type { Tab } from './tab.js';

export const MAX_CAPTURES = 5;
/** An element thrown far to the right must not make the picture endless. */
const MAX_OVERFLOW = 4000;

interface Shot {
  picture: Picture;
  area: Box;
  pageState: PageState;
}

/** A page that is ready for its picture. */
export interface Scene {
  tab: Tab;
  settler: Settler;
  options: RenderOptions;
  /** What messages call it. */
  name: string;
  viewport: Viewport;
  /** Steps have scrolled it, so the picture is of the screen. */
  isScrolled: boolean;
}

/** A second picture is taken only on signs of change. */
export async function stableShot(scene: Scene, frame: Frame, view?: number): Promise<Shot & { isStable: boolean }> {
  const { tab, settler, options, name } = scene;
  const selector = view === undefined ? options.element : options.viewSelector;
  if (selector) {
    await tab.run('isolated', exposeElement, selector, view ?? 0, view !== undefined);
    await settler.rest();
  }
  let previous: Shot | undefined;
  for (let count = 1; ; count++) {
    const [before, pageState, { drawsUnseen }] = await Promise.all([
      settler.signsOfChange(),
      tab.run('isolated', readPageState),
      tab.run('page', readSensors),
    ]);
    if (pageState.xmlError)
      throw new SourceFault(
        'xml-invalid',
        `${name} is not well-formed XML (${pageState.xmlError}). Fix it, or export it again.`,
        { path: name, xmlError: pageState.xmlError },
      );
    const area = selector ? await areaOfElement(scene, selector) : areaOf(scene, frame, pageState);
    checkPixelCount(name, Math.round(area.width * frame.scale), Math.round(area.height * frame.scale));
    const shoot = (box: Box): Promise<Picture> =>
      screenshot(tab.session, { ...box, x: box.x + pageState.leftOverflow }, frame.scale);
    const seen = await shoot(area);
    const picture = pageState.hasFrames && !scene.isScrolled ? await withDistantFrames(tab, seen, area, shoot) : seen;
    const isWatched = !pageState.isRestless && !drawsUnseen && !tab.hasWorker;
    const isQuiet = isWatched && (await settler.signsOfChange()) === before;
    const isStable = isQuiet || (previous !== undefined && (await isSamePicture(previous.picture, picture)));
    previous = { picture, area, pageState };
    if (isStable || count === MAX_CAPTURES) return { ...previous, isStable };
    await settler.still();
  }
}

function areaOf({ viewport, isScrolled }: Scene, frame: Frame, pageState: PageState): Box {
  if (!isScrolled) return areaOfPage(frame, viewport, pageState);
  return { x: 0, y: pageState.scrolledBy, width: frame.width, height: viewport.height };
}

async function areaOfElement({ tab, name, viewport }: Scene, selector: string): Promise<Box> {
  const box = await tab.run('isolated', boxOfExposed);
  if (box && box.width > 0 && box.height > 0) return box;
  const cause = box ? 'has no size' : 'is not there';
  throw new SourceFault(
    'element-missing',
    `The element "${selector}" of ${name} ${cause} at a width of ${viewport.width} px. Check the selector.`,
    { selector, path: name },
  );
}

export function areaOfPage(frame: Frame, viewport: Viewport, { extent, leftOverflow }: PageState): Box {
  const isTop = frame.extent === 'top';
  const overflow = isTop ? 0 : Math.min(extent.width - viewport.width, MAX_OVERFLOW);
  // A frame may end between two px, which a viewport cannot.
  const fills = frame.height !== undefined && Math.abs(extent.height - frame.height) < 1;
  const height = isTop || fills ? (frame.height ?? viewport.height) : extent.height;
  return { x: leftOverflow > 0 ? -overflow : 0, y: 0, width: frame.width + overflow, height };
}
