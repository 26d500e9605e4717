import type { Matrix } from '../affine.js';
import type { FigmaPaint } from './content.js';
import { FEATURE_FIELDS } from './features/fig-names.js';
import { type Assignment, PROPERTY_FIELDS, type PropertyFields, withProperties } from './fig-properties.js';

/** Components within components multiply, so a small file can describe any number of layers. */
const MAX_STEPS = 10_000_000;

export interface Guid {
  sessionID: number;
  localID: number;
}

/** The fields of a .fig's node that say what it is and where it paints. Any of them can be absent. */
export interface FigNode extends PropertyFields {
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
  opacity?: number;
  blendMode?: string;
  fillPaints?: FigmaPaint[];
  /** Each character may have the id of a style in the table. */
  textData?: {
    characters?: string;
    characterStyleIDs?: number[];
    styleOverrideTable?: (FigNode & { styleID?: number })[];
  };
  textCase?: string;
  /** The index is -1 where no text is cut off by an ellipsis. */
  derivedTextData?: { truncationStartIndex?: number };
  fontName?: { family?: string; style?: string };
  strokePaints?: FigmaPaint[];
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

/** Every name above at any depth, and those that only features need. */
export const FIG_FIELDS: ReadonlySet<string> = new Set(
  `nodeChanges guid sessionID localID parentIndex position phase type name visible internalOnly isSoftDeleted size x y
  transform m00 m01 m02 m10 m11 m12 frameMaskDisabled resizeToFit mask strokePaints strokeWeight strokeAlign effects
  offset radius spread exportSettings suffix constraint value symbolData symbolID symbolOverrides derivedSymbolData
  guidPath guids overriddenSymbolID overrideKey fillPaints textData characters fontName family opacity blendMode textCase
  characterStyleIDs styleOverrideTable styleID derivedTextData truncationStartIndex ${PROPERTY_FIELDS}`
    .split(/\s+/)
    .concat(FEATURE_FIELDS),
);

export function idOf(guid: Guid | undefined): string {
  return guid ? `${guid.sessionID}:${guid.localID}` : '';
}

/** The overrides of one instance that a walk is inside, and the path from that instance to here. */
export interface InstanceScope {
  overrides: Map<string, FigNode>;
  path: string;
  /** Its component properties, by id. */
  properties: Map<string, Assignment>;
}

/** Whether its children can stick out of it. */
export function isOpen(node: FigNode): boolean {
  return Boolean(node.frameMaskDisabled || node.resizeToFit || node.type === 'GROUP');
}

/** A .fig lists its nodes flat. This gives the children of each, bottom layer first. */
export class FigTree {
  private steps = 0;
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

  /** A node's visible layers. Those of an instance are its component's, with the overrides in `scopes` and its own. */
  shownIn(node: FigNode, outer: InstanceScope[]): { nodes: FigNode[]; scopes: InstanceScope[] } {
    if (this.steps > MAX_STEPS) return { nodes: [], scopes: outer };
    const isInstance = node.type === 'INSTANCE';
    const scopes = isInstance ? this.enter(node, outer) : outer;
    const stored = this.childrenOf(isInstance ? (node.overriddenSymbolID ?? node.symbolData?.symbolID) : node.guid);
    this.steps += stored.length * (1 + scopes.length);
    const nodes = stored.map((child) => overridden(child, scopes));
    return { nodes: nodes.filter(({ visible, type }) => visible !== false && type !== 'SLICE'), scopes };
  }

  /** Innermost first, since what an outer instance says has the last word. */
  private enter(instance: FigNode, scopes: InstanceScope[]): InstanceScope[] {
    const overrides = new Map<string, FigNode>();
    for (const change of [...(instance.symbolData?.symbolOverrides ?? []), ...(instance.derivedSymbolData ?? [])]) {
      const path = (change.guidPath?.guids ?? []).map(idOf).join('/');
      overrides.set(path, { ...overrides.get(path), ...change });
      this.steps++;
    }
    const outer = scopes.map((scope) => ({ ...scope, path: `${scope.path}${keyOf(instance)}/` }));
    const properties = new Map(instance.componentPropAssignments?.map((each) => [idOf(each.defID), each]));
    this.steps += properties.size;
    return [{ overrides, properties, path: '' }, ...outer];
  }
}

function keyOf(node: FigNode): string {
  return idOf(node.overrideKey ?? node.guid);
}

function overridden(node: FigNode, scopes: InstanceScope[]): FigNode {
  if (scopes.length === 0) return node;
  const key = keyOf(node);
  const versions = [node, ...scopes.map(({ overrides, path }) => overrides.get(path + key))];
  const changed: FigNode = Object.assign({}, ...versions);
  // An override names only the properties that it changes.
  if (changed.componentPropAssignments)
    changed.componentPropAssignments = versions.flatMap((each) => each?.componentPropAssignments ?? []);
  return withProperties(changed, (property) => property && scopes[0].properties.get(idOf(property)));
}
