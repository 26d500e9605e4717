// The features that decide whether a shape is drawn, where, and in which paint.
import type { Feature } from '../../../harness/model/features.js';
import { EXPLAINS } from '../../features.js';
import { ancestors, attribute, child, children, descendants, type Element } from '../archive.js';
import { frameOf, points, transformOf } from '../pptx-geometry.js';
import { effectsOf, fillIn, fillOf, fillOfBackground, outlinesOf } from '../pptx-paint.js';
import { placeholderOf } from '../pptx-parts.js';
import { GLOSSARY } from './glossary.js';
import { childrenInForce, type FeatureReader, type FeatureScope } from './reader.js';
import { inheritanceOf, nameOf, tagOf } from './values.js';

export function backgroundFeatures(reader: FeatureReader): Feature[] {
  const { shape: background, parts } = reader;
  const reference = child(background, 'bgRef');
  const inherited = inheritanceOf(background, parts.slide.root, parts);
  const scope = { explains: ['fill', 'picture'] as const, prefix: 'p:bg/', reference, partOf: 'p:bg' };
  const fill = reader.ofElement(fillOfBackground(background, parts), scope);
  // It looks right whatever a converter does with it.
  if (fill[0]?.value === '#ffffff') return [];
  return [
    reader.named('p:bg', background, { inherited, value: fill[0]?.value }),
    ...(reference ? [reader.named('p:bgRef', reference, { value: fill[0]?.value })] : []),
    ...fill,
  ];
}

/** What it is, and what holds it. */
export function kindFeatures(reader: FeatureReader): Feature[] {
  const { shape } = reader;
  const placeholder = placeholderOf(shape);
  const graphic = children(child(shape, 'graphic', 'graphicData')).flatMap(
    (each) => descendants(each, 'oleObj')[0] ?? each,
  );
  const kinds = [...graphic, shape, ...ancestors(shape)].filter((each) => nameOf(each) in GLOSSARY);
  const [saved] = descendants(child(shape, 'graphic'), 'blip');
  const pictureIn = (each: Element): Partial<Feature> | undefined =>
    each.localName === 'oleObj' ? saved && reader.pictureOf(saved) : undefined;
  return [
    ...kinds.map((each) =>
      reader.named(nameOf(each), each, { excerpt: tagOf(each), inherited: undefined, ...pictureIn(each) }),
    ),
    ...(placeholder ? [reader.named('p:ph', placeholder, { variant: attribute(placeholder, 'type') })] : []),
  ];
}

/** `lineage` is the shape, and then those that it inherits from. These move its text too. */
export function placeFeatures(reader: FeatureReader, lineage: Element[]): Feature[] {
  const transform = transformOf(lineage);
  const groups = ancestors(reader.shape).flatMap((each) => (each.localName === 'grpSp' && transformOf([each])) || []);
  const ofGroups = groups.flatMap((group) => {
    const [outer, inner] = [frameOf(group), frameOf(group, 'chOff', 'chExt')];
    const differs = (...sides: (keyof typeof outer)[]): boolean =>
      sides.some((side) => Math.abs(outer[side] - inner[side]) > 0.5);
    return [differs('width', 'height') && 'a:chExt', differs('x', 'y') && 'a:chOff'].flatMap((name) =>
      name ? reader.named(name, group) : [],
    );
  });
  const isInherited = transform && !ancestors(transform).includes(reader.shape);
  const geometry = lineage.map((shape) => child(shape, 'spPr', 'prstGeom')).find(Boolean);
  return [
    ...(isInherited ? [reader.named('a:xfrm', transform)] : []),
    ...[transform, ...groups].flatMap((each) => reader.ofAttributes('a:xfrm', [each], { explains: EXPLAINS.turn })),
    ...ofGroups,
    ...reader.ofAttributes('a:prstGeom', [geometry], { explains: EXPLAINS.form }),
  ];
}

export function paintFeatures(reader: FeatureReader, lineage: Element[]): Feature[] {
  const { shape, parts } = reader;
  const geometry = lineage
    .flatMap((each) => children(child(each, 'spPr')))
    .find(({ localName }) => localName?.endsWith('Geom'));
  const isCustom = geometry?.localName === 'custGeom';
  const commands = isCustom ? descendants(geometry, 'path').flatMap((path) => children(path)) : [];
  const form = [
    ...(geometry && isCustom ? [reader.named('a:custGeom', geometry)] : []),
    ...descendants(isCustom ? undefined : geometry, 'gd').map((guide) => reader.named('a:gd', guide)),
    ...[...new Map(commands.map((each) => [each.localName, each])).values()].flatMap((each) =>
      reader.ofElement(each, { explains: EXPLAINS.form, partOf: 'a:custGeom' }),
    ),
  ];
  const fill = child(shape, 'blipFill') ?? fillOf(lineage, parts);
  const groupFill = child(shape, 'spPr', 'grpFill');
  const outlines = outlinesOf(lineage, parts);
  const stroke = outlines.map(fillIn).find(Boolean);
  const isStroked = stroke && stroke.localName !== 'noFill';
  const outline = (scope: FeatureScope): Feature[] => [
    ...childrenInForce(outlines).flatMap((each) =>
      reader.ofElement(each, each === stroke ? { ...scope, prefix: 'a:ln/' } : { ...scope, explains: ['outline'] }),
    ),
    ...reader.ofAttributes('a:ln', outlines, scope),
  ];
  const effects = effectsOf(lineage, parts);
  const isLine = shape.localName === 'cxnSp' || /^line|Connector\d$/.test(attribute(geometry, 'prst') ?? '');
  return [
    ...form,
    ...(groupFill ? [reader.named('a:grpFill', groupFill)] : []),
    ...(isLine
      ? []
      : styled(reader, lineage, 'fillRef', fill, EXPLAINS.fill, (scope) => reader.ofElement(fill, scope))),
    ...(isStroked ? styled(reader, lineage, 'lnRef', stroke, EXPLAINS.outline, outline) : []),
    ...styled(reader, lineage, 'effectRef', effects[0], EXPLAINS.effect, (scope) =>
      effects.flatMap((each) => reader.ofElement(each, scope)),
    ),
  ];
}

/** What `read` finds, after the reference by which `decisive` comes from the theme, where it does. */
function styled(
  reader: FeatureReader,
  lineage: Element[],
  name: string,
  decisive: Element | undefined,
  explains: FeatureScope['explains'],
  read: (scope: FeatureScope) => Feature[],
): Feature[] {
  const reference = lineage.map((shape) => child(shape, 'style', name)).find(Boolean);
  if (!decisive || !reference || ancestors(decisive).at(-1) !== reader.parts.theme?.root)
    return read({ explains, reference });
  const partOf = `p:style/a:${name}`;
  const features = read({ explains, reference, partOf });
  const { name: resolved, value, inherited } = features[0] ?? {};
  return [
    reader.named(partOf, reference, { value: [resolved, value].filter(Boolean).join(' '), inherited }),
    ...features,
  ];
}

/** In points. */
export function reachOfEffects(lineage: Element[], { parts }: FeatureReader): number {
  const reaches = effectsOf(lineage, parts).map((effect) =>
    /^(outerShdw|glow)$/.test(effect.localName ?? '')
      ? ['dist', 'blurRad', 'rad'].reduce((all, name) => all + points(effect, name), 0)
      : 0,
  );
  return Math.max(0, ...reaches);
}
