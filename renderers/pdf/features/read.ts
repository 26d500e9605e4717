// The features of what a PDF's pages paint, from the file's own dictionaries. The parser is slow to load.
import type { FaultKind, Feature } from '../../../harness/model/features.js';
import { EXPLAINS, packedFeatures } from '../../features.js';
import { withoutSubsetTag } from '../../fonts/faces.js';
import { parsePages } from '../extras.js';
import { boxOfPoints } from '../objects.js';
import type { Value } from '../value.js';
import { cornersOf, type Painting, type PdfResource, paintingsOf } from './content.js';
import type { PageFeatures, PaintedObject } from './place.js';

/** The parser holds the whole file. */
const MAX_BYTES = 128 * 2 ** 20;
const MAX_OBJECTS = 20_000;
const HIDDEN = 2;
const SHADINGS = [
  '',
  'by a function',
  'axial',
  'radial',
  'free-form mesh',
  'lattice mesh',
  'Coons patches',
  'tensor patches',
];
const BLENDED = ['fill', 'picture', 'ink', 'form', 'outline', 'stroke', 'overflow', 'missing'] as const;
const PAINTED = ['fill', 'missing', 'picture', 'form', 'ink', 'lost-text'] as const;
const OF_ANNOTATION = ['missing', 'fill', 'form', 'outline', 'picture', 'place'] as const;
const OF_FONT = ['letters', 'lost-text', 'wording', 'weight', 'slant', 'spacing', 'size', 'baseline'] as const;

/** One for each page. PDFium draws some files that the parser cannot read, and those pages have no features. */
export async function* readFeatures(bytes: Buffer, count: number): AsyncGenerator<PageFeatures | null> {
  const parsed = bytes.length > MAX_BYTES ? undefined : await parsePages(bytes, count).catch(() => undefined);
  for (const page of parsed?.pages.length === count ? parsed.pages : []) {
    try {
      yield featuresOfPage(page);
    } catch {
      yield null;
    }
  }
}

function featuresOfPage(page: Value): PageFeatures {
  const painted = [...paintingsOf(page).map(objectOf), ...page.get('Annots').items.flatMap(annotationOf)];
  const objects = painted.filter(({ box }) => Object.values(box).every(Number.isFinite)).slice(0, MAX_OBJECTS);
  const { list, shapes } = packedFeatures(objects);
  return { list, objects: objects.map((object, index) => ({ ...object, features: shapes[index].features })) };
}

const feature = (
  name: string,
  meaning: string,
  explains: readonly FaultKind[],
  { name: key, value }: PdfResource,
  variant?: string,
  partOf?: string,
): Feature => ({
  ...{ name, meaning, explains, variant, partOf },
  excerpt: `/${key} ${value.excerpt()}`,
});

function objectOf({ type, box, object, fill, stroke, font, textMode, settings }: Painting): PaintedObject<Feature> {
  const features = [
    ...(type === 'image' ? imageFeatures(object) : []),
    ...(type === 'shading' && object ? [shadingFeature(object)] : []),
    ...(type === 'text' && font ? fontFeatures(font, textMode) : []),
    ...[fill, stroke].flatMap((pattern) => (pattern ? patternFeatures(pattern) : [])),
    ...Object.entries(settings).flatMap(([key, state]) => settingFeatures(key.replace('group ', ''), state)),
  ];
  const name =
    type === 'text' ? withoutSubsetTag(font?.value.get('BaseFont').name ?? '') : (object ?? fill ?? stroke)?.name;
  return { type, box, name: name ?? '', features };
}

