import { allElements, allRoots } from './shared.js';

/** The media queries in markup, and in every stylesheet that scripts may read. */
export function readMediaQueries(): string[] {
  const queries = allElements('[media]').map((element) => element.getAttribute('media') ?? '');
  const visit = (holder: CSSStyleSheet | CSSRule): void => {
    const { media, styleSheet } = holder as Partial<CSSImportRule>;
    if (media) queries.push(media.mediaText);
    if (styleSheet) visit(styleSheet);
    try {
      for (const rule of (holder as Partial<CSSGroupingRule>).cssRules ?? []) visit(rule);
    } catch {
      // The protocol lists those of other origins.
    }
  };
  for (const root of allRoots()) for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) visit(sheet);
  return queries;
}
