// A layer's features, from its properties as Figma's API gives them.
import { hexOf, type Rgb } from '../../../harness/model/colours.js';
import type { FaultKind, Feature, ShapeFeatures, TextSpan } from '../../../harness/model/features.js';
import { EXPLAINS, inFigures, without } from '../../features.js';
import { inCase } from '../content.js';
import { GLOSSARY, UNSEEN } from './glossary.js';

/** A node of the API. Any value in it may be of any type. */
export type Properties = Record<string, unknown>;

const MAX_ENTRIES = 24;
const OF_ANY_LAYER = ['fill', 'form', 'outline', 'place'] as const;
const OF_ANY_TEXT = ['letters', 'wrap', 'leading', 'baseline'] as const;
const PAINT_DETAILS = ['opacity', 'blendMode', 'scaleMode', 'rotation', 'filters'];
const OF_STROKE = /^stroke|Stroke/;
const OF_AUTO_LAYOUT = /^(padding|itemSpacing|primaryAxis|counterAxis|layoutMode|layoutWrap)/;

const PLACES = new Map<unknown, number>([
  ['CENTER', 0.5],
  ['RIGHT', 1],
  ['BOTTOM', 1],
]);

const isObject = (value: unknown): value is Properties => typeof value === 'object' && value !== null;
const objectOf = (value: unknown): Properties => (isObject(value) ? value : {});
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const shownIn = (list: unknown): Properties[] =>
  listOf(list).filter((each): each is Properties => isObject(each) && each.visible !== false);

/** `inherited` are those that the layers around it pass on. */
export function featuresOfLayer(node: Properties, inherited: Feature[]): ShapeFeatures<Feature> {
  const all = [
    ...ownFeatures(node).filter(({ name }) => name !== 'clipsContent' && !OF_AUTO_LAYOUT.test(name)),
    ...inherited,
  ];
  const reaches = shownIn(node.effects).map(({ offset, radius, spread, type }) => {
    const lengths = [objectOf(offset).x, objectOf(offset).y, radius, spread].map((each) => Math.abs(Number(each)) || 0);
    return type === 'DROP_SHADOW' || type === 'LAYER_BLUR'
      ? Math.max(lengths[0], lengths[1]) + lengths[2] + lengths[3]
      : 0;
  });
  return {
    excerpt: excerptOf({ ...node, children: undefined, fillGeometry: undefined, strokeGeometry: undefined }),
    features: all,
    showsPicture: all.some(({ name }) => name === 'fills.IMAGE'),
    reach: reaches.reduce((a, b) => Math.max(a, b), 0),
    spans: node.type === 'TEXT' ? spansOf(node, all) : undefined,
  };
}

/** What a layer passes to its first child, and to the later ones, besides what it has `inherited` itself. */
export function passedOn(node: Properties, inherited: Feature[]): [first: Feature[], later: Feature[]] {
  const own = ownFeatures(node).filter(({ name }) => GLOSSARY[name]?.passesTo || name === 'type');
  const passed = own
    .filter(({ name, variant }) => name !== 'type' || variant === 'INSTANCE')
    .map((each) => from(node, each));
  const nearest = (features: Feature[]): Feature[] => [
    ...new Map(
      [...inherited, ...features].map((each) => [`${each.name} ${each.name === 'itemSpacing' && each.variant}`, each]),
    ).values(),
  ];
  return [nearest(passed.filter(({ name }) => GLOSSARY[name].passesTo !== 'later')), nearest(passed)];
}

/** Of a layer that a frame or a mask cuts. */
export function cutBy(node: Properties): Feature[] {
  return propertyOf(node.isMask ? 'isMask' : 'clipsContent', true, []).map((each) => from(node, each));
}

function from({ name, id }: Properties, feature: Feature): Feature {
  return { ...feature, inherited: { kind: 'another layer', place: `"${String(name)}" (node ${String(id)})` } };
}

function ownFeatures(node: Properties): Feature[] {
  const isText = node.type === 'TEXT';
  const [fills, strokes] = [shownIn(node.fills), shownIn(node.strokes)];
  const hasLayout = node.layoutMode !== undefined && node.layoutMode !== 'NONE';
  const isShown = (name: string): boolean =>
    OF_STROKE.test(name) ? strokes.length > 0 : hasLayout || !OF_AUTO_LAYOUT.test(name);
  const others = Object.keys(node).filter(
    (name) => !UNSEEN.has(name) && !['fills', 'strokes', 'effects'].includes(name) && isShown(name),
  );
  const inContext = (feature: Feature): Feature => {
    if (OF_STROKE.test(feature.name)) return { ...feature, partOf: `strokes.${String(strokes[0].type)}` };
    if (feature.name !== 'itemSpacing') return feature;
    const idle = node.layoutMode === 'VERTICAL' ? (['across', 'wrap'] as const) : (['down', 'baseline'] as const);
    return { ...without(feature, ...idle), variant: String(node.layoutMode) };
  };
  return [
    ...propertyOf('type', node.type, []),
    ...paintsOf('fills', fills, isText ? EXPLAINS.ink : EXPLAINS.fill),
    ...(fills.length > 1
      ? propertyOf(
          'fills',
          fills.map(({ type }) => type),
          [],
        )
      : []),
    ...paintsOf('strokes', strokes, isText ? ['letters', 'weight'] : EXPLAINS.outline),
    ...shownIn(node.effects).map((effect) =>
      featureOf(`effects.${String(effect.type)}`, effect, EXPLAINS.effect, { value: colourOf(effect.color) }),
    ),
    ...others.flatMap((name) => propertyOf(name, node[name], isText ? OF_ANY_TEXT : OF_ANY_LAYER)).map(inContext),
  ];
}