function imageFeatures(image?: PdfResource): Feature[] {
  if (!image)
    return [
      {
        name: 'InlineImage',
        meaning: 'that are written into the content',
        explains: EXPLAINS.picture,
        excerpt: 'BI … ID … EI',
      },
    ];
  const entry = (key: string, meaning: string, variant?: string): Feature =>
    feature(`Image/${key}`, meaning, EXPLAINS.picture, image, variant, 'Image');
  const get = (key: string): Value => image.value.get(key);
  const namesIn = (value: Value): string[] => [value, ...value.items].flatMap(({ name }) => name ?? []);
  const bits = get('BitsPerComponent').number ?? 8;
  return [
    feature('Image', '', EXPLAINS.picture, image),
    ...namesIn(get('Filter')).map((name) => entry('Filter', 'in this compression', name)),
    ...namesIn(get('ColorSpace'))
      .slice(0, 1)
      .map((name) => entry('ColorSpace', 'in this colour space', name)),
    ...['SMask', 'Mask'].flatMap((key) => (get(key).exists ? entry(key, 'with a mask') : [])),
    ...(get('ImageMask').isTrue ? [entry('ImageMask', 'that are stencils for a colour')] : []),
    ...(get('Decode').exists ? [entry('Decode', 'whose levels are mapped anew')] : []),
    ...(bits === 8 ? [] : [entry('BitsPerComponent', 'of this depth', String(bits))]),
  ];
}

function shadingFeature(shading: PdfResource): Feature {
  return feature(
    'Shading',
    'with a gradient',
    PAINTED,
    shading,
    SHADINGS[shading.value.get('ShadingType').number ?? 0] || undefined,
  );
}

function patternFeatures(pattern: PdfResource): Feature[] {
  const shading = pattern.value.get('Shading');
  const own = feature(
    'Pattern',
    'that are painted with a pattern',
    PAINTED,
    pattern,
    shading.exists ? 'shading' : 'tiling',
  );
  return shading.exists ? [shadingFeature({ name: 'Shading', value: shading }), own] : [own];
}

function fontFeatures(font: PdfResource, mode: number): Feature[] {
  const [inner = font.value] = font.value.get('DescendantFonts').items;
  const subtype = inner.get('Subtype').name;
  const file = ['FontFile', 'FontFile2', 'FontFile3'].find((key) => inner.get('FontDescriptor').get(key).exists);
  const entry = (key: string, meaning: string, variant?: string): Feature[] =>
    variant ? [feature(`Font/${key}`, meaning, OF_FONT, font, variant)] : [];
  return [
    ...entry('Subtype', 'in this type of font', subtype),
    ...entry(
      'FontFile',
      'in a font that is #',
      subtype === 'Type3' ? undefined : file ? `embedded as ${file}` : 'not embedded',
    ),
    ...entry('Encoding', 'in this encoding', font.value.get('Encoding').name),
    ...entry('BaseFont', 'in the font #', withoutSubsetTag(font.value.get('BaseFont').name ?? '')),
    ...(mode
      ? [
          {
            name: 'Tr',
            meaning: 'that are outlined or clip',
            explains: OF_FONT,
            variant: String(mode),
            excerpt: `${mode} Tr`,
          },
        ]
      : []),
  ];
}

function settingFeatures(key: string, state: PdfResource): Feature[] {
  const value = state.value.get(key);
  const mode = value.name ?? value.items[0]?.name;
  const named = (meaning: string, variant?: string): Feature[] => [
    feature(`ExtGState/${key}`, meaning, BLENDED, state, variant),
  ];
  if (key === 'BM' && mode !== 'Normal' && mode !== 'Compatible') return named('that blend with what is behind', mode);
  if (key === 'SMask' && mode !== 'None') return named('under a soft mask', value.get('S').name);
  return (key === 'ca' || key === 'CA') && (value.number ?? 1) < 1 ? named('that are translucent') : [];
}

function annotationOf(annotation: Value): PaintedObject<Feature>[] {
  const subtype = annotation.get('Subtype').name ?? '';
  const isBare = !annotation.get('AP').exists;
  if (subtype === 'Popup' || (subtype === 'Link' && isBare) || (annotation.get('F').number ?? 0) & HIDDEN) return [];
  const [name, source] = [`Annot/${subtype}`, { name: 'Annots', value: annotation }];
  const box = boxOfPoints(cornersOf(annotation.get('Rect').numbers));
  const features = [
    feature('Annot', '', OF_ANNOTATION, source),
    feature(name, 'of this type', OF_ANNOTATION, source, annotation.inherited('FT').name, 'Annot'),
    ...(isBare ? [feature('Annot/AP', 'with no saved appearance', OF_ANNOTATION, source, 'absent', 'Annot')] : []),
  ];
  return [{ type: 'annotation', box, name: subtype, features }];
}
