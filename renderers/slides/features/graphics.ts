// The features inside a table or a chart.
import type { Feature } from '../../../harness/model/features.js';
import { EXPLAINS } from '../../features.js';
import { attribute, child, children, descendants, type Element } from '../archive.js';
import { termOf } from './glossary.js';
import type { FeatureReader } from './reader.js';
import { excerptOf, nameOf } from './values.js';

/** A chart's data, its ids and its styling, which are not what tells one chart from another. */
const CHART_DETAILS = /^(spPr|txPr|tx|cat|val|xVal|yVal|bubbleSize|idx|order|axId|crossAx|extLst|layout)$/;
const MAX_DEPTH = 6;

export function tableFeatures(reader: FeatureReader, table: Element): Feature[] {
  const cells = descendants(table, 'tc');
  const painted = cells.flatMap((cell) => children(child(cell, 'tcPr')));
  return [
    ...tableStyleFeatures(reader, table),
    ...cells.flatMap((cell) => spanFeatures(reader, cell)),
    ...[...new Map(painted.map((each) => [excerptOf(each), each])).values()].flatMap((each) =>
      reader.ofElement(
        each,
        each.localName?.endsWith('Fill')
          ? { explains: EXPLAINS.fill, prefix: 'a:tcPr/' }
          : { explains: EXPLAINS.outline },
      ),
    ),
  ];
}

export function tableStyleFeatures(reader: FeatureReader, table: Element): Feature[] {
  const id = child(table, 'tblPr', 'tableStyleId');
  if (!id) return [];
  const style = reader.named('a:tableStyleId', id);
  return [
    style,
    ...reader.ofAttributes('a:tblPr', [child(table, 'tblPr')], { explains: style.explains, partOf: style.name }),
  ];
}

export function spanFeatures(reader: FeatureReader, cell: Element): Feature[] {
  return reader.ofAttributes('a:tc', [cell], { explains: [] }).filter(({ explains }) => explains.length > 0);
}

export function chartFeatures(holder: Element | undefined, partOf = 'c:chart', depth = 0): Feature[] {
  return (depth < MAX_DEPTH ? children(holder) : []).flatMap((element) => {
    const [name, value] = [nameOf(element), attribute(element, 'val')];
    const { meaning, explains = ['form'] as const, usual = '0' } = termOf(name);
    if (CHART_DETAILS.test(element.localName ?? '') || value === usual || value === 'none') return [];
    const inside = chartFeatures(element, element.localName === 'plotArea' ? partOf : name, depth + 1);
    const variant = /^[a-z]/i.test(value ?? '') ? value : undefined;
    const own = { name, meaning, explains, variant, partOf, excerpt: excerptOf(element) };
    return element.localName === 'plotArea' ? inside : [own, ...inside];
  });
}
