// What is known of a view's fonts only once both sides are drawn.
import { describeNoFont, howToResolve, isNoFont } from '../../renderers/fonts/no-fonts.js';
import type { Rendering } from '../../renderers/renderer.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics.js';
import { Alignment } from '../score/text/align.js';
import { wordsOf } from '../score/text/words.js';
import { listed, oneLine } from '../system/text.js';
import { blaming } from './pair.js';

export function drawnWithBoth({ drawnWith: a }: Rendering, { drawnWith: b }: Rendering): Rendering['drawnWith'] {
  return a && b ? { programs: { ...a.programs, ...b.programs }, fonts: { ...a.fonts, ...b.fonts } } : (a ?? b);
}

const isUnresolved = ({ code, fields }: Diagnostic): boolean =>
  code === 'font-missing' && isNoFont(String(fields?.family));

/** A name such as `+mj-lt` is no font that is missing. The original's font for the same words is what it should be. */
export async function withUnresolvedFonts(candidate: Rendering, original: Rendering): Promise<Rendering> {
  if (!candidate.warnings.some(isUnresolved)) return candidate;
  const words = new Alignment(
    wordsOf(await original.layout?.()),
    wordsOf(await blaming('candidate', async () => candidate.layout?.())),
  );
  const warnings = candidate.warnings.map((warning) => {
    if (!isUnresolved(warning)) return warning;
    const family = String(warning.fields?.family);
    const wanted = familiesBehind(family, words);
    const right = wanted.length > 0 ? ` It should be ${listed(wanted.map((name) => `"${oneLine(name)}"`))}.` : '';
    const message = `${describeNoFont(family)}.${right} ${howToResolve(family)}`;
    return diagnostic('font-unresolved', message, { ...warning.fields, wanted });
  });
  return { ...candidate, warnings };
}

/** The original's families for the words for which the candidate asks for `name`. */
function familiesBehind(name: string, { textMatches, original, candidate }: Alignment): string[] {
  const families = textMatches
    .filter((textMatch) => candidate[textMatch.candidate.start].font?.asked?.[0] === name)
    .flatMap((textMatch) => {
      const { asked, drawn } = original[textMatch.original.start].font ?? {};
      return asked?.[0] ?? drawn ?? [];
    });
  return [...new Set(families)].sort();
}
