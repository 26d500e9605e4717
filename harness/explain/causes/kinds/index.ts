import { SIDES } from '../../css/longhands.js';
import type { Detector } from '../finding.js';
import { competing } from '../guesses.js';
import { alignment } from './alignment.js';
import { background } from './background.js';
import { border } from './border.js';
import { centredGap } from './centred-gap.js';
import { colour } from './colour.js';
import { columnGap } from './column-gap.js';
import { columns } from './columns.js';
import { fontFamily } from './font-family.js';
import { fontSize } from './font-size.js';
import { fontStyle } from './font-style.js';
import { fontWeight } from './font-weight.js';
import { horizontalGap, verticalGap } from './gap.js';
import { gradient } from './gradient.js';
import { height } from './height.js';
import { letterSpacing } from './letter-spacing.js';
import { lineHeight } from './line-height.js';
import { looseGap } from './loose-gap.js';
import { opacity } from './opacity.js';
import { pictureFit } from './picture-fit.js';
import { ownPictureSize, pictureSize } from './picture-size.js';
import { radius } from './radius.js';
import { shadow } from './shadow.js';
import { textDecoration } from './text-decoration.js';
import { textTransform } from './text-transform.js';
import { tracks } from './tracks.js';
import { width } from './width.js';

/** What decides the shapes of letters. */
export const TEXT_DETECTORS = [fontSize, fontWeight, fontStyle, textTransform, letterSpacing, fontFamily];

/** In the order in which they are looked for: what shows on the thing itself, then what only shows in its place. */
export const DETECTORS: Detector[] = [
  ...TEXT_DETECTORS,
  lineHeight,
  textDecoration,
  opacity,
  colour,
  gradient,
  background,
  border,
  radius,
  shadow,
  pictureFit,
  ownPictureSize,
  columns,
  competing(alignment, columnGap, width, tracks),
  horizontalGap,
  pictureSize,
  height,
  competing(centredGap),
  verticalGap,
  competing(looseGap),
];

/** What any kind may need to know of a box. */
const OF_LAYOUT = [
  ...[
    'display',
    'position',
    'direction',
    'flex-direction',
    'align-items',
    'text-align',
    'row-gap',
    'column-gap',
    'max-width',
  ],
  ...['font-size', 'line-height', 'background-color', 'background-image'],
  ...SIDES.flatMap((side) => [`margin-${side}`, `padding-${side}`, `border-${side}-width`]),
];

/** The computed properties that are read of both pages. */
export const PROPERTIES = [...new Set([...OF_LAYOUT, ...DETECTORS.flatMap(({ reads = [] }) => reads)])];
