import type { Tab } from '../tab.js';

/** Waits for the fonts that the layout needs. */
export async function awaitFonts(): Promise<void> {
  // The fonts that we gave the page give way to its own.
  document.dispatchEvent(new Event('fidelity-fonts'));
  // Fonts are asked for during layout.
  document.documentElement?.getBoundingClientRect();
  const loading = [...document.fonts].filter(({ status }) => status === 'loading');
  await Promise.allSettled(loading.map(({ loaded }) => loaded));
  if (loading.length > 0) await awaitFonts();
}

/** Whether there is a new face that is drawn only if it arrives in time, as with `font-display: optional`. */
export function findHastyFonts(): boolean {
  // Only this world sees the mark.
  const hasty = [...document.fonts].filter((face) => /optional|fallback/.test(face.display) && !('seen' in face));
  for (const face of hasty) Object.assign(face, { seen: true });
  return hasty.length > 0;
}

/** A face that has lost its race stays unused, so its rule is replaced. Only the protocol reaches other origins' sheets. */
export async function makeFontsPatient({ session, sheets }: Tab): Promise<void> {
  for (const styleSheetId of [...sheets.keys()]) {
    const { text } = await session.send('CSS.getStyleSheetText', { styleSheetId }).catch(() => ({ text: '' }));
    const patient = text.replace(/(font-display\s*:\s*)(optional|fallback)/gi, '$1swap');
    if (patient !== text) await session.send('CSS.setStyleSheetText', { styleSheetId, text: patient });
  }
}
