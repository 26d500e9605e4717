import type { Dom } from '../../css/dom.js';
import { type CssFinding, px, setOn, values } from '../finding.js';
import { isVerticalGap, LEAST_ERROR, type Spacer } from '../gaps.js';
import type { Guess, GuessingDetector } from '../guesses.js';
import { nameOf, slackOf } from './gap.js';

/** Gaps that also hold something else, such as an icon that CSS draws. Any of their margins and paddings is a guess. */
export const looseGap: GuessingDetector = {
  guess({ evidence, gaps }, errorsIn, now) {
    const { dom, cascade, original, counterpartOf } = evidence;
    return gaps.flatMap((each, index) => {
      const { before, after, parts, spacers } = each;
      const error =
        parts || !isVerticalGap(each) || errorsIn(after.node, 'y').length === 0 ? 0 : Math.round(now.errorIn(each));
      if (Math.abs(error) < 2 * LEAST_ERROR + slackOf(each)) return [];
      const isKnown = ({ node, longhand, px: length }: Spacer): boolean => {
        const counterpart = counterpartOf(node);
        return (
          counterpart !== undefined &&
          Math.abs(length - error - (original as Dom).px(counterpart, longhand)) < LEAST_ERROR
        );
      };
      const rankOf = (spacer: Spacer): number =>
        4 * Number(isKnown(spacer)) + 2 * Number(spacer.px === error) + Number(spacer.px > 0);
      const able = spacers.filter(
        (spacer) => spacer.px >= error && rankOf(spacer) > 0 && /^(margin|padding)/.test(spacer.longhand),
      );
      return able
        .sort((a, b) => rankOf(b) - rankOf(a))
        .slice(0, 2)
        .map(({ node, longhand, px: length }): Guess => {
          const trial = (value: string): CssFinding['trial'] => setOn([node], { [longhand]: value });
          const name = nameOf(each, dom);
          const found = Math.round(each.found - each.error) + error;
          return {
            id: `gap ${index} ${node} ${longhand}`,
            axis: 'y',
            alternatives: [`${length - error}px`],
            trial,
            finding: (value) => ({
              kind: longhand.startsWith('padding') ? 'padding' : 'gap',
              key: `gap|${name}|${found}`,
              ...values(found, found - error),
              subject: name,
              say: () => `${name} is ${px(Math.abs(error))} too ${error > 0 ? 'large' : 'small'}`,
              declarations: cascade.chain(node, longhand),
              nodes: [before.node, after.node],
              target: { node, longhand },
              trial: trial(value),
              explains: () => [],
            }),
          };
        });
    });
  },
};
