// How a part of a deck's XML is shown: its name, an excerpt, its value in ordinary units, and where it stands.
import type { Inheritance } from '../../../harness/model/features.js';
import { inFigures, MAX_EXCERPT } from '../../features.js';
import { ancestors, attribute, child, children, type Element } from '../archive.js';
import { UNITS_PER_DEGREE } from '../pptx-geometry.js';
import { EMU_PER_POINT, nonVisualProperties, type SlideParts } from '../pptx-parts.js';
import type { Unit } from './glossary.js';

/** By the end of the namespace, since a file may choose any prefixes. */
const PREFIXES: [RegExp, string][] = [
  [/drawingml\/(2006\/)?main$/, 'a'],
  [/presentationml\/(2006\/)?main$/, 'p'],
  [/drawingml\/(2006\/)?chart$/, 'c'],
  [/drawingml\/(2006\/)?diagram$/, 'dgm'],
  [/markup-compatibility\/2006$/, 'mc'],
];

export function nameOf({ namespaceURI, localName, nodeName }: Element): string {
  const [, prefix] = PREFIXES.find(([pattern]) => pattern.test(namespaceURI ?? '')) ?? [];
  return prefix ? `${prefix}:${localName}` : nodeName;
}

export function attributesOf(element: Element): [name: string, value: string][] {
  return [...element.attributes].flatMap(({ name, localName, value }) =>
    name.startsWith('xmlns') ? [] : [[localName ?? name, value] as [string, string]],
  );
}

export function tagOf(element: Element, end = '>'): string {
  const attributes = [...element.attributes].filter(({ name }) => !name.startsWith('xmlns'));
  return `<${element.nodeName}${attributes.map(({ name, value }) => ` ${name}="${value}"`).join('')}${end}`;
}

/** The element as the file has it, or at least its first `room` characters. */
export function excerptOf(element: Element, room = MAX_EXCERPT): string {
  const inner = children(element).filter(({ localName }) => localName !== 'extLst');
  if (!element.firstChild) return tagOf(element, '/>');
  let text = tagOf(element) + (inner.length > 0 ? '' : (element.textContent ?? '').trim());
  for (const each of inner) if (text.length <= room) text += excerptOf(each, room - text.length);
  return `${text}</${element.nodeName}>`;
}

export function valueIn(unit: Unit | undefined, written: string): string | undefined {
  const number = Number.parseFloat(written);
  const length = (points: number): string => `${inFigures(points)} pt (${inFigures((points * 96) / 72)} px)`;
  if (Number.isNaN(number)) return undefined;
  if (unit === 'percent') return written.endsWith('%') ? written : `${inFigures(number / 1000)}%`;
  if (unit === 'angle') return `${inFigures(number / UNITS_PER_DEGREE)}°`;
  return unit && length(number / (unit === 'emu' ? EMU_PER_POINT : 100));
}

/** Undefined where `shape` states it itself. */
export function inheritanceOf(element: Element, shape: Element, parts: SlideParts): Inheritance | undefined {
  const path = [element, ...ancestors(element)];
  const styles = path.filter(({ localName }) => /(Style|StyleLst|^lvl\dpPr)$/.test(localName ?? ''));
  if (path.includes(shape) && !styles.some(({ localName }) => localName === 'lstStyle')) return undefined;
  const holder = path.find(({ localName }) => localName === 'sp' || localName === 'grpSp');
  const name = attribute(child(nonVisualProperties(holder), 'cNvPr'), 'name');
  const within = [name && `"${name}"`, styles.reverse().map(nameOf).join('/')];
  const root = path.at(-1);
  const part = (['slide', 'layout', 'master', 'theme'] as const).find((each) => parts[each]?.root === root);
  const place = [part ? parts[part]?.name : nameOf(root as Element), ...within].filter(Boolean).join(', ');
  if (path.includes(shape)) return { kind: "their box's list style", place };
  if (holder && ancestors(shape).includes(holder)) return { kind: 'their group', place };
  return { kind: part ? `the ${part}` : "the deck's defaults", place };
}
