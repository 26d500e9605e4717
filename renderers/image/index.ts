import { basename, extname } from 'node:path';
import { digestOf } from '../../harness/system/digest.js';
import type { Renderer } from '../renderer.js';
import { readSourceFile } from '../source-file.js';
import { cropFor, cropped } from './crop.js';
import { pictureOfFile } from './decode.js';
import { storedWords } from './words.js';

/** A file's name without its extension, the same whether macOS or Linux wrote its accents. */
export function viewNameOf(path: string): string {
  return path.slice(0, path.length - extname(path).length).normalize('NFC');
}

/** The 2 of `home@2x.png`. */
export function scaleInName(path: string): number | undefined {
  const scale = Number(/@(\d+(?:\.\d+)?)x$/i.exec(viewNameOf(path))?.[1]);
  return scale >= 0.25 && scale <= 8 ? scale : undefined;
}

export const imageRenderer: Renderer = {
  open: async (source, options) => ({
    views: [{ name: viewNameOf(basename(source.location)) }],
    async render() {
      const { location } = source;
      const bytes = await readSourceFile(location);
      const whole = await pictureOfFile(bytes, location, options.backdrop, scaleInName(location) ?? options.scale);
      const picture = cropped(whole, source, options.crop);
      const digest = digestOf(bytes);
      // A candidate could bring any words, and so pass a picture off as text.
      const words =
        source.side === 'original'
          ? await storedWords(location, digest, picture, cropFor(options.crop, source))
          : undefined;
      return {
        picture,
        warnings: [],
        fonts: [],
        renderer: 'picture',
        ...words,
        loaded: { [location]: digest, ...words?.loaded },
      };
    },
    close: async () => {},
  }),
};
