import { ancestors, attribute, child, children, descendants, type Element } from './archive.js';
import { type Script, scriptsOf, themeScriptOf } from './scripts.js';

/** The parts from which a slide's text inherits. */
export interface SlideParts {
  presentation: Element;
  theme?: Element;
  master?: Element;
  layout?: Element;
  slide: Element;
  /** Its charts and SmartArt drawings. */
  graphics: Element[];
}

const TITLES = ['title', 'ctrTitle'];
const FOOTERS = ['dt', 'ftr', 'sldNum', 'hdr'];

/** The families that a slide's visible text asks for. A theme lists dozens that no letter uses. */
export function fontsOfSlide(parts: SlideParts): string[] {
  const { slide, layout, master, graphics } = parts;
  const showsBehind = (part?: Element): boolean => !['0', 'false'].includes(attribute(part, 'showMasterSp') ?? '');
  const behind = showsBehind(slide) ? [layout, showsBehind(layout) ? master : undefined] : [];
  const texts = [
    ...[slide, ...graphics].flatMap((part) => descendants(part, 't')),
    // The placeholders of a layout or master only hold prompts.
    ...behind.flatMap((part) => descendants(part, 't')).filter((text) => !placeholderOf(shapeOf(text))),
  ];
  const charts = graphics.filter((part) => part.localName === 'chartSpace');
  const fonts = [
    ...texts.flatMap((text) => fontsOfRun(text, parts)),
    ...charts.flatMap((chart) => fontsOfChart(chart, parts)),
  ];
  return [...new Set(fonts)].filter(Boolean).sort();
}

function fontsOfRun(text: Element, parts: SlideParts): string[] {
  const [run, paragraph, body] = ancestors(text);
  const own = child(run, 'rPr');
  const shape = shapeOf(text);
  const level = `lvl${Number(attribute(child(paragraph, 'pPr'), 'lvl') ?? 0) + 1}pPr`;
  const placeholder = placeholderOf(shape);
  const lists = [child(body, 'lstStyle'), ...(placeholder ? inheritedLists(placeholder, parts) : [])];
  const ofList = (list?: Element): Element | undefined => child(list, level, 'defRPr');
  const styles = [own, child(paragraph, 'pPr', 'defRPr'), ...lists.map(ofList)];
  const shapeFont = { major: '+mj', minor: '+mn' }[attribute(child(shape, 'style', 'fontRef'), 'idx') ?? ''];
  const content = text.textContent ?? '';

  return [...scriptsOf(content)].map((script) => {
    const typefaceIn = (style?: Element): string | undefined => attribute(child(style, script), 'typeface');
    const typeface =
      styles.map(typefaceIn).find(Boolean) ??
      shapeFont ??
      typefaceIn(ofList(child(parts.presentation, 'defaultTextStyle')));
    return resolved(typeface || `+mn`, script, parts, themeScriptOf(content, attribute(own, 'lang')));
  });
}

/** A chart's labels come from its data, so they have no runs. */
function fontsOfChart(chart: Element, parts: SlideParts): string[] {
  const typefaceIn = (style?: Element): string | undefined =>
    attribute(child(style, 'p', 'pPr', 'defRPr', 'latin'), 'typeface');
  const isShown = (labelled: Element): boolean => attribute(child(labelled, 'delete'), 'val') !== '1';
  const hasValues = (labels: Element): boolean =>
    children(labels).some(
      (flag) => /^show(Val|CatName|SerName|Percent)$/.test(flag.localName ?? '') && attribute(flag, 'val') === '1',
    );
  const labelled = [
    ...['catAx', 'valAx', 'dateAx', 'legend'].flatMap((name) => descendants(chart, name)).filter(isShown),
    ...descendants(chart, 'dLbls').filter(hasValues),
  ];
  const fallback = typefaceIn(child(chart, 'txPr')) || '+mn';
  return labelled.map((element) => resolved(typefaceIn(child(element, 'txPr')) || fallback, 'latin', parts));
}

/** "+mj-lt" and its kin stand for the theme's fonts. */
function resolved(typeface: string, script: Script, { theme }: SlideParts, themeScript?: string): string {
  const [, set, named] = /^\+(mj|mn)(?:-(\w\w))?$/.exec(typeface) ?? [];
  if (!set) return typeface;
  const fonts = child(theme, 'themeElements', 'fontScheme', set === 'mj' ? 'majorFont' : 'minorFont');
  const slot = named === 'lt' ? 'latin' : (named ?? script);
  const forScript = children(fonts, 'font').find((font) => attribute(font, 'script') === themeScript);
  return attribute(child(fonts, slot), 'typeface') || (attribute(forScript, 'typeface') ?? '');
}

function inheritedLists(placeholder: Element, { layout, master }: SlideParts): (Element | undefined)[] {
  const index = attribute(placeholder, 'idx');
  const sameRole = (other: Element): boolean => roleOf(other) === roleOf(placeholder);
  const ofLayout = descendants(layout, 'ph');
  const parents = [
    ofLayout.find((other) => index !== undefined && attribute(other, 'idx') === index) ?? ofLayout.find(sameRole),
    descendants(master, 'ph').find(sameRole),
  ];
  const role = roleOf(placeholder);
  return [
    ...parents.map((parent) => parent && child(shapeOf(parent), 'txBody', 'lstStyle')),
    child(master, 'txStyles', FOOTERS.includes(role) ? 'otherStyle' : `${role}Style`),
  ];
}

function roleOf(placeholder: Element): string {
  const type = attribute(placeholder, 'type') ?? '';
  if (TITLES.includes(type)) return 'title';
  return FOOTERS.includes(type) ? type : 'body';
}

function shapeOf(element: Element): Element | undefined {
  return ancestors(element).find((ancestor) => ancestor.localName === 'sp');
}

function placeholderOf(shape?: Element): Element | undefined {
  return child(shape, 'nvSpPr', 'nvPr', 'ph');
}
