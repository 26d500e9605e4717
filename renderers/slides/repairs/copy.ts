import { type Archive, appendElement, children, type Element } from '../archive.js';
import { type Part, RELATIONS, relationsPartOf, type SlideParts, typeOfRelation } from '../pptx-parts.js';

/** Edits a part that a slide shows, and says whether it changed that part's XML. */
export type DeckRepair = (part: Part, parts: SlideParts, copy: DeckCopy) => boolean | Promise<boolean>;

/** The new and edited parts of the copy of a deck that LibreOffice is given. */
export class DeckCopy {
  readonly edited = new Map<string, Element | Uint8Array>();
  private relationCount = 0;

  constructor(
    readonly archive: Archive,
    /** The name of the main part. */
    readonly presentation: string,
    /** Whether the LibreOffice that will draw it can draw equations. */
    readonly hasMath: boolean,
  ) {}

  /** An XML part, to be edited. */
  open(part: string): Element {
    if (!this.edited.has(part)) this.edited.set(part, this.archive.requiredXml(part));
    return this.edited.get(part) as Element;
  }

  relations(part: string, type: string): Element[] {
    return children(this.open(relationsPartOf(part))).filter((relation) => typeOfRelation(relation) === type);
  }

  /** Adds a relation, and gives its id. */
  relate(part: string, type: string, target: string): string {
    const id = `copy${++this.relationCount}`;
    const relation = appendElement(this.open(relationsPartOf(part)), 'Relationship');
    for (const [name, value] of Object.entries({ Id: id, Type: `${RELATIONS}/${type}`, Target: `/${target}` })) {
      relation.setAttribute(name, value);
    }
    return id;
  }
}
