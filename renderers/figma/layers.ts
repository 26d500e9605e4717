// A frame's layers, in one form for both kinds of file.
import { areaOf, shareInside } from '../../harness/model/boxes.js';
import type { Feature, ShapeFeatures } from '../../harness/model/features.js';
import type { Box } from '../../harness/model/geometry.js';
import type { ContentKind, ElementBox, Graphic } from '../../harness/model/layout.js';
import { intersection } from '../affine.js';
import { elementOf } from '../source-elements.js';
import { graphicKindOf } from './content.js';
import { cutBy, featuresOfLayer, type Properties, passedOn } from './features/index.js';

const MAX_LAYERS = 20_000;
const MAX_DEPTH = 200;
const FAINTEST_TEXT = 0.1;
const STROKE_OUTSIDE: Record<string, number> = { INSIDE: 0, CENTER: 0.5, OUTSIDE: 1 };

/** By the API's names for the types. */
const KINDS: Record<string, ContentKind> = {
  TEXT: 'text',
  GROUP: 'group',
  FRAME: 'frame',
  COMPONENT: 'frame',
  COMPONENT_SET: 'frame',
  SECTION: 'frame',
  INSTANCE: 'instance',
  RECTANGLE: 'shape',
  ELLIPSE: 'shape',
  LINE: 'line',
  TABLE: 'table',
};

export interface Layer {
  id: string;
  name: string;
  /** As the API names it. */
  type: string;
  /** The upright box around it and its stroke, in the space of the frame's box. */
  box?: Box;
  /** The types of its visible fills, such as `SOLID` or `IMAGE`. */
  fills: string[];
  hasStroke: boolean;
  clips: boolean;
  isMask: boolean;
  opacity: number;
  /** The alpha of its strongest paint. */
  ink: number;
  /** A fill hides all that is below it. */
  isSolid: boolean;
  /** It is not turned, or by right angles. */
  isUpright: boolean;
  text?: string;
  /** Its text in the case in which it is drawn. Absent where an ellipsis may cut it short. */
  shownText?: string;
  font?: string;
  /** The family of each word, where they differ. */
  wordFonts?: string[];
  /** By the API's names. */
  properties(): Properties;
  /** The visible ones, bottom first. */
  children(): Layer[];
}

export interface DesignElement extends ElementBox {
  font?: string;
  wordFonts?: string[];
  /** Its whole text, where a reader sees that. */
  passage?: string;
  graphic?: Graphic['kind'];
  features: ShapeFeatures<Feature>;
}

/** What the layers around one do to it. */
interface Above {
  opacity: number;
  /** None turns or masks it, so it fills its box. */
  isPlain: boolean;
  features: Feature[];
  /** The nearest frame that clips it, or its mask. */
  cutter?: Properties;
}

/** How far a stroke sticks out of its layer's box. */
export function strokeOutside(weight = 0, align = 'CENTER'): number {
  return weight * STROKE_OUTSIDE[align] || 0;
}

/** The frame and what shows of its layers, bottom first, in px from the corner of `bounds`. */
export function elementsOfFrame(frame: Layer, bounds: Box): DesignElement[] {
  const elements: DesignElement[] = [];
  const readable: DesignElement[] = [];
  const add = (layer: Layer, parent: number, clip: Box, depth: number, above: Above): void => {
    const { id, name, type, fills, text, font, wordFonts } = layer;
    const shown = layer.box && intersection(layer.box, clip);
    if (!layer.box || !shown || elements.length >= MAX_LAYERS) return;
    const kind = fills.includes('IMAGE') && type !== 'TEXT' ? 'picture' : (KINDS[type] ?? 'vector');
    const isClear = type === 'TEXT' || (fills.length === 0 && !layer.hasStroke) || undefined;
    const box = { ...shown, x: shown.x - bounds.x, y: shown.y - bounds.y };
    const properties = layer.properties();
    const cut = above.cutter && (above.cutter.isMask || shareInside(layer.box, clip) < 0.99) ? cutBy(above.cutter) : [];
    const features = featuresOfLayer(properties, [...above.features, ...cut]);
    // What should be cut off may show.
    if (cut.length > 0)
      features.reach = Math.max(features.reach ?? 0, layer.box.width - shown.width, layer.box.height - shown.height);
    const element = elementOf(box, parent, { kind, name, id, type, text, isClear });
    const index = elements.push({ ...element, font, wordFonts, features }) - 1;
    const opacity = above.opacity * layer.opacity;
    const isPlain = above.isPlain && layer.isUpright;
    const graphic = opacity * layer.ink > 0 && areaOf(box) > 0 ? graphicKindOf(layer) : undefined;
    // The frame's own fill is the ground.
    if (parent >= 0 || graphic === 'picture') elements[index].graphic = graphic;
    if (graphic === 'box' && layer.isSolid && opacity === 1 && isPlain) {
      for (const each of readable) if (shareInside(each, box) > 0.99) each.passage = undefined;
    }
    if (
      type === 'TEXT' &&
      layer.shownText?.trim() &&
      opacity * layer.ink >= FAINTEST_TEXT &&
      shareInside(layer.box, clip) >= 0.5
    ) {
      elements[index].passage = layer.shownText;
      readable.push(elements[index]);
    }
    // The operands of a boolean operation are not drawn.
    if (type === 'BOOLEAN_OPERATION' || depth >= MAX_DEPTH) return;
    const inside = layer.clips ? shown : clip;
    let masked: Box | undefined = inside;
    let cutter = layer.clips ? properties : above.cutter;
    const children = layer.children();
    const passed = children.length > 0 ? passedOn(properties, above.features) : [];
    for (const [place, child] of children.entries()) {
      const around = { opacity, isPlain: isPlain && masked === inside, features: passed[Math.min(place, 1)], cutter };
      if (child.isMask) [masked, cutter] = [child.box && intersection(child.box, inside), child.properties()];
      else if (masked) add(child, index, masked, depth + 1, around);
    }
  };
  add(frame, -1, bounds, 0, { opacity: 1, isPlain: true, features: [] });
  return elements;
}
