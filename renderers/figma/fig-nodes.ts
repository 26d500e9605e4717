export interface Guid {
  sessionID: number;
  localID: number;
}

export interface Matrix {
  m00: number;
  m01: number;
  m02: number;
  m10: number;
  m11: number;
  m12: number;
}

/** The fields of a .fig's node that say what it is and where it paints. Any of them can be absent. */
export interface FigNode {
  guid?: Guid;
  parentIndex?: { guid?: Guid; position?: string };
  phase?: string;
  type?: string;
  name?: string;
  visible?: boolean;
  internalOnly?: boolean;
  isSoftDeleted?: boolean;
  size?: { x: number; y: number };
  transform?: Matrix;
  /** True where "Clip content" is off. */
  frameMaskDisabled?: boolean;
  /** Marks a FRAME that is a group. */
  resizeToFit?: boolean;
  mask?: boolean;
  strokePaints?: { visible?: boolean }[];
  strokeWeight?: number;
  strokeAlign?: string;
  effects?: { type?: string; visible?: boolean; offset?: { x: number; y: number }; radius?: number; spread?: number }[];
  exportSettings?: { suffix?: string; constraint?: { type?: string; value?: number } }[];
  /** Of an instance: its component, what the designer changed inside it, and the layout that follows from that. */
  symbolData?: { symbolID?: Guid; symbolOverrides?: FigNode[] };
  derivedSymbolData?: FigNode[];
  /** Of an override: the nested instances that lead to its node, then that node. */
  guidPath?: { guids?: Guid[] };
  overriddenSymbolID?: Guid;
  /** What overrides call a node that was copied from a library. */
  overrideKey?: Guid;
}

/** Every name above, at any depth. */
export const FIG_FIELDS: ReadonlySet<string> = new Set(
  `nodeChanges guid sessionID localID parentIndex position phase type name visible internalOnly isSoftDeleted size x y
  transform m00 m01 m02 m10 m11 m12 frameMaskDisabled resizeToFit mask strokePaints strokeWeight strokeAlign effects
  offset radius spread exportSettings suffix constraint value symbolData symbolID symbolOverrides derivedSymbolData
  guidPath guids overriddenSymbolID overrideKey`.split(/\s+/),
);

export function idOf(guid: Guid | undefined): string {
  return guid ? `${guid.sessionID}:${guid.localID}` : '';
}

/** A .fig lists its nodes flat. This gives the children of each, bottom layer first. */
export class FigTree {
  private readonly children = new Map<string, FigNode[]>();

  constructor(nodes: FigNode[]) {
    for (const node of nodes) {
      if (!node.guid || !node.parentIndex || node.phase === 'REMOVED' || node.isSoftDeleted) continue;
      const parent = idOf(node.parentIndex.guid);
      const siblings = this.children.get(parent) ?? [];
      this.children.set(parent, siblings);
      siblings.push(node);
    }
    const place = (node: FigNode): string => node.parentIndex?.position ?? '';
    for (const siblings of this.children.values()) {
      siblings.sort((a, b) => (place(a) < place(b) ? -1 : Number(place(a) > place(b))));
    }
  }

  childrenOf(guid: Guid | undefined): FigNode[] {
    return (guid && this.children.get(idOf(guid))) ?? [];
  }
}
