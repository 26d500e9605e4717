// Equations, WordArt and ways of setting text.
import { ancestors, attribute, child, children, descendants, type Element, firstAttribute } from '../archive.js';
import { points, tableIn, transformOf } from '../pptx-geometry.js';
import { equationsIn, savedPictureIn } from '../pptx-math.js';
import { fillIn } from '../pptx-paint.js';
import { isOn } from '../pptx-parts.js';
import { directionOf } from '../pptx-tables.js';
import { type DoubtRule, named, type ResolvedShape } from './rule.js';

/** In points. A thinner outline hardly changes a letter. */
const HAIRLINE = 0.75;

export const TEXT_RULES: DoubtRule[] = [
  {
    feature: 'a14:m',
    reason: "LibreOffice cannot set this equation, so its shape shows PowerPoint's saved picture in place of its text.",
    aspect: 'all',
    hidesWords: true,
    applies: (subject) => hasEquation(subject) && hasSavedPicture(subject),
  },
  {
    feature: 'a14:m',
    reason: 'The file has no picture of this equation, and LibreOffice stretches it or shows it as a line of text.',
    aspect: 'text',
    hidesWords: true,
    applies: (subject) => hasEquation(subject) && !hasSavedPicture(subject),
  },
  {
    feature: 'a:prstTxWarp',
    reason: 'LibreOffice bends WordArt in its own way, and draws it as outlines without its shape.',
    aspect: 'all',
    hidesWords: true,
    applies: ({ bodies }) =>
      (bodies.map((body) => attribute(child(body, 'prstTxWarp'), 'prst')).find(Boolean) ?? 'textNoShape') !==
      'textNoShape',
  },
  {
    feature: 'a:rPr/a:gradFill',
    reason: 'LibreOffice draws letters with a gradient in one colour.',
    aspect: 'letters',
    applies: ({ runs }) => runs.some((styles) => hasManyColours(styles.map(fillIn).find(Boolean))),
  },
  {
    feature: 'a:rPr/a:ln',
    reason: "LibreOffice does not draw letters' outlines.",
    aspect: 'letters',
    applies: (subject) =>
      ofRuns(subject, 'ln').some(
        (line) => points(line, 'w') > HAIRLINE && named([fillIn(line)], 'solidFill', 'gradFill').length > 0,
      ),
  },
  {
    feature: 'a:rPr/a:effectLst',
    reason: "LibreOffice does not draw letters' shadows and reflections.",
    aspect: 'letters',
    applies: (subject) => hasTextEffect(subject, 'outerShdw', 'reflection'),
  },
  {
    feature: 'a:rPr/a:effectLst/a:glow',
    reason: "LibreOffice before 25.2 does not draw letters' glow.",
    aspect: 'letters',
    fixedIn: '25.2',
    applies: (subject) => hasTextEffect(subject, 'glow'),
  },
  {
    feature: 'a:rPr/@cap',
    reason: 'LibreOffice before 25.2 draws small capitals at full size.',
    aspect: 'text',
    fixedIn: '25.2',
    applies: ({ runs }) => runs.some((styles) => firstAttribute(styles, 'cap') === 'small'),
  },
  {
    feature: 'a:pPr/@algn',
    reason: 'LibreOffice does not spread distributed text over its line.',
    aspect: 'text',
    applies: ({ runs }) => runs.some(([own]) => own && attribute(child(ancestors(own)[1], 'pPr'), 'algn') === 'dist'),
  },
  {
    feature: 'a:bodyPr/@upright',
    reason: 'LibreOffice before 25.2 turns upright text with its shape.',
    aspect: 'text',
    fixedIn: '25.2',
    applies: ({ shape, bodies }) =>
      isOn(firstAttribute(bodies, 'upright')) && Boolean(shape && Number(attribute(transformOf([shape]), 'rot'))),
  },
  {
    feature: 'a:bodyPr/@vert',
    reason: 'LibreOffice before 25.2 sets stacked letters in a row.',
    aspect: 'text',
    fixedIn: '25.2',
    applies: ({ bodies }) => firstAttribute(bodies, 'vert') === 'wordArtVert',
  },
  {
    feature: 'a:bodyPr/@vert',
    reason: 'LibreOffice sets this kind of vertical text in another direction, or does not wrap it.',
    aspect: 'text',
    applies: ({ shape, bodies }) =>
      firstAttribute(bodies, 'vert') === 'mongolianVert' ||
      descendants(shape && tableIn(shape), 'tc').some((cell) => /^(mongolian|wordArt)/.test(directionOf(cell))),
  },
];

function hasEquation({ shape }: ResolvedShape): boolean {
  return shape?.localName !== 'grpSp' && equationsIn(shape).length > 0;
}

function hasSavedPicture({ shape }: ResolvedShape): boolean {
  return named(shape ? ancestors(shape) : [], 'AlternateContent').some(savedPictureIn);
}

/** The element of that name that is in force, for each run that has one. */
function ofRuns({ runs }: ResolvedShape, name: string): Element[] {
  return runs.flatMap((styles) => styles.map((style) => child(style, name)).find(Boolean) ?? []);
}

function hasTextEffect(subject: ResolvedShape, ...names: string[]): boolean {
  return ofRuns(subject, 'effectLst').some((list) => named(children(list), ...names).length > 0);
}

/** Some templates give all their text a gradient from a colour to itself. */
function hasManyColours(fill: Element | undefined): boolean {
  return new Set(children(child(fill, 'gsLst')).map((stop) => children(stop).join())).size > 1;
}
