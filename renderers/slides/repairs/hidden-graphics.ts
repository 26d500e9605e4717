// LibreOffice obeys "Hide background graphics" for single shapes, but still draws those in groups.
import { appendElement, child, children, type Element, removeElement } from '../archive.js';
import { type Part, partsBehind, placeholderOf, RELATIONS, relationsPartOf } from '../pptx-parts.js';
import type { DeckCopy, DeckRepair } from './copy.js';

const GRAPHICS = ['sp', 'pic', 'cxnSp', 'grpSp', 'graphicFrame', 'AlternateContent'];

/** Gives a slide that hides graphics a layout and master that lack them. Only its relations change. */
export const hideMasterGraphics: DeckRepair = (part, parts, copy) => {
  const { slide, layout, master } = parts;
  if (part !== slide || !layout || !master) return false;
  const shown = partsBehind(parts);
  if ([layout, master].some((each) => !shown.includes(each) && graphicsOf(each.root).length > 0)) {
    redirect(copy, slide.name, 'slideLayout', layoutOnPlainMaster(copy, layout, master, shown.includes(layout)));
  }
  return false;
};

function layoutOnPlainMaster(copy: DeckCopy, layout: Part, master: Part, keepsGraphics: boolean): string {
  const name = nameOfCopy(layout, keepsGraphics ? 'alone' : 'plain');
  if (copy.edited.has(name)) return name;
  duplicate(copy, layout, name, keepsGraphics);
  redirect(copy, name, 'slideMaster', plainMaster(copy, master));
  list(copy, plainMaster(copy, master), 'slideLayout', 'sldLayoutId', name);
  return name;
}

function plainMaster(copy: DeckCopy, master: Part): string {
  const name = nameOfCopy(master, 'plain');
  if (copy.edited.has(name)) return name;
  duplicate(copy, master, name, false);
  const layouts = [...copy.relations(name, 'slideLayout'), ...children(child(copy.open(name), 'sldLayoutIdLst'))];
  for (const entry of layouts) removeElement(entry);
  list(copy, copy.presentation, 'slideMaster', 'sldMasterId', name);
  return name;
}

function duplicate(copy: DeckCopy, part: Part, name: string, keepsGraphics: boolean): void {
  const root = part.root.cloneNode(true) as Element;
  for (const graphic of keepsGraphics ? [] : graphicsOf(root)) removeElement(graphic);
  const relations = copy.open(relationsPartOf(part.name)).cloneNode(true) as Element;
  copy.edited.set(name, root).set(relationsPartOf(name), relations);
}

function redirect(copy: DeckCopy, part: string, type: string, target: string): void {
  for (const relation of copy.relations(part, type)) relation.setAttribute('Target', `/${target}`);
}

/** Newer LibreOffices read only the masters that the presentation lists, and the layouts that those list. */
function list(copy: DeckCopy, part: string, type: string, entryName: string, target: string): void {
  const id = copy.relate(part, type, target);
  const entries = child(copy.open(part), `${entryName}Lst`);
  if (entries) appendElement(entries, entryName).setAttributeNS(RELATIONS, 'copy:id', id);
}

function nameOfCopy({ name }: Part, suffix: string): string {
  return `${name.replace(/\.xml$/i, '')}-${suffix}.xml`;
}

function graphicsOf(root: Element): Element[] {
  return children(child(root, 'cSld', 'spTree')).filter(
    (shape) => GRAPHICS.includes(shape.localName ?? '') && !placeholderOf(shape),
  );
}
