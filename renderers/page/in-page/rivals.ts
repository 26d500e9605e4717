// Draws text and pictures as other CSS would, on a canvas that is no part of the page.
import type { Face, InkSample, PictureQuestion, TextFit } from '../../../harness/model/trials.js';
import type { Kept } from './styles.js';

export function definedFamilies(): string[] {
  return [...new Set([...document.fonts].map(({ family }) => family.replace(/^"|"$/g, '')))];
}

export async function fitText(samples: InkSample[], faces: Face[], scale: number): Promise<TextFit[][]> {
  interface Ink {
    cover: Uint8Array;
    width: number;
    height: number;
  }
  const fontOf = (face: Face, size = face['font-size']): string =>
    `${face['font-style']} ${face['font-weight']} ${size} ${face['font-family']}`;
  const letters = samples.map(({ text }) => text).join('');
  const loads = [...new Set(faces.map((face) => fontOf(face, '16px')))].map((font) =>
    document.fonts.load(font, letters),
  );
  await Promise.race([Promise.allSettled(loads), new Promise((resolve) => setTimeout(resolve, 3000))]);

  const canvas = new OffscreenCanvas(1, 1);
  const pen = canvas.getContext('2d', { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  const cased = (text: string, transform: string): string => {
    if (transform === 'capitalize') return text.replace(/(?<=^|[\s-])\p{L}/gu, (letter) => letter.toUpperCase());
    return transform === 'uppercase' ? text.toUpperCase() : transform === 'lowercase' ? text.toLowerCase() : text;
  };
  const draw = ({ text, isLight }: InkSample, face: Face, shift: number): Ink & { box: number[] } => {
    const size = Number.parseFloat(face['font-size']) * scale;
    const spacing = (Number.parseFloat(face['letter-spacing']) || 0) * scale;
    const style = { font: fontOf(face, `${size}px`), letterSpacing: `${spacing}px`, fontKerning: 'normal' };
    const written = cased(text, face['text-transform']);
    const metrics = Object.assign(pen, style).measureText(written);
    const width = Math.ceil(Math.abs(metrics.width) + size) + 2;
    const height = Math.ceil(1.6 * size) + 2;
    if (width > canvas.width || height > canvas.height) {
      Object.assign(canvas, { width: Math.max(width, canvas.width), height: Math.max(height, canvas.height) });
    }
    Object.assign(pen, style, { fillStyle: isLight ? '#000' : '#fff' }).fillRect(0, 0, width, height);
    Object.assign(pen, { fillStyle: isLight ? '#fff' : '#000', textAlign: 'left' });
    const [x, baseline] = [Math.round(size / 2) + shift, Math.round(1.15 * size)];
    const [ascent, descent] = [metrics.fontBoundingBoxAscent, metrics.fontBoundingBoxDescent];
    pen.fillText(written, x, baseline);
    const { data } = pen.getImageData(0, 0, width, height);
    const cover = new Uint8Array(width * height);
    for (let at = 0; at < cover.length; at++) cover[at] = isLight ? data[4 * at + 1] : 255 - data[4 * at + 1];
    return { cover, width, height, box: [x, baseline - ascent, metrics.width, ascent + descent] };
  };
  const momentsOf = ({ cover, width, height }: Ink): Record<'x' | 'y' | 'across' | 'down' | 'energy', number> => {
    let [mass, x, y, xx, yy, energy] = [1e-9, 0, 0, 0, 0, 1e-9];
    for (let row = 0, at = 0; row < height; row++) {
      for (let column = 0; column < width; column++, at++) {
        const ink = cover[at];
        if (ink === 0) continue;
        mass += ink;
        energy += ink * ink;
        x += ink * column;
        y += ink * row;
        xx += ink * column * column;
        yy += ink * row * row;
      }
    }
    const deviation = (first: number, second: number): number => Math.sqrt(second / mass - (first / mass) ** 2 + 1e-3);
    return { x: x / mass, y: y / mass, across: deviation(x, xx), down: deviation(y, yy), energy };
  };
  const overlap = (a: Ink, b: Ink, right: number, down: number): number => {
    let total = 0;
    for (let y = Math.max(0, -down); y < Math.min(a.height, b.height - down); y++) {
      for (let x = Math.max(0, -right), end = Math.min(a.width, b.width - right); x < end; x++) {
        total += a.cover[y * a.width + x] * b.cover[(y + down) * b.width + x + right];
      }
    }
    return total;
  };
  const targets = samples.map(({ cover, width, height }) => {
    const text = atob(cover);
    const ink = { cover: new Uint8Array(text.length), width, height };
    for (let at = 0; at < text.length; at++) ink.cover[at] = text.charCodeAt(at);
    return { ink, ...momentsOf(ink) };
  });
  return faces.map((face) =>
    targets.map((target, index): TextFit => {
      let drawn = draw(samples[index], face, 0);
      const first = momentsOf(drawn);
      // Text stands at any fraction of a pixel sideways, and on a whole one downwards.
      const right = Math.round(first.x - target.x);
      const shift = target.x + right - first.x;
      // Words of another length cannot fit, wherever they stand.
      const isNear = Math.abs(target.across - first.across) < 1;
      if (isNear) drawn = draw(samples[index], face, shift);
      const [above, below] = [Math.floor, Math.ceil].map((round) => round(first.y - target.y));
      const down = overlap(target.ink, drawn, right, below) > overlap(target.ink, drawn, right, above) ? below : above;
      // Stray ink pulls a centre aside, and the overlaps on each side tell how far.
      const [before, middle, after] = [-1, 0, 1].map((by) => overlap(target.ink, drawn, right + by, down));
      const aside = Math.max(-1.5, Math.min(1.5, (after - before) / 2 / Math.max(1, 2 * middle - before - after)));
      const isAside = isNear && Math.abs(aside) > 0.15;
      if (isAside) drawn = draw(samples[index], face, shift - aside);
      const shared = isAside ? overlap(target.ink, drawn, right, down) : middle;
      const [x, y, width, height] = drawn.box.map((length, at) => (length - ([right, down][at] ?? 0)) / scale);
      return {
        fitError: 1 - shared / Math.sqrt(target.energy * momentsOf(drawn).energy),
        width: target.across / first.across,
        height: target.down / first.down,
        length: (first.across * Math.sqrt(12)) / scale,
        box: { x, y, width, height },
      };
    }),
  );
}

export async function drawPictures(questions: PictureQuestion[], side: number): Promise<number[][][]> {
  const { elements } = (globalThis as unknown as Kept).fidelityNodes;
  const drawAll = async ({ node, width, height, alternatives }: PictureQuestion): Promise<number[][]> => {
    const element = elements[node];
    const image = element instanceof HTMLImageElement ? element : new Image();
    if (image !== element) image.src = /url\("(.*?)"\)/.exec(getComputedStyle(element).backgroundImage)?.[1] ?? '';
    await image.decode();
    const [across, down] = [image.naturalWidth, image.naturalHeight];
    const lengthOf = (text: string | undefined, whole: number): number =>
      (Number.parseFloat(text ?? '') * (text?.endsWith('%') ? whole : 100)) / 100;
    const sizeOf = (fit: string): number[] => {
      const contained = Math.min(width / across, height / down);
      const zoom = { cover: Math.max(width / across, height / down), contain: contained }[fit];
      if (zoom || fit === 'scale-down') return [across, down].map((each) => each * (zoom ?? Math.min(1, contained)));
      if (fit === 'fill') return [width, height];
      const [x, y] = [width, height].map((whole, index) => lengthOf(fit.split(' ')[index], whole));
      return [x || (y * across) / down || across, y || (x * down) / across || down];
    };
    return alternatives.map(([fit, position]) => {
      const pen = new OffscreenCanvas(side, side).getContext('2d') as OffscreenCanvasRenderingContext2D;
      const size = sizeOf(fit);
      const [x, y] = [width, height].map((whole, index) => lengthOf(position.split(' ')[index], whole - size[index]));
      Object.assign(pen, { fillStyle: '#fff', imageSmoothingQuality: 'high' }).fillRect(0, 0, side, side);
      pen.scale(side / width, side / height);
      pen.drawImage(image, x, y, size[0], size[1]);
      const { data } = pen.getImageData(0, 0, side, side);
      return Array.from({ length: side * side }, (_, at) => (data[4 * at] + data[4 * at + 1] + data[4 * at + 2]) / 3);
    });
  };
  // A picture of another origin cannot be read.
  return Promise.all(questions.map((question) => drawAll(question).catch(() => [])));
}
