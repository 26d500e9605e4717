// A shape's text as spans, each with the features of its run, its paragraph and its box.
import type { Feature, TextSpan } from '../../../harness/model/features.js';
import { EXPLAINS, without } from '../../features.js';
import { ancestors, attribute, child, children, descendants, type Element, firstAttribute } from '../archive.js';
import { fontsOfRun, runStyles, stylesOfParagraph } from '../pptx-fonts.js';
import { fillIn } from '../pptx-paint.js';
import { fractionOf, isOn } from '../pptx-parts.js';
import { sizeOfRun } from '../pptx-text.js';
import { scriptsOf } from '../scripts.js';
import { colourText, themeColour } from './colours.js';
import { spanFeatures, tableStyleFeatures } from './graphics.js';
import { childrenInForce, type FeatureReader } from './reader.js';
import { nameOf, valueIn } from './values.js';

type Styles = (Element | undefined)[];

const BOX = ['across', 'down', 'baseline', 'wrap'] as const;
const PLACES: Record<string, number> = { ctr: 0.5, r: 1, b: 1 };
const INSETS = [
  [/@(lIns|marL)$/, /@(rIns|marR)$/],
  [/@(tIns|marT)$/, /@(bIns|marB)$/],
];
const FONT_SLOTS = ['latin', 'ea', 'cs', 'sym'];

/** Sizes are in points. `holder` is the shape or the drawing that has the text, and `shared` holds for all of it. */
export function spansOf(
  reader: FeatureReader,
  holder: Element,
  lineage: Element[],
  shared: Feature[],
): TextSpan<Feature>[] {
  let paragraphs = 0;
  return descendants(holder, 'txBody').flatMap((text, body) => {
    const boxes = [text, ...lineage.slice(1).map((shape) => child(shape, 'txBody'))].map((each) =>
      child(each, 'bodyPr'),
    );
    const ofBox = [...shared, ...boxFeatures(reader, text, boxes)];
    const fit = childrenInForce(boxes).find(({ localName }) => localName === 'normAutofit');
    const anchor = PLACES[firstAttribute([child(ancestors(text)[0], 'tcPr'), ...boxes], 'anchor') ?? ''];
    return children(text, 'p').flatMap((element, index, all) => {
      const styles = stylesOfParagraph(element, reader.parts);
      const runs = children(element).filter((run) => child(run, 't')?.textContent?.trim());
      const ofParagraph = runs.length > 0 ? paragraphFeatures(reader, element, styles, all[index - 1]) : [];
      const paragraph = paragraphs++;
      const align = PLACES[firstAttribute(styles, 'algn') ?? ''];
      const inBox = withInsetsFor(ofBox, align, anchor);
      return runs.map((run) => {
        const ofRun = runStyles(child(run, 'rPr'), styles);
        const written = child(run, 't')?.textContent ?? '';
        const switchOf = (name: string): boolean | undefined => {
          const stated = firstAttribute(ofRun, name);
          // A table's style may set it.
          return stated === undefined && holder.localName === 'graphicFrame' ? undefined : isOn(stated);
        };
        return {
          text: firstAttribute(ofRun, 'cap') === 'all' ? written.toUpperCase() : written,
          paragraph,
          body,
          size: sizeOfRun(ofRun) * (fractionOf(fit, 'fontScale') || 1),
          isBold: switchOf('b'),
          isItalic: switchOf('i'),
          align,
          anchor,
          features: [...runFeatures(reader, run, ofRun), ...ofParagraph, ...inBox],
        };
      });
    });
  });
}

/** An inset moves text only where that stands on its side, or in the middle between unequal insets. */
function withInsetsFor(features: Feature[], align = 0, anchor = 0): Feature[] {
  const idle = INSETS.flatMap((sides, axis) => {
    const [start, end] = sides.map((side) => features.find(({ name }) => side.test(name)));
    const place = [align, anchor][axis];
    return place === 0.5 ? (start?.value === end?.value ? [start, end] : []) : [place ? start : end];
  });
  return features.map((each) => {
    const axis = INSETS.findIndex(([, end]) => end.test(each.name));
    const partOf = axis < 0 ? each.partOf : ['a:pPr@algn', each.name.replace(/@.*/, '@anchor')][axis];
    return idle.includes(each) ? without(each, 'across', 'down', 'baseline') : axis < 0 ? each : { ...each, partOf };
  });
}

function boxFeatures(reader: FeatureReader, text: Element, boxes: Styles): Feature[] {
  const [cell, , table] = ancestors(text);
  if (cell.localName === 'tc') {
    const ofCell = reader.ofAttributes('a:tcPr', [child(cell, 'tcPr')], { explains: BOX });
    return [...ofCell, ...spanFeatures(reader, cell), ...tableStyleFeatures(reader, table)];
  }
  return [
    ...reader.ofAttributes('a:bodyPr', boxes, { explains: BOX }),
    ...childrenInForce(boxes).flatMap((each) =>
      each.localName === 'prstTxWarp'
        ? reader.ofAttributes('a:prstTxWarp', [each], { explains: [] })
        : reader.ofElement(each, { explains: ['letters'] }),
    ),
  ];
}

