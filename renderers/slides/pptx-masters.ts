// LibreOffice obeys "Hide background graphics" for single shapes, but still draws those in groups.
import { type Archive, appendElement, child, children, type Element } from './archive.js';
import {
  type Part,
  partsBehind,
  placeholderOf,
  RELATIONS,
  relationsPartOf,
  type SlideParts,
  typeOfRelation,
} from './pptx-parts.js';

const GRAPHICS = ['sp', 'pic', 'cxnSp', 'grpSp', 'graphicFrame', 'AlternateContent'];

/** New and edited parts, which give each slide that hides graphics a layout and master that lack them. */
export function withoutHiddenMasterShapes(
  archive: Archive,
  presentation: string,
  slides: string[],
  partsOf: (slide: string) => SlideParts,
): Map<string, Element> {
  const copies = new Copies(archive, presentation);
  for (const slide of slides) {
    const parts = partsOf(slide);
    const { layout, master } = parts;
    const shown = partsBehind(parts);
    if (!layout || !master) continue;
    if ([layout, master].every((part) => shown.includes(part) || graphicsOf(part.root).length === 0)) continue;
    copies.redirect(slide, 'slideLayout', copies.layout(layout, master, shown.includes(layout)));
  }
  return copies.edited;
}

/** Newer LibreOffices read only the masters that the presentation lists, and the layouts that those list. */
class Copies {
  readonly edited = new Map<string, Element>();

  constructor(
    private readonly archive: Archive,
    private readonly presentation: string,
  ) {}

  /** The name of a copy of the layout, on a master without graphics. */
  layout(layout: Part, master: Part, keepsGraphics: boolean): string {
    const name = nameOfCopy(layout, keepsGraphics ? 'alone' : 'plain');
    if (this.edited.has(name)) return name;
    this.copy(layout, name, keepsGraphics);
    this.redirect(name, 'slideMaster', this.master(master));
    this.list(this.master(master), 'slideLayout', 'sldLayoutId', name);
    return name;
  }

  redirect(part: string, type: string, target: string): void {
    for (const relation of this.relations(part, type)) relation.setAttribute('Target', `/${target}`);
  }

  private master(master: Part): string {
    const name = nameOfCopy(master, 'plain');
    if (this.edited.has(name)) return name;
    this.copy(master, name, false);
    const layouts = [...this.relations(name, 'slideLayout'), ...children(child(this.open(name), 'sldLayoutIdLst'))];
    for (const entry of layouts) entry.parentNode?.removeChild(entry);
    this.list(this.presentation, 'slideMaster', 'sldMasterId', name);
    return name;
  }

  private copy(part: Part, name: string, keepsGraphics: boolean): void {
    const root = this.archive.requiredXml(part.name);
    for (const graphic of keepsGraphics ? [] : graphicsOf(root)) graphic.parentNode?.removeChild(graphic);
    this.edited.set(name, root).set(relationsPartOf(name), this.archive.requiredXml(relationsPartOf(part.name)));
  }

  /** Relates `target` to the part, and adds it to the part's list of such entries. */
  private list(part: string, type: string, entryName: string, target: string): void {
    const id = `copy${this.edited.size}`;
    const relation = appendElement(this.open(relationsPartOf(part)), 'Relationship');
    for (const [name, value] of Object.entries({ Id: id, Type: `${RELATIONS}/${type}`, Target: `/${target}` })) {
      relation.setAttribute(name, value);
    }
    const list = child(this.open(part), `${entryName}Lst`);
    if (list) appendElement(list, entryName).setAttributeNS(RELATIONS, 'copy:id', id);
  }

  private relations(part: string, type: string): Element[] {
    return children(this.open(relationsPartOf(part))).filter((relation) => typeOfRelation(relation) === type);
  }

  private open(part: string): Element {
    if (!this.edited.has(part)) this.edited.set(part, this.archive.requiredXml(part));
    return this.edited.get(part) as Element;
  }
}

function nameOfCopy({ name }: Part, suffix: string): string {
  return `${name.replace(/\.xml$/i, '')}-${suffix}.xml`;
}

function graphicsOf(root: Element): Element[] {
  return children(child(root, 'cSld', 'spTree')).filter(
    (shape) => GRAPHICS.includes(shape.localName ?? '') && !placeholderOf(shape),
  );
}
