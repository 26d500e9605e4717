import type { Box } from '../../harness/model/geometry.js';
import type { OutlineItem } from '../../harness/model/outline.js';
import { movedBox, roundedBox } from '../moved-layout.js';
import type { Tab } from './tab.js';

/** A node of Playwright's aria snapshot. Its box is on the screen. */
export interface AriaNode {
  role: string;
  name?: string;
  level?: number;
  box?: Box;
  children?: (AriaNode | string)[];
}

const ROLES: Record<OutlineItem['role'], string[]> = {
  heading: ['heading'],
  link: ['link'],
  button: ['button', 'tab', 'menuitem'],
  field: ['textbox', 'searchbox', 'combobox', 'listbox', 'checkbox', 'radio', 'switch', 'slider', 'spinbutton'],
  image: ['img', 'image'],
};

/** An icon font's glyphs count as part of a name, and another page has other ones. */
export const withoutIcons = (name: string): string => name.replace(/\p{Co}/gu, '').trim();

/** All that assistive technology is told of, in the page's order. */
export async function readAriaNodes({ session, page }: Tab): Promise<AriaNode[]> {
  const flat = (nodes: AriaNode['children'] = []): AriaNode[] =>
    nodes.flatMap((node) => (typeof node === 'string' ? [] : [node, ...flat(node.children)]));
  return flat(await session.call(() => page.ariaSnapshotJSON({ boxes: true })));
}

/** `corner` is where the picture starts, on the screen. */
export async function readOutline(tab: Tab, corner: Pick<Box, 'x' | 'y'>): Promise<OutlineItem[]> {
  return (await readAriaNodes(tab)).flatMap(({ role: aria, name: whole = '', level, box }) => {
    const name = withoutIcons(whole);
    const role = (Object.keys(ROLES) as OutlineItem['role'][]).find((each) => ROLES[each].includes(aria));
    if (!role || !box || (role === 'image' && !name)) return [];
    const place = roundedBox(movedBox(box, 1, { x: -corner.x, y: -corner.y }));
    return { role, name, ...(role === 'heading' && { level }), ...place };
  });
}
