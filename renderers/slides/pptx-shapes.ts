// What a PowerPoint slide shows, shape by shape, and where.
import type { ContentKind } from '../../harness/model/layout.js';
import { grown } from '../affine.js';
import { attribute, child, children, descendants, type Element } from './archive.js';
import type { Shape } from './deck.js';
import { doubtsOfBackground, doubtsOfShape } from './doubts/index.js';
import { fontsIn } from './pptx-fonts.js';
import { boxOf, points } from './pptx-geometry.js';
import { equationsIn, plainEquation } from './pptx-math.js';
import { fillIn, fillOf, isTranslucent } from './pptx-paint.js';
import {
  FOOTERS,
  isOn,
  lineageOf,
  nonVisualProperties,
  type Part,
  partsBehind,
  placeholderOf,
  relatedPart,
  roleOf,
  type SlideParts,
} from './pptx-parts.js';
import { shownTextOf } from './pptx-text.js';

const SHAPES = ['sp', 'pic', 'cxnSp', 'grpSp', 'graphicFrame'];
const MAX_DEPTH = 100;

type Content = Pick<
  Shape,
  'kind' | 'type' | 'part' | 'text' | 'shownText' | 'wordFonts' | 'isClear' | 'isSeeThrough' | 'fonts'
>;

interface GraphicPart {
  part?: string;
  root?: Element;
}

/** A shape that shows on a slide, with where it stands in the file. */
export interface ShownShape {
  /** The shape, and then those that it inherits from. */
  lineage: Element[];
  part: Part;
  graphic: GraphicPart;
  content: Content;
  /** As in `Shape`, where the background is the first. */
  parent: number;
}

export function shapesOfSlide(parts: SlideParts): Shape[] {
  const ground = backgroundOf(parts);
  const [box, doubts] = [{ x: 0, y: 0, ...parts.size }, doubtsOfBackground(ground.element, parts)];
  const shapes = shownShapes(parts).map(({ lineage, part, graphic, content, parent }): Shape => {
    const identity = child(nonVisualProperties(lineage[0]), 'cNvPr');
    return {
      name: attribute(identity, 'name') ?? '',
      id: attribute(identity, 'id'),
      part: part.name,
      ...content,
      ...(part !== parts.slide && { kind: 'master graphic', type: content.type ?? content.kind }),
      box: grown(boxOf(lineage), content.isClear ? 0 : outlineWidth(lineage[0]) / 2),
      parent,
      doubts: doubtsOfShape(lineage, graphic.root, parts),
    };
  });
  return [
    { kind: 'background', name: 'Background', part: ground.part.name, box, parent: -1, fonts: [], doubts },
    ...shapes,
  ];
}

export function backgroundOf({ slide, layout, master }: SlideParts): { part: Part; element?: Element } {
  const part = [slide, layout, master].find((each) => child(each?.root, 'cSld', 'bg')) ?? slide;
  return { part, element: child(part.root, 'cSld', 'bg') };
}

/** Bottom first. */
export function shownShapes(parts: SlideParts): ShownShape[] {
  const shapes: ShownShape[] = [];
  const visit = (holder: Element | undefined, part: Part, parent: number, depth: number): void => {
    for (const element of depth < MAX_DEPTH ? shapesIn(holder) : []) {
      const isHidden = isOn(attribute(child(nonVisualProperties(element), 'cNvPr'), 'hidden'));
      // The placeholders of a layout or master only hold prompts.
      if (isHidden || (placeholderOf(element) && part !== parts.slide)) continue;
      const lineage = lineageOf(element, parts);
      const graphic = graphicPartOf(element, part, parts);
      const content = contentOf(lineage, graphic, parts);
      const isGroup = content.kind === 'group';
      if (content.isClear && !content.text && !isGroup) continue;
      shapes.push({ lineage, part, graphic, content, parent });
      if (isGroup) visit(element, part, shapes.length, depth + 1);
    }
  };
  for (const part of [...partsBehind(parts), parts.slide]) visit(child(part.root, 'cSld', 'spTree'), part, -1, 0);
  return shapes;
}

/** Of alternative content, the first choice: it is what PowerPoint shows. */
function shapesIn(holder: Element | undefined): Element[] {
  return children(holder)
    .flatMap((each) => (each.localName === 'AlternateContent' ? alternativeIn(each) : each))
    .filter(isShape);
}

function alternativeIn(alternatives: Element): Element[] {
  return children(children(alternatives).find((choice) => children(choice).some(isShape)));
}

function isShape({ localName }: Element): boolean {
  return SHAPES.includes(localName ?? '');
}

