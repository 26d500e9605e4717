import type { BrowserFonts } from '../../fonts/browser.js';

/** Gives the page fonts under other names, as if they were installed: a family that the page defines stays its own. */
export function addGivenFonts({ faces, files }: Omit<BrowserFonts, 'substitutes'>): void {
  const bytes = files.map((file) => Uint8Array.from(atob(file), (letter) => letter.charCodeAt(0)));
  const given = new Set(
    faces.map(({ family, weight, italic, postScriptName, file }) => {
      const source = file === undefined ? `local(${JSON.stringify(postScriptName)})` : bytes[file];
      return new FontFace(family, source, { weight: String(weight), style: italic ? 'italic' : 'normal' });
    }),
  );
  for (const face of given) document.fonts.add(face);

  const nameOf = ({ family }: FontFace): string => family.replace(/^"|"$/g, '').toLowerCase();
  const giveWay = (): void => {
    const defined = new Set([...document.fonts].filter((face) => !given.has(face)).map(nameOf));
    for (const face of given) if (defined.has(nameOf(face))) document.fonts.delete(face);
  };
  document.addEventListener(
    'load',
    ({ target }) => {
      if (target instanceof HTMLLinkElement || target instanceof HTMLStyleElement) giveWay();
    },
    true,
  );
  // A rule can also be added without any event, so `awaitFonts` asks once more.
  for (const event of ['DOMContentLoaded', 'fidelity-fonts']) document.addEventListener(event, giveWay);
}
