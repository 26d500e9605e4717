// What Figma's properties mean, by the names of its API. One that is not listed is still a feature.
import type { FaultKind } from '../../../harness/model/features.js';
import { EXPLAINS } from '../../features.js';

export interface Term {
  meaning?: string;
  explains?: readonly FaultKind[];
  /** Besides 0, false, "NONE" and an empty list: the values that change nothing. */
  usual?: unknown[];
  /** It shows in what the layer holds: in all of that, or in all but its first child. */
  passesTo?: 'all' | 'later';
  partOf?: string;
}

const term = (meaning: string, explains: readonly FaultKind[], ...usual: unknown[]): Term => ({
  meaning,
  explains,
  usual,
});
const around = (meaning: string, explains: readonly FaultKind[], ...usual: unknown[]): Term => ({
  ...term(meaning, explains, ...usual),
  passesTo: 'all',
});
const PLACE = [...EXPLAINS.place, 'baseline', 'wrap'] as const;
const UP_OR_DOWN = PLACE.filter((kind) => kind !== 'across' && kind !== 'wrap');
const SIDEWAYS = PLACE.filter((kind) => kind !== 'down' && kind !== 'baseline');
const FADED = ['fill', 'ink', 'picture', 'stroke', 'outline', 'form'] as const;
const CUT = ['overflow', 'extra-text', 'form', 'place', 'picture'] as const;
const TRUNCATED = ['extra-text', 'wording', 'wrap', 'lost-text', 'letters'] as const;

/** They draw nothing, or follow from the others. */
export const UNSEEN = new Set(
  `id name type visible locked children characters style styles characterStyleOverrides styleOverrideTable lineTypes
  lineIndentations absoluteBoundingBox absoluteRenderBounds relativeTransform size constraints exportSettings background
  backgroundColor scrollBehavior interactions reactions transitionNodeID transitionDuration transitionEasing pluginData
  sharedPluginData boundVariables explicitVariableModes componentId componentProperties componentPropertyDefinitions
  componentPropertyReferences overrides exposedInstances isExposedInstance layoutGrids layoutVersion devStatus
  annotations preserveRatio targetAspectRatio overflowDirection fillGeometry strokeGeometry complexStrokeProperties
  isMask primaryAxisSizingMode counterAxisSizingMode fontPostScriptName fontStyle lineHeightPercent
  lineHeightPercentFontSize lineHeightUnit semanticWeight semanticItalic isOverrideOverTextStyle inheritFillStyleId
  inheritTextStyleId`.split(/\s+/),
);

