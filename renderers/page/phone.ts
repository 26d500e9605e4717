import type { Box } from '../../harness/model/geometry.js';
import { movedBox, movedLayout, movedReach } from '../moved-layout.js';
import type { Frame, Rendering } from '../renderer.js';

/** The width at which phones lay out a page that has no viewport tag. */
const DESKTOP_LAYOUT = 980;

/** The px that a phone of this width lays a page out in, going by the content of its viewport tag. */
export function layoutWidthOf(tag: string, width: number): number {
  const read = (name: string): string | undefined =>
    new RegExp(`(?:^|[\\s,;])${name}\\s*=\\s*([\\w.-]+)`, 'i').exec(tag)?.[1].toLowerCase();
  const zoomed = width / Number.parseFloat(read('initial-scale') ?? '');
  const given = read('width') === 'device-width' ? width : Number.parseFloat(read('width') ?? '');
  const widths = [given, zoomed].filter((px) => px > 0 && Number.isFinite(px));
  return widths.length > 0 ? Math.min(Math.round(Math.max(...widths)), 10_000) : DESKTOP_LAYOUT;
}

/** Whether the layout follows the phone's width. */
export function fitsPhones(tag: string): boolean {
  return layoutWidthOf(tag, 360) < layoutWidthOf(tag, 420);
}

/** The frame that, shrunk by `zoom`, fills the phone's. */
export function zoomedOut(frame: Frame, zoom: number, viewportHeight: number): Frame {
  return {
    ...frame,
    width: frame.width / zoom,
    height: frame.height && frame.height / zoom,
    viewportHeight: (frame.viewportHeight ?? viewportHeight) / zoom,
    scale: frame.scale * zoom,
  };
}

/** A rendering of such a frame, in the phone's px. */
export function onScreen(rendering: Rendering, zoom: number, scale: number): Rendering {
  const shrunk = (box: Box): Box => movedBox(box, zoom);
  const { picture, selected, layout, texts, outline, reached } = rendering;
  return {
    ...rendering,
    picture: { ...picture, scale },
    // They measure in the page's own px.
    styles: undefined,
    lab: undefined,
    selected: selected && Object.fromEntries(Object.entries(selected).map(([key, boxes]) => [key, boxes.map(shrunk)])),
    outline: outline?.map((item) => movedBox(item, zoom)),
    reached: reached && movedReach(reached, zoom),
    layout: layout && (async () => movedLayout(await layout(), zoom)),
    texts: texts && (async () => movedLayout({ elements: [], texts: await texts() }, zoom).texts),
  };
}
