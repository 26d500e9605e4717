// CSS's order of painting, which no script can ask for. These functions run in the isolated world.
import { membersOf, parentOf } from '../in-page/shared.js';

/** Compared number by number. What is painted later is greater. */
export type PaintRank = number[];

export function isPaintedAfter(a: PaintRank, b: PaintRank): boolean {
  const at = a.findIndex((number, index) => number !== b[index]);
  return at >= 0 && (at >= b.length || a[at] > b[at]);
}

export function startsStackingContext(style: CSSStyleDeclaration): boolean {
  const { transform, translate, scale, rotate, perspective, filter, backdropFilter, clipPath, maskImage } = style;
  return (
    [transform, translate, scale, rotate, perspective, filter, backdropFilter, clipPath, maskImage].some(
      (each) => each !== 'none',
    ) ||
    style.opacity !== '1' ||
    style.isolation === 'isolate' ||
    style.mixBlendMode !== 'normal' ||
    /fixed|sticky/.test(style.position) ||
    /transform|translate|scale|rotate|opacity|filter|perspective/.test(style.willChange) ||
    /layout|paint|strict|content/.test(style.contain) ||
    style.contentVisibility === 'auto'
  );
}

/** An element's box, or that of its `::before` or `::after`. `order` counts through the document. */
export interface Painter {
  element: Element;
  pseudo?: string;
  order: number;
}

/** Gives a function that ranks a box's background, or its text or picture. */
export function paintRanker(orders: Map<Element, number>): (painter: Painter, isContent: boolean) => PaintRank {
  const STEP = { own: 0, sunk: 1, blocks: 2, floats: 3, inline: 4, placed: 5, dialogs: 6 };
  /** The stacking context that its placed descendants join, and the group that the others are painted in. */
  type Layers = { context: PaintRank; group: PaintRank; background: PaintRank };
  const known = new Map<Element, Layers>();
  const layersOf = (element: Element): Layers => {
    if (!known.has(element)) known.set(element, findLayers({ element, order: orders.get(element) ?? 0 }));
    return known.get(element) as Layers;
  };
  const findLayers = ({ element, pseudo, order }: Painter): Layers => {
    const alone = (group: PaintRank, context = group): Layers => ({ context, group, background: [...group, STEP.own] });
    let parent = pseudo ? element : parentOf(element);
    while (parent && getComputedStyle(parent).display === 'contents') parent = parentOf(parent);
    if (!parent) return alone([]);
    if (!pseudo && membersOf(element).matches(':modal, :popover-open')) return alone([STEP.dialogs, 0, order]);
    const [style, { context, group }] = [getComputedStyle(element, pseudo), layersOf(parent)];
    const inFlow = (step: number): PaintRank => [...group, step, 0, order];
    // An `svg` paints in the document's order alone.
    if (parent instanceof SVGElement || style.display === 'contents')
      return { context, group, background: inFlow(STEP.inline) };
    const isItem = /flex|grid/.test(getComputedStyle(parent).display);
    const isPlaced = style.position !== 'static';
    const level = isPlaced || isItem ? Number.parseInt(style.zIndex, 10) : Number.NaN;
    const layer = [...context, level < 0 ? STEP.sunk : STEP.placed, level || 0, order];
    if (!Number.isNaN(level) || startsStackingContext(style)) return alone(layer);
    if (isPlaced) return alone(layer, context);
    if (isItem) return alone([...group, STEP.inline, Number(style.order), order], context);
    if (style.cssFloat !== 'none') return alone(inFlow(STEP.floats), context);
    if (style.display.startsWith('inline-')) return alone(inFlow(STEP.inline), context);
    return { context, group, background: inFlow(style.display === 'inline' ? STEP.inline : STEP.blocks) };
  };
  return (painter, isContent) => {
    const { group, background } = painter.pseudo ? findLayers(painter) : layersOf(painter.element);
    return isContent ? [...group, STEP.inline, 0, painter.order] : background;
  };
}

export const PAINT_ORDER_HELPERS = [isPaintedAfter, startsStackingContext, paintRanker];