function paragraphFeatures(reader: FeatureReader, paragraph: Element, styles: Styles, before?: Element): Feature[] {
  // The space after a paragraph shows in where the next one stands.
  const above = childrenInForce(before ? stylesOfParagraph(before, reader.parts) : []).filter(
    ({ localName }) => localName === 'spcAft',
  );
  const inForce = [
    ...childrenInForce(styles).filter(({ localName }) => localName !== 'defRPr' && localName !== 'spcAft'),
    ...above,
  ];
  const bullet = inForce.find(({ localName }) => /^bu(Char|AutoNum|Blip)$/.test(localName ?? ''));
  const ofChild = (element: Element): Feature[] => {
    const name = element.localName ?? '';
    if (/^(lnSpc|spcBef|spcAft)$/.test(name)) return spacingFeatures(reader, element);
    if (name === 'tabLst')
      return paragraph.textContent?.includes('\t') && element.firstChild ? [reader.named('a:tabLst', element)] : [];
    // Those that end in Tx follow the text, as they do anyway.
    return name.startsWith('bu') && (!bullet || name.endsWith('Tx'))
      ? []
      : reader.ofElement(element, {
          explains: ['bullet'],
          partOf: element === bullet ? undefined : bullet && nameOf(bullet),
        });
  };
  const marks = [
    child(paragraph, 'br'),
    child(paragraph, 'm'),
    before && !before.textContent?.trim() ? child(before, 'endParaRPr') : undefined,
  ];
  return [
    ...reader.ofAttributes('a:pPr', styles, { explains: ['across'] }),
    ...inForce.flatMap(ofChild),
    ...marks.flatMap((mark) => (mark ? reader.named(nameOf(mark), mark) : [])),
  ];
}

function spacingFeatures(reader: FeatureReader, spacing: Element): Feature[] {
  const [amount] = children(spacing);
  const [isShare, isOfLines] = [amount?.localName === 'spcPct', spacing.localName === 'lnSpc'];
  const share = fractionOf(amount, 'val');
  if (share === (isShare && isOfLines ? 1 : 0)) return [];
  const variant = !isShare ? 'in points' : !isOfLines ? 'in per cent' : `${share < 1 ? 'under' : 'over'} 100%`;
  return [
    reader.named(nameOf(spacing), spacing, {
      variant,
      value: valueIn(isShare ? 'percent' : 'points', attribute(amount, 'val') ?? ''),
    }),
  ];
}

function runFeatures(reader: FeatureReader, run: Element, styles: Styles): Feature[] {
  const { parts } = reader;
  const text = child(run, 't') as Element;
  const inForce = childrenInForce(styles);
  const families = fontsOfRun(text, parts);
  const fonts = [...scriptsOf(text.textContent ?? '')].flatMap((script, index) => {
    const stated = inForce.find(({ localName }) => localName === script);
    return stated && families[index]
      ? reader.named(`a:${script}`, stated, { variant: families[index], value: families[index] })
      : [];
  });
  // The shape's style gives the colour, unless the run or its box's list style does.
  const style = child(
    ancestors(run).find(({ localName }) => localName === 'sp'),
    'style',
    'fontRef',
  );
  const isStyled = style?.firstChild && !styles.slice(0, 3).some(fillIn);
  const ofChild = (element: Element): Feature[] => {
    const name = element.localName ?? '';
    if (name === 'hlinkClick')
      return [reader.named('a:hlinkClick', element, { value: colourText(themeColour('hlink', parts), parts) })];
    if (name === 'effectLst')
      return children(element).flatMap((each) => reader.ofElement(each, { explains: ['letters'], prefix: 'a:rPr/' }));
    if (name === 'highlight') return [reader.named('a:highlight', element)];
    if (
      FONT_SLOTS.includes(name) ||
      /^u.*Tx$/.test(name) ||
      child(element, 'noFill') ||
      (name.endsWith('Fill') && isStyled)
    )
      return [];
    return reader.ofElement(element, {
      explains: name.endsWith('Fill') ? EXPLAINS.ink : ['letters'],
      prefix: 'a:rPr/',
    });
  };
  return [
    ...reader
      .ofAttributes('a:rPr', styles, { explains: ['letters'] })
      .filter(({ name }) => name !== 'a:rPr@cap' || /\p{Ll}/u.test(text.textContent ?? '')),
    ...fonts,
    ...inForce.flatMap(ofChild),
    ...(style && isStyled
      ? [reader.named('p:style/a:fontRef', style, { value: colourText(children(style)[0], parts) })]
      : []),
    ...(run.localName === 'fld' ? [reader.named('a:fld', run, { variant: attribute(run, 'type') })] : []),
  ];
}
