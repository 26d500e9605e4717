import { allElements } from '../in-page/shared.js';

/** A video that plays is put back to its first frame. One that does not keeps its poster. */
export async function stillVideos(): Promise<void> {
  // A stream that never delivers must not hold the page up.
  const PATIENCE = 10_000;
  const until = async (holds: () => boolean): Promise<void> => {
    const end = performance.now() + PATIENCE;
    while (!holds() && performance.now() < end) await new Promise((resolve) => setTimeout(resolve, 10));
  };
  const still = async (video: HTMLMediaElement): Promise<void> => {
    const plays = video.autoplay || !video.paused || video.played.length > 0;
    const isLost = (): boolean =>
      video.error !== null ||
      video.networkState === video.NETWORK_EMPTY ||
      video.networkState === video.NETWORK_NO_SOURCE;
    const hasFrame = (): boolean => video.readyState >= video.HAVE_CURRENT_DATA && !video.seeking;
    if (plays) video.pause();
    await until(() => isLost() || hasFrame() || (!plays && video.networkState === video.NETWORK_IDLE));
    if (plays && !isLost() && !(video.currentTime === 0 && 'stilled' in video)) {
      // Only this world sees the mark. Seeking also takes the poster down, whether or not playing had begun.
      Object.assign(video, { stilled: true, currentTime: 0 });
      await until(() => isLost() || hasFrame());
    }
    if (!(video instanceof HTMLVideoElement) || video.videoWidth === 0 || !hasFrame()) return;
    // Chromium drops a seek's frame while the one before waits to be drawn, and decodes none for an idle video below
    // the fold. Asking for a callback mends both. It is asked on every pass, since only a capture is sure to draw.
    video.cancelVideoFrameCallback(video.requestVideoFrameCallback(() => {}));
    await until(() => isLost() || video.getVideoPlaybackQuality().totalVideoFrames > 0);
  };
  await Promise.all(allElements<HTMLMediaElement>('video, audio[controls]').map(still));
}
