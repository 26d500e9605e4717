import { distance, hexOf, mixed, parseColour, type Rgb } from '../../../model/colours.js';
import type { Detector } from '../finding.js';
import type { Ink } from '../ink.js';
import { highest } from '../numbers.js';
import type { TextStyle, WordSample } from '../text-styles.js';
import { hasWrongOpacity } from './opacity.js';
import { isExact, textFinding } from './text-detector.js';

/** The score's own tolerance for a flat colour. */
export const SAME_COLOUR = 4;

export const colour: Detector = {
  reads: ['color'],
  find: (context) =>
    context.textStyles.flatMap((textStyle) => {
      if (!textStyle.colour || hasWrongOpacity(context, textStyle.nodes[0])) return [];
      const [found, wanted] = [textStyle.colour.found, textStyle.colour.wanted].map(hexOf);
      const say = (subjects: string): string =>
        `The text of ${subjects} is ${found}, and should be ${isExact(textStyle) ? '' : 'about '}${wanted}`;
      const target = { node: textStyle.nodes[0], longhand: 'color', value: isExact(textStyle) ? wanted : undefined };
      return textFinding(
        context,
        textStyle,
        ['colour', 'color'],
        { found, wanted, say, target, faults: ['colour', 'faded'] },
        ['style'],
      );
    }),
};

/** As it shows on its ground, since either side may be translucent. */
export function colourFromStyles(own: string, other: string, samples: WordSample[]): TextStyle['colour'] {
  if (own === other || samples.length === 0) return undefined;
  const [found, wanted] = [own, other].map(parseColour);
  if (!found || !wanted) return colourFromPixels(own, samples, false);
  const [sample] = samples;
  const colour = {
    found: mixed(sample.found.ground, found.rgb, found.alpha),
    wanted: mixed(sample.wanted.ground, wanted.rgb, wanted.alpha),
  };
  // The opacity of an ancestor can make two colours look alike.
  const isSeen = samples.some((each) => distance(each.found.core, each.wanted.core) > 2);
  return isSeen && distance(colour.found, colour.wanted) > SAME_COLOUR ? colour : undefined;
}

/** Thin strokes never reach their colour. The candidate, whose colour is known, shows by how much they fall short. */
export function colourFromPixels(own: string, samples: WordSample[], isOtherStroke: boolean): TextStyle['colour'] {
  const strongest = (side: 'found' | 'wanted'): Ink | undefined =>
    highest(
      samples.map((sample) => sample[side]),
      ({ core, ground }) => distance(core, ground),
    );
  const [found, wanted] = [strongest('found'), strongest('wanted')];
  if (!found || !wanted) return undefined;
  const declared = parseColour(own);
  // A translucent colour on another part of a photo shows otherwise.
  if (declared && declared.alpha < 1 && distance(found.ground, wanted.ground) > 3 * SAME_COLOUR) return undefined;
  const full = declared ? mixed(found.ground, declared.rgb, declared.alpha) : found.core;
  const reach = Math.min(1, distance(found.core, found.ground) / distance(full, found.ground));
  // An icon font, a gradient or an ancestor's opacity decides, and not `color`.
  if (!(reach > 0.55) || distance(mixed(found.ground, full, reach), found.core) > 24) return undefined;
  const stretched = mixed(wanted.ground, wanted.core, 1 / reach);
  const estimate = stretched.map((level) => Math.max(0, Math.min(255, level))) as Rgb;
  const contrast = distance(full, found.ground);
  const doubt = (isOtherStroke ? 0.3 : 0) * contrast + (1 - reach) * 0.3 * contrast;
  // Another stroke changes how far the colour is reached, but not its hue.
  const alongOwn = mixed(found.ground, full, distance(estimate, found.ground) / contrast);
  const differs = distance(estimate, full) > SAME_COLOUR + doubt || distance(estimate, alongOwn) > 20 + doubt / 4;
  return differs && distance(estimate, full) > SAME_COLOUR && distance(found.core, wanted.core) > 2
    ? { found: full, wanted: estimate }
    : undefined;
}