export const GLOSSARY: Record<string, Term> = {
  type: term('of the type #', ['missing', 'form', 'outline'], 'RECTANGLE', 'FRAME', 'GROUP', 'TEXT'),
  fills: term('with several fills', ['fill', 'picture']),
  'fills.SOLID': { meaning: 'with a solid fill' },
  'fills.IMAGE': term('that are filled with an image', ['missing', 'picture', 'fill']),
  'fills.GRADIENT_LINEAR': { meaning: 'with a linear gradient' },
  'fills.GRADIENT_RADIAL': { meaning: 'with a radial gradient' },
  'fills.opacity': { meaning: 'with a translucent fill', usual: [1] },
  'fills.blendMode': { meaning: 'whose fill blends with what is behind', usual: ['NORMAL'] },
  'fills.scaleMode': term('whose image is fitted this way', ['picture', 'form']),
  'strokes.SOLID': { meaning: 'with a stroke' },
  'strokes.opacity': { meaning: 'with a translucent stroke', usual: [1] },
  'strokes.blendMode': { usual: ['NORMAL'] },
  strokeWeight: term('whose stroke is not 1 px wide', ['outline', 'form'], 1),
  individualStrokeWeights: term('whose sides have strokes of their own', ['outline', 'form']),
  strokeAlign: term('whose stroke is aligned', ['outline', 'place', 'form']),
  strokeDashes: term('with a dashed stroke', ['outline', 'form']),
  strokeCap: term("whose stroke's ends are shaped", ['outline', 'form']),
  strokeJoin: term("whose stroke's corners are shaped", ['outline'], 'MITER'),
  'effects.DROP_SHADOW': term('with a shadow', [...EXPLAINS.effect, 'letters']),
  'effects.INNER_SHADOW': term('with an inner shadow', ['outline', 'fill', 'form']),
  'effects.LAYER_BLUR': around('that are blurred', ['effect', 'picture', 'form', 'outline', 'letters', 'overflow']),
  'effects.BACKGROUND_BLUR': term('that blur what is behind them', ['fill', 'form', 'picture']),
  cornerRadius: term('with rounded corners', ['form', 'outline']),
  rectangleCornerRadii: term('whose corners each have a radius', ['form', 'outline']),
  cornerSmoothing: term('with smoothed corners', ['outline', 'form']),
  arcData: term('that are arcs or rings', EXPLAINS.form),
  booleanOperation: term('that combine shapes', EXPLAINS.form),
  opacity: around('that are translucent', FADED, 1),
  blendMode: around('that blend with what is behind', FADED, 'NORMAL', 'PASS_THROUGH'),
  rotation: around('that are rotated', EXPLAINS.turn),
  clipsContent: term('that their frame cuts off', CUT),
  isMask: term('that a mask cuts', [...CUT, 'fill', 'missing']),

  layoutMode: around('in an auto layout', PLACE),
  layoutWrap: around('in an auto layout that wraps', PLACE, 'NO_WRAP'),
  itemSpacing: { ...term('after a gap of an auto layout', PLACE), passesTo: 'later' },
  counterAxisSpacing: { ...term('after a gap between rows', PLACE), passesTo: 'later' },
  primaryAxisAlignItems: around('that an auto layout aligns along its direction', PLACE, 'MIN'),
  counterAxisAlignItems: around('that an auto layout aligns across its direction', PLACE, 'MIN'),
  paddingTop: around('below a padding', UP_OR_DOWN),
  paddingLeft: around('beside a padding', SIDEWAYS),
  paddingRight: { ...around('beside a padding', SIDEWAYS), partOf: 'padding' },
  paddingBottom: { ...around('above a padding', UP_OR_DOWN), partOf: 'padding' },
  layoutAlign: term('that stretch across their auto layout', PLACE, 'INHERIT'),
  layoutGrow: term('that grow along their auto layout', PLACE),
  layoutPositioning: term('that stand outside their auto layout', PLACE, 'AUTO'),
  layoutSizingHorizontal: term('whose width follows their content or frame', PLACE, 'FIXED'),
  layoutSizingVertical: term('whose height follows their content or frame', PLACE, 'FIXED'),

  'style.fontFamily': term('in the font #', EXPLAINS.font),
  'style.fontSize': term('with a font size', ['size']),
  'style.fontWeight': term('with a font weight', ['weight', 'letters', 'spacing'], 400),
  'style.italic': term('in italics', ['slant']),
  'style.letterSpacing': term('with letter spacing', ['spacing', 'wrap']),
  'style.lineHeightPx': term('with a line height', EXPLAINS.lines),
  'style.paragraphSpacing': term('with space between paragraphs', ['paragraph-gap']),
  'style.paragraphIndent': term('with an indented first line', ['across', 'wrap']),
  'style.textCase': term('with a case', ['case', 'letters', 'size'], 'ORIGINAL'),
  'style.textDecoration': term('that are underlined or struck through', ['mark']),
  'style.textAlignHorizontal': term('that are aligned', ['across'], 'LEFT'),
  'style.textAlignVertical': term('that are anchored in their box', EXPLAINS.anchor, 'TOP'),
  'style.textAutoResize': term('whose box follows their text', ['wrap']),
  'style.textTruncation': term('that end in an ellipsis where they do not fit', TRUNCATED, 'DISABLED'),
  'style.maxLines': { ...term('with a limit to their lines', TRUNCATED), partOf: 'style.textTruncation' },
  styleOverrideTable: term('with a style of their own within a text', [
    'weight',
    'ink',
    'size',
    'slant',
    'mark',
    'letters',
  ]),
  lineTypes: term('in a list', EXPLAINS.bullet),
};