function paintsOf(list: string, paints: Properties[], explains: readonly FaultKind[]): Feature[] {
  return paints.flatMap((paint) => {
    const colours = [paint, ...shownIn(paint.gradientStops)].flatMap(({ color }) => colourOf(color) ?? []);
    const whole = featureOf(`${list}.${String(paint.type)}`, paint, explains, {
      value: colours.join(' to ') || undefined,
    });
    const details = PAINT_DETAILS.flatMap((name) => propertyOf(`${list}.${name}`, paint[name], explains));
    return [whole, ...details.map((each) => ({ ...each, partOf: whole.name }))];
  });
}

/** None where its value changes nothing. */
function propertyOf(name: string, value: unknown, explains: readonly FaultKind[]): Feature[] {
  const isEmpty = isObject(value) ? Object.values(value).every((each) => !each) : !value || value === 'NONE';
  if (isEmpty || termOf(name).usual?.includes(value)) return [];
  const isWord = typeof value === 'string' || name === 'style.fontWeight';
  return [
    featureOf(name, { [name.replace(/^.*\./, '')]: value }, explains, { variant: isWord ? String(value) : undefined }),
  ];
}

const termOf = (name: string): (typeof GLOSSARY)[string] => (Object.hasOwn(GLOSSARY, name) ? GLOSSARY[name] : {});

function featureOf(name: string, source: Properties, around: readonly FaultKind[], fields: Partial<Feature>): Feature {
  const { meaning, explains = around, partOf } = termOf(name);
  return { name, meaning, explains, partOf, excerpt: excerptOf(source), ...fields };
}

/** As JSON, with short numbers, and only as deep as an excerpt can show. */
function excerptOf(value: unknown, depth = 0): string {
  if (!isObject(value)) return typeof value === 'number' ? inFigures(value) : (JSON.stringify(value) ?? 'null');
  const entries =
    depth > 4
      ? []
      : Object.entries(value)
          .filter(([, each]) => each !== undefined)
          .slice(0, depth > 0 ? MAX_ENTRIES : 3 * MAX_ENTRIES);
  const isList = Array.isArray(value);
  const inner = entries.map(([key, each]) => (isList ? '' : `"${key}": `) + excerptOf(each, depth + 1)).join(', ');
  return isList ? `[${inner}]` : `{${inner}}`;
}

function colourOf(colour: unknown): string | undefined {
  const { r, g, b, a = 1 } = objectOf(colour);
  const rgb = [r, g, b].map((level) => 255 * Number(level)) as Rgb;
  return rgb.some(Number.isNaN)
    ? undefined
    : hexOf(rgb) + (Number(a) < 1 ? `, ${Math.round(100 * Number(a))}% opaque` : '');
}

/** One for each paragraph, or part of one, that has one style. */
function spansOf(node: Properties, ofLayer: Feature[]): TextSpan<Feature>[] {
  const [text, overrides] = [String(node.characters ?? ''), listOf(node.characterStyleOverrides)];
  const styles = new Map<unknown, Omit<TextSpan<Feature>, 'text' | 'paragraph'> & { textCase: unknown }>();
  const spans: TextSpan<Feature>[] = [];
  let [paragraph, start] = [0, 0];
  for (let end = 1; end <= text.length; end++) {
    const key = overrides[start] ?? 0;
    if (end < text.length && text[end - 1] !== '\n' && (overrides[end] ?? 0) === key) continue;
    const { textCase, ...style } = styles.get(key) ?? styleOf(node, key, ofLayer);
    styles.set(key, { textCase, ...style });
    const features = [...style.features, ...propertyOf('lineTypes', listOf(node.lineTypes)[paragraph], [])];
    spans.push({ ...style, features, paragraph, text: inCase(text.slice(start, end), () => textCase) });
    if (text[end - 1] === '\n') paragraph++;
    start = end;
  }
  return spans;
}

function styleOf(
  node: Properties,
  key: unknown,
  ofLayer: Feature[],
): Omit<TextSpan<Feature>, 'text' | 'paragraph'> & { textCase: unknown } {
  const override = objectOf(key ? objectOf(node.styleOverrideTable)[String(key)] : undefined);
  const style = { ...objectOf(node.style), ...override };
  // The font decides an automatic line height.
  if (style.lineHeightUnit === 'INTRINSIC_%') style.lineHeightPx = undefined;
  // Older files say it in this way.
  if (style.textAutoResize === 'TRUNCATE') style.textTruncation = 'ENDING';
  const names = Object.keys(style).filter((name) => !UNSEEN.has(name) && name !== 'fills');
  return {
    body: 0,
    size: Number(style.fontSize) || 12,
    isBold: Number(style.fontWeight ?? 400) >= 600,
    isItalic: style.italic === true,
    align: PLACES.get(style.textAlignHorizontal),
    anchor: PLACES.get(style.textAlignVertical),
    textCase: style.textCase,
    features: [
      ...propertyOf('styleOverrideTable', override, []),
      ...paintsOf('fills', shownIn(override.fills), EXPLAINS.ink),
      ...names.flatMap((name) => propertyOf(`style.${name}`, style[name], OF_ANY_TEXT)),
      ...ofLayer,
    ],
  };
}
