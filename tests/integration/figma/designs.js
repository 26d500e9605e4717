import { deflateRawSync } from 'node:zlib';
import { zipSync } from 'fflate';
import kiwi from 'kiwi-schema';
import sharp from 'sharp';

// Figma's names and kinds, cut down. `pluginData`, `blobs` and `sentAt` are there to be skipped.
const SCHEMA = kiwi.parseSchema(`
  enum NodeType { DOCUMENT = 1; CANVAS = 2; FRAME = 4; ELLIPSE = 9; TEXT = 13; SYMBOL = 15; INSTANCE = 16; SECTION = 25; }
  enum StrokeAlign { CENTER = 0; INSIDE = 1; OUTSIDE = 2; }
  enum EffectType { INNER_SHADOW = 0; DROP_SHADOW = 1; FOREGROUND_BLUR = 2; }
  enum ConstraintType { CONTENT_SCALE = 0; CONTENT_WIDTH = 1; }
  struct GUID { uint sessionID; uint localID; }
  struct Vector { float x; float y; }
  struct Matrix { float m00; float m01; float m02; float m10; float m11; float m12; }
  struct ParentIndex { GUID guid; string position; }
  struct Blob { byte[] bytes; }
  struct ExportConstraint { ConstraintType type; float value; }
  enum PaintType { SOLID = 0; IMAGE = 5; }
  enum TextCase { ORIGINAL = 0; UPPER = 1; }
  enum NodeField { VISIBLE = 0; TEXT_DATA = 1; }
  message Paint { bool visible = 1; PaintType type = 2; }
  message TextData { string characters = 1; }
  message PropValue { bool boolValue = 1; TextData textValue = 2; }
  message PropRef { GUID defID = 1; NodeField componentPropNodeField = 2; }
  message PropAssignment { GUID defID = 1; PropValue value = 2; }
  message Effect { EffectType type = 1; Vector offset = 2; float radius = 3; bool visible = 4; float spread = 5; }
  message ExportSettings { string suffix = 1; ExportConstraint constraint = 2; }
  message GUIDPath { GUID[] guids = 1; }
  message SymbolData { GUID symbolID = 1; NodeChange[] symbolOverrides = 2; }
  message NodeChange {
    GUID guid = 1; ParentIndex parentIndex = 2; NodeType type = 3; string name = 4; bool visible = 5; Vector size = 6;
    Matrix transform = 7; bool frameMaskDisabled = 8; bool resizeToFit = 9; bool internalOnly = 10; bool mask = 11;
    Paint[] strokePaints = 12; float strokeWeight = 13; StrokeAlign strokeAlign = 14; Effect[] effects = 15;
    ExportSettings[] exportSettings = 16; SymbolData symbolData = 17; NodeChange[] derivedSymbolData = 18;
    GUIDPath guidPath = 19; GUID overriddenSymbolID = 20; string[] pluginData = 21; Paint[] fillPaints = 22;
    TextData textData = 23; TextCase textCase = 24; PropRef[] componentPropRefs = 25;
    PropAssignment[] componentPropAssignments = 26;
  }
  message Message { Blob[] blobs = 1; NodeChange[] nodeChanges = 2; uint64 sentAt = 3; }
`);

export const guid = (localID) => ({ sessionID: 1, localID });
export const moved = (x, y) => ({ m00: 1, m01: 0, m02: x, m10: 0, m11: 1, m12: y });

/** A node of a .fig. `more` may give it an `id`, `children` and any field of the schema. */
export function layer(type, name, [x, y, width, height], more = {}) {
  return { type, name, size: { x: width, y: height }, transform: moved(x, y), pluginData: ['é'], ...more };
}

export const page = (children, more) => ({ type: 'CANVAS', name: 'Page 1', children, ...more });

/** The bytes of a .fig with these pages. */
export function figFile(pages, { zip = true, pack = deflateRawSync } = {}) {
  const nodeChanges = [];
  const add = ({ id, children = [], ...fields }, parentIndex) => {
    const node = { ...fields, guid: guid(id ?? 1000 + nodeChanges.length), parentIndex };
    nodeChanges.push(node);
    for (const [index, child] of children.entries()) {
      add(child, { guid: node.guid, position: String.fromCharCode(33 + index) });
    }
  };
  add({ type: 'DOCUMENT', children: pages });
  // A file lists nodes in no particular order.
  const message = { blobs: [{ bytes: new Uint8Array(9) }], nodeChanges: nodeChanges.reverse(), sentAt: 2n ** 40n };
  const canvas = bareFig(SCHEMA, pack(kiwi.compileSchema(SCHEMA).encodeMessage(message)));
  return zip ? Buffer.from(zipSync({ 'canvas.fig': canvas, 'meta.json': Buffer.from('{}') })) : canvas;
}

export function bareFig(schema, packedData) {
  const chunks = [deflateRawSync(kiwi.encodeBinarySchema(schema ?? SCHEMA)), packedData];
  const parts = chunks.flatMap((chunk) => [littleEndian(chunk.length, 4), chunk]);
  return Buffer.concat([Buffer.from('fig-kiwi'), littleEndian(101, 4), ...parts]);
}

/** A zstd frame that does not state its size. Each block is bytes to store, or a count of zeros. */
export function zstdFrame(blocks) {
  const parts = blocks.flatMap((block, index) => {
    const isRun = typeof block === 'number';
    const header = (isRun ? block : block.length) * 8 + (isRun ? 2 : 0) + Number(index === blocks.length - 1);
    return [littleEndian(header, 3), isRun ? Buffer.alloc(1) : block];
  });
  return Buffer.concat([Buffer.from('28b52ffd0058', 'hex'), ...parts]);
}

function littleEndian(value, bytes) {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUIntLE(value, 0, bytes);
  return buffer;
}

/** A node as the REST API gives it. */
export function apiNode(id, name, [x, y, width, height], more = {}) {
  const box = { x, y, width, height };
  return { id, name, type: 'FRAME', clipsContent: true, absoluteBoundingBox: box, absoluteRenderBounds: box, ...more };
}

/** The answer to GET /v1/files/KEY. */
export function fileResponse(frames) {
  const canvas = { id: '0:1', name: 'Page 1', type: 'CANVAS', children: frames };
  return { name: 'Design', version: '4001', document: { id: '0:0', type: 'DOCUMENT', children: [canvas] } };
}

/** An export: a filled frame with two marks, and a transparent margin of `[left, top, right, bottom]` px. */
export function exportPng(width, height, { scale = 1, margin = [0, 0, 0, 0], fill = '#f4e9d8' } = {}) {
  const [left, top, right, bottom] = margin;
  const [across, down] = [left + width + right, top + height + bottom].map((side) => Math.ceil(side * scale - 1e-6));
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${across}" height="${down}">
    <g transform="scale(${scale}) translate(${left} ${top})">
      <rect width="${width}" height="${height}" fill="${fill}"/>
      <rect x="8" y="8" width="24" height="12" fill="#c33"/><rect x="40" y="28" width="16" height="16" fill="#27a"/>
    </g></svg>`;
  return sharp(Buffer.from(svg)).png().toBuffer();
}