/** `lineage` is the shape, and then those that it inherits from. */
function contentOf(lineage: Element[], graphic: GraphicPart, parts: SlideParts): Content {
  const [shape] = lineage;
  if (shape.localName === 'grpSp') return { kind: 'group', isClear: true, fonts: [] };
  if (shape.localName === 'graphicFrame') return graphicOf(shape, graphic, parts);
  if (shape.localName === 'pic') {
    const plays = children(child(nonVisualProperties(shape), 'nvPr')).some(({ localName }) =>
      /^(video|audio|quickTime|wav)/.test(localName ?? ''),
    );
    return { kind: plays ? 'media' : 'picture', fonts: [] };
  }
  const type = attribute(child(shape, 'spPr', 'prstGeom'), 'prst');
  const text = textOf(shape);
  const fill = paintOf(lineage, ['spPr'], 'fillRef');
  const isClear = !fill && !paintOf(lineage, ['spPr', 'ln'], 'lnRef');
  const content = {
    type,
    text,
    ...shownTextOf(shape, parts),
    fonts: fontsIn(shape, parts),
    ...(isClear ? { isClear } : (!fill || isTranslucent(fillOf(lineage, parts))) && { isSeeThrough: true }),
  };
  return { ...content, kind: kindOfShape(shape, content, fill) };
}

function kindOfShape(shape: Element, { type = '', text, isClear }: Partial<Content>, fill?: string): ContentKind {
  const placeholder = placeholderOf(shape);
  if (fill === 'blipFill' && !text) return 'picture';
  if (placeholder) {
    const role = roleOf(placeholder);
    return FOOTERS.includes(role) ? 'footer' : (role as 'title' | 'body');
  }
  if (shape.localName === 'cxnSp' || /^line|Connector\d$/.test(type)) return 'line';
  const isTextBox = isOn(attribute(child(nonVisualProperties(shape), 'cNvSpPr'), 'txBox'));
  return text && (isClear || isTextBox) ? 'text' : 'shape';
}

/** The kind of paint in force for a fill or an outline, if there is any. Without one of its own, a shape has its style's. */
function paintOf(lineage: Element[], path: string[], reference: string): string | undefined {
  for (const shape of lineage) {
    const paint = fillIn(child(shape, ...path))?.localName;
    if (paint) return paint === 'noFill' ? undefined : paint;
    if (Number(attribute(child(shape, 'style', reference), 'idx')) > 0) return 'style';
  }
  return undefined;
}

/** The part that holds a frame's chart or SmartArt, and its content. Of SmartArt that is the saved drawing, if any. */
function graphicPartOf(frame: Element, holder: Part, { archive }: SlideParts): GraphicPart {
  const data = child(frame, 'graphic', 'graphicData');
  const read = (name?: string): Element | undefined => (name ? archive.xml(name) : undefined);
  const part = relatedPart(holder, attribute(child(data, 'chart'), 'id') ?? attribute(child(data, 'relIds'), 'dm'));
  const root = read(part);
  const drawing = read(relatedPart(holder, attribute(descendants(root, 'dataModelExt')[0], 'relId')));
  return { part, root: descendants(drawing, 'sp').length > 0 ? drawing : root };
}

function graphicOf(frame: Element, { part, root }: GraphicPart, parts: SlideParts): Content {
  const data = child(frame, 'graphic', 'graphicData');
  if (child(data, 'tbl'))
    return { kind: 'table', text: textOf(frame), ...shownTextOf(frame, parts), fonts: fontsIn(frame, parts) };
  const fonts = root ? fontsIn(root, parts) : [];
  if (child(data, 'chart')) {
    const plot = children(child(root, 'chart', 'plotArea')).find(({ localName }) => localName?.endsWith('Chart'));
    return { kind: 'chart', type: plot?.localName ?? undefined, part, fonts };
  }
  if (child(data, 'relIds')) {
    // The model also holds text that the diagram has no room for.
    const shown = root?.localName === 'drawing' ? shownTextOf(root, parts) : undefined;
    return { kind: 'smartart', part, text: textOf(root), ...shown, fonts };
  }
  return { kind: 'object', type: attribute(descendants(data, 'oleObj')[0], 'progId'), fonts };
}

function textOf(holder: Element | undefined): string | undefined {
  const textOfRun = (run: Element): string =>
    run.localName === 'br' ? ' ' : (child(run, 't')?.textContent ?? equationsIn(run).map(plainEquation).join(' '));
  const paragraphs = descendants(holder, 'p').map((paragraph) => children(paragraph).map(textOfRun));
  return (
    paragraphs
      .map((runs) => runs.join(''))
      .join(' ')
      .trim() || undefined
  );
}

/** A theme's outline is about a point wide. */
function outlineWidth(shape: Element): number {
  return points(child(shape, 'spPr', 'ln'), 'w') || Number(shape.localName === 'cxnSp' || shape.localName === 'sp');
}
