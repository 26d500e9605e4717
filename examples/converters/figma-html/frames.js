// Which nodes are views, and what they are called, by the rules in docs/reference/designs.md.

const HOLDERS = ['DOCUMENT', 'CANVAS', 'SECTION'];
const FRAMES = ['FRAME', 'COMPONENT', 'COMPONENT_SET', 'INSTANCE'];

export function framesOf(response) {
  const roots = response.nodes
    ? Object.values(response.nodes).flatMap((entry) => entry?.document ?? [])
    : [response.document ?? response];
  return roots
    .flatMap((root) => (HOLDERS.includes(root.type) ? framesIn(root) : root))
    .filter(({ absoluteBoundingBox: { width, height } }) => width >= 1 && height >= 1);
}

export function visibleChildren(node) {
  return (node.children ?? []).filter((child) => child.visible !== false);
}

function framesIn(holder) {
  return visibleChildren(holder).flatMap((node) => {
    if (HOLDERS.includes(node.type)) return framesIn(node);
    return FRAMES.includes(node.type) ? node : [];
  });
}

export function viewNames(frames) {
  const names = frames.map((frame) => plainName(frame.name));
  const folded = names.map((name) => name.toLowerCase());
  return names.map((name, index) => {
    const isUnique = name && folded.indexOf(folded[index]) === folded.lastIndexOf(folded[index]);
    return isUnique ? name : `${name || 'frame'}-${frames[index].id.replace(/\D+/g, '-')}`;
  });
}

function plainName(name) {
  const safe = name.normalize('NFC').replace(/[^\p{L}\p{M}\p{N} _.,()+-]+/gu, '-');
  const short = [...safe.replace(/^[ .-]+/, '')].slice(0, 50).join('');
  return short.replace(/[ .-]+$/, '').replace(/^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i, '_$&');
}
