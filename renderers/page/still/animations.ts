import { allElements, allRoots } from '../in-page/shared.js';

/** Animations and transitions jump to their end, and endless ones are taken off. Says whether there were any. */
export function stillAnimations(): boolean {
  const MAX_ROUNDS = 50;
  const roots = allRoots();
  for (const marquee of allElements('marquee:not([scrollamount="0"])')) {
    // It scrolls by an animation that scripts cannot reach, and starts anew when it is put back.
    marquee.setAttribute('scrollamount', '0');
    marquee.parentNode?.insertBefore(marquee, marquee.nextSibling);
  }
  // The end of a parent's transition starts those of the children that inherit from it.
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const running = roots
      .flatMap((root) => root.getAnimations())
      .filter(({ playState, timeline }) => playState === 'running' && timeline instanceof DocumentTimeline);
    if (running.length === 0) return round > 0;
    for (const animation of running) {
      const ends = Number.isFinite(animation.effect?.getComputedTiming().endTime) && animation.playbackRate !== 0;
      if (ends) animation.finish();
      else animation.cancel();
    }
  }
  return true;
}
