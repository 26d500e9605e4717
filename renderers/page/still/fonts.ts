/** Waits for the fonts that the layout needs. */
export async function awaitFonts(): Promise<void> {
  // An optional font is drawn only if it wins a race with the first paint.
  for (const face of document.fonts) {
    if (face.display === 'optional' || face.display === 'fallback') face.display = 'swap';
  }
  // Fonts are asked for during layout.
  document.documentElement?.getBoundingClientRect();
  const loading = [...document.fonts].filter(({ status }) => status === 'loading');
  await Promise.allSettled(loading.map(({ loaded }) => loaded));
  if (loading.length > 0) await awaitFonts();
}
