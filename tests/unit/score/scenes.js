// Small pages drawn in plain JavaScript, so that a property test can try thousands.
import fc from 'fast-check';

const SLOT = { width: 200, height: 110 };
/** Room for any move of up to 32 px, so that blocks never meet. */
const INSET = 38;
const THEMES = [
  { ground: 0xffffff, inks: [0x212529, 0x0d6efd, 0x6c757d, 0xc0392b] },
  { ground: 0x10141f, inks: [0xf2f4f8, 0x7cc4ff, 0x8b93a5, 0xffc857] },
  { ground: 0xf3ead7, inks: [0x3b2f23, 0x2e6b4f, 0x8a7a66, 0xa23b72] },
];

export function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return (below) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % below;
  };
}

export function blank(width, height, colour = 0xffffff) {
  const picture = { width, height, channels: 3, data: new Uint8Array(3 * width * height) };
  return fill(picture, 0, 0, width, height, colour);
}

export function fill(picture, left, top, width, height, colour) {
  for (let y = Math.max(0, top); y < Math.min(picture.height, top + height); y++) {
    for (let x = Math.max(0, left); x < Math.min(picture.width, left + width); x++) {
      const at = 3 * (y * picture.width + x);
      picture.data[at] = colour >> 16;
      picture.data[at + 1] = colour >> 8;
      picture.data[at + 2] = colour;
    }
  }
  return picture;
}

const SHAPES = {
  /** Letters of seven segments, as on a calculator. */
  text(paint, { width, height, seed }) {
    const random = randomFrom(seed);
    for (let top = 0; top + 11 <= height; top += 18) {
      for (let left = 0; left + 7 <= width; left += 10) {
        const segments = 1 + random(127);
        for (let n = 0; n < 3; n++) if (segments & (1 << n)) paint(left, top + 5 * n, 7, 1);
        for (let n = 0; n < 4; n++) if (segments & (8 << n)) paint(left + 5 * (n & 1), top + 5 * (n >> 1), 2, 6);
      }
    }
  },
  panel: (paint, { width, height }) => paint(0, 0, width, height),
  outline(paint, { width, height }) {
    for (const y of [0, height - 1]) paint(0, y, width, 1);
    for (const x of [0, width - 1]) paint(x, 0, 1, height);
  },
  rule: (paint, { width }) => paint(0, 0, width, 1),
  photo(paint, { width, height, seed }) {
    const random = randomFrom(seed);
    for (let y = 0; y < height; y += 3) for (let x = 0; x < width; x += 3) paint(x, y, 3, 3, random(0xffffff));
  },
};

export const blocks = fc.record({
  shape: fc.constantFrom('text', 'text', 'panel', 'outline', 'rule', 'photo'),
  width: fc.integer({ min: 40, max: SLOT.width - 2 * INSET }),
  height: fc.integer({ min: 12, max: SLOT.height - 2 * INSET }),
  ink: fc.nat(3),
  seed: fc.nat(1e6),
});

/** Six blocks, in two columns. */
export const scenes = fc.record({
  theme: fc.nat(THEMES.length - 1),
  blocks: fc.array(blocks, { minLength: 6, maxLength: 6 }),
});

export const offsets = (least, most) =>
  fc
    .record({ x: fc.integer({ min: -most, max: most }), y: fc.integer({ min: -most, max: most }) })
    .filter(({ x, y }) => Math.max(Math.abs(x), Math.abs(y)) >= least && Math.hypot(x, y) <= most);

/** What can be wrong with a block. Each is merged into it. */
export const faults = fc.oneof(
  fc.constant({ isMissing: true }),
  offsets(3, 32).map((offset) => ({ offset })),
  fc.constant({ colour: 0x2eab57 }),
  fc.record({ shape: fc.constant('text'), seed: fc.integer({ min: 2e6, max: 3e6 }) }),
);

export function boxOf({ blocks: all }, index) {
  const { width, height } = all[index];
  return { x: (index % 2) * SLOT.width + INSET, y: (index >> 1) * SLOT.height + INSET, width, height };
}

/** `changes` has a fault for some of the blocks' indexes. */
export function draw(scene, changes = {}, { margin = [0, 0, 0, 0], scale = 1 } = {}) {
  const { ground, inks } = THEMES[scene.theme];
  const [top, right, bottom, left] = margin;
  const picture = blank(scale * (left + 2 * SLOT.width + right), scale * (top + 3 * SLOT.height + bottom), ground);
  for (const [index, own] of scene.blocks.entries()) {
    const block = { offset: { x: 0, y: 0 }, colour: inks[own.ink], ...own, ...changes[index] };
    const box = boxOf(scene, index);
    const corner = [left + box.x + block.offset.x, top + box.y + block.offset.y];
    const paint = (x, y, width, height, colour = block.colour) =>
      fill(picture, ...[corner[0] + x, corner[1] + y, width, height].map((px) => scale * px), colour);
    if (!block.isMissing) SHAPES[block.shape](paint, block);
  }
  return picture;
}
