// What is known of a view's fonts only once both sides are drawn.
import { fontKey } from '../../renderers/fonts/faces.js';
import type { Rendering } from '../../renderers/renderer.js';

export function drawnWithBoth({ drawnWith: a }: Rendering, { drawnWith: b }: Rendering): Rendering['drawnWith'] {
  return a && b ? { programs: { ...a.programs, ...b.programs }, fonts: { ...a.fonts, ...b.fonts } } : (a ?? b);
}

/** An export shows the real fonts. A font that this machine lacks then matters only if the candidate went without it. */
export function besideCandidate(original: Rendering, candidate: Rendering): Rendering {
  const { layout } = original;
  if (!layout) return original;
  const lacking = [...original.warnings, ...candidate.warnings]
    .filter(({ code }) => code === 'font-missing')
    .map(({ fields }) => fontKey(String(fields?.family)));
  return {
    ...original,
    async layout() {
      const found = await layout();
      const elements = found.elements.map((element) => {
        if (!element.source?.missingFonts) return element;
        const missing = element.source.missingFonts.filter((family) => lacking.includes(fontKey(family)));
        return { ...element, source: { ...element.source, missingFonts: missing.length > 0 ? missing : undefined } };
      });
      return { ...found, elements };
    },
  };
}
