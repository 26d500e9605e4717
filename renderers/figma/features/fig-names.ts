// A .fig's node with the names and values that Figma's API gives it, so that both kinds of file have the same features.
import type { FigNode } from '../fig-nodes.js';
import type { Properties } from './index.js';

/** The API's name for each field whose value it keeps. */
const OF_LAYER: Record<string, string> = {
  dashPattern: 'strokeDashes',
  stackMode: 'layoutMode',
  stackWrap: 'layoutWrap',
  stackSpacing: 'itemSpacing',
  stackPrimaryAlignItems: 'primaryAxisAlignItems',
  stackCounterAlignItems: 'counterAxisAlignItems',
  stackHorizontalPadding: 'paddingLeft',
  stackVerticalPadding: 'paddingTop',
  stackPaddingRight: 'paddingRight',
  stackPaddingBottom: 'paddingBottom',
  mask: 'isMask',
};
const SAME_OF_LAYER =
  'opacity blendMode strokeWeight strokeAlign strokeCap strokeJoin cornerRadius cornerSmoothing booleanOperation'.split(
    ' ',
  );
const SAME_OF_TEXT =
  `fontSize textAlignHorizontal textAlignVertical textCase textDecoration textAutoResize textTruncation maxLines
  paragraphSpacing paragraphIndent`.split(/\s+/);
const CORNERS = ['TopLeft', 'TopRight', 'BottomRight', 'BottomLeft'].map((corner) => `rectangle${corner}CornerRadius`);
const SIDES = ['Top', 'Right', 'Bottom', 'Left'].map((side) => [side.toLowerCase(), `border${side}Weight`]);
const WEIGHTS = {
  thin: 100,
  extralight: 200,
  light: 300,
  medium: 500,
  semibold: 600,
  demi: 600,
  extrabold: 800,
  bold: 700,
  black: 900,
  heavy: 900,
};

/** What is read of a .fig for its features alone, at any depth. */
export const FEATURE_FIELDS = [
  ...Object.keys(OF_LAYER),
  ...SAME_OF_LAYER,
  ...SAME_OF_TEXT,
  ...CORNERS,
  ...SIDES.map(([, field]) => field),
  ...`rectangleCornerRadiiIndependent borderStrokeWeightsIndependent color r g b a stops imageScaleMode style lineHeight
  letterSpacing units`.split(/\s+/),
];

/** `known` are those that follow from the node's place in the file. */
export function propertiesOfFigNode(node: FigNode, known: Properties): Properties {
  const fields = node as Properties;
  const { characters, characterStyleIDs, styleOverrideTable = [] } = node.textData ?? {};
  const { m00 = 1, m10 = 0 } = node.transform ?? {};
  const angle = Math.atan2(m10, m00);
  return {
    ...known,
    ...Object.fromEntries(Object.entries(OF_LAYER).map(([field, name]) => [name, fields[field]])),
    ...Object.fromEntries(SAME_OF_LAYER.map((name) => [name, fields[name]])),
    fills: paintsOf(node.fillPaints),
    strokes: paintsOf(node.strokePaints),
    effects: node.effects?.map((each) => (each.type === 'FOREGROUND_BLUR' ? { ...each, type: 'LAYER_BLUR' } : each)),
    rotation: Math.abs(angle) > 1e-3 ? angle : 0,
    rectangleCornerRadii: fields.rectangleCornerRadiiIndependent && CORNERS.map((corner) => fields[corner] ?? 0),
    individualStrokeWeights:
      fields.borderStrokeWeightsIndependent &&
      Object.fromEntries(SIDES.map(([side, field]) => [side, fields[field] ?? 0])),
    characters,
    style: styleOf(node),
    characterStyleOverrides: characterStyleIDs,
    styleOverrideTable: Object.fromEntries(
      styleOverrideTable.map((each) => [
        each.styleID,
        { ...styleOf(each, node), ...(each.fillPaints && { fills: paintsOf(each.fillPaints) }) },
      ]),
    ),
  };
}

function paintsOf(paints: object[] = []): Properties[] {
  return (paints as Properties[]).map(({ imageScaleMode, stops, transform: _, ...paint }) => ({
    ...paint,
    scaleMode: paint.type === 'IMAGE' ? imageScaleMode : undefined,
    gradientStops: stops,
  }));
}

/** Only what `node` states. `base` is the text that it is a range of. */
function styleOf(node: FigNode, base = node): Properties {
  const fields = node as Properties;
  const size = Number(fields.fontSize ?? (base as Properties).fontSize);
  const inPx = (length: unknown, units: Record<string, number>): number | undefined => {
    const { value, units: unit } = (length ?? {}) as Properties;
    return Number(value) * units[String(unit)] || undefined;
  };
  const face =
    node.fontName &&
    String(node.fontName.style ?? '')
      .toLowerCase()
      .replace(/\W/g, '');
  const style = {
    ...Object.fromEntries(SAME_OF_TEXT.map((name) => [name, fields[name]])),
    fontFamily: node.fontName?.family,
    fontWeight: face && (Object.entries(WEIGHTS).find(([name]) => face.includes(name))?.[1] ?? 400),
    italic: face && /italic|oblique/.test(face),
    // A line height in per cent is a share of the font's own.
    lineHeightPx: inPx(fields.lineHeight, { PIXELS: 1, RAW: size }),
    letterSpacing: inPx(fields.letterSpacing, { PIXELS: 1, PERCENT: size / 100 }),
  };
  return Object.fromEntries(Object.entries(style).filter(([, value]) => value !== undefined));
}
