// Pictures and icons for the generated decks and PDFs.
import sharp from 'sharp';

export const COLOURS = {
  ink: '1B2A41',
  blue: '2563A8',
  teal: '1A9A8A',
  amber: 'E9A23B',
  red: 'C8483F',
  pale: 'EEF3F8',
};

/** Polygons on a grid of 24. */
export const ICONS = {
  bolt: '13,1 4,14 11,14 10,23 20,9 13,9',
  flag: '4,2 21,2 17,7 21,12 7,12 7,23 4,23',
  home: '12,2 23,12 20,12 20,22 14,22 14,15 10,15 10,22 4,22 4,12 1,12',
  tick: '2,13 5,10 9,14 19,4 22,7 9,20',
};

export function iconPng(name, colour) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="192" height="192" viewBox="0 0 24 24"><polygon points="${ICONS[name]}" fill="#${colour}"/></svg>`;
  return sharp(Buffer.from(svg)).png({ palette: true }).toBuffer();
}

/** Hills under a sky, 900 × 600. */
export function landscapeJpeg(sky, seed) {
  const hills = ['7fa8b5', '4f8a83', '2f6a5a', '1c4638'].map((fill, row) => {
    const height = (x) =>
      290 + row * 70 + 45 * Math.sin(x / (130 - row * 18) + seed + row) + 9 * Math.sin(x / 17 + row);
    const ridge = Array.from({ length: 91 }, (_, step) => `${step * 10},${height(step * 10).toFixed(1)}`);
    return `<polygon points="0,600 ${ridge.join(' ')} 900,600" fill="#${fill}"/>`;
  });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="900" height="600">
    <linearGradient id="s" x2="0" y2="1"><stop stop-color="#${sky}"/><stop offset=".6" stop-color="#fde9c8"/></linearGradient>
    <rect width="900" height="600" fill="url(#s)"/><circle cx="${250 + seed * 120}" cy="190" r="60" fill="#fff6dc"/>${hills.join('')}</svg>`;
  return sharp(Buffer.from(svg)).jpeg({ quality: 80 }).toBuffer();
}
