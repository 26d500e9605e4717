import sharp from 'sharp';

/** A PNG of coloured boxes, each `[x, y, width, height, colour]`. */
export function boxesPng(boxes, { width = 320, height = 200, background = '#fff', scale = 1 } = {}) {
  const rects = boxes.map(
    ([x, y, w, h, fill = '#234']) => `<rect x="${x}" y="${y}" width="${w}" height="${h}" fill="${fill}"/>`,
  );
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width * scale}" height="${height * scale}" viewBox="0 0 ${width} ${height}">
    <rect width="100%" height="100%" fill="${background}"/>${rects.join('')}</svg>`;
  return sharp(Buffer.from(svg)).removeAlpha().png().toBuffer();
}

/** Three separate blocks, the second of them `drop` px too low. */
export function blocksPng(drop = 0, options) {
  return boxesPng(
    [
      [20, 20, 120, 24],
      [20, 80 + drop, 80, 30, '#c33'],
      [180, 130, 100, 40, '#27a'],
    ],
    options,
  );
}
