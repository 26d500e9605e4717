// What LibreOffice draws wrongly and no repair helps. It is found when the outline is read, for all versions at once.
import { child, descendants, type Element } from '../archive.js';
import type { ShapeDoubt } from '../deck.js';
import { stylesOfRun, textsIn } from '../pptx-fonts.js';
import { boxOf, tableIn } from '../pptx-geometry.js';
import { effectsOf, fillIn, fillOf, fillOfBackground, outlinesOf } from '../pptx-paint.js';
import type { SlideParts } from '../pptx-parts.js';
import { EFFECT_RULES } from './effects.js';
import { GRAPHIC_RULES } from './graphics.js';
import { PAINT_RULES } from './paint.js';
import type { ResolvedShape } from './rule.js';
import { TEXT_RULES } from './text.js';

const RULES = [...PAINT_RULES, ...EFFECT_RULES, ...TEXT_RULES, ...GRAPHIC_RULES];

export function doubtsOfBackground(background: Element | undefined, parts: SlideParts): ShapeDoubt[] {
  const fills = [fillOfBackground(background, parts) ?? []].flat();
  return doubtsOf([{ parts, size: parts.size, fills, outlines: [], effects: [], bodies: [], runs: [] }]);
}

/** `lineage` is the shape, and then those that it inherits from. The shapes of a SmartArt's drawing count as its own. */
export function doubtsOfShape(lineage: Element[], graphic: Element | undefined, parts: SlideParts): ShapeDoubt[] {
  const inner = descendants(graphic, 'sp').map((shape) => subjectOf([shape], parts));
  return doubtsOf([{ ...subjectOf(lineage, parts), graphic }, ...inner]);
}

function doubtsOf(subjects: ResolvedShape[]): ShapeDoubt[] {
  return RULES.flatMap(({ applies, reach, ...doubt }) => {
    const subject = subjects.find(applies);
    return subject ? { ...doubt, reach: reach?.(subject) } : [];
  });
}

function subjectOf(lineage: Element[], parts: SlideParts): ResolvedShape {
  const [shape] = lineage;
  // A group's fill and text show only in its shapes, which are subjects of their own.
  const isGroup = shape.localName === 'grpSp';
  const fills = isGroup ? [] : [fillOf(lineage, parts), ...descendants(tableIn(shape), 'tcPr').map(fillIn)];
  const texts = isGroup ? [] : textsIn(shape).filter((text) => text.textContent?.trim());
  const outlines = outlinesOf(lineage, parts);
  const isOutlined = (outlines.map(fillIn).find(Boolean)?.localName ?? 'noFill') !== 'noFill';
  return {
    shape,
    parts,
    size: boxOf(lineage),
    fills: fills.filter((fill) => fill !== undefined),
    outlines: isOutlined ? outlines : [],
    effects: effectsOf(lineage, parts),
    bodies: texts.length > 0 ? lineage.flatMap((each) => child(each, 'txBody', 'bodyPr') ?? []) : [],
    runs: texts.map((text) => stylesOfRun(text, parts)),
  };
}
