import { CONTROL_HELPERS } from './controls.js';
import { COVER_HELPERS } from './covers.js';
import { lineCollector } from './lines.js';
import { MEASURE_HELPERS } from './measures.js';
import { PAINT_ORDER_HELPERS } from './paint-order.js';
import { PAINT_HELPERS } from './paints.js';
import { selectorNamer } from './selectors.js';
import { WORD_HELPERS } from './words.js';

/** What `readLayout` calls, which the isolated world is given. */
export const LAYOUT_HELPERS = [
  ...MEASURE_HELPERS,
  ...WORD_HELPERS,
  ...CONTROL_HELPERS,
  ...PAINT_HELPERS,
  ...PAINT_ORDER_HELPERS,
  ...COVER_HELPERS,
  lineCollector,
  selectorNamer,
];
