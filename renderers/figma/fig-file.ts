import { FidelityError, messageOf, SourceFault } from '../../harness/model/errors.js';
import { describeFileType, fileTypeOf } from '../source-file.js';
import { openZip } from '../zip.js';
import { boundingBox, exportBounds } from './fig-bounds.js';
import { layerOfFigNode } from './fig-layers.js';
import { FIG_FIELDS, type FigNode, FigTree, idOf } from './fig-nodes.js';
import { type DesignFrame, overflowsOf } from './frames.js';
import { decodeKiwi } from './kiwi.js';
import { elementsOfFrame } from './layers.js';
import { TooLarge, unpack } from './unpack.js';

const MAX_SCHEMA_BYTES = 8 * 2 ** 20;
const MAX_DATA_BYTES = 512 * 2 ** 20;
const HEADER_BYTES = 12;
const FRAME_TYPES = new Set(['FRAME', 'SYMBOL', 'INSTANCE']);
const SAVE_AGAIN = 'Save it again in Figma, with File > Save local copy.';

/** The frames of a .fig: a zip that holds `canvas.fig`, or that file alone. */
export function framesOfFig(bytes: Buffer, name: string): DesignFrame[] {
  const canvas = fileTypeOf(bytes) === 'zip' ? canvasInZip(bytes, name) : bytes;
  const prelude = canvas.toString('latin1', 0, 8);
  if (/^fig-(jam|deck)/.test(prelude)) {
    throw new SourceFault(
      'wrong-file-type',
      `${name} is a FigJam board or a Figma Slides deck. Only design files have frames to score.`,
      { path: name },
    );
  }
  if (!prelude.startsWith('fig-')) {
    throw new SourceFault(
      'wrong-file-type',
      `${name} is not a Figma file: it is ${describeFileType(fileTypeOf(canvas))}. ${SAVE_AGAIN}`,
      { path: name },
    );
  }
  try {
    return framesOfNodes(readNodes(canvas));
  } catch (error) {
    if (error instanceof FidelityError) throw error;
    if (!(error instanceof TooLarge)) {
      throw new SourceFault('file-damaged', `${name} is truncated or damaged (${messageOf(error)}). ${SAVE_AGAIN}`, {
        path: name,
      });
    }
    throw new SourceFault(
      'limit-exceeded',
      `${name} unpacks to more than the limit of ${MAX_DATA_BYTES / 2 ** 20} MiB (${MAX_SCHEMA_BYTES / 2 ** 20} MiB for its schema). Move the frames into a smaller file.`,
      { path: name, limit: MAX_DATA_BYTES },
    );
  }
}

function canvasInZip(bytes: Buffer, name: string): Buffer {
  const canvas = openZip(bytes, name).read('canvas.fig');
  if (!canvas) {
    throw new SourceFault(
      'wrong-file-type',
      `${name} is not a Figma file: it is a zip archive without canvas.fig. ${SAVE_AGAIN}`,
      { path: name },
    );
  }
  return Buffer.from(canvas.buffer, canvas.byteOffset, canvas.length);
}

/** After the prelude and a version come two chunks, each with its length: a Kiwi schema, and the data in it. */
function readNodes(canvas: Buffer): FigNode[] {
  const schema = chunkAt(canvas, HEADER_BYTES);
  const data = chunkAt(canvas, HEADER_BYTES + 4 + schema.length);
  const message = decodeKiwi(unpack(schema, MAX_SCHEMA_BYTES), unpack(data, MAX_DATA_BYTES), FIG_FIELDS);
  return (message as { nodeChanges?: FigNode[] }).nodeChanges ?? [];
}

function chunkAt(canvas: Buffer, at: number): Buffer {
  const end = at + 4 + (at + 4 <= canvas.length ? canvas.readUInt32LE(at) : 0);
  if (end > canvas.length) throw new Error('it ends early');
  return canvas.subarray(at + 4, end);
}

function framesOfNodes(nodes: FigNode[]): DesignFrame[] {
  const tree = new FigTree(nodes);
  const seen = new Set<FigNode>();
  const framesIn = (parent: FigNode): FigNode[] =>
    tree.childrenOf(parent.guid).flatMap((node) => {
      if (node.visible === false || seen.has(node)) return [];
      seen.add(node);
      if (node.type === 'SECTION') return framesIn(node);
      return FRAME_TYPES.has(node.type ?? '') && !node.resizeToFit ? [node] : [];
    });

  const pages = tree.childrenOf(nodes.find((node) => node.type === 'DOCUMENT')?.guid);
  return pages
    .filter((page) => page.type === 'CANVAS' && !page.internalOnly)
    .flatMap((page) => framesIn(page).map((node) => frameOf(node, page, tree)));
}

function frameOf(node: FigNode, page: FigNode, tree: FigTree): DesignFrame {
  const box = boundingBox(node);
  return {
    id: idOf(node.guid),
    name: String(node.name ?? ''),
    page: String(page.name ?? ''),
    width: box.width,
    height: box.height,
    overflows: overflowsOf(box, [exportBounds(tree, node)]),
    elements: () => elementsOfFrame(layerOfFigNode(tree, node), box),
    presets: (node.exportSettings ?? []).map(({ suffix, constraint }) => ({
      suffix: String(suffix ?? ''),
      scale: constraint?.type === 'CONTENT_SCALE' ? constraint.value : undefined,
    })),
  };
}
