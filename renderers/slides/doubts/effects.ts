// Shadows, reflections and 3-D.
import { attribute, child, children, type Element } from '../archive.js';
import { points } from '../pptx-geometry.js';
import { fractionOf } from '../pptx-parts.js';
import { type DoubtRule, named, type ResolvedShape } from './rule.js';

export const EFFECT_RULES: DoubtRule[] = [
  {
    feature: 'a:innerShdw',
    reason: 'LibreOffice draws no inner shadow.',
    aspect: 'effects',
    applies: has('innerShdw'),
  },
  {
    feature: 'a:reflection',
    reason: 'LibreOffice draws no reflection.',
    aspect: 'effects',
    applies: has('reflection'),
    reach: ({ effects, size }) => {
      const [reflection] = named(effects, 'reflection');
      return points(reflection, 'dist') + size.height * (fractionOf(reflection, 'endPos') || 1);
    },
  },
  {
    feature: 'a:outerShdw',
    reason: 'LibreOffice draws no preset shadow, and none in perspective.',
    aspect: 'effects',
    applies: (subject) => has('prstShdw')(subject) || has('outerShdw', isSkewed)(subject),
    reach: (subject) => spreadOf(subject) + subject.size.height / 2,
  },
  {
    feature: 'p:grpSpPr/a:effectLst',
    reason: "LibreOffice does not draw a group's shadow.",
    aspect: 'effects',
    applies: (subject) => subject.shape?.localName === 'grpSp' && has('outerShdw')(subject),
    reach: spreadOf,
  },
  {
    feature: 'a:glow',
    reason: 'LibreOffice draws a glow at another width, and with a hard edge.',
    aspect: 'effects',
    applies: has('glow', (glow) => points(glow, 'rad') > 0),
    reach: (subject) => 2 * spreadOf(subject),
  },
  {
    feature: 'a:sp3d',
    reason: 'LibreOffice draws no bevel.',
    aspect: 'paint',
    applies: has('sp3d', (solid) => children(solid, 'bevelT').some((bevel) => attribute(bevel, 'w') !== '0')),
  },
  {
    feature: 'a:scene3d',
    reason: 'LibreOffice does not turn text in 3-D, and turns a shape in its own way or not at all.',
    aspect: 'all',
    applies: has('scene3d', isTilted),
    reach: ({ effects, size }) =>
      points(named(effects, 'sp3d')[0], 'extrusionH') + Math.max(size.width, size.height) / 4,
  },
];

function has(name: string, test = (_: Element): boolean => true): DoubtRule['applies'] {
  return ({ effects }) => named(effects, name).some(test);
}

function spreadOf({ effects }: ResolvedShape): number {
  return Math.max(...effects.map((each) => points(each, 'dist') + points(each, 'blurRad') + points(each, 'rad')));
}

function isSkewed(shadow: Element): boolean {
  return ['kx', 'ky'].some((name) => Number(attribute(shadow, name))) || fractionOf(shadow, 'sy') < 0;
}

function isTilted(scene: Element): boolean {
  const camera = child(scene, 'camera');
  const turn = child(camera, 'rot');
  if (turn) return ['lat', 'lon'].some((name) => Number(attribute(turn, name)));
  return !/Front$/.test(attribute(camera, 'prst') ?? 'Front');
}
